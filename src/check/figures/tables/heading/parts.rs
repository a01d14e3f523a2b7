//! Sorts the words of a heading into its subject, bounds, scopes and unit.

use spec::Scope;

use super::{WORDS, is_among, scope_named};
use crate::check::figures::claim::Bound;

/// The words of a heading, sorted by their part in it.
#[derive(Default)]
pub struct HeadingParts<'a> {
    pub subject: Vec<&'a str>,
    /// Those of jobs, such as "running".
    pub states: Vec<&'a str>,
    pub bounds: Vec<Bound>,
    pub scopes: Vec<Scope>,
    pub unit: Option<&'a str>,
    pub usable: Option<bool>,
    pub node_class: Option<&'static str>,
    pub unknown: Vec<String>,
}

impl<'a> HeadingParts<'a> {
    pub fn of(words: &'a [String]) -> Option<Self> {
        let mut parts = Self::default();
        let has = |word: &str| words.iter().any(|other| other == word);
        let is_of_storage = words.iter().any(|it| is_among(it, "quota quotas limit limits"));
        let is_bounded = words.iter().any(|it| is_among(it, "max maximum default limit limits"));
        let mut rest = words.iter().map(String::as_str).enumerate();
        while let Some((at, word)) = rest.next() {
            match word {
                "per" => {
                    let (_, next) = rest.find(|(_, word)| !WORDS.fillers.contains(*word))?;
                    let class = ["gpu", "cpu", "login"].into_iter().find(|class| *class == next);
                    let is_of_nodes =
                        class.is_some() && words.get(at + 2).is_some_and(|it| it == "node");
                    if is_of_nodes {
                        parts.node_class = class;
                        rest.next();
                    }
                    parts.scopes.push(if is_of_nodes { Scope::Node } else { scope_named(next)? });
                }
                "min"
                    if at + 1 == words.len() && parts.subject.contains(&"time") && !has("max") =>
                {
                    parts.unit = Some(word)
                }
                "min" | "minimum" | "minimal" | "smallest" => parts.bounds.push(Bound::Min),
                "max" | "maximum" | "maximal" | "upper" | "longest" | "largest" => {
                    parts.bounds.push(Bound::Max)
                }
                "default" | "defaults" | "def" => parts.bounds.push(Bound::Default),
                "grp" => {
                    parts.bounds.push(Bound::Max);
                    parts.scopes.push(Scope::Total);
                }
                "total" | "overall" | "aggregate" => parts.scopes.push(Scope::Total),
                "available" | "usable" | "allocatable" | "useable" => parts.usable = Some(true),
                "installed" => parts.usable = Some(false),
                "user" => parts.scopes.push(Scope::User),
                "project" | "group" | "account" if is_of_storage => {
                    parts.scopes.push(Scope::Account)
                }
                // With no bound, it may be how long a run took.
                "elapsed" | "elapse" if is_bounded => parts.subject.push("time"),
                "use" if is_bounded && at > 0 && words[at - 1] == "in" => {}
                "rate" if has("clock") => {}
                "/" | "limit" | "limits" => {}
                _ if WORDS.units.contains_key(word) => parts.unit = Some(word),
                _ if WORDS.noise.contains(word) => {}
                _ => match WORDS.spelling(word) {
                    Some(state @ ("running" | "submitted" | "queued")) => parts.states.push(state),
                    Some(known) => parts.subject.push(known),
                    None if WORDS.is_other_thing(word) => return None,
                    None => parts.unknown.push(word.to_owned()),
                },
            }
        }
        if parts.bounds.is_empty() && words.iter().any(|word| word.contains("limit")) {
            parts.bounds.push(Bound::Limit);
        }
        parts.bounds.dedup();
        parts.states.dedup();
        parts.scopes.dedup();
        if parts.scopes.len() > 1 {
            parts.scopes.retain(|scope| *scope != Scope::Total);
        }
        Some(parts)
    }
}
