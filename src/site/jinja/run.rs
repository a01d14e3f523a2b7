//! One run of Jinja over a text: its state, and what each of its tags does.
//!
//! An operation that fails leaves a [`Failure`] here, and the rest of its expression does nothing.
//! The tag then takes the failure, reports it, and prints or decides nothing.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base::diagnostic::{Diagnostic, Severity};
use base::source::{Source, Span};
use minijinja::value::Tuple;
use minijinja::{Error, State, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::failure::{Cause, Failure, Outcome, Stop, mistake, python};
use super::output::Output;
use super::report::{Loss, Place, Places};
use super::rules::JINJA_ERROR;
use super::site::SiteJinja;
use super::values::{self, Dict, Role};
use super::{filtered, program};
use crate::config::OnUndefined;
use crate::world::World;

/// How many findings one text reports.
const MAX_FINDINGS: usize = 500;

pub struct Run {
    pub site: Arc<SiteJinja>,
    pub world: World,
    progress: Mutex<Progress>,
}

#[derive(Default)]
pub struct Progress {
    pub places: Places,
    pub output: Output,
    pub findings: Vec<Diagnostic>,
    /// The translation of each file that has been loaded, by its path.
    pub templates: FxHashMap<String, String>,
    pub last_tag: usize,
    /// Why the present expression has no value.
    pub failure: Option<Failure>,
    /// What the present expression has last found to be undefined.
    pub undefined: Option<Failure>,
    /// Whether it has made text of that.
    pub has_printed_undefined: bool,
    /// The names that the site and the page do not define, and that have been looked up.
    pub lacking: FxHashSet<String>,
    /// Each list or dictionary that was changed and all that was put into it, oldest first.
    pub changed: Vec<Value>,
    /// What a function has found, for its tag to report. One without a path has the tag's place.
    pub unreported: Vec<Diagnostic>,
    /// Why the last statement was given up.
    pub lost: Option<Failure>,
    /// Whether the present statement has reported its failure.
    is_giving_up: bool,
    reported: FxHashSet<usize>,
    on_error_fail: bool,
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Run")
    }
}

impl Progress {
    fn place(&self, id: usize) -> &Place {
        &self.places.0[id]
    }

    /// Keeps one finding for each tag, however often it runs.
    fn add_finding(&mut self, id: usize, finding: impl FnOnce(&Place) -> Diagnostic) {
        if self.findings.len() < MAX_FINDINGS && self.reported.insert(id) {
            self.findings.push(finding(self.place(id)));
        }
    }

    /// Adds a finding. With `on_error_fail`, a mistake stops the build, as it stops MkDocs.
    pub fn report(&mut self, id: usize, finding: impl FnOnce(&Place) -> Diagnostic) {
        let fails = self.on_error_fail;
        self.add_finding(id, |place| match finding(place) {
            mistake if fails && mistake.is(&JINJA_ERROR) => mistake.severity(Severity::Error),
            other => other,
        });
    }

    fn report_failure(&mut self, id: usize, failure: &Failure, loss: Loss) {
        if !failure.is_reported {
            self.report(id, |place| place.failure(failure, loss));
        }
    }

    /// Gives a text its places, each with the offset where it starts.
    pub fn trace(&mut self, text: &Value, places: &[(usize, Span)]) {
        let ends =
            places.iter().skip(1).map(|(start, _)| *start).chain(text.as_str().map(str::len));
        let pieces = (places.iter().zip(ends))
            .map(|((start, place), end)| (self.places.add(place.clone()), end - start));
        self.output.trace(text, pieces.collect());
    }

    /// Hands the places of a filter's input on to its result, and returns how many it went through.
    pub fn trace_filtered(&mut self, input: &Value, result: &Value) -> usize {
        let (Some(pieces), Some(from), Some(to)) =
            (self.output.pieces_of(input), input.as_str(), result.as_str())
        else {
            return 0;
        };
        let pieces = self.places.of(pieces).places;
        let places = filtered::places(from, &pieces, to).unwrap_or_default();
        self.trace(result, &places);
        pieces.len() + places.len()
    }

    /// Ends the expression of a tag, and takes its failure.
    fn finish(&mut self, id: usize) -> Option<Failure> {
        for found in std::mem::take(&mut self.unreported) {
            self.add_finding(id, |place| match found.span.path() {
                "" => Diagnostic { span: place.at(), ..found },
                _ => found,
            });
        }
        (self.last_tag, self.undefined, self.has_printed_undefined) = (id, None, false);
        self.failure.take()
    }

    /// Ends the expression of a statement. A failure is reported, and stays until `gave_up`.
    pub fn succeeds(&mut self, id: usize, loss: Loss) -> bool {
        let Some(failure) = self.finish(id) else { return true };
        if !std::mem::replace(&mut self.is_giving_up, true) {
            self.report_failure(id, &failure, loss);
        }
        self.failure = Some(failure);
        false
    }
}

impl Drop for Progress {
    /// Changes can link values in a ring, or in a chain that is too long to be dropped from its head.
    fn drop(&mut self) {
        self.changed.iter().for_each(values::empty);
        while self.changed.pop().is_some() {}
    }
}

impl Run {
    pub fn new(site: Arc<SiteJinja>, world: World) -> Self {
        let mut progress = Progress::default();
        progress.on_error_fail = site.settings.on_error_fail;
        Self { site, world, progress: progress.into() }
    }

    /// Must be let go of before the engine is called, since that calls back.
    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does a step of an expression, unless an earlier one has failed. Only a limit is an error.
    pub fn attempt<T: Default>(&self, step: impl FnOnce() -> Outcome<T>) -> Result<T, Error> {
        if self.progress().failure.is_some() {
            return Ok(T::default());
        }
        match step() {
            Ok(value) => Ok(value),
            Err(Stop::Limit(error)) => Err(error),
            Err(Stop::Failed(failure)) => {
                self.progress().failure = Some(failure);
                Ok(T::default())
            }
        }
    }

    /// The failure of using a value that is undefined.
    pub fn undefined(&self) -> Stop {
        self.progress()
            .undefined
            .clone()
            .map_or_else(|| mistake("the value is undefined"), Stop::Failed)
    }

    fn refuse_undefined_if_strict(&self, value: &Value) -> Outcome<()> {
        let is_strict = self.site.settings.on_undefined == OnUndefined::Strict;
        if is_strict && value.is_undefined() { Err(self.undefined()) } else { Ok(()) }
    }

    /// The template for the first `length` bytes of a text.
    pub fn translate(&self, source: &Arc<Source>, length: usize) -> String {
        let mut progress = self.progress();
        let (code, flaws) =
            program::translate(source, length, &self.site.syntax, &mut progress.places);
        flaws.into_iter().for_each(|(id, flaw)| progress.report(id, |place| place.flaw(flaw)));
        code
    }

    pub fn text(&self, id: usize) -> Value {
        let mut progress = self.progress();
        let text = Value::from_safe_string(progress.place(id).span.text().to_owned());
        progress.last_tag = id;
        progress.output.announce(id, &text);
        text
    }

    pub fn print(&self, state: &State, id: usize, value: &Value) -> Result<Value, Error> {
        let text: Value = self.attempt(|| {
            self.refuse_undefined_if_strict(value)?;
            values::weigh(state, std::slice::from_ref(value))?;
            if let Some(Role::Part(name)) = value.downcast_object_ref::<Dict>().map(|it| it.role) {
                return Err(python(format!("only MkDocs knows the whole of `{name}`")));
            }
            Ok(if value.as_str().is_some() { value.clone() } else { value.to_string().into() })
        })?;
        let mut progress = self.progress();
        let keeps = self.site.settings.on_undefined == OnUndefined::Keep;
        let kept = (keeps && (value.is_undefined() || progress.has_printed_undefined)).then(|| {
            let unnamed = || Failure::new(Cause::Mistake, "the value is undefined");
            progress.undefined.take().unwrap_or_else(unnamed)
        });
        let failure = progress.finish(id);
        let Place { in_code, is_name, .. } = *progress.place(id);
        let is_shown = match (&failure, &kept) {
            (Some(it), _) if it.cause == Cause::MaybePython => keeps && in_code && is_name,
            (Some(it), _) => it.cause == Cause::UndefinedName && in_code,
            (None, Some(it)) => it.cause == Cause::UndefinedName && (in_code || is_name),
            (None, None) => false,
        };
        let loss = if is_shown { Loss::ShownAsTyped } else { Loss::Value };
        match (failure, kept) {
            (Some(failure), _) => progress.report_failure(id, &failure, loss),
            // MkDocs goes on from here too, so `on_error_fail` has no say.
            (None, Some(kept)) if !(is_shown && in_code) => {
                progress.add_finding(id, |place| place.failure(&kept, loss));
            }
            _ => {}
        }
        if is_shown {
            drop(progress);
            return Ok(self.text(id));
        }
        let text = if text.is_undefined() { Value::from("") } else { text };
        state.consume_fuel(progress.output.announce(id, &text) as u64)?;
        Ok(text)
    }

    /// The condition of an `if` or `elif`. After a failure, no later branch holds either.
    pub fn holds(&self, id: usize, value: &Value) -> Result<bool, Error> {
        self.attempt(|| self.refuse_undefined_if_strict(value))?;
        Ok(self.progress().succeeds(id, Loss::Branches) && value.is_true())
    }

    /// The condition of a loop, for one of its items.
    pub fn passes(&self, id: usize, value: &Value) -> Result<bool, Error> {
        let holds = self.holds(id, value)?;
        self.gave_up();
        Ok(holds)
    }

    /// The items of a loop that unpacks `count` values from each, or none if that is 0.
    pub fn items(
        &self,
        state: &State,
        id: usize,
        of: &Value,
        count: usize,
    ) -> Result<Value, Error> {
        let items: Vec<Value> = self.attempt(|| {
            self.refuse_undefined_if_strict(of)?;
            let items = values::items(state, of)?;
            items.into_iter().map(|item| self.unpacked(state, item, count)).collect()
        })?;
        self.progress().succeeds(id, Loss::Loop);
        Ok(items.into())
    }

    fn unpacked(&self, state: &State, value: Value, count: usize) -> Outcome {
        if count == 0 {
            return Ok(value);
        }
        values::known(&value)?;
        match values::items(state, &value)? {
            parts if parts.len() == count => Ok(Tuple::from(parts).into()),
            parts => Err(mistake(format!("{count} names are given {} values", parts.len()))),
        }
    }

    /// Whether the statement before it has failed. It lets the page go on.
    pub fn gave_up(&self) -> bool {
        let mut progress = self.progress();
        progress.is_giving_up = false;
        progress.lost = progress.failure.take().map(Failure::passed_on);
        progress.lost.is_some()
    }

    /// The value for a target. Want of Python is reported only where the value is used.
    pub fn assigned(
        &self,
        state: &State,
        id: usize,
        value: &Value,
        count: usize,
    ) -> Result<Value, Error> {
        let value: Value = self.attempt(|| self.unpacked(state, value.clone(), count))?;
        let mut progress = self.progress();
        let Some(mut failure) = progress.finish(id) else { return Ok(value) };
        if !failure.needs_python() {
            progress.report_failure(id, &failure, Loss::Statement);
            failure.is_reported = true;
        }
        let unknown = values::unknown(failure.passed_on());
        Ok(if count == 0 { unknown } else { vec![unknown; count].into() })
    }

    /// `{% set namespace.name = value %}`.
    pub fn store(
        &self,
        id: usize,
        namespace: &Value,
        name: &Value,
        value: &Value,
    ) -> Result<(), Error> {
        self.attempt(|| {
            if values::known(namespace).is_ok() {
                let dict = namespace.downcast_object_ref::<Dict>();
                let dict =
                    dict.ok_or_else(|| mistake("only a `namespace()` has attributes to set"))?;
                self.progress().changed.extend([namespace.clone(), value.clone()]);
                dict.write()?.insert(name.clone(), value.clone());
            }
            Ok(())
        })?;
        self.progress().succeeds(id, Loss::Statement);
        self.gave_up();
        Ok(())
    }
}
