//! Replaces `{{ read_csv("file") }}` and the like with a table, as the plugin `table-reader` does.

mod arguments;
mod grid;
mod records;
mod text_files;

use std::sync::{Arc, LazyLock};

use base::diagnostic::{Diagnostic, Severity};
use base::paths;
use base::source::{Source, Span};
use regex::Regex;

use self::arguments::Arguments;
use self::grid::Grid;
use super::{Includer, Spliced};
use crate::markdown::Options;
use crate::markdown::limits::Budget;
use crate::markdown::rules::{INVALID_INCLUDE, MISSING_SNIPPET};
use crate::world::ReadError;

static CALL: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xi) (?<indent>[\x20\t]*) (?<call> \{\{\s*
        (?<reader>read_(?:csv|table|fwf|yaml|json|raw|excel|feather|parquet|orc|html|xml|hdf|sas|spss|stata))
        \((?<arguments>.+?)\) \s* \}\} )";
    Regex::new(pattern).expect("a valid pattern")
});

type Fault = Box<Diagnostic>;
/// Reads the file at a path from the root, which is said to be in an encoding.
type ReadIn<'a> = dyn Fn(&str, &str) -> Result<Arc<Source>, ReadError> + 'a;

impl Includer<'_> {
    /// `text`, which is that of `page`, with its calls replaced.
    pub(super) fn with_data_tables(&mut self, text: Spliced, page: &Arc<Source>) -> Spliced {
        let (options, environment) = (self.options, self.environment);
        let read = |path: &str, encoding: &str| environment.read_in(path, encoding);
        let selected = &options.data_tables.readers;
        let (mut out, mut done) = (Spliced::default(), 0);
        for found in CALL.captures_iter(text.text()) {
            let reader = found["reader"].to_lowercase();
            let Some(call) = found.name("call") else { continue };
            if !selected.is_empty() && !selected.contains(&reader) {
                continue;
            }
            let at = text.span(call.range()).unwrap_or_else(|| page.span(0..0));
            out.push_part(&text, done..found.get_match().start());
            done = call.end();
            if !self.may_include(&at) {
                continue;
            }
            let tables =
                TableReader { options, read: &read, budget: &self.budget, page: &page.path };
            let mut faults = Vec::new();
            let table = tables.table(&reader, &found["arguments"], &at, &mut faults);
            faults.into_iter().for_each(|fault| self.report(fault));
            self.push_indented(&mut out, &table.unwrap_or_default(), &found["indent"], &at);
        }
        out.push_part(&text, done..text.text().len());
        out
    }

    fn push_indented(&mut self, out: &mut Spliced, data: &Spliced, indent: &str, at: &Span) {
        for line in data.whole_lines() {
            if !self.afford(at, |budget| budget.keep(indent.len() + line.len() + 16)) {
                return;
            }
            out.push_str(indent);
            out.push_part(data, line);
        }
    }
}

/// Reads the tables of one page.
pub struct TableReader<'a> {
    pub options: &'a Options,
    pub read: &'a ReadIn<'a>,
    pub budget: &'a Budget,
    /// Its path from the root.
    pub page: &'a str,
}

impl TableReader<'_> {
    /// The Markdown for the call of `reader` that stands at `at`. `None` if a fault says why not.
    pub fn table(
        &self,
        reader: &str,
        arguments: &str,
        at: &Span,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Spliced> {
        let table = self.read_data(reader, arguments, at, faults);
        table.map_err(|fault| faults.push(*fault)).ok()
    }

    fn read_data(
        &self,
        reader: &str,
        typed: &str,
        at: &Span,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Spliced, Fault> {
        let invalid = |message: String, help: &str| {
            Diagnostic::new(&INVALID_INCLUDE, at.clone(), message).help(help)
        };
        let form = "write the file's path in quotes, then arguments such as `sep=\";\"`";
        let mut arguments = Arguments::read(typed)
            .ok_or_else(|| invalid(format!("the arguments of `{reader}` cannot be read"), form))?;
        let read: fn(&Arc<Source>, &mut Arguments) -> Result<Grid, Fault> = match reader {
            "read_csv" => text_files::separated,
            "read_table" => text_files::tab_separated,
            "read_fwf" => text_files::fixed_width,
            "read_yaml" => records::yaml,
            "read_json" => records::json,
            "read_raw" => {
                let file = self.data_file(&mut arguments, at)?;
                return Ok(Spliced::of(&file, 0..file.text.len()));
            }
            _ => {
                let message = format!("`{reader}` needs Python, so the table is left out");
                let help = "save the table as CSV, and read that with `read_csv`";
                return Err(invalid(message, help).severity(Severity::Warning).into());
            }
        };
        let file = self.data_file(&mut arguments, at)?;
        let mut grid = read(&file, &mut arguments)?;
        // A column that was not asked for may be private, so none is shown if the choice fails.
        grid.select(&mut arguments).map_err(|message| {
            invalid(message, "list the columns by their names, or by their numbers from 0")
        })?;
        let table = grid.markdown(&file.path, &mut arguments, self.budget);
        for name in arguments.unused() {
            let message = format!("the argument `{name}` of `{reader}` is passed over");
            let help = "remove it, and put the table into the file as it should be shown";
            warnings.push(invalid(message, help).severity(Severity::Warning));
        }
        Ok(table)
    }

    /// The file is looked for from the site's root, then the content folder, then the page.
    fn data_file(&self, arguments: &mut Arguments, at: &Span) -> Result<Arc<Source>, Fault> {
        let (options, page) = (&self.options.data_tables, self.page);
        let encoding = arguments.take_text("encoding").unwrap_or_else(|| "utf-8".to_owned());
        let content = paths::join(&self.options.includes.folder, &options.folder);
        let target = &arguments.file;
        for folder in [&options.folder, &content, paths::parent(page)] {
            let path = paths::join(folder, target);
            match (self.read)(&path, &encoding) {
                // A path that climbs out of the site from one folder may not from the next.
                Err(ReadError::Missing) => {}
                Err(_) if path.starts_with("../") && folder != paths::parent(page) => {}
                Err(error) => return Err(error.diagnostic(&path, at.clone()).into()),
                Ok(file) if self.budget.keep(file.text.len()) => return Ok(file),
                Ok(_) => return Ok(Source::new(path, "")),
            }
        }
        let severity = if options.required { Severity::Error } else { Severity::Warning };
        let fault =
            Diagnostic::new(&MISSING_SNIPPET, at.clone(), format!("there is no file `{target}`"));
        let help = "its path starts at the site's root, at the content folder or at this page";
        Err(fault.severity(severity).help(help).into())
    }
}
