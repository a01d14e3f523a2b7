//! The cluster that an example itself names: by a host, a comment, a file's name or a wrapper.

use spec::{Role, Spec};

use crate::check::clusters::{ClusterChoice, Clusters, ModelledCluster};

/// A comment with more words may name a cluster for any reason, as "unlike on Birch" does.
const LONGEST_COMMENT: usize = 4;
/// Words by which a comment sets an example apart from the cluster that it names.
const CONTRASTS: &[&str] = &["not", "unlike", "except", "than", "from", "as", "like"];

/// Text beside an example that may name its cluster.
#[derive(Clone)]
pub(super) enum Destination {
    /// The host on which `ssh` runs it.
    Host(String),
    /// The comment above it or beside it.
    Comment(String),
    /// The name of its file.
    File(String),
}

impl Destination {
    /// The clusters that this names, if any.
    pub(super) fn clusters<'c>(&self, clusters: &'c Clusters) -> Option<ClusterChoice<'c>> {
        match self {
            Self::Host(host) => {
                let owners = Vec::from_iter(clusters.all().filter(|it| has_login(it.spec, host)));
                let first_label = host.split('.').next()?;
                named(owners).or(clusters.named_in(first_label)).or(clusters.named_in(host))
            }
            Self::Comment(comment) => {
                let words = comment.split(|c: char| !c.is_alphanumeric());
                let words: Vec<String> =
                    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
                let is_label = words.len() <= LONGEST_COMMENT
                    && !words.iter().any(|word| CONTRASTS.contains(&word.as_str()));
                is_label.then(|| clusters.named_in(comment))?
            }
            Self::File(name) => clusters.named_in(name),
        }
    }
}

fn named(clusters: Vec<ModelledCluster<'_>>) -> Option<ClusterChoice<'_>> {
    (!clusters.is_empty()).then_some(ClusterChoice::Named(clusters))
}

fn has_login(Spec { cluster, .. }: &Spec, host: &str) -> bool {
    let short = host.split('.').next().unwrap_or(host);
    let logins = cluster.login_hosts.iter();
    let mut names = logins.flat_map(|(key, login)| std::iter::once(key).chain(&login.address));
    let nodes = cluster.nodes.values().filter(|node| node.role == Role::Login);
    names.any(|name| name.eq_ignore_ascii_case(host))
        || nodes.filter_map(|node| node.hosts.as_ref()).any(|hosts| hosts.contains(short))
}

/// The clusters of a choice that have a wrapper, which a call of it thereby names.
/// `None` if the page names only others.
pub(super) fn with_wrapper<'c>(
    name: &str,
    choice: &ClusterChoice<'c>,
    clusters: &'c Clusters,
) -> Option<ClusterChoice<'c>> {
    let has_it = |cluster: &ModelledCluster| cluster.spec.cluster.wrappers.contains_key(name);
    match choice {
        ClusterChoice::Unknown => Some(ClusterChoice::Unknown),
        // The site's own setting yields to anything that the page says.
        ClusterChoice::Named(own)
            if own.iter().all(|it| clusters.is_default(it.spec) && !has_it(it)) =>
        {
            named(clusters.all().filter(has_it).collect())
        }
        ClusterChoice::Named(some) | ClusterChoice::Any(some) => {
            named(some.iter().copied().filter(has_it).collect())
        }
    }
}
