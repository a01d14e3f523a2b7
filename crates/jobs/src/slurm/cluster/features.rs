//! Whether nodes can meet a constraint, even where only some of their features are known.

use spec::Cluster;

use super::nodes::Features;
use crate::slurm::options::HasFeature;

/// The most combinations of features that are tried. Past it, the constraint is taken to be met.
const MAX_COMBINATIONS: u32 = 64;

impl Features {
    /// Whether some node with these features passes `test`, which asks only about `named`.
    pub fn may_pass(
        &self,
        cluster: &Cluster,
        named: &[&str],
        test: &dyn Fn(HasFeature<'_>) -> bool,
    ) -> bool {
        let possible: Vec<&str> = match self {
            Self::Exactly(own) => return test(&|name| own.iter().any(|own| own == name)),
            Self::Among(some) => {
                named.iter().copied().filter(|name| some.iter().any(|own| own == name)).collect()
            }
            Self::Unknown => named.to_vec(),
        };
        some_part_passes(cluster, &possible, test, &mut { MAX_COMBINATIONS })
    }
}

/// Two of these features that no node has together.
pub fn clash<'a>(cluster: &Cluster, features: &[&'a str]) -> Option<[&'a str; 2]> {
    features.iter().find_map(|&one| {
        let excluded = &cluster.features.get(one)?.excludes;
        let other =
            excluded.iter().find_map(|name| features.iter().find(|&&it| it == name && it != one));
        Some([one, *other?])
    })
}

/// More features never make a constraint fail, so only the largest possible sets need a try.
fn some_part_passes(
    cluster: &Cluster,
    features: &[&str],
    test: &dyn Fn(HasFeature<'_>) -> bool,
    budget: &mut u32,
) -> bool {
    if !test(&|name| features.contains(&name)) {
        return false;
    }
    *budget = budget.saturating_sub(1);
    let Some(pair) = clash(cluster, features) else { return true };
    *budget == 0
        || pair.iter().any(|dropped| {
            let rest: Vec<&str> = features.iter().copied().filter(|name| name != dropped).collect();
            some_part_passes(cluster, &rest, test, budget)
        })
}
