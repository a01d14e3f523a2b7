//! Names that must exist somewhere on the cluster, whichever partition the job goes to.

use std::collections::BTreeSet;

use base::diagnostic::Diagnostic;
use base::units::Limit;
use indexmap::IndexMap;
use spec::{GPU, GresName, LimitKey, List, Origin, Resource, Scope, SpecLimit};

use super::trial::Job;
use crate::rules::{CONFLICTING_OPTIONS, INVALID_OPTION_VALUE};
use crate::slurm::cluster::{ResolvedCluster, lists_all};
use crate::slurm::options::{Opt, Value, numbers};
use crate::slurm::request::{Demand, Request, Setting};
use crate::slurm::script::arguments::needs_value;
use crate::slurm::version::Version;
use crate::verdict::Verdict;
use crate::violation::{Basis, Cause, NameKind, Violation};

/// Options that only `select/cons_tres` understands.
const TRES_OPTIONS: [Opt; 5] =
    [Opt::Gpus, Opt::GpusPerTask, Opt::GpusPerSocket, Opt::CpusPerGpu, Opt::MemPerGpu];

pub fn check<'c>(Job { cluster, request, demand }: Job<'c, '_>, verdict: &mut Verdict<'c>) {
    let spec = &cluster.spec;
    for setting in &request.settings {
        match &setting.value {
            Value::Constraint(constraint) => {
                let names = constraint.features().into_iter();
                verdict.add(names.filter_map(|name| feature(cluster, setting, name)), spec);
            }
            Value::Gres(list) | Value::SomeGres(list) => {
                verdict.add(list.iter().filter_map(|(name, _)| gres(cluster, setting, name)), spec);
            }
            Value::Hosts(hosts)
                if let Some(all) = &cluster.hosts
                    && !hosts.is_subset(all) =>
            {
                let (hosts, translated_from) = (hosts.difference(all), setting.origin);
                let cause = Cause::UnknownHosts { hosts, translated_from };
                verdict.add([cause.at(setting.span.clone())], spec);
            }
            Value::Text if setting.text.is_empty() => {
                verdict.diagnostics.extend(empty_name(cluster, setting))
            }
            Value::Text if setting.option == Opt::Licenses && knows_licenses(cluster) => {
                licenses(cluster, setting, verdict);
            }
            _ => {}
        }
    }
    verdict.add(array(cluster, request).map(|it| it.at(request.span_of(&[Opt::Array]))), spec);
    verdict.diagnostics.extend(required_and_excluded(request, demand));
    if cluster.scheduler().gpu_options == Some(false)
        && let Some(setting) = TRES_OPTIONS.iter().find_map(|&option| request.given(option))
    {
        let cause = Cause::UnsupportedGpuOption(setting.option.name());
        verdict.add([cause.at(setting.span.clone())], spec);
    }
}

fn required_and_excluded(request: &Request, demand: &Demand) -> Option<Diagnostic> {
    let Value::Hosts(excluded) = request.value(Opt::Exclude)? else { return None };
    let both = demand.required_hosts.as_ref()?.intersection(excluded);
    (!both.is_empty()).then(|| {
        let message = format!("`{both}` is both required and excluded");
        Diagnostic::new(&CONFLICTING_OPTIONS, request.span_of(&[Opt::Exclude]), message)
            .related(request.span_of(&[Opt::Nodelist]), "required here")
            .help("remove it from one of the lists")
    })
}

/// Where accounting is enforced, an empty QoS or account does not stand for the default.
fn empty_name(cluster: &ResolvedCluster, setting: &Setting) -> Option<Diagnostic> {
    let scheduler = cluster.scheduler();
    let is_enforced = [scheduler.enforce_qos, scheduler.enforce_qos_limits].contains(&Some(true));
    let is_refused = is_enforced && matches!(setting.option, Opt::Qos | Opt::Account);
    is_refused.then(|| needs_value(setting.option, setting.span.clone()))
}

fn feature(cluster: &ResolvedCluster, setting: &Setting, name: &str) -> Option<Violation<'static>> {
    let all = cluster.features.as_ref()?;
    let is_known = all.binary_search_by(|known| known.as_str().cmp(name)).is_ok();
    (!is_known).then(|| setting.unknown(NameKind::Feature, name, all))
}

fn gres(
    cluster: &ResolvedCluster,
    setting: &Setting,
    wanted: &GresName,
) -> Option<Violation<'static>> {
    let nodes = || cluster.any_partition().flat_map(|it| &it.groups).map(|group| &group.hardware);
    let names =
        || nodes().flat_map(|node| node.gres.iter().chain(&node.slices)).map(|(name, _)| name);
    let is_slip_for_gpu = !wanted.is_gpu()
        && wanted.name.to_ascii_lowercase().trim_end_matches('s') == GPU
        && names().all(|own| own.name != wanted.name);
    let declared = cluster.scheduler().gres_types.as_ref();
    let is_declared = declared.map_or(!is_slip_for_gpu, |types| types.contains(&wanted.name));
    let all_listed =
        lists_all(cluster.facts(), if wanted.is_gpu() { List::Gpus } else { List::Gres });
    if is_declared && (!all_listed || nodes().any(|node| node.amount_of(wanted) != Some(0))) {
        return None;
    }
    let known: BTreeSet<String> = names().map(GresName::to_string).collect();
    let kind = if is_slip_for_gpu { NameKind::SlipForGpu } else { NameKind::Gres };
    Some(setting.unknown(kind, &wanted.to_string(), &known))
}

/// Where Slurm's settings were imported, an absent list of licences is an empty one.
pub fn knows_licenses(cluster: &ResolvedCluster) -> bool {
    let scheduler = cluster.scheduler();
    scheduler.licenses.is_some() || scheduler.imported && scheduler.allocation.is_some()
}

/// Checks a list such as `solver:2,mesher`. The counts of a name that is given twice add up.
fn licenses(cluster: &ResolvedCluster, setting: &Setting, verdict: &mut Verdict) {
    let separates = |c: char| match c {
        '*' => !cluster.dialect.since(Version(20, 2)),
        '=' => !cluster.dialect.before(Version(23, 11)),
        _ => c == ':',
    };
    let mut counts = IndexMap::<&str, u64>::new();
    for item in setting.text.split([',', ';']).filter(|item| !item.contains(['@', '|'])) {
        let (name, count) = item.split_once(separates).unwrap_or((item, "1"));
        let Some(count) = numbers::whole(count).or(count.is_empty().then_some(0)) else {
            let message = format!("`{count}` is not a number of licences");
            let finding = Diagnostic::new(&INVALID_OPTION_VALUE, setting.span.clone(), message);
            return verdict.diagnostics.push(finding.help("write `name:count`"));
        };
        let total = counts.entry(name).or_default();
        *total = total.saturating_add(count);
    }
    let all = cluster.scheduler().licenses.as_ref();
    for (name, asked) in counts.into_iter().filter(|(name, _)| !name.is_empty()) {
        let violation = match all.and_then(|all| all.get(name)) {
            None => {
                setting.unknown(NameKind::License, name, all.into_iter().flat_map(IndexMap::keys))
            }
            Some(&has) if asked <= has => continue,
            Some(&has) => {
                Cause::TooFewLicenses { name: name.to_owned(), asked, has }.at(setting.span.clone())
            }
        };
        verdict.add([violation], &cluster.spec);
    }
}

/// Holds an array to the limits of the whole cluster.
fn array(cluster: &ResolvedCluster, request: &Request) -> Option<Cause<'static>> {
    let Value::Array(array) = request.value(Opt::Array)? else { return None };
    let scheduler = cluster.scheduler();
    if let Some(Limit::Exactly(size)) = scheduler.max_array_size
        && (array.highest >= size || array.step >= size.max(2))
    {
        return Some(Cause::ArrayIndex { index: array.highest.max(array.step), size });
    }
    let limits = [("max_array_tasks", scheduler.max_array_tasks), ("max_jobs", scheduler.max_jobs)];
    limits.into_iter().find_map(|(field, value)| {
        let key = LimitKey::max(Resource::SubmittedJobs, Scope::Job);
        let limit = SpecLimit::new(key, value?, Origin::Cluster, field);
        Cause::of_limit(&limit, array.tasks, Basis::Typed)
    })
}
