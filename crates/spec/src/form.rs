//! Faults of form that the types of the model do not catch.

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::toml_file::INVALID_VALUE;

use super::{Cluster, Spec};

/// The most node types, partitions, QoS, shared quotas or allowances of one spec.
const MAX_ENTRIES: usize = 5000;
/// Each partition and QoS is compared with each node type, so their product is bounded too.
const MAX_PAIRS: usize = 1_000_000;

pub fn faults(spec: &Spec) -> Vec<Diagnostic> {
    let mut faults = too_large(spec);
    let mut invalid = |key: &str, message: String, help: &str| {
        faults.push(Diagnostic::new(&INVALID_VALUE, spec.places.get(key), message).help(help));
    };
    let cluster = &spec.cluster;
    if cluster.name.trim().is_empty() {
        invalid("name", "the name is empty".into(), "give the name that readers know");
    }
    if let Some(id) = cluster.id.as_ref().filter(|id| !is_id(id)) {
        invalid("id", format!("`{id}` cannot be an id"), "use letters, digits, `-` and `_`");
    }
    for (index, allow) in cluster.allow.iter().enumerate() {
        if allow.reason.trim().is_empty() {
            let help = "say why the figures differ: readers see it beside them";
            invalid(&format!("allow.{index}.reason"), "the reason is empty".into(), help);
        }
    }
    for (index, source) in cluster.sources.iter().enumerate() {
        let on_the_web = |url: &&String| url.starts_with("https://") || url.starts_with("http://");
        if let Some(url) = source.url.as_ref().filter(|url| !on_the_web(url)) {
            let message = format!("`{url}` is not a web address");
            invalid(&format!("sources.{index}.url"), message, "start it with `https://`");
        }
    }
    for (name, node) in &cluster.nodes {
        for (key, figure) in [
            ("sockets", node.sockets),
            ("slurm_sockets", node.slurm_sockets),
            ("cores_per_socket", node.cores_per_socket),
            ("cores_per_node", node.cores_per_node),
            ("threads_per_core", node.threads_per_core),
            ("cpus_per_node", node.cpus_per_node),
        ] {
            if figure == Some(0) {
                let help = "give 1 or more, or leave the key out if the figure is unknown";
                invalid(&format!("nodes.{name}.{key}"), format!("`{key}` cannot be 0"), help);
            }
        }
        for (index, gpu) in node.gpus.iter().flatten().enumerate() {
            if gpu.aliases.iter().chain(gpu.slices.iter().map(|it| &it.kind)).any(String::is_empty)
            {
                let message = "an alias, or the type of a slice, is empty".into();
                invalid(&format!("nodes.{name}.gpus.{index}"), message, "give its name");
            }
        }
    }
    for (name, _) in cluster.shared_limits.iter().filter(|(_, it)| it.partitions.is_empty()) {
        let message = format!("the shared quota `{name}` has no partitions");
        let help = "list them in `partitions`; a limit for each partition goes in `[scheduler]`";
        invalid(&format!("shared_limits.{name}.partitions"), message, help);
    }
    faults
}

fn is_id(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
}

pub fn too_large(spec: &Spec) -> Vec<Diagnostic> {
    let Cluster { nodes, partitions, qos, allow, .. } = &spec.cluster;
    let (nodes, partitions, qos, allow) = (nodes.len(), partitions.len(), qos.len(), allow.len());
    let mut faults = Vec::new();
    let mut exceeded = |key: &str, message: String| {
        let help = "merge entries that are alike, or split the cluster into several specs";
        faults.push(Diagnostic::new(&LIMIT_EXCEEDED, spec.places.get(key), message).help(help));
    };
    let lists = [
        ("nodes", nodes),
        ("partitions", partitions),
        ("qos", qos),
        ("shared_limits", spec.cluster.shared_limits.len()),
        ("allow", allow),
    ];
    for (key, count) in lists.into_iter().filter(|&(_, count)| count > MAX_ENTRIES) {
        exceeded(key, format!("`{key}` has {count} entries, over the limit of {MAX_ENTRIES}"));
    }
    let others = partitions + qos;
    if nodes.saturating_mul(others) > MAX_PAIRS {
        let pairs = format!("{nodes} node types times {others} partitions and QoS");
        exceeded("nodes", format!("{pairs} are over the limit of {MAX_PAIRS}"));
    }
    faults
}

#[cfg(test)]
mod tests {
    use base::source::Source;

    fn faults(text: &str) -> Vec<String> {
        let (spec, faults) = crate::read(&Source::new("cluster.toml", text), "a");
        assert_eq!(spec.is_some(), faults.is_empty());
        faults.iter().map(|fault| format!("{} {}", fault.span.line(), fault.message)).collect()
    }

    #[test]
    fn faults_of_form_are_reported_with_those_of_type() {
        let text = "name = 'A'\nid = '../b'\nnodes.a.sockets = 0\nnodes.a.memory = 256\n\
                    sources = [{ title = 'x', url = 'javascript:x()' }]";
        assert_eq!(
            faults(text),
            [
                "4 `256` has no unit",
                "2 `../b` cannot be an id",
                "5 `javascript:x()` is not a web address",
                "3 `sockets` cannot be 0"
            ]
        );
    }

    #[test]
    fn a_spec_past_the_limits_is_refused() {
        let spec = |count: usize| {
            let entries =
                (0..count).map(|n| format!("nodes.n{n} = {{}}\npartitions.p{n} = {{}}\n"));
            format!("name = 'A'\n{}", entries.collect::<String>())
        };
        assert!(faults(&spec(1000)).is_empty());
        assert!(faults(&spec(1001))[0].contains("over the limit of 1000000"));
    }
}
