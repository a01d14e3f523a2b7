//! `clusterdoc explain`, `schema`, `completions` and `licenses`.

use anyhow::bail;
use base::suggest;
use clap::CommandFactory;
use schemars::generate::SchemaSettings;
use spec::Cluster;

use super::arguments::{Arguments, SchemaFile};
use crate::config::Config;
use crate::pipeline::rules;

pub fn explain(name: Option<&str>, all: bool) -> anyhow::Result<String> {
    let Some(name) = name else {
        return Ok(if all { rules::reference() } else { rules::overview() });
    };
    let known = rules::all();
    let Some(rule) = known.iter().find(|rule| rule.name == name) else {
        let meant = suggest::closest(name, known.iter().map(|rule| rule.name));
        let help = suggest::meant_or(meant, "`clusterdoc explain` lists them");
        bail!("there is no rule `{name}`; {help}");
    };
    Ok(rules::explain(rule))
}

pub fn schema(file: SchemaFile) -> String {
    // The draft that editors of TOML understand.
    let generator = SchemaSettings::draft07().into_generator();
    let schema = match file {
        SchemaFile::Site => generator.into_root_schema_for::<Config>(),
        SchemaFile::Cluster => generator.into_root_schema_for::<Cluster>(),
    };
    format!("{:#}\n", schema.as_value())
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "clusterdoc", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

pub fn licenses() -> String {
    let mut text = format!(
        "clusterdoc is under {}.\n\n{}\n{}",
        env!("CARGO_PKG_LICENSE"),
        include_str!("../../LICENSE-MIT"),
        include_str!("../../THIRD-PARTY-NOTICES.txt"),
    );
    let line = "-".repeat(80);
    for grammar in two_face::acknowledgement::listing().for_syntaxes() {
        let (path, licence) = (grammar.rel_path.display(), grammar.text.trim());
        text += &format!("\n{line}\n{path}\n{line}\n\n{licence}\n");
    }
    text
}
