//! The settings of a spec that are written in Slurm's own terms.

use base::diagnostic::Diagnostic;
use base::toml_file::INVALID_VALUE;
use spec::{ForbiddenOption, Origin, Spec};

use crate::rules::{CONFLICTING_OPTIONS, UNKNOWN_OPTION};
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

/// Reports a version that names no series, and required or forbidden options that no job could give.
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
    let cluster = &spec.cluster;
    let partitions = || cluster.partitions.iter().map(|(name, it)| (Origin::Partition(name), it));
    let required = partitions().map(|(origin, it)| (origin, &it.required_options));
    for (origin, options) in required.chain([(Origin::Cluster, &scheduler.required_options)]) {
        for (index, option) in options.iter().enumerate() {
            let key = format!("{}.required_options.{index}", origin.table());
            findings.extend(unknown_option(spec, &key, option, "required", &dialect));
            findings.extend(also_forbidden(spec, &key, option, origin, &dialect));
        }
    }
    let of_qos = cluster.qos.iter().map(|(name, it)| (Origin::JobQos(name), &it.forbidden_options));
    let forbidden = partitions().map(|(origin, it)| (origin, &it.forbidden_options)).chain(of_qos);
    for (origin, options) in forbidden.chain([(Origin::Cluster, &scheduler.forbidden_options)]) {
        for option in ForbiddenOption::list(options, origin) {
            // A shared QoS is judged by the Slurm of the cluster that defines it.
            if spec.taken_from(&option.place()).is_none() {
                findings.extend(unknown_option(
                    spec,
                    &option.place(),
                    option.text,
                    "forbidden",
                    &dialect,
                ));
            }
        }
    }
    findings
}

/// `role` says what the spec makes of the option at `key`.
fn unknown_option(
    spec: &Spec,
    key: &str,
    option: &str,
    role: &str,
    dialect: &SlurmDialect,
) -> Option<Diagnostic> {
    let Lookup::Missing(reason) = Requirement::parse(option, dialect).lookup else { return None };
    let help = match reason {
        Reason::NearMiss(name) => format!("did you mean `--{name}`?"),
        Reason::Lookalike(name) => format!("did you mean `--{name}`?"),
        _ => "if a plugin adds it, list it in `scheduler.extra_options` too".to_owned(),
    };
    let message = format!("`{option}` is {role}, but is not an option of this Slurm");
    Some(Diagnostic::new(&UNKNOWN_OPTION, spec.places.get(key), message).help(help))
}

/// Reports an option that `origin` requires, and that is forbidden for some of the same jobs.
fn also_forbidden(
    spec: &Spec,
    key: &str,
    option: &str,
    origin: Origin<'_>,
    dialect: &SlurmDialect,
) -> Option<Diagnostic> {
    let (cluster, required) = (&spec.cluster, Requirement::parse(option, dialect));
    let partitions: Vec<_> = match origin {
        Origin::Partition(name) => vec![cluster.partition_named(name)],
        _ => cluster
            .partitions
            .keys()
            .map(|name| cluster.partition_named(name))
            .chain([None])
            .collect(),
    };
    let mut all = partitions.into_iter().flat_map(|it| cluster.forbidden_options(it, None));
    let forbidden = all.find(|it| Requirement::parse(it.text, dialect).covers(&required))?;
    let message = format!("{origin} requires `{option}`, but {} forbids it", forbidden.origin);
    let finding = Diagnostic::new(&CONFLICTING_OPTIONS, spec.places.get(key), message)
        .related(spec.places.get(&forbidden.place()), "forbidden here");
    Some(finding.help("take it out of one of the two lists"))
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

    #[test]
    fn a_forbidden_option_must_exist_and_cannot_be_required() {
        assert_eq!(rules("forbidden_options = ['--memm']"), ["unknown-option"]);
        let with = |forbidden: &str| {
            let required = "[partitions.a]\nrequired_options = ['-q long', '--mem']";
            rules(&format!("forbidden_options = ['{forbidden}']\n{required}"))
        };
        for forbidden in ["--qos", "--qos=long", "--mem"] {
            assert_eq!(with(forbidden), ["conflicting-options"], "{forbidden}");
        }
        for forbidden in ["--qos=short", "--mem=0", "--mem-per-cpu"] {
            assert_eq!(with(forbidden), [""; 0], "{forbidden}");
        }
    }
}
