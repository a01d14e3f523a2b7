//! The directives of PBS and LSF, which sbatch reads too. Only those that ask for resources matter.

use std::sync::Arc;

use super::script::{lines, words};
use super::submission::Word;
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// sbatch looks no further than this many lines that are not comments.
const LINES_READ: usize = 100;

/// The sbatch options that a script's `#PBS` and `#BSUB` lines stand for.
pub fn translate(source: &Arc<Source>, out: &mut Vec<Diagnostic>) -> Vec<Word> {
    let mut translated = Vec::new();
    let mut commands = 0;
    for line in lines(source) {
        commands += usize::from(!line.text().starts_with('#'));
        if commands > LINES_READ {
            break;
        }
        let Some(marker) = ["#PBS", "#BSUB"].into_iter().find(|m| line.text().starts_with(m))
        else {
            continue;
        };
        let mut words = words(&line, marker.len(), out).into_iter().peekable();
        while let Some(word) = words.next() {
            let Some((flag, attached)) = word.text.split_at_checked(2) else { continue };
            let value = match attached {
                "" => words.next_if(|next| !next.text.starts_with('-')).unwrap_or(word.tail(2)),
                _ => word.tail(2),
            };
            let options =
                if marker == "#PBS" { pbs(flag, &value.text) } else { lsf(flag, &value.text) };
            translated
                .extend(options.into_iter().map(|option| Word::known(option, value.span.clone())));
        }
    }
    translated
}

fn pbs(flag: &str, value: &str) -> Vec<String> {
    match flag {
        "-q" => vec![format!("--partition={value}")],
        "-A" => vec![format!("--account={value}")],
        "-J" | "-t" => vec![format!("--array={value}")],
        "-l" => value.split(',').flat_map(resources).collect(),
        _ => Vec::new(),
    }
}

/// One item of `-l`, such as `walltime=1:00:00`, `nodes=2:ppn=8` or `select=2:ncpus=8`.
fn resources(item: &str) -> Vec<String> {
    if let Some(time) =
        ["walltime=", "cput=", "pcput="].iter().find_map(|key| item.strip_prefix(key))
    {
        return vec![format!("--time={time}")];
    }
    let mut nodes = 1;
    let option = |part: &str| match part.split_once('=')? {
        ("nodes" | "select", count) => {
            nodes = count.parse::<u64>().ok()?;
            Some(format!("--nodes={nodes}"))
        }
        ("ppn", count) => Some(format!("--ntasks={}", nodes.saturating_mul(count.parse().ok()?))),
        ("ncpus", count) => Some(format!("--mincpus={count}")),
        ("mpiprocs", count) => Some(format!("--ntasks-per-node={count}")),
        ("gpus", count) => Some(format!("--gpus-per-node={count}")),
        ("mem", size) => Some(format!("--mem={size}")),
        ("file", size) => Some(format!("--tmp={size}")),
        _ => None,
    };
    item.split(':').filter_map(option).collect()
}

fn lsf(flag: &str, value: &str) -> Vec<String> {
    vec![match flag {
        "-q" => format!("--partition={value}"),
        "-W" => format!("--time={value}"),
        "-n" => format!("--ntasks={}", value.rsplit(',').next().unwrap_or(value)),
        "-x" => "--exclusive".to_owned(),
        _ => return Vec::new(),
    }]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_for_resources_become_options_of_sbatch() {
        let script = "#!/bin/sh\n#PBS -N x -qlong\n#PBS -l nodes=2:ppn=8,walltime=1:00:00\n#BSUB -x -n 2,4\n";
        let words = translate(&Source::new("job.sh", script), &mut Vec::new());
        let options: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        assert_eq!(
            options.join(" "),
            "--partition=long --nodes=2 --ntasks=16 --time=1:00:00 --exclusive --ntasks=4"
        );
    }
}
