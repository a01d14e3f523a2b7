//! The cluster that an example itself names: by a host, a comment, a file's name or a wrapper.

use std::sync::LazyLock;

use regex::Regex;
use spec::{Role, Spec};

use crate::check::clusters::{ClusterChoice, Clusters, ModelledCluster};

/// A comment with more words may name a cluster for any reason, as "unlike on Birch" does.
const LONGEST_COMMENT: usize = 4;
/// Words by which a comment sets an example apart from the cluster that it names.
const CONTRASTS: &[&str] = &["not", "unlike", "except", "than", "from", "as", "like"];

/// One part of a host's name that any site may use for its own: `login01`, `my-cluster`, `HOSTNAME`.
static GENERIC_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let words = "login|logon|head|front|frontend|submit|access|gateway|node|host|server|machine|\
                 system|cluster|supercomputer|hpc|slurm|remote|local|name|address|my|your|our|the|\
                 example|domain|site|university";
    Regex::new(&format!("(?i)^(({words})[-_]?)+[0-9nx]*$")).expect("a valid pattern")
});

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

    /// Whether this is a host that nothing ties to a cluster of the site.
    pub(super) fn is_elsewhere(&self, clusters: &Clusters) -> bool {
        let Self::Host(host) = self else { return false };
        let specs = clusters.specs();
        let is_placeholder =
            host.contains(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c));
        let short = host.split('.').next().unwrap_or(host);
        let mut nodes = specs.iter().flat_map(|spec| spec.cluster.nodes.values());
        !specs.is_empty()
            && !is_placeholder
            && !is_generic(host, specs)
            && !nodes.any(|node| node.hosts.as_ref().is_some_and(|hosts| hosts.contains(short)))
            && self.clusters(clusters).is_none()
    }
}

/// Whether a host has a name such as `login01`, in no domain, a made-up one, or that of a login host.
fn is_generic(host: &str, specs: &[Spec]) -> bool {
    let Some((short, domain)) = host.split_once('.') else { return GENERIC_LABEL.is_match(host) };
    let is_made_up = domain.rsplit('.').skip(1).all(|label| GENERIC_LABEL.is_match(label));
    let logins = specs.iter().flat_map(|spec| spec.cluster.login_hosts.values());
    let mut domains = logins.filter_map(|login| Some(login.address.as_ref()?.split_once('.')?.1));
    GENERIC_LABEL.is_match(short)
        && (is_made_up || domains.any(|it| it.eq_ignore_ascii_case(domain)))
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
