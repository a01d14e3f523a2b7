//! `check --since`: the specs at a revision, and what is said of how they differ.

use crate::check::figures::outdated::Changes;
use crate::output::report::amount;
use crate::pipeline::{ExaminedSite, SiteVerdict};
use crate::site::Site;
use crate::site::earlier_specs::{self, EarlierSpec};
use crate::world::Revision;

/// The verdict on a site, with what has become outdated since `revision` if there is one. Also gives
/// what the user should know of the changes.
pub fn verdict(
    examined: &ExaminedSite,
    revision: Option<&Revision<'_>>,
) -> anyhow::Result<(SiteVerdict, String)> {
    let mut said = String::new();
    let changes = revision.map(|it| changes(it, &examined.loaded.site, &mut said)).transpose()?;
    Ok((examined.verdict_since(changes.as_ref()), said))
}

/// How the specs differ from those at a revision. `said` gets what the user should know of that.
fn changes<'a>(
    revision: &Revision<'a>,
    site: &'a Site,
    said: &mut String,
) -> anyhow::Result<Changes<'a>> {
    let (name, specs) = (revision.name, &site.inputs.specs);
    let earlier = earlier_specs::at(revision, &site.world, &site.inputs)?;
    for (spec, earlier) in specs.iter().zip(&earlier) {
        let path = &spec.places.source().path;
        *said += &match earlier {
            EarlierSpec::Read(_) => continue,
            EarlierSpec::Absent => {
                format!("{path} is not compared: git does not have it at `{name}`.\n")
            }
            EarlierSpec::Invalid(fault) => {
                format!("{path} is not compared: it is invalid at `{name}` ({fault}).\n")
            }
        };
    }
    let changes = Changes::new(name, specs, &earlier);
    *said += &match changes.counts() {
        _ if specs.is_empty() => format!("There is no spec to compare with `{name}`."),
        _ if !earlier.iter().any(|it| matches!(it, EarlierSpec::Read(_))) => String::new(),
        (0, 0) => format!("Since `{name}`, no figure or name of a spec has changed."),
        (figures, names) => format!(
            "Since `{name}`, the specs differ in {} and {}.",
            amount(figures, "figure"),
            amount(names, "name")
        ),
    };
    Ok(changes)
}
