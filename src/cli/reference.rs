//! `clusterdoc explain`, `schema`, `completions` and `licenses`.

use anyhow::bail;
use base::suggest;
use clap::CommandFactory;
use schemars::generate::SchemaSettings;
use spec::Cluster;

use super::Outcome;
use super::arguments::{Arguments, SchemaFile};
use crate::config::Config;
use crate::output::console;
use crate::pipeline::rules;

pub fn explain(name: Option<&str>, all: bool) -> anyhow::Result<Outcome> {
    let known = rules::all();
    let text = match (name, known.iter().find(|rule| Some(rule.name) == name)) {
        (_, Some(rule)) => rules::explain(rule),
        (Some(name), None) => match suggest::closest(name, known.iter().map(|rule| rule.name)) {
            Some(meant) => bail!("there is no rule `{name}`; did you mean `{meant}`?"),
            None => bail!("there is no rule `{name}`; `clusterdoc explain` lists them"),
        },
        (None, None) if all => rules::reference(),
        (None, None) => rules::overview(),
    };
    print(&text)
}

pub fn schema(file: SchemaFile) -> anyhow::Result<Outcome> {
    // The draft that editors of TOML understand.
    let generator = SchemaSettings::draft07().into_generator();
    let schema = match file {
        SchemaFile::Site => generator.into_root_schema_for::<Config>(),
        SchemaFile::Cluster => generator.into_root_schema_for::<Cluster>(),
    };
    print(&format!("{:#}\n", schema.as_value()))
}

pub fn completions(shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "clusterdoc", &mut script);
    print(&String::from_utf8_lossy(&script))
}

pub fn licenses() -> anyhow::Result<Outcome> {
    let mut text = format!(
        "clusterdoc is under {}.\n\n{}\n{}",
        env!("CARGO_PKG_LICENSE"),
        include_str!("../../LICENSE-MIT"),
        include_str!("../../THIRD-PARTY-NOTICES.txt"),
    );
    for grammar in two_face::acknowledgement::listing().for_syntaxes() {
        text += &format!(
            "\n{0}\n{1}\n{0}\n\n{2}\n",
            "-".repeat(80),
            grammar.rel_path.display(),
            grammar.text.trim()
        );
    }
    print(&text)
}

fn print(text: &str) -> anyhow::Result<Outcome> {
    console::print(text).map(|()| Outcome::Passed)
}
