//! Answers the editor's questions. Each is answered from the text as it is now.

use base::diagnostic::Safety;
use lsp_types::{
    CodeAction, CodeActionParams, CompletionItem, CompletionParams, Hover, HoverContents,
    InitializeResult, Location, MarkupContent, MarkupKind, TextDocumentPositionParams,
};

use super::Server;
use crate::lsp::actions::Actions;
use crate::lsp::cursor::Cursor;
use crate::lsp::document::Document;
use crate::lsp::{completion, meaning, script};
use crate::world::World;

impl Server {
    pub fn introduction(&self) -> InitializeResult {
        self.settings.introduction()
    }

    pub fn code_actions(&mut self, params: &CodeActionParams) -> Vec<CodeAction> {
        let findings = self.check(params.text_document.uri.as_str());
        let Some(document) = self.documents.get(&params.text_document.uri) else {
            return Vec::new();
        };
        let actions = Actions {
            view: self.view(document),
            only: params.context.only.as_deref(),
            knows_versions: self.settings.knows_versions,
        };
        let mut all = actions.of_findings(&findings, params.range);
        if let Some(examined) = self.site_of(document).and_then(|it| it.site.examined.as_ref()) {
            all.extend(actions.of_typed_tables(examined, &findings, params.range));
        }
        let mut fixes =
            findings.iter().filter_map(|it| it.fix.as_ref().filter(|_| it.allowed.is_none()));
        if fixes.any(|fix| fix.safety == Safety::Safe) {
            all.extend(self.fix_all(document, &actions));
        }
        all
    }

    fn fix_all(&self, document: &Document, actions: &Actions<'_>) -> Option<CodeAction> {
        let file = &document.real;
        // Fixes keep to a site's repository, and a script may lie anywhere.
        let watched = self.site_of(document).filter(|it| file.starts_with(it.world.repository()));
        let world = match watched {
            Some(watched) => watched.world.clone(),
            None => file.ancestors().skip(1).find_map(|it| World::open(it, &[], &[]).ok())?,
        };
        let mut site = watched.map(|watched| watched.site.clone());
        actions.fix_all(&world.with_unsaved(self.documents.unsaved(Some(document))), |world| {
            let of_check = site.as_mut().map(|site| site.check(world, file)).unwrap_or_default();
            self.with_lint(document, &world.read_bytes(file).unwrap_or_default(), of_check)
        })
    }

    pub fn complete(&mut self, params: &CompletionParams) -> Vec<CompletionItem> {
        let trigger = params.context.as_ref().and_then(|it| it.trigger_character.as_deref());
        self.at(&params.text_document_position, |cursor| Some(completion::at(cursor, trigger)))
            .unwrap_or_default()
    }

    pub fn hover(&mut self, at: &TextDocumentPositionParams) -> Option<Hover> {
        self.at(at, |cursor| {
            let meaning = meaning::at(cursor)?;
            let text = MarkupContent { kind: MarkupKind::Markdown, value: meaning.markdown() };
            let range = Some(cursor.view.range(&meaning.typed));
            Some(Hover { contents: HoverContents::Markup(text), range })
        })
    }

    pub fn definition(&mut self, at: &TextDocumentPositionParams) -> Option<Vec<Location>> {
        self.at(at, |cursor| Some(vec![cursor.view.location(meaning::at(cursor)?.place()?)?]))
    }

    fn at<T>(
        &mut self,
        at: &TextDocumentPositionParams,
        answer: impl FnOnce(&Cursor<'_>) -> Option<T>,
    ) -> Option<T> {
        self.check(at.text_document.uri.as_str());
        let document = self.documents.get(&at.text_document.uri)?;
        let (view, loaded) = (self.view(document), self.loaded(document));
        let in_script = || {
            let named = self.settings.cluster.as_deref();
            let cluster = loaded.and_then(|it| script::cluster_of(&document.real, it, named).ok());
            Cursor::in_script(view, at.position, cluster)
        };
        if self.is_linted(document) {
            return answer(&in_script());
        }
        // A script without directives has no findings, but it may well call `srun` or `sbatch`.
        let in_shell = || script::is_shell_script(&document.real, &document.text).then(in_script);
        answer(&loaded.and_then(|it| Cursor::in_site(view, at.position, it)).or_else(in_shell)?)
    }
}
