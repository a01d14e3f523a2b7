//! One setting of Slurm's, under the key that a spec gives it, and whether a spec agrees.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use base::hostlist::HostList;
use base::source::Span;
use base::units::{Amount, Duration, Limit, Memory};
use spec::{LimitKey, Resource};
use toml::Value as Toml;

/// A value of Slurm's, in one of the forms that a spec has for values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SpecValue {
    Count(u64),
    Mebibytes(u64),
    Minutes(u64),
    Unlimited,
    Flag(bool),
    Word(String),
    /// In Slurm's order, which means nothing.
    Names(Vec<String>),
    Hosts(HostList),
    /// By type, which is empty where Slurm has none.
    Gpus(BTreeMap<String, u64>),
    Amounts(BTreeMap<String, u64>),
    HostsByName(BTreeMap<String, HostList>),
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub key: String,
    /// What `key` stands for, if it is a limit or a default.
    pub limit: Option<LimitKey>,
    /// `None` where Slurm sets nothing.
    pub value: Option<SpecValue>,
    pub span: Span,
    /// Other values that mean the same for a job, such as a limit that the partition's QoS sets.
    pub equivalents: Vec<SpecValue>,
    /// The files that would show such a value were not given.
    pub uncertain: bool,
    /// Slurm has a value for everything of this kind, so a spec that lacks one does not know it.
    pub always_set: bool,
}

/// How what a spec has under a key compares with a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Agrees,
    Differs,
    /// The spec lacks the key, and Slurm has a value for it.
    Lacking,
    /// The spec gives no figure to compare, as with "about 4" or "varies".
    Vague,
}

/// The facts about one thing, in the order that they are written.
#[derive(Clone, Debug, Default)]
pub struct Facts(pub Vec<Fact>);

impl Facts {
    /// Adds a setting that Slurm may leave unset. False and an empty list are the same as unset.
    pub fn optional(
        &mut self,
        key: impl Into<String>,
        value: Option<SpecValue>,
        span: Span,
    ) -> &mut Fact {
        let value = value.filter(|value| !value.is_nothing());
        self.0.push_mut(Fact {
            key: key.into(),
            limit: None,
            value,
            span,
            equivalents: Vec::new(),
            uncertain: false,
            always_set: false,
        })
    }

    /// Adds a limit or a default. `amount` is in the units of [`crate::amounts`].
    pub fn limit(&mut self, key: LimitKey, amount: Option<u64>, span: Span) -> &mut Fact {
        let value = amount.map(match key.resource {
            Resource::Time => SpecValue::Minutes,
            Resource::Memory => SpecValue::Mebibytes,
            _ => SpecValue::Count,
        });
        let fact = self.optional(key.to_string(), value, span);
        fact.limit = Some(key);
        fact
    }

    /// Adds a setting that Slurm has a value for on any cluster.
    pub fn always(&mut self, key: &str, value: SpecValue, span: Span) -> &mut Fact {
        let fact = self.optional(key, None, span);
        (fact.value, fact.always_set) = (Some(value), true);
        fact
    }

    pub fn get(&self, key: &str) -> Option<&Fact> {
        self.0.iter().find(|fact| fact.key == key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Fact> {
        self.0.iter_mut().find(|fact| fact.key == key)
    }

    pub fn value(&self, key: &str) -> Option<&SpecValue> {
        self.get(key)?.value.as_ref()
    }

    /// The keys and values of a new entry.
    pub fn values(&self) -> impl Iterator<Item = (String, SpecValue)> {
        self.0.iter().filter_map(|fact| Some((fact.key.clone(), fact.value.clone()?)))
    }

    /// The names under a key, which may hold one or a list.
    pub fn names(&self, key: &str) -> &[String] {
        match self.value(key) {
            Some(SpecValue::Names(names)) => names,
            Some(SpecValue::Word(name)) => std::slice::from_ref(name),
            _ => &[],
        }
    }
}

impl Fact {
    /// Accepts another value in the spec too.
    pub fn or(&mut self, equivalent: SpecValue) -> &mut Self {
        self.equivalents.push(equivalent);
        self
    }

    /// Makes an import write that there is no limit, where Slurm has none.
    pub fn or_unlimited(&mut self) {
        self.value.get_or_insert(SpecValue::Unlimited);
        self.always_set = true;
    }

    /// Whether Slurm sets nothing, or sets no limit.
    pub fn is_unset(&self) -> bool {
        matches!(self.value, None | Some(SpecValue::Unlimited))
    }

    /// Compares with what a spec has under the key.
    pub fn judge(&self, written: Option<&Toml>) -> Agreement {
        let Some(written) = written else {
            return if self.value.is_some() { Agreement::Lacking } else { Agreement::Agrees };
        };
        let unset = self.is_unset();
        if self.value.iter().chain(&self.equivalents).any(|value| value.is_written_as(written)) {
            return Agreement::Agrees;
        }
        let is_of_a_figure = unset
            || matches!(
                self.value,
                Some(SpecValue::Count(_) | SpecValue::Mebibytes(_) | SpecValue::Minutes(_))
            );
        let limit = match written.as_str() {
            Some(text) if is_of_a_figure => {
                let time = text.parse::<Limit<Duration>>().map(|limit| limit.map(drop));
                time.or_else(|_| text.parse::<Limit<Amount>>().map(|limit| limit.map(drop))).ok()
            }
            _ => None,
        };
        match (limit, written) {
            (Some(Limit::About(()) | Limit::Varies(_)), _) => Agreement::Vague,
            (Some(Limit::ToBeAnnounced), _) if unset => Agreement::Vague,
            (Some(Limit::Unlimited), _) if unset => Agreement::Agrees,
            (_, Toml::Boolean(false)) if unset && self.equivalents.is_empty() => Agreement::Agrees,
            (_, Toml::Array(items)) if unset && items.is_empty() => Agreement::Agrees,
            (_, Toml::Table(items)) if unset && items.is_empty() => Agreement::Agrees,
            _ => Agreement::Differs,
        }
    }
}

/// A string or an integer, read as a spec reads it.
fn parsed<T: std::str::FromStr>(written: &Toml) -> Option<T> {
    match written {
        Toml::String(text) => text.parse().ok(),
        Toml::Integer(number) => number.to_string().parse().ok(),
        _ => None,
    }
}

/// The GPUs that a spec lists, by type.
fn written_gpus(written: &Toml) -> Option<BTreeMap<String, u64>> {
    let mut gpus = BTreeMap::new();
    for gpu in written.as_array()? {
        let kind = gpu.get("type").and_then(Toml::as_str).unwrap_or("");
        let total: &mut u64 = gpus.entry(kind.to_owned()).or_default();
        *total = total.saturating_add(parsed(gpu.get("count")?)?);
    }
    Some(gpus)
}

impl SpecValue {
    pub fn word(word: &str) -> Self {
        Self::Word(word.to_owned())
    }

    fn is_nothing(&self) -> bool {
        match self {
            Self::Flag(set) => !set,
            Self::Names(names) => names.is_empty(),
            Self::Gpus(counts) | Self::Amounts(counts) => counts.is_empty(),
            Self::HostsByName(hosts) => hosts.is_empty(),
            _ => false,
        }
    }

    /// Whether a spec's value means this, however it is spelt.
    pub fn is_written_as(&self, written: &Toml) -> bool {
        fn table<T>(written: &Toml, read: fn(&Toml) -> Option<T>) -> Option<BTreeMap<String, T>> {
            let entries = written.as_table()?.iter();
            entries.map(|(name, value)| Some((name.clone(), read(value)?))).collect()
        }
        match self {
            Self::Count(count) => parsed(written) == Some(Amount(*count)),
            Self::Mebibytes(mib) => parsed(written).map(Memory::mib) == Some(*mib),
            Self::Minutes(minutes) => parsed(written).map(Duration::minutes) == Some(*minutes),
            Self::Unlimited => parsed(written) == Some(Limit::<u64>::Unlimited),
            Self::Flag(set) => written.as_bool() == Some(*set),
            Self::Word(word) => written.as_str() == Some(word),
            Self::Names(names) => written.as_array().is_some_and(|items| {
                let items: BTreeSet<&str> = items.iter().filter_map(Toml::as_str).collect();
                items == names.iter().map(String::as_str).collect()
            }),
            Self::Hosts(hosts) => parsed::<HostList>(written).as_ref() == Some(hosts),
            Self::Gpus(gpus) => written_gpus(written).is_some_and(|theirs| {
                // Where Slurm has no type, an author's is a description.
                let total = || theirs.values().fold(0u64, |sum, count| sum.saturating_add(*count));
                theirs == *gpus || (gpus.len() == 1 && gpus.get("") == Some(&total()))
            }),
            Self::Amounts(amounts) => {
                table(written, |value| parsed(value).map(|Amount(count)| count)).as_ref()
                    == Some(amounts)
            }
            Self::HostsByName(hosts) => table(written, parsed::<HostList>).as_ref() == Some(hosts),
        }
    }

    /// As an import writes it.
    pub fn to_toml(&self) -> toml_edit::Value {
        let integer = |count: u64| toml_edit::Value::from(i64::try_from(count).unwrap_or(i64::MAX));
        match self {
            Self::Count(count) => integer(*count),
            Self::Mebibytes(mib) => Memory::from_mib(*mib).to_string().replace(',', "").into(),
            Self::Minutes(minutes @ 120..) if minutes % 60 == 0 && minutes % 1440 != 0 => {
                format!("{} hours", minutes / 60).into()
            }
            Self::Minutes(minutes) => Duration::from_minutes(*minutes).to_string().into(),
            Self::Unlimited => "unlimited".into(),
            Self::Flag(set) => (*set).into(),
            Self::Word(word) => word.into(),
            Self::Names(names) => names.iter().collect(),
            Self::Hosts(hosts) => hosts.to_string().into(),
            Self::Gpus(gpus) => {
                let gpu = |(kind, count): (&String, &u64)| {
                    let kind = (!kind.is_empty()).then(|| ("type", kind.into()));
                    kind.into_iter()
                        .chain([("count", integer(*count))])
                        .collect::<toml_edit::Value>()
                };
                gpus.iter().map(gpu).collect()
            }
            Self::Amounts(amounts) => {
                let amount = |count: u64| match Amount(count).to_string() {
                    text if text.ends_with(char::is_alphabetic) => text.into(),
                    _ => integer(count),
                };
                amounts.iter().map(|(name, count)| (name, amount(*count))).collect()
            }
            Self::HostsByName(hosts) => {
                hosts.iter().map(|(name, hosts)| (name, hosts.to_string())).collect()
            }
        }
    }
}

impl fmt::Display for SpecValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_toml().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_agrees_in_any_spelling_and_words_are_not_figures() {
        use Agreement::*;
        use SpecValue::{Count, Gpus, Mebibytes, Minutes, Names};
        let a100s = "[{ type = 'a100', count = 4 }]";
        for (value, written, agreement) in [
            (Some(Minutes(2880)), "'48 hours'", Agrees),
            (Some(Minutes(2880)), "'1-00:00:00'", Differs),
            (Some(Minutes(2880)), "'unlimited'", Differs),
            (Some(Minutes(2880)), "'to be announced'", Differs),
            (Some(Minutes(2880)), "'about 2 days'", Vague),
            (Some(Mebibytes(256_000)), "'250G'", Agrees),
            (Some(Mebibytes(256_001)), "'250G'", Differs),
            (Some(Count(1024)), "'1,024'", Agrees),
            (Some(Names(vec!["a".into(), "b".into()])), "['b', 'a']", Agrees),
            (Some(Gpus([(String::new(), 4)].into())), a100s, Agrees),
            (Some(Gpus([("h100".into(), 4)].into())), a100s, Differs),
            (None, "'unlimited'", Agrees),
            (None, "false", Agrees),
            (None, "4", Differs),
        ] {
            let table: toml::Table = format!("key = {written}").parse().unwrap();
            let mut facts = Facts::default();
            let fact = facts.optional("key", value, Span::file("a"));
            assert_eq!(fact.judge(table.get("key")), agreement, "{written}");
        }
    }
}
