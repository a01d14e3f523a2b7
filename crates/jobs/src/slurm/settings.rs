//! The settings of a spec that are written in Slurm's own terms.

use base::diagnostic::Diagnostic;
use base::toml_file::INVALID_VALUE;
use spec::Spec;

use super::arguments::UNKNOWN_OPTION;
use super::options::{Lookup, Options, Reason};
use super::version::{Dialect, Version};

/// A requirement such as `--mem`, `-A` or `--qos=large`: the option, and its value or nothing.
pub fn requirement<'a>(text: &'a str, dialect: &Dialect) -> (&'a str, Lookup, &'a str) {
    let is_short = matches!(text.as_bytes(), [b'-', letter, ..] if letter.is_ascii_alphabetic());
    let (typed, value) = if is_short {
        (&text[..2], text[2..].trim_start_matches(['=', ' ']))
    } else {
        text.split_once(['=', ' ']).unwrap_or((text, ""))
    };
    let name = typed.trim_start_matches('-');
    let options = Options { command: None, dialect };
    match name.chars().next().filter(|_| name.len() == 1) {
        Some(letter) => (name, options.short(letter), value),
        None => (name, options.long(name), value),
    }
}

/// Reports a misspelt `kind`, a version that names no series, and required options that no job could give.
pub fn check_settings(spec: &Spec) -> Vec<Diagnostic> {
    let scheduler = &spec.cluster.scheduler;
    let mut findings = Vec::new();
    if let Some(kind) = scheduler.kind.as_ref().filter(|_| !scheduler.is_slurm()) {
        let lower = kind.to_lowercase();
        if lower.contains("slurm") || strsim::osa_distance(&lower, "slurm") <= 2 {
            let message =
                format!("`{kind}` is taken for another scheduler than Slurm, so no job is checked");
            let finding =
                Diagnostic::new(&INVALID_VALUE, spec.places.get("scheduler.kind"), message);
            findings
                .push(finding.help("write `kind = \"slurm\"`, and give the version in `version`"));
        }
        return findings;
    }
    if let Some(text) = scheduler.version.as_ref().filter(|text| Version::series(text).is_none()) {
        let message = format!("`{text}` is not a version of Slurm");
        let finding =
            Diagnostic::new(&INVALID_VALUE, spec.places.get("scheduler.version"), message);
        findings.push(
            finding
                .help("write it as `sinfo --version` prints it, such as \"24.05\" or \"24.05.3\""),
        );
    }
    let dialect = Dialect::of(scheduler);
    let partitions = spec
        .cluster
        .partitions
        .iter()
        .map(|(name, p)| (format!("partitions.{name}"), &p.required_options));
    for (table, options) in
        partitions.chain([("scheduler".to_owned(), &scheduler.required_options)])
    {
        for (index, option) in options.iter().enumerate() {
            let (_, Lookup::Missing(reason), _) = requirement(option, &dialect) else { continue };
            let help = match reason {
                Reason::NearMiss(name) => format!("did you mean `--{name}`?"),
                Reason::Invented(name) => format!("did you mean `--{name}`?"),
                _ => "if a plugin adds it, list it in `scheduler.extra_options` too".to_owned(),
            };
            let at = spec.places.get(&format!("{table}.required_options.{index}"));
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
        check_settings(&spec).iter().map(|finding| finding.rule.name).collect()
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
