//! A batch script in the editor: whether a text is one, its cluster, and its findings.

use std::path::Path;

use base::diagnostic::{Diagnostic, Findings};
use base::{paths, suggest, url};
use jobs::Model;
use jobs::slurm::script::{MARKER, Medium, has_misspelt_marker};

use crate::check;
use crate::check::clusters::ModelledCluster;
use crate::pipeline::{LoadedSite, SiteVerdict};
use crate::world;

const BATCH_ENDINGS: [&str; 2] = ["sbatch", "slurm"];
const SHELL_ENDINGS: [&str; 7] = ["sh", "bash", "zsh", "csh", "job", "sl", "sub"];

/// Whether its ending or its first line says that a file is for a shell.
pub fn is_shell_script(file: &Path, text: &str) -> bool {
    let first = base::text::first_line(text.trim_start_matches('\u{feff}'));
    SHELL_ENDINGS.contains(&ending(file)) || (first.starts_with("#!") && first.contains("sh"))
}

fn ending(file: &Path) -> &str {
    file.extension().and_then(|it| it.to_str()).unwrap_or("")
}

/// Whether a file is meant for sbatch. One that only writes or quotes such a file is not.
pub fn is_batch_script(file: &Path, text: &str) -> bool {
    let (is_shell, text) = (is_shell_script(file, text), text.trim_start_matches('\u{feff}'));
    let is_directive = |line: &str| {
        line.trim_start().starts_with(MARKER) || has_misspelt_marker(line, Medium::File)
    };
    let is_comment = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
    // A directive after a command is a slip, unless it stands in a here-document or a string.
    let is_plain = |line: &&str| {
        is_comment(line)
            || (is_shell && !line.contains("<<") && line.matches('"').count().is_multiple_of(2))
    };
    url::page_stem(&file.to_string_lossy()).is_none()
        && (text.lines().take_while(is_plain).any(is_directive)
            || (BATCH_ENDINGS.contains(&ending(file)) && !text.trim().is_empty()))
}

/// The cluster whose folder holds a script, else the one that the editor `names`, else the site's
/// default or only one. The error says why none can be told, if the user should know.
pub fn cluster_of<'a>(
    file: &Path,
    loaded: &'a LoadedSite,
    named: Option<&str>,
) -> Result<ModelledCluster<'a>, Option<String>> {
    let (inputs, clusters) = (&loaded.site.inputs, &loaded.prepared.clusters);
    let content = loaded.site.world.locate(&inputs.config.content_folder()).ok();
    let inside = content.and_then(|content| file.strip_prefix(content).ok()?.to_str());
    for folder in inside.into_iter().flat_map(|path| paths::folders_above(path).chain([""])) {
        if let Some(cluster) = clusters.all().find(|it| it.spec.folder == folder) {
            return Ok(cluster);
        }
        if inputs.unreadable.iter().any(|unread| unread.folder == folder) {
            return Err(None);
        }
    }
    let id = named.or(inputs.config.cluster.as_deref());
    let mut fitting = clusters.all().filter(|it| id.is_none_or(|id| it.spec.id == id));
    let (only, is_all_read) = ((fitting.next(), fitting.next()), inputs.unreadable.is_empty());
    match (only, id) {
        ((Some(only), None), _) if id.is_some() || is_all_read => Ok(only),
        _ if !is_all_read => Err(None),
        (_, Some(id)) => {
            let help = suggest::help(id, inputs.specs.iter().map(|spec| spec.id.as_str()));
            Err(Some(format!("the site has no cluster `{id}`; {help}")))
        }
        ((Some(_), _), None) => Err(Some(
            "the site has several clusters; name one as `cluster` in `initializationOptions`"
                .into(),
        )),
        ((None, _), None) => Err(None),
    }
}

/// What `lint` says of a script, beside what `check` says of it where a page links to it.
pub fn findings(
    file: &Path,
    bytes: &[u8],
    loaded: Option<&LoadedSite>,
    cluster: Option<ModelledCluster<'_>>,
    of_check: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    // Levels may be set by the path from the site's root.
    let inside = loaded.and_then(|it| file.strip_prefix(it.site.world.root()).ok());
    let source = world::verbatim(&inside.unwrap_or(file).to_string_lossy(), bytes);
    let any_cluster = Model::default();
    let found: Findings =
        check::script::check(&source, cluster.map_or(&any_cluster, ModelledCluster::model));
    let mut found = SiteVerdict::new(found, loaded.map(|it| &*it.site.inputs)).findings.diagnostics;
    found.retain(|finding| finding.span.path() == source.path);
    for other in of_check {
        let is_same =
            |it: &&mut Diagnostic| it.is(other.rule) && it.span.line() == other.span.line();
        match found.iter_mut().find(is_same) {
            Some(same) => same.allowed = other.allowed,
            None => found.push(other),
        }
    }
    found
}
