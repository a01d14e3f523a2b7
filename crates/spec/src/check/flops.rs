//! A stated peak performance against that of the nodes.
//!
//! Unlike a count, the figure of one node is rounded itself, so its sum is only known as a range.

use base::units::{Flops, counted};

use super::report::{Report, label};
use super::stated::{WRONG_TOTAL, each_table};
use crate::members::sum_over_nodes;
use crate::{Members, Share};

pub fn check(report: &mut Report<'_>) {
    each_table(report, |report, stated| {
        if let Some(peak) = stated.figures.peak_flops {
            compare(
                report,
                &format!("{}.peak_flops", stated.key),
                peak,
                &stated.owner,
                stated.nodes,
            );
        }
    });
}

fn compare(report: &mut Report<'_>, key: &str, stated: Flops, owner: &str, nodes: &Members<'_>) {
    let total =
        |each: fn(Flops) -> u64| sum_over_nodes(&nodes.shares, |node| node.peak_flops.map(each));
    let range = total(Flops::per_second).zip(total(Flops::last_digit)).map(|(sum, slack)| {
        // The figure of a node was rounded or truncated.
        (sum, sum.saturating_sub(slack / 2), sum.saturating_add(slack))
    });
    let known = range.filter(|&(_, least, _)| nodes.complete || least > stated.per_second());
    let Some((sum, least, most)) =
        report.count(key, known, "the count and the `peak_flops` of every node type")
    else {
        return;
    };
    if stated.agrees_with(Flops::from_per_second(stated.per_second().clamp(least, most))) {
        return;
    }
    let part = |share: &Share<'_>| {
        let text = format!("{} of {} each", counted(share.count?, "node"), share.node.peak_flops?);
        Some(label(format!("nodes.{}.peak_flops", share.name), text))
    };
    let (sum, at_least) =
        (Flops::from_per_second(sum), if nodes.complete { "" } else { "at least " });
    let message =
        format!("{owner} is said to reach {stated}, but its nodes add up to {at_least}{sum}");
    report
        .add(&WRONG_TOTAL, key, message)
        .related_all(nodes.shares.iter().filter_map(part))
        .help("correct the stated figure, or the node types");
}
