//! Why an expression has no value.

use minijinja::{Error, ErrorKind};

/// It costs only the tag that it happens in.
#[derive(Clone, Debug)]
pub struct Failure {
    pub cause: Cause,
    /// A clause, such as "`price` is defined in Python".
    pub reason: String,
    pub is_reported: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Only Python knows the value.
    Python,
    /// Python may define the name, or else nothing does.
    MaybePython,
    /// Nothing gives the name a value, so the tag may be meant as text.
    UndefinedName,
    /// It would fail in MkDocs too.
    Mistake,
}

/// What keeps an operation from giving a value.
pub enum Stop {
    Failed(Failure),
    /// The page has passed a limit, and cannot go on.
    Limit(Error),
}

pub type Outcome<T = minijinja::Value> = Result<T, Stop>;

impl Failure {
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self { cause, reason: reason.into(), is_reported: false }
    }

    pub fn needs_python(&self) -> bool {
        matches!(self.cause, Cause::Python | Cause::MaybePython)
    }

    /// The same for a variable that was to take the value, whose name is surely no text.
    pub fn passed_on(self) -> Self {
        Self { cause: if self.needs_python() { Cause::Python } else { Cause::Mistake }, ..self }
    }
}

pub fn mistake(reason: impl Into<String>) -> Stop {
    Stop::Failed(Failure::new(Cause::Mistake, reason))
}

pub fn python(reason: impl Into<String>) -> Stop {
    Stop::Failed(Failure::new(Cause::Python, reason))
}

pub fn too_much() -> Stop {
    Stop::Limit(ErrorKind::OutOfFuel.into())
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error.kind() {
            _ if is_limit(&error) => Self::Limit(error),
            ErrorKind::UnknownFilter | ErrorKind::UnknownTest => {
                python("it uses a filter or test that is not built in")
            }
            _ => mistake(describe(&error)),
        }
    }
}

/// The error that the others were raised for.
fn innermost(mut error: &Error) -> &Error {
    while let Some(inner) = std::error::Error::source(error).and_then(|it| it.downcast_ref()) {
        error = inner;
    }
    error
}

pub fn is_limit(error: &Error) -> bool {
    let error = innermost(error);
    // The engine has no kind of error for this limit.
    matches!(error.kind(), ErrorKind::OutOfFuel | ErrorKind::WriteFailure)
        || error.detail().is_some_and(|detail| detail.contains("recursion limit"))
}

pub fn describe(error: &Error) -> String {
    let error = innermost(error);
    error.detail().map_or_else(|| error.kind().to_string(), str::to_owned)
}
