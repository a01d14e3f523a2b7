//! The entries of a spec as another cluster may take them.
//!
//! The taker publishes them by its own secrets and does not know the owner's, so those go here.

use super::conceal::mark_implied;
use super::secrets::Secrets;
use crate::Cluster;

/// The cluster with no secret name in its QoS, its file systems and the reasons of its allowances.
pub fn lendable(cluster: &Cluster) -> Cluster {
    let marked = mark_implied(cluster);
    let secrets = Secrets::of(&marked);
    let redact = |text: &mut String| *text = secrets.redact(text);
    let mut lent = marked.clone();
    for qos in lent.qos.values_mut().filter(|qos| !qos.hidden) {
        [&mut qos.description, &mut qos.access, &mut qos.billing]
            .into_iter()
            .flatten()
            .for_each(redact);
        (qos.notes, qos.extra) = (secrets.notes(&qos.notes), secrets.extra(&qos.extra));
        qos.forbidden_options.retain(|option| !secrets.is_in_option(option));
        qos.drop_gres_limits(|name| secrets.is_resource(name));
    }
    for area in lent.filesystems.values_mut().filter(|area| !area.hidden) {
        let texts = [&mut area.name, &mut area.description, &mut area.path].into_iter().flatten();
        texts.chain(&mut area.aliases).for_each(redact);
        (area.notes, area.extra) = (secrets.notes(&area.notes), secrets.extra(&area.extra));
    }
    lent.allow.iter_mut().for_each(|allow| redact(&mut allow.reason));
    lent
}
