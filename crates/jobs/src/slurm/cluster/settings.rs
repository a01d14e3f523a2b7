//! The settings of a spec that are written in Slurm's own terms.

use base::diagnostic::Diagnostic;
use base::toml_file::INVALID_VALUE;
use spec::{Origin, Spec};

use crate::rules::UNKNOWN_OPTION;
use crate::slurm::options::{Lookup, Reason, Requirement};
use crate::slurm::version::{SlurmDialect, Version};

/// Reports a `kind` that is meant as Slurm, and is taken for another scheduler.
pub fn misspelt_kind(spec: &Spec) -> Option<Diagnostic> {
    let kind = spec.cluster.scheduler.name.as_ref()?;
    let lower = kind.to_lowercase();
    (lower.contains("slurm") || strsim::osa_distance(&lower, "slurm") <= 2).then(|| {
        let message =
            format!("`{kind}` is taken for another scheduler than Slurm, so no job is checked");
        Diagnostic::new(&INVALID_VALUE, spec.places.get("scheduler.kind"), message)
            .help("write `kind = \"slurm\"`, and give the version in `version`")
    })
}

/// Reports a version that names no series, and required options that no job could give.
pub fn check(spec: &Spec) -> Vec<Diagnostic> {
    let scheduler = &spec.cluster.scheduler;
    let mut findings = Vec::new();
    if let Some(text) = scheduler.version.as_ref().filter(|text| Version::series(text).is_none()) {
        let message = format!("`{text}` is not a version of Slurm");
        let help = "write it as `sinfo --version` prints it, such as \"24.05\" or \"24.05.3\"";
        let at = spec.places.get("scheduler.version");
        findings.push(Diagnostic::new(&INVALID_VALUE, at, message).help(help));
    }
    let dialect = SlurmDialect::of(scheduler);
    let partitions = spec.cluster.partitions.iter();
    let partitions = partitions.map(|(name, it)| (Origin::Partition(name), &it.required_options));
    for (origin, options) in partitions.chain([(Origin::Cluster, &scheduler.required_options)]) {
        for (index, option) in options.iter().enumerate() {
            let Lookup::Missing(reason) = Requirement::parse(option, &dialect).lookup else {
                continue;
            };
            let help = match reason {
                Reason::NearMiss(name) => format!("did you mean `--{name}`?"),
                Reason::Lookalike(name) => format!("did you mean `--{name}`?"),
                _ => "if a plugin adds it, list it in `scheduler.extra_options` too".to_owned(),
            };
            let at = spec.places.get(&format!("{}.required_options.{index}", origin.table()));
            let message = format!("`{option}` is required, but is not an option of this Slurm");
            findings.push(Diagnostic::new(&UNKNOWN_OPTION, at, message).help(help));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules(scheduler: &str) -> Vec<&'static str> {
        let spec = Spec::of(&format!("name = \"A\"\n[scheduler]\n{scheduler}"));
        crate::check_settings(&spec).iter().map(|finding| finding.rule.name).collect()
    }

    #[test]
    fn a_version_and_required_options_must_be_slurms() {
        assert_eq!(
            rules("version = \"new\"\nrequired_options = [\"--acount\"]"),
            ["invalid-value", "unknown-option"]
        );
        assert_eq!(rules("version = \"31.11\"\nrequired_options = [\"-A\", \"--qos=x\"]"), [""; 0]);
        assert_eq!(rules("required_options = [\"-qlong\", \"-M a\"]"), [""; 0]);
        assert_eq!(rules("kind = \"pbs\"\nversion = \"new\""), [""; 0]);
    }
}
