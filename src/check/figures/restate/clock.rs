//! Times in Slurm's forms, such as `2-00:00:00`, `48:00:00` and `30:00`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::spelling::Target;
use super::{Choices, Notation};
use crate::check::figures::value::Value;

const DAY: u64 = 86_400;
const HOUR: u64 = 3_600;
const MINUTE: u64 = 60;

/// What the fields of each form count.
const WITH_DAYS: [&[u64]; 3] = [&[DAY, HOUR], &[DAY, HOUR, MINUTE], &[DAY, HOUR, MINUTE, 1]];
const WITHOUT_DAYS: [&[u64]; 3] = [&[MINUTE, 1], &[HOUR, MINUTE], &[HOUR, MINUTE, 1]];

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]+-[0-9]+(?::[0-9]+){0,2}|[0-9]+(?::[0-9]+){1,2}").expect("it is valid")
});

pub struct Clock<'t> {
    pub range: Range<usize>,
    fields: Vec<&'t str>,
    form: &'static [u64],
}

/// Those in a range of a text that spell `value`.
pub fn all_in(text: &str, range: Range<usize>, value: Value) -> Vec<Clock<'_>> {
    let found = CLOCK.find_iter(&text[range.clone()]).filter(|_| matches!(value, Value::Time(_)));
    let clocks = found.filter_map(|found| {
        let fields: Vec<&str> = found.as_str().split(['-', ':']).collect();
        let seconds = |form: &[u64]| {
            let parts = fields.iter().zip(form);
            spec::sum(parts.map(|(field, unit)| field.parse::<u64>().ok()?.checked_mul(*unit)))
        };
        let forms = if found.as_str().contains('-') { WITH_DAYS } else { WITHOUT_DAYS };
        let mut forms = forms.into_iter().filter(|form| form.len() == fields.len());
        let form = forms.find(|form| seconds(form) == Some(value.size()))?;
        Some(Clock { range: range.start + found.start()..range.start + found.end(), fields, form })
    });
    clocks.collect()
}

impl Clock<'_> {
    /// The new time in the same form, or with more fields if it needs them.
    pub fn choices(&self, target: &Target) -> Choices {
        let seconds = target.new.size();
        let has_days = match target.notation {
            // Slurm prints days if there are any, and only then.
            Notation::Listing => seconds >= DAY,
            _ => self.form[0] == DAY,
        };
        let full = if has_days { WITH_DAYS[2] } else { WITHOUT_DAYS[2] };
        let fits = (self.form[0] == DAY) == has_days
            && (self.form[0] != MINUTE || seconds < HOUR)
            && seconds.is_multiple_of(self.form[self.form.len() - 1]);
        let (mut text, mut rest) = (String::new(), seconds);
        for &unit in if fits { self.form } else { full } {
            let typed = self.form.iter().position(|it| *it == unit).map(|at| self.fields[at]);
            let width = match typed {
                // `0:20:0` has a single nought for its seconds.
                Some(typed) if unit == 1 => typed.len(),
                _ if unit != DAY && !text.is_empty() => 2,
                Some(typed) if typed.starts_with('0') => typed.len(),
                _ if unit == DAY => 1,
                typed => typed.map_or(2, |it| it.len().min(2)),
            };
            text += &format!("{:0width$}{}", rest / unit, if unit == DAY { '-' } else { ':' });
            rest %= unit;
        }
        text.pop();
        vec![vec![(self.range.clone(), text)]]
    }
}
