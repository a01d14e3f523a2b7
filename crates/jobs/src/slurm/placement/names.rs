//! Names that must exist somewhere on the cluster, whichever partition the job goes to.

use base::diagnostic::Diagnostic;
use base::suggest;
use base::units::Limit;
use indexmap::IndexMap;
use spec::List;

use crate::rules::{
    CONFLICTING_OPTIONS, EXCEEDS_HARDWARE, INVALID_OPTION_VALUE, JOBS_OVER_LIMIT, UNKNOWN_FEATURE,
    UNKNOWN_GRES, UNKNOWN_HOST, UNKNOWN_LICENSE,
};
use crate::slurm::cluster::ResolvedCluster;
use crate::slurm::cluster::bound::Resource;
use crate::slurm::cluster::nodes::lists_all;
use crate::slurm::options::gres::{GPU, GresName};
use crate::slurm::options::numbers::counted;
use crate::slurm::options::value::Value;
use crate::slurm::options::{Opt, numbers};
use crate::slurm::request::demand::Demand;
use crate::slurm::request::{Request, Setting};
use crate::slurm::script::translation;
use crate::slurm::version::Version;

/// Options that only `select/cons_tres` understands.
const TRES_OPTIONS: [Opt; 5] =
    [Opt::Gpus, Opt::GpusPerTask, Opt::GpusPerSocket, Opt::CpusPerGpu, Opt::MemPerGpu];

pub fn check(machine: &ResolvedCluster, request: &Request, demand: &Demand) -> Vec<Diagnostic> {
    let mut out = Vec::new();
    for setting in request.settings() {
        match &setting.value {
            Value::Constraint(constraint) => {
                out.extend(
                    constraint
                        .features()
                        .into_iter()
                        .filter_map(|name| feature(machine, setting, name)),
                );
            }
            Value::Gres(list) | Value::SomeGres(list) => {
                out.extend(list.iter().filter_map(|(name, _)| gres(machine, setting, name)));
            }
            Value::Hosts(hosts) => {
                let Some(missing) = machine.hosts.as_ref().map(|all| hosts.difference(all)) else {
                    continue;
                };
                if !missing.is_empty() {
                    let message = format!("the cluster has no host `{missing}`");
                    let finding = Diagnostic::new(&UNKNOWN_HOST, setting.span.clone(), message);
                    let help = match setting.origin {
                        Some(scheduler) => {
                            format!(
                                "sbatch takes it for a host: {}",
                                translation::advice(scheduler)
                            )
                        }
                        None => "mind the leading zeros".to_owned(),
                    };
                    out.push(finding.related(machine.place("nodes"), "its nodes").help(help));
                }
            }
            Value::Text if setting.text.is_empty() => out.extend(empty_name(machine, setting)),
            Value::Text if setting.option == Opt::Licenses && knows_licenses(machine) => {
                out.extend(licenses(machine, setting));
            }
            _ => {}
        }
    }
    out.extend(array(machine, request));
    if let (Some(required), Some(Value::Hosts(excluded))) =
        (&demand.required_hosts, request.value(Opt::Exclude))
    {
        let both = required.intersection(excluded);
        if !both.is_empty() {
            let message = format!("`{both}` is both required and excluded");
            out.push(
                Diagnostic::new(&CONFLICTING_OPTIONS, request.span_of(&[Opt::Exclude]), message)
                    .related(request.span_of(&[Opt::Nodelist]), "required here")
                    .help("remove it from one of the lists"),
            );
        }
    }
    if machine.cluster().scheduler.gpu_options == Some(false) {
        out.extend(TRES_OPTIONS.iter().find_map(|&option| request.given(option)).map(|setting| {
            let message = format!("the cluster's Slurm does not support `--{}`", setting.option);
            Diagnostic::new(&UNKNOWN_GRES, setting.span.clone(), message)
                .related(machine.place("scheduler.gpu_options"), "it lacks `select/cons_tres`")
                .help("ask for GPUs with `--gres=gpu:COUNT`")
        }));
    }
    out
}

/// Where accounting is enforced, an empty QoS or account does not stand for the default.
fn empty_name(machine: &ResolvedCluster, setting: &Setting) -> Option<Diagnostic> {
    let scheduler = &machine.cluster().scheduler;
    let is_enforced = [scheduler.enforce_qos, scheduler.enforce_qos_limits].contains(&Some(true));
    (is_enforced && [Opt::Qos, Opt::Account].contains(&setting.option)).then(|| {
        let message = format!("`--{}` needs a value", setting.option);
        Diagnostic::new(&INVALID_OPTION_VALUE, setting.span.clone(), message)
            .help("add one, or remove the option")
    })
}

fn feature(machine: &ResolvedCluster, setting: &Setting, name: &str) -> Option<Diagnostic> {
    let all = machine.features.as_ref()?;
    all.binary_search_by(|known| known.as_str().cmp(name)).err()?;
    let message = format!("no node has the feature `{name}`");
    let key = if machine.cluster().features.is_empty() { "nodes" } else { "features" };
    let finding = Diagnostic::new(&UNKNOWN_FEATURE, setting.span.clone(), message);
    Some(
        finding
            .related(machine.place(key), "the features")
            .help(suggest::help(name, all.iter().map(String::as_str))),
    )
}

fn gres(machine: &ResolvedCluster, setting: &Setting, wanted: &GresName) -> Option<Diagnostic> {
    let cluster = machine.cluster();
    let groups =
        || machine.queues.iter().chain([&machine.unlisted_queue]).flat_map(|queue| &queue.groups);
    let is_slip_for_gpu = !wanted.is_gpu()
        && wanted.name.to_ascii_lowercase().trim_end_matches('s') == GPU
        && groups().flat_map(|group| &group.hardware.gres).all(|(own, _)| own.name != wanted.name);
    let declared = cluster.scheduler.gres_types.as_ref();
    let undeclared = declared.map_or(is_slip_for_gpu, |types| !types.contains(&wanted.name));
    let listed = lists_all(cluster, if wanted.is_gpu() { List::Gpus } else { List::Gres });
    if !undeclared && (!listed || groups().any(|group| group.hardware.amount_of(wanted) != Some(0)))
    {
        return None;
    }
    let mut known: Vec<String> =
        groups().flat_map(|group| &group.hardware.gres).map(|(name, _)| name.to_string()).collect();
    known.sort_unstable();
    known.dedup();
    let message = format!("no node has the generic resource `{wanted}`");
    let help = match is_slip_for_gpu {
        true => "did you mean `gpu`?".to_owned(),
        false => suggest::help(&wanted.to_string(), known.iter().map(String::as_str)),
    };
    let finding = Diagnostic::new(&UNKNOWN_GRES, setting.span.clone(), message);
    Some(finding.related(machine.place("nodes"), "the nodes").help(help))
}

/// Where Slurm's settings were imported, an absent list of licences is an empty one.
pub fn knows_licenses(machine: &ResolvedCluster) -> bool {
    let scheduler = &machine.cluster().scheduler;
    scheduler.licenses.is_some() || scheduler.imported && scheduler.allocation.is_some()
}

/// The faults of a list such as `solver:2,mesher`. The counts of a name that is given twice add up.
fn licenses(machine: &ResolvedCluster, setting: &Setting) -> Vec<Diagnostic> {
    let separates = |c: char| match c {
        '*' => !machine.dialect.since(Version(20, 2)),
        '=' => !machine.dialect.before(Version(23, 11)),
        _ => c == ':',
    };
    let mut counts = IndexMap::<&str, u64>::new();
    for item in setting.text.split([',', ';']).filter(|item| !item.contains(['@', '|'])) {
        let (name, count) = item.split_once(separates).unwrap_or((item, "1"));
        let Some(count) = numbers::whole(count).or(count.is_empty().then_some(0)) else {
            let message = format!("`{count}` is not a number of licences");
            let finding = Diagnostic::new(&INVALID_OPTION_VALUE, setting.span.clone(), message);
            return vec![finding.help("write `name:count`")];
        };
        let total = counts.entry(name).or_default();
        *total = total.saturating_add(count);
    }
    let named = counts.into_iter().filter(|(name, _)| !name.is_empty());
    named.filter_map(|(name, count)| license(machine, setting, name, count)).collect()
}

fn license(
    machine: &ResolvedCluster,
    setting: &Setting,
    name: &str,
    count: u64,
) -> Option<Diagnostic> {
    let none = IndexMap::new();
    let licenses = machine.cluster().scheduler.licenses.as_ref().unwrap_or(&none);
    let Some(&available) = licenses.get(name) else {
        let finding = Diagnostic::new(
            &UNKNOWN_LICENSE,
            setting.span.clone(),
            format!("the cluster has no licence `{name}`"),
        );
        let help = suggest::help(name, licenses.keys().map(String::as_str));
        return Some(
            finding.related(machine.place("scheduler.licenses"), "its licences").help(help),
        );
    };
    if count <= available {
        return None;
    }
    let message = format!(
        "the job needs {} for `{name}`, but the cluster has {available}",
        counted(count, "licence")
    );
    let finding = Diagnostic::new(&EXCEEDS_HARDWARE, setting.span.clone(), message);
    Some(
        finding
            .related(machine.place(&format!("scheduler.licenses.{name}")), "the licences")
            .help(format!("ask for at most {available}")),
    )
}

fn array(machine: &ResolvedCluster, request: &Request) -> Option<Diagnostic> {
    let Some(Value::Array(array)) = request.value(Opt::Array) else { return None };
    let at = || request.span_of(Resource::SubmittedJobs.options());
    let size = machine.cluster().scheduler.max_array_size.and_then(Limit::exact);
    let Some(size) = size.filter(|&size| array.highest >= size || array.step >= size.max(2)) else {
        return machine
            .array_bounds
            .iter()
            .find_map(|bound| Some(bound.test(array.tasks, at, "")?.finding));
    };
    let (message, help) = match size.checked_sub(1) {
        Some(highest) => (
            format!(
                "{} exceeds the highest array index of the cluster, {highest}",
                array.highest.max(array.step)
            ),
            "number the tasks from zero, and add an offset in the script",
        ),
        None => ("the cluster takes no arrays".to_owned(), "submit separate jobs"),
    };
    let finding = Diagnostic::new(&JOBS_OVER_LIMIT, at(), message).help(help);
    Some(finding.related(machine.place("scheduler.max_array_size"), "indices stay below this"))
}
