//! Turns the columns of `sacctmgr show qos` into a spec's keys.

use std::collections::BTreeMap;

use spec::{GPU, LimitKey, Resource, Scope};

use crate::slurm::import::fact::{Facts, SpecValue};
use crate::slurm::import::files::numbers;
use crate::slurm::import::files::record::{Field, Record};
use crate::slurm::import::files::sacctmgr::{COLUMNS, ColumnContent, printed_heading};
use crate::slurm::import::rules::Fallible;

/// Slurm's names for the resources that have keys of their own in a spec.
const TRES: [(&str, Resource); 4] = [
    ("node", Resource::Nodes),
    ("cpu", Resource::Cpus),
    ("mem", Resource::Memory),
    ("gres/gpu", Resource::Gpus),
];

const TRES_MINUTES: [(&str, Resource); 3] = [
    ("node", Resource::NodeMinutes),
    ("cpu", Resource::CpuMinutes),
    ("gres/gpu", Resource::GpuMinutes),
];

const QOS_FLAGS: [(&str, &str); 7] = [
    ("PartitionTimeLimit", "overrides_partition_time"),
    ("PartitionMaxNodes", "overrides_partition_max_nodes"),
    ("PartitionMinNodes", "overrides_partition_min_nodes"),
    ("OverPartQOS", "overrides_partition_qos"),
    ("RequiresReservation", "requires_reservation"),
    ("DenyOnLimit", "deny_on_limit"),
    ("Relative", "relative"),
];

fn amount(field: Field, bare_unit: u64) -> Fallible<u64> {
    numbers::printed(field.value, bare_unit).ok_or_else(|| field.fault("an amount"))
}

/// Adds the limit that a field of `column` gives. Without the field, there is no such limit.
fn limit(facts: &mut Facts, key: LimitKey, field: Option<Field>, column: Field) -> Fallible<()> {
    let amount = match (field.filter(Field::is_limit), &key.resource) {
        (Some(field), Resource::Time) => field.minutes()?,
        (Some(field), Resource::Memory) => Some(amount(field, 1 << 20)?.div_ceil(1 << 20)),
        (Some(field), _) => Some(amount(field, 1)?),
        (None, _) => None,
    };
    facts.limit(key, amount, field.unwrap_or(column).span());
    Ok(())
}

/// The items of a column such as `cpu=4,gres/gpu=1`. Every amount is read, so that one which was
/// cut short is noticed.
fn resources(column: Field) -> Fallible<Vec<Field>> {
    let is_name = |key: &str| key.chars().all(|c| c.is_ascii_graphic() && !"\"'".contains(c));
    for field in column.pairs() {
        if !is_name(field.key) {
            return Err(column.fault("a list of resources"));
        }
        if field.value.is_empty() || field.is_limit() {
            amount(field, 1)?;
        }
    }
    Ok(column.pairs().filter(Field::is_limit).collect())
}

/// A column that the listing lacks gives no facts.
pub fn facts(record: &Record) -> Fallible<Facts> {
    let mut facts = Facts::default();
    for (names, content) in COLUMNS {
        let Some(column) = record.get(printed_heading(names)) else { continue };
        match *content {
            ColumnContent::Name => {}
            ColumnContent::One(ref key) if facts.value(&key.to_string()).is_some() => {}
            ColumnContent::One(ref key) => {
                facts.0.retain(|fact| fact.limit.as_ref() != Some(key));
                limit(&mut facts, key.clone(), Some(column), column)?;
            }
            ColumnContent::Tres(side, scope, gres_key) => {
                let fields = resources(column)?;
                for (name, resource) in TRES {
                    if (&resource, scope) != (&Resource::Nodes, Scope::Node) {
                        let field = fields.iter().copied().find(|field| field.is(name));
                        limit(&mut facts, LimitKey::new(side, resource, scope), field, column)?;
                    }
                }
                let mut gres = BTreeMap::new();
                for field in fields {
                    if let Some(name) = field.key.strip_prefix("gres/").filter(|it| *it != GPU) {
                        gres.insert(name.to_owned(), amount(field, 1)?);
                    }
                }
                facts.optional(gres_key, Some(SpecValue::Amounts(gres)), column.span());
            }
            ColumnContent::TresMinutes => {
                let fields = resources(column)?;
                for (name, resource) in TRES_MINUTES {
                    let field = fields.iter().copied().find(|field| field.is(name));
                    limit(&mut facts, LimitKey::max(resource, Scope::Job), field, column)?;
                }
            }
            ColumnContent::Flags => {
                column.names()?;
                for (flag, key) in QOS_FLAGS {
                    facts.optional(key, Some(SpecValue::Flag(column.has(flag))), column.span());
                }
            }
        }
    }
    Ok(facts)
}
