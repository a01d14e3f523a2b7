//! `clusterdoc import pages`: drafts a spec from the site's own tables.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use base::diagnostic::Findings;
use base::paths;
use spec::EntryKind;

use super::spec_file;
use crate::draft::{DraftRequest, FinishedDraft};
use crate::output::console;
use crate::output::report::amount;
use crate::site::SharedInputs;
use crate::world::World;

pub fn run(
    world: &World,
    inputs: &SharedInputs,
    id: &str,
    pages: &[PathBuf],
) -> anyhow::Result<Findings> {
    if let Some(spec) = inputs.spec(id) {
        let path = &spec.places.source().path;
        bail!(
            "{path} is the spec of `{id}`, and a draft replaces none: move it away to draft anew"
        );
    }
    let blank = spec_file::blank(world, inputs, id)?;
    let pages: Vec<String> = pages.iter().map(|page| from_root(world, inputs, page)).collect();
    let draft = DraftRequest { world, blank: &blank, pages: &pages }.draft()?;
    let new = draft.spec.places.source();
    spec_file::create(world, new).with_context(|| format!("cannot write {}", new.path))?;
    let default = draft.is_only_cluster.then_some(id);
    console::say(&(report(&draft) + &spec_file::settings_to_add(inputs, default)));
    Ok(draft.disagreements.into())
}

/// A page may be given from the current folder, from the site's root or from its content folder.
fn from_root(world: &World, inputs: &SharedInputs, page: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let content = world.root().join(inputs.config.content_folder());
    let in_site = [&here, world.root(), &content].into_iter().find_map(|folder| {
        let real = world.permit(&folder.join(page)).ok()?;
        Some(real.strip_prefix(world.root()).ok()?.to_owned())
    });
    let parts = in_site.as_deref().unwrap_or(page).iter().map(|part| part.to_string_lossy());
    parts.fold(String::new(), |path, part| paths::join(&path, &part))
}

fn report(draft: &FinishedDraft) -> String {
    let cluster = &draft.spec.cluster;
    let kinds = [EntryKind::NodeType, EntryKind::Partition, EntryKind::Qos, EntryKind::FileSystem];
    let entries = kinds.into_iter().filter_map(|kind| match cluster.entries(kind).len() {
        0 => None,
        count if kind == EntryKind::Qos => Some(format!("{count} QoS")),
        count => Some(amount(count, kind.noun())),
    });
    let mut out = format!(
        "Wrote {}: {}, with {} from {}.\n",
        draft.spec.places.source().path,
        Vec::from_iter(entries).join(", "),
        amount(draft.figures, "figure"),
        amount(draft.files, "file"),
    );
    if !draft.neighbours.is_empty() {
        let _ = writeln!(
            out,
            "It leaves out what is about {}. Give them specs too, as other pages may mean them.",
            draft.neighbours.join(", ")
        );
    }
    if !cluster.partial.is_empty() {
        let lists = Vec::from_iter(cluster.partial.iter().map(|list| format!("`{list}`")));
        let _ =
            writeln!(out, "The pages may not list all, so `partial` names {}.", lists.join(", "));
    }
    if draft.left_out > 0 {
        let _ = writeln!(
            out,
            "It has {} only as a comment, which says why.",
            amount(draft.left_out, "doubtful value")
        );
    }
    if draft.refused_examples > 0 {
        let faults = amount(draft.refused_examples, "fault");
        let _ = writeln!(out, "With it, `clusterdoc check` finds {faults} in job examples.");
    }
    out + "Read the draft before you rely on it: each comment says where a figure stands.\n"
}
