//! Finds where a spec and Slurm differ, and the edits that would remove each difference.
//!
//! `drift` prints the differences and `import slurm` applies them, so the two cannot disagree. A
//! first import is a comparison with a spec that has only a name.

mod assignment;
mod inherited;
mod layout;
mod members;
mod naming;
mod nodes;
mod privacy;

use std::cell::OnceCell;

use base::diagnostic::{Count, Diagnostic};
use base::source::Span;
use base::units::counted;
use rustc_hash::{FxHashMap, FxHashSet};
use spec::{Allow, List, Partition, Spec, State};
use toml::Value as Toml;

use self::privacy::{NodeTypes, RemovedEntries};
use super::edit::Edit;
use super::fact::{Agreement, Fact, Facts, SpecValue};
use super::rules::DRIFT;
use super::snapshot::{EntryList, SlurmSnapshot};

/// The most characters of a value that a message quotes.
const MAX_QUOTED: usize = 160;

/// One key at which the spec and Slurm differ.
#[derive(Debug)]
pub struct Difference {
    /// The dotted key, which is what an `[[allow]]` names.
    pub key: String,
    /// What each side has, in TOML. `None` is nothing at all.
    pub in_spec: Option<String>,
    pub in_slurm: Option<String>,
    /// The spec does not claim to know, so this is only something that an import would add.
    pub unknown: bool,
    pub allowed: Option<String>,
    /// Tells the author that an import withholds the new entry, and why.
    pub withheld: Option<String>,
    pub edits: Vec<Edit>,
    /// The spec of another cluster that defines the entry. An import leaves that file alone.
    shared_from: Option<String>,
    span: Span,
    slurm_span: Span,
}

impl Difference {
    pub fn diagnostic(&self) -> Diagnostic {
        let key = &self.key;
        let ours = self.in_spec.as_deref().unwrap_or("absent");
        let theirs = self.in_slurm.as_deref().unwrap_or("absent");
        let message = format!("`{key}` is {ours} in the spec, but {theirs} in Slurm");
        let whose = self.shared_from.as_ref().map(|file| format!(", for the cluster of {file}"));
        let whose = whose.unwrap_or_default();
        let help = format!(
            "run `clusterdoc import slurm` on the same files{whose}; if the spec differs on purpose, add \
             `[[allow]]` with `rule = \"{}\"`, `at = \"{key}\"` and a `reason`",
            DRIFT.name
        );
        let finding = Diagnostic::new(&DRIFT, self.span.clone(), message).help(help);
        let finding = finding.related(self.slurm_span.clone(), "what Slurm has");
        Diagnostic { allowed: self.allowed.clone(), ..finding }
    }
}

/// A place in the spec, such as `["partitions", "gpu"]`.
type KeyPath<'a> = &'a [&'a str];

/// A spec held against a snapshot of Slurm.
pub struct Comparison<'a> {
    spec: &'a Spec,
    slurm: &'a SlurmSnapshot,
    /// The spec's file, as plain TOML.
    written: Toml,
    /// Whether a key that the spec lacks is a claim that Slurm does not set it, as after an import.
    absent_means_unset: bool,
    /// The keys at which the two agree, which tell whether an `[[allow]]` is stale.
    compared: FxHashSet<String>,
    removed: RemovedEntries,
    /// The names of Slurm's partitions that are not published.
    hidden: FxHashSet<String>,
    /// Caches [`Self::types_in_partitions`].
    types_in_partitions: OnceCell<FxHashMap<String, bool>>,
    pub differences: Vec<Difference>,
    pub figures: Count,
}

/// The keys and values for those flags of a new entry that are set.
fn set_flags(flags: [(&str, bool); 2]) -> impl Iterator<Item = (String, SpecValue)> {
    let set = flags.into_iter().filter(|(_, is_set)| *is_set);
    set.map(|(key, _)| (key.to_owned(), SpecValue::Flag(true)))
}

fn quoted(value: impl ToString) -> String {
    let text = value.to_string();
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Whether an entry is about `key`, a table that holds it, or a part of its value.
fn concerns(allow: &Allow, key: &str) -> bool {
    let within = || {
        allow.key().strip_prefix(key).is_some_and(|rest| rest.starts_with('.'))
            && key.matches('.').count() > usize::from(!key.starts_with("scheduler."))
    };
    allow.rule == DRIFT.name && (allow.covers(key) || within())
}

impl<'a> Comparison<'a> {
    pub fn new(spec: &'a Spec, slurm: &'a SlurmSnapshot, importing: bool) -> Self {
        let written = inherited::written(spec);
        let absent_means_unset = importing || spec.cluster.scheduler.imported;
        let mut this = Self {
            spec,
            slurm,
            written,
            absent_means_unset,
            compared: FxHashSet::default(),
            removed: RemovedEntries::of(spec),
            hidden: FxHashSet::default(),
            types_in_partitions: OnceCell::new(),
            differences: Vec::new(),
            figures: Count::default(),
        };
        if let Some(facts) = &slurm.scheduler {
            // Earlier imports may not have been given the configuration.
            this.absent_means_unset &=
                importing || spec.cluster.scheduler.enforce_partition_limits.is_some();
            this.facts(&["scheduler"], facts);
            this.absent_means_unset = absent_means_unset;
        }
        this.hidden = this.hidden_partitions().collect();
        let types = this.nodes();
        if let Some(partitions) = &slurm.partitions {
            this.partitions(partitions, &types);
        }
        if let Some(qos) = &slurm.qos {
            this.qos(qos);
        }
        for difference in this.differences.iter_mut().filter(|_| importing) {
            if let Some(file) = &difference.shared_from {
                difference.allowed.get_or_insert_with(|| format!("It is defined in {file}."));
            }
        }
        let unknown = this.differences.iter().filter(|difference| difference.unknown).count();
        this.figures.checked += this.differences.len() - unknown;
        this.figures.skipped += unknown;
        this
    }

    /// The indices of the `[[allow]]` entries for drift that accept nothing, as far as the files tell.
    pub fn stale_allowances(&self) -> Vec<usize> {
        let is_stale = |allow: &Allow| {
            let key = allow.key();
            let covered = match key.split('.').next() {
                Some("scheduler") => self.slurm.scheduler.is_some(),
                Some("nodes") => self.slurm.nodes.is_some(),
                Some("partitions") => self.slurm.partitions.is_some(),
                Some("qos") => self.slurm.qos.is_some(),
                _ => true,
            };
            let judged = self.compared.iter().any(|key| concerns(allow, key))
                || self.spec.places.exact(&key).is_none();
            let is_used = |found: &Difference| found.allowed.as_ref() == Some(&allow.reason);
            allow.rule == DRIFT.name && covered && judged && !self.differences.iter().any(is_used)
        };
        let allowances = self.spec.cluster.allow.iter().enumerate();
        let stale = allowances.filter(|(_, allow)| is_stale(allow)).map(|(index, _)| index);
        stale.filter(|index| self.spec.taken_from(&format!("allow.{index}")).is_none()).collect()
    }

    /// What the spec's file has at a key.
    fn written(&self, path: KeyPath) -> Option<&Toml> {
        path.iter().try_fold(&self.written, |table, key| table.get(key))
    }

    /// The reason of the `[[allow]]` that accepts a difference at this key, if there is one.
    fn reason(&self, key: &str) -> Option<String> {
        let allow = self.spec.cluster.allow.iter().find(|allow| concerns(allow, key));
        allow.map(|allow| allow.reason.clone())
    }

    /// Counts a key at which the two agree.
    fn agree(&mut self, path: KeyPath) {
        self.figures.checked += 1;
        if !self.spec.cluster.allow.is_empty() {
            self.compared.insert(path.join("."));
        }
    }

    /// Records a difference. `sides` are the values in the spec and in Slurm.
    fn differ(
        &mut self,
        path: KeyPath,
        sides: [Option<String>; 2],
        slurm: &Span,
        edits: Vec<Edit>,
    ) -> &mut Difference {
        let (key, [in_spec, in_slurm]) = (path.join("."), sides.map(|side| side.map(quoted)));
        let (span, allowed) = (self.spec.places.get(&key), self.reason(&key));
        let shared_from = self.spec.taken_from(&key).map(|file| file.path.clone());
        self.differences.push_mut(Difference {
            key,
            in_spec,
            in_slurm,
            unknown: false,
            allowed,
            withheld: None,
            edits,
            shared_from,
            span,
            slurm_span: slurm.clone(),
        })
    }

    fn facts(&mut self, path: KeyPath, facts: &Facts) {
        for fact in &facts.0 {
            let written = self.written(&[path, &[&fact.key]].concat()).cloned();
            self.fact(path, fact, written.as_ref());
        }
    }

    fn fact(&mut self, owner: KeyPath, fact: &Fact, written: Option<&Toml>) {
        let path = [owner, &[&fact.key]].concat();
        match self.agreement(fact, written) {
            Agreement::Agrees if written.is_none() => {
                self.compared.insert(path.join("."));
            }
            Agreement::Agrees => self.agree(&path),
            Agreement::Vague => self.figures.skipped += 1,
            agreement => {
                let sides =
                    [written.map(Toml::to_string), fact.value.as_ref().map(SpecValue::to_string)];
                let unknown = (agreement == Agreement::Lacking && !self.absence_denies(fact))
                    || self.adds_only_unknown_qos(fact, written);
                let edit = Edit::new(&path, fact.value.clone());
                self.differ(&path, sides, &fact.span, vec![edit]).unknown = unknown;
            }
        }
    }

    fn agreement(&self, fact: &Fact, written: Option<&Toml>) -> Agreement {
        let is_part = |all: &[String]| {
            let Some(listed) = written.and_then(Toml::as_array) else { return false };
            listed.iter().filter_map(Toml::as_str).all(|name| all.iter().any(|own| own == name))
        };
        match (fact.judge(written), &fact.value) {
            (Agreement::Differs, _) if fact.uncertain && !self.absent_means_unset => {
                Agreement::Vague
            }
            (Agreement::Differs, Some(SpecValue::Names(all)))
                if fact.key == "features"
                    && self.spec.cluster.partial.contains(&List::Features)
                    && is_part(all) =>
            {
                Agreement::Agrees
            }
            // There is no limit for the partition to be free of.
            (Agreement::Lacking, Some(SpecValue::Unlimited))
                if fact.key == "max_memory_per_cpu" && !self.cluster_limits_memory() =>
            {
                Agreement::Agrees
            }
            (agreement, _) => agreement,
        }
    }

    fn cluster_limits_memory(&self) -> bool {
        ["max_memory_per_cpu", "max_memory_per_core", "max_memory_per_node"].iter().any(|key| {
            self.written(&["scheduler", key]).is_some()
                || self.slurm.scheduler.as_ref().is_some_and(|facts| facts.value(key).is_some())
        })
    }

    /// Whether a partition's list of QoS differs only by names that the spec has no QoS for. Without
    /// all of Slurm's QoS, a new one cannot be told from a name that Slurm passes over.
    fn adds_only_unknown_qos(&self, fact: &Fact, written: Option<&Toml>) -> bool {
        let cluster = &self.spec.cluster;
        let ("allowed_qos" | "denied_qos", Some(SpecValue::Names(names))) =
            (&*fact.key, &fact.value)
        else {
            return false;
        };
        let known = names.iter().filter(|name| cluster.qos_named(name).is_some());
        let known: Vec<String> = known.cloned().collect();
        cluster.is_complete(List::Qos)
            && self.slurm.qos.as_ref().is_none_or(|qos| !qos.complete)
            && match written {
                Some(written) => SpecValue::Names(known).is_written_as(written),
                None => known.is_empty() && fact.key == "denied_qos",
            }
    }

    /// Whether the spec, by lacking this key, says that there is no such setting.
    fn absence_denies(&self, fact: &Fact) -> bool {
        let cluster = &self.spec.cluster;
        let list = match fact.key.as_str() {
            "state" | "hidden" | "root_only" | "overrides_partition_time" => return true,
            "default" => {
                return self.absent_means_unset
                    || cluster.partitions.values().any(|partition| partition.default);
            }
            "gpus" => List::Gpus,
            "gres" => List::Gres,
            "features" | "host_features" => List::Features,
            _ => return self.absent_means_unset && !fact.always_set,
        };
        cluster.is_complete(list) || (self.absent_means_unset && !cluster.partial.contains(&list))
    }

    /// Reports an entry that only Slurm has.
    fn added(
        &mut self,
        path: KeyPath,
        list: List,
        summary: String,
        span: &Span,
        values: Vec<(String, SpecValue)>,
    ) -> &mut Difference {
        let set = |(key, value): (String, _)| Edit::new(&[path, &[&key]].concat(), Some(value));
        let edits = std::iter::once(Edit::table(path)).chain(values.into_iter().map(set)).collect();
        let unknown = !self.spec.cluster.is_complete(list);
        let difference = self.differ(path, [None, Some(summary)], span, edits);
        difference.unknown = unknown;
        difference
    }

    /// Reports an entry that only the spec has.
    fn removed(&mut self, path: KeyPath, summary: String, listing: &Span) -> &mut Difference {
        self.differ(path, [Some(summary), None], listing, vec![Edit::new(path, None)])
    }

    /// Whether a partition belongs to another of the Slurm clusters that the spec spans.
    fn is_elsewhere(&self, partition: &Partition) -> bool {
        let of_listed = || {
            let mut listed = self.slurm.partitions.as_ref()?.items.keys();
            listed.find_map(|name| self.spec.cluster.partitions.get(name)?.cluster.as_ref())
        };
        let here = self.slurm.cluster_name.as_ref().or_else(of_listed);
        let Some(its) = &partition.cluster else { return false };
        here.is_none_or(|here| !here.eq_ignore_ascii_case(its))
    }

    fn partitions(&mut self, listing: &EntryList, types: &NodeTypes) {
        let known = &self.spec.cluster.partitions;
        let (withheld, hidden_hosts) =
            (self.untyped_withheld_hosts(types), self.hidden_hosts(listing, types));
        for (name, entry) in &listing.items {
            let path = ["partitions", name];
            match known.get(name) {
                Some(partition)
                    if self.slurm.cluster_name.is_some() && self.is_elsewhere(partition) =>
                {
                    self.figures.skipped += 1
                }
                Some(partition) => {
                    self.members(&path, partition, entry, types, &withheld);
                    self.partition_facts(&path, &entry.facts);
                }
                None => {
                    let summary = entry.hosts().map_or("a partition".into(), |hosts| {
                        format!("a partition of {}", counted(hosts.len(), "node"))
                    });
                    let members = entry.hosts().map(|all| members::keys(all, types, &withheld));
                    let mut values = members.unwrap_or_default();
                    // Slurm shows it, but it may be a hidden partition under another name.
                    let inherits = !entry.is_hidden()
                        && (self.hidden.contains(name)
                            || hidden_hosts.may_be_taken_by(entry.hosts()));
                    if inherits {
                        self.hidden.insert(name.clone());
                        values.push(("hidden".to_owned(), SpecValue::Flag(true)));
                    }
                    values.extend(self.beyond_limits_for_all(&entry.facts).values());
                    let why =
                        "It is hidden, like the partition or nodes that it seems to take over.";
                    self.added(&path, List::Partitions, summary, &entry.span, values).withheld =
                        inherits.then(|| why.to_owned());
                }
            }
        }
        let default = listing.items.values().find(|entry| entry.facts.value("default").is_some());
        for (name, partition) in known.iter().filter(|(name, _)| !listing.items.contains_key(*name))
        {
            if !self.stays_unlisted(partition, listing) {
                self.removed(&["partitions", name], "a partition".into(), &listing.span);
                continue;
            }
            self.figures.skipped += 1;
            // A cluster has one default, so this partition cannot be it too.
            if let Some(default) = default
                && !self.is_elsewhere(partition)
            {
                let mut facts = Facts::default();
                facts.optional("default", None, default.span.clone());
                self.facts(&["partitions", name], &facts);
            }
        }
    }

    /// Whether a partition stays in the spec when Slurm's listing lacks it.
    fn stays_unlisted(&self, partition: &Partition, listing: &EntryList) -> bool {
        !listing.complete
            || (partition.hidden && !self.slurm.shows_hidden)
            || matches!(partition.state, State::Disabled | State::Retired)
            || self.is_elsewhere(partition)
    }

    fn qos(&mut self, listing: &EntryList) {
        let cluster = &self.spec.cluster;
        let partitions = || self.slurm.each_partition();
        for (name, entry) in &listing.items {
            if let Some((key, _)) = cluster.qos_named(name) {
                self.facts(&["qos", key], &entry.facts);
                continue;
            }
            let is_named_by = |facts: &Facts| {
                ["qos", "allowed_qos"].iter().any(|key| facts.names(key).contains(name))
            };
            let users: Vec<_> = partitions().filter(|(_, p)| is_named_by(&p.facts)).collect();
            // The default is set for each user, in a table that is private. Slurm's own is `normal`.
            let open = partitions().next().is_none()
                || !users.is_empty()
                || partitions().any(|(_, p)| p.facts.value("allowed_qos").is_none());
            let default = name == "normal" && open && !cluster.qos.values().any(|qos| qos.default);
            let unseen =
                !users.is_empty() && users.iter().all(|(user, _)| self.hidden.contains(*user));
            let hidden = name != "normal" && (unseen || self.qos_inherits_hidden(name, listing));
            let values =
                set_flags([("default", default), ("hidden", hidden)]).chain(entry.facts.values());
            self.added(&["qos", name], List::Qos, "a QoS".into(), &entry.span, values.collect())
                .withheld = hidden
                .then(|| "It is hidden, like its partitions or a QoS that is gone.".to_owned());
        }
        for name in
            cluster.qos.keys().filter(|name| !listing.items.contains_key(&name.to_lowercase()))
        {
            if listing.complete {
                self.removed(&["qos", name], "a QoS".into(), &listing.span);
            } else {
                self.figures.skipped += 1;
            }
        }
    }
}
