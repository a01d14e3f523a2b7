//! The options of a job that its cluster, partition or QoS forbids.

use base::source::Span;

use super::trial::Trial;
use crate::slurm::options::{Requirement, Value, parse_value};
use crate::slurm::request::{Request, Setting};
use crate::submission::Reading;
use crate::violation::{Cause, Violation};

pub fn options<'c>(trial: &Trial<'c, '_>) -> Vec<Violation<'c>> {
    // Prose that names an option may well say that it is forbidden.
    if trial.request.submission.reading == Reading::Mention {
        return Vec::new();
    }
    let all = trial.cluster.forbidden_options(trial.partition, trial.qos).into_iter();
    all.filter_map(|it| Some(Cause::Forbidden(it).at(place_of(it.text, trial.request)?))).collect()
}

/// Where the job gives an option such as `--mem` or `--mem=0`, if it does.
fn place_of(text: &str, request: &Request) -> Option<Span> {
    let forbidden = Requirement::parse(text, request.dialect);
    let value = forbidden.literal_value();
    let Some(option) = forbidden.option() else {
        // Of a plugin's option, only the name is read.
        let is_given = value.is_none() && request.has_unread(forbidden.name);
        return is_given.then(|| request.submission.span.clone());
    };
    let setting = match value {
        None => request.given(option),
        Some(value) => request.known(option).filter(|own| has_value(own, value, request)),
    };
    setting.map(|setting| setting.span.clone())
}

/// Whether a setting has this value in any spelling, or holds it as one item of a list.
fn has_value(setting: &Setting, text: &str, request: &Request) -> bool {
    match (&setting.value, parse_value(setting.option, text, None, request.dialect)) {
        (Value::Number(own), Ok(Value::Number(number))) => *own == number,
        (Value::Constraint(own), _) => own.features().contains(&text),
        // `--gres=gpu` forbids any GPU, and `--gres=gpu:2` that number of them.
        (Value::Gres(own), Ok(Value::Gres(list))) if !list.is_empty() => {
            list.iter().all(|(name, count)| {
                let any_count = !text.ends_with(&format!(":{count}")) && *count == 1;
                own.iter().any(|(it, amount)| name.covers(it) && (any_count || amount == count))
            })
        }
        _ => {
            let mut items = setting.text.split(',').chain([setting.text.as_str()]);
            items.any(|item| item.eq_ignore_ascii_case(text))
        }
    }
}
