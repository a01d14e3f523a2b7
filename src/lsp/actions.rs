//! Fixes as code actions.

use base::diagnostic::{Diagnostic, Edit, Fix, Safety};
use base::source::Span;
use base::text::capitalised;
use lsp_types::{
    CodeAction, CodeActionKind, DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier,
    Position, Range, TextDocumentEdit, TextEdit, Uri, WorkspaceEdit,
};
use similar::{DiffTag, TextDiff};

use super::document::View;
use super::findings;
use crate::fix;
use crate::pipeline::{ExaminedSite, SiteVerdict};
use crate::world::{self, MAX_TEXT_BYTES, World, lossy_text};

/// The kind by which an editor asks for this server's fixes alone, and not those of all servers.
pub const OWN_FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.clusterdoc");

pub struct Actions<'a> {
    pub view: View<'a>,
    /// The kinds that the editor asks for. Without any, it takes all.
    pub only: Option<&'a [CodeActionKind]>,
    /// Whether the editor can refuse an edit that was made for another version of a text.
    pub knows_versions: bool,
}

/// The edits of one file, and its version if it is open.
type FileEdits = (Uri, Option<i32>, Vec<TextEdit>);

impl Actions<'_> {
    fn wants(&self, kind: &CodeActionKind) -> bool {
        let covers = |asked: &CodeActionKind| {
            let rest = kind.as_str().strip_prefix(asked.as_str());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.only.is_none_or(|only| only.is_empty() || only.iter().any(covers))
    }

    /// The fixes of the findings on some lines. Those at the very place come first, and then the safe.
    pub fn of_findings(&self, findings: &[Diagnostic], asked: Range) -> Vec<CodeAction> {
        let mut all = Vec::new();
        for finding in findings.iter().filter(|finding| finding.allowed.is_none()) {
            let (Some(fix), Range { start, end }) = (&finding.fix, self.view.range(&finding.span))
            else {
                continue;
            };
            if self.shares_line(&finding.span, asked) {
                let is_beside = end < asked.start || asked.end < start;
                let action = self.of_fix(fix, Some(finding), CodeActionKind::QUICKFIX);
                all.extend(action.map(|action| ((is_beside, fix.safety), action)));
            }
        }
        all.sort_by_key(|(rank, _)| *rank);
        all.into_iter().map(|(_, action)| action).collect()
    }

    /// Turns the typed table on some lines into a kept block, unless the fix of a finding does that.
    pub fn of_typed_tables(
        &self,
        examined: &ExaminedSite,
        findings: &[Diagnostic],
        asked: Range,
    ) -> Vec<CodeAction> {
        let (kind, file) = (CodeActionKind::REFACTOR_REWRITE, &self.view.document.real);
        let page =
            examined.loaded.pages_showing(file).first().copied().filter(|_| self.wants(&kind));
        let notes = page.map(|index| examined.typed_tables(index)).unwrap_or_default();
        let notes = SiteVerdict::new(notes.into(), Some(&examined.loaded.site.inputs));
        let is_here =
            |span: &Span| self.view.real_path(span) == *file && self.shares_line(span, asked);
        let is_offered = |fix: &Fix| {
            let mut open = findings.iter().filter(|finding| finding.allowed.is_none());
            open.any(|it| it.fix.as_deref() == Some(fix) && self.shares_line(&it.span, asked))
                && self.wants(&CodeActionKind::QUICKFIX)
        };
        let fixes = notes.open().filter_map(|note| note.fix.as_deref());
        let fixes =
            fixes.filter(|fix| fix.edits.iter().any(|it| is_here(it.span())) && !is_offered(fix));
        fixes.filter_map(|fix| self.of_fix(fix, None, kind.clone())).collect()
    }

    fn shares_line(&self, span: &Span, asked: Range) -> bool {
        let Range { start, end } = self.view.range(span);
        start.line <= asked.end.line && asked.start.line <= end.line
    }

    /// `None` if the kind is not wanted, or a file no longer holds the text that the fix is for.
    fn of_fix(
        &self,
        fix: &Fix,
        finding: Option<&Diagnostic>,
        kind: CodeActionKind,
    ) -> Option<CodeAction> {
        let kind = Some(kind).filter(|kind| self.wants(kind))?;
        let by_file = fix.edits.chunk_by(|a, b| a.span().path() == b.span().path());
        let files = by_file.map(|edits| self.in_file(edits)).collect::<Option<_>>()?;
        let mark = if fix.safety == Safety::Safe { "" } else { " (unsafe)" };
        Some(CodeAction {
            title: format!("{}{mark}", capitalised(&fix.message)),
            kind: Some(kind),
            diagnostics: finding.map(|finding| vec![findings::one(finding, self.view)]),
            edit: Some(self.edit(files)),
            is_preferred: Some(fix.safety == Safety::Safe),
            ..Default::default()
        })
    }

    fn in_file(&self, edits: &[Edit]) -> Option<FileEdits> {
        let first = edits.first()?.span();
        let real = self.view.real_path(first);
        let open = self.view.open_at(&real);
        let now = match open {
            Some(open) => lossy_text(open.text.as_bytes()),
            None => lossy_text(&world::read_bytes(&real, MAX_TEXT_BYTES).ok()?),
        };
        if now != lossy_text(first.source().text.as_bytes()) {
            return None;
        }
        let edit = |edit: &Edit| {
            Some(TextEdit::new(self.view.location(edit.span())?.range, edit.text().to_owned()))
        };
        let edits = edits.iter().map(edit).collect::<Option<_>>()?;
        Some((self.view.location(first)?.uri, open.map(|open| open.version), edits))
    }

    /// What `check --fix` would do to the document. `check` gives its findings in a world.
    pub fn fix_all(
        &self,
        world: &World,
        mut check: impl FnMut(&World) -> Vec<Diagnostic>,
    ) -> Option<CodeAction> {
        let kind =
            [CodeActionKind::SOURCE_FIX_ALL, OWN_FIX_ALL].into_iter().find(|it| self.wants(it))?;
        let document = self.view.document;
        let stays_here = |fix: &mut Box<Fix>| {
            fix.edits.iter().all(|edit| self.view.real_path(edit.span()) == document.real)
        };
        let mut checker = |world: World| {
            let mut findings = check(&world);
            findings.iter_mut().for_each(|it| it.fix = it.fix.take_if(stays_here));
            Ok(findings)
        };
        let mended = fix::mend(world, Safety::Safe, &mut checker).ok()?;
        let (_, file) = mended.files.iter().next()?;
        let edits = self.changed_lines(&document.text, str::from_utf8(&file.after).ok()?);
        Some(CodeAction {
            title: "Apply all safe fixes of clusterdoc".to_owned(),
            kind: Some(kind),
            edit: Some(self.edit(vec![(document.uri.clone(), Some(document.version), edits)])),
            ..Default::default()
        })
    }

    /// Edits that leave the other lines alone, and with them the editor's cursor, marks and folds.
    fn changed_lines(&self, before: &str, after: &str) -> Vec<TextEdit> {
        let diff = TextDiff::from_lines(before, after);
        let start_of = |line: usize| match line.checked_sub(1).and_then(|it| diff.old_slice(it)) {
            Some(last) if !last.ends_with(['\r', '\n']) => {
                Position::new(line as u32 - 1, self.view.documents.unit.count(last))
            }
            _ => Position::new(line as u32, 0),
        };
        let changes = diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal);
        let edit = |change: &similar::DiffOp| {
            let (old, new) = (change.old_range(), change.new_range());
            let text = new.filter_map(|line| diff.new_slice(line)).collect();
            TextEdit::new(Range::new(start_of(old.start), start_of(old.end)), text)
        };
        changes.map(edit).collect()
    }

    fn edit(&self, files: Vec<FileEdits>) -> WorkspaceEdit {
        if !self.knows_versions {
            return WorkspaceEdit::new(files.into_iter().map(|it| (it.0, it.2)).collect());
        }
        let versioned = |(uri, version, edits): FileEdits| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        let changes = DocumentChanges::Edits(files.into_iter().map(versioned).collect());
        WorkspaceEdit { document_changes: Some(changes), ..Default::default() }
    }
}
