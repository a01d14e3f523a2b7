//! The files that `include`, `import` and `extends` name.

use minijinja::{Error, State, Value};

use super::failure::{Cause, Failure, Outcome, Stop, mistake};
use super::report::Loss;
use super::run::Run;
use super::values;
use crate::world::ReadError;

impl Run {
    /// Loads the first of some files that exists. Returns its name for the engine, or an empty one.
    pub fn load(
        &self,
        state: &State,
        id: usize,
        names: &Value,
        may_lack: bool,
    ) -> Result<String, Error> {
        let path = self.attempt(|| {
            let names = match names.as_str() {
                Some(_) => vec![names.clone()],
                None if names.is_undefined() => return Err(self.undefined()),
                None => values::items(state, names)?,
            };
            values::weigh(state, &names)?;
            self.first_of(state, id, &names, may_lack)
        })?;
        self.progress().succeeds(id, Loss::Statement);
        Ok(path)
    }

    fn first_of(
        &self,
        state: &State,
        id: usize,
        names: &[Value],
        may_lack: bool,
    ) -> Outcome<String> {
        let paths: Vec<_> = names.iter().map(|name| self.site.path_of(&name.to_string())).collect();
        for path in paths.iter().flatten() {
            if self.progress().templates.contains_key(path) {
                return Ok(path.clone());
            }
            values::pay(state, 1 << 14)?;
            match self.site.files.read(&self.world, path) {
                Ok(file) => {
                    values::pay(state, 16 * file.text.len())?;
                    // Jinja drops the line feed at the end of a file.
                    let length = file.text.strip_suffix('\n').unwrap_or(&file.text).len();
                    let code = self.translate(&file, length);
                    self.progress().templates.insert(path.clone(), code);
                    return Ok(path.clone());
                }
                Err(ReadError::Missing) => {}
                Err(error) => {
                    self.progress().report(id, |place| error.diagnostic(path, place.at()));
                    let failure = Failure::new(Cause::Mistake, format!("`{path}` cannot be read"));
                    return Err(Stop::Failed(Failure { is_reported: true, ..failure }));
                }
            }
        }
        match paths.first() {
            _ if may_lack => Ok(String::new()),
            Some(Some(path)) => Err(mistake(format!("there is no file `{path}`"))),
            _ => Err(mistake("it names no file within the folder of includes")),
        }
    }
}
