//! Shows the address of an issue, commit, repository or user by its short name.

use std::sync::LazyLock;

use regex::Regex;

use crate::markdown::options::RepositoryLinks;
use crate::markdown::tree::{Inline, InlineKind};

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?xi) ^https?://(?:www\.)? (?<host>github\.com|gitlab\.com|bitbucket\.org)
        /(?<user>[\w.-]+)
        (?: /(?<repository>[^/\#?]+)
            (?: (?:/-)? /(?<kind>[a-z_-]+) /(?<id>[0-9a-f]+) (?:\.{3}(?<other>[0-9a-f]+))? )? )? /?$";
    Regex::new(pattern).expect("a valid pattern")
});

/// Pages of the hosts themselves, which stand where a user's name would.
const NOT_USERS: &str = "- account dashboard explore help issues marketplace notifications plans \
    projects pull repo settings sponsors support";

/// Shortens the text of a link that shows its own address.
pub fn shorten(link: &mut Inline, options: &RepositoryLinks) {
    if options.shorten
        && let (InlineKind::Link(target), [only]) = (&link.kind, link.children.as_mut_slice())
        && let InlineKind::Text(text) = &mut only.kind
        && text == target
        && let Some(name) = short_name(target, options)
    {
        *text = name;
    }
}

fn short_name(address: &str, options: &RepositoryLinks) -> Option<String> {
    let parts = ADDRESS.captures(address)?;
    let part = |name: &str| parts.name(name).map(|found| found.as_str());
    let (host, user) = (part("host")?, part("user")?);
    if NOT_USERS.split(' ').any(|page| page.eq_ignore_ascii_case(user)) {
        return None;
    }
    let Some(repository) = part("repository") else { return Some(format!("@{user}")) };
    let home = options.home.as_deref().and_then(|home| ADDRESS.captures(home));
    let is_home = |name: &str| {
        let own = home.as_ref().and_then(|home| home.name(name));
        own.zip(part(name)).is_some_and(|(own, this)| own.as_str().eq_ignore_ascii_case(this))
    };
    let owner = match (is_home("host") && is_home("user"), is_home("repository")) {
        _ if part("kind").is_none() => return Some(format!("{user}/{repository}")),
        (true, true) => String::new(),
        (true, false) => repository.to_owned(),
        (false, _) => format!("{user}/{repository}"),
    };
    let id = part("id")?;
    let numbered = |mark: char| {
        let mark = if options.hash_for_all { '#' } else { mark };
        id.bytes().all(|byte| byte.is_ascii_digit()).then(|| format!("{owner}{mark}{id}"))
    };
    let digits = if host.eq_ignore_ascii_case("gitlab.com") { 8 } else { 7 };
    let at = if owner.is_empty() { "" } else { "@" };
    match (part("kind")?, part("other")) {
        ("issues", None) => numbered('#'),
        ("pull" | "merge_requests" | "pull-requests", None) => numbered('!'),
        ("discussions", None) => numbered('?'),
        ("commit" | "commits", None) => Some(format!("{owner}{at}{}", id.get(..digits)?)),
        ("compare", Some(other)) => {
            Some(format!("{owner}{at}{}...{}", id.get(..digits)?, other.get(..digits)?))
        }
        _ => None,
    }
}
