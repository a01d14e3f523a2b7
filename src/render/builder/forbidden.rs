//! Keeps the options that are forbidden out of the builder's scripts.

use jobs::slurm::cluster::JobQos;
use jobs::slurm::options::{Opt, Requirement};
use spec::{GPU, published};

use super::formula::{Bound, name};
use super::required::OpenPartition;

/// What every script has.
const ALWAYS_WRITTEN: [Opt; 4] = [Opt::Nodes, Opt::NtasksPerNode, Opt::CpusPerTask, Opt::Time];

/// The bounds that keep a job clear of what is forbidden for it. `named_qos` is what the script gives
/// as `--qos`. An error is a forbidden option that the script could not do without.
pub fn bounds(
    OpenPartition { cluster, partition, required }: OpenPartition,
    qos: JobQos,
    named_qos: Option<&str>,
) -> Result<Vec<Bound>, String> {
    let parse = |text| Requirement::parse(text, &cluster.dialect);
    let mut written = required.written();
    written.extend(named_qos.map(|qos| format!("--qos={qos}")));
    let mut bounds = Vec::new();
    for text in cluster.forbidden_options(partition, qos).iter().map(|it| it.text) {
        let forbidden = parse(text);
        let (option, value) = (forbidden.option(), forbidden.literal_value());
        let leave_empty = |amount: &str, field| {
            name(amount).must_not_exceed(0, field, format!("a job may not give {text}"))
        };
        let is_written =
            written.iter().any(|own| forbidden.covers(&Requirement::parse(own, &cluster.dialect)));
        match (option, value) {
            // The form takes 0 for no memory given.
            (Some(Opt::Mem | Opt::Time), Some("0")) => {}
            _ if is_written => return Err(text.to_owned()),
            (Some(option), _) if ALWAYS_WRITTEN.contains(&option) => return Err(text.to_owned()),
            (Some(Opt::Mem), _) => bounds.push(leave_empty("mem", "mem")),
            (Some(option), value) if option == required.gpu_option() => {
                bounds.extend(gpus_of(option, value).map(|amount| leave_empty(&amount, "gpus")));
            }
            _ => {}
        }
    }
    Ok(bounds)
}

/// The amount in the form that a value of an option for GPUs stands for, if it is about GPUs.
fn gpus_of(option: Opt, value: Option<&str>) -> Option<String> {
    let Some(value) = value else { return Some("gpus".to_owned()) };
    let mut fields = value.split(':');
    if option == Opt::Gres && fields.next() != Some(GPU) {
        return None;
    }
    let kind = fields.next().filter(|field| field.parse::<u64>().is_err());
    Some(kind.map_or_else(|| "gpus".to_owned(), |kind| format!("gpus:{kind}")))
}

/// The sentence that tells a reader what not to add to the script, if anything is forbidden.
pub fn remark<'a>(options: impl Iterator<Item = &'a str>) -> Option<String> {
    let options: Vec<&str> = options.filter(|option| *option != published::WITHHELD).collect();
    (!options.is_empty())
        .then(|| format!("Jobs may not give {}.", crate::render::view::words::list(&options, "or")))
}
