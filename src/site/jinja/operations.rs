//! The steps of an expression, with the meaning that they have in Python.

use std::sync::{Arc, LazyLock};

use minijinja::value::{Object, Tuple, ValueKind, from_args};
use minijinja::{Environment, Error, ErrorKind, Expression, State, Value, context};
use rustc_hash::FxHashMap;

use super::failure::{Cause, Failure, Outcome, Stop, mistake, python};
use super::run::Run;
use super::values::{self, Dict, Role, Unknown};
use super::{dates, figures, filters, methods};
use crate::config::OnUndefined;

/// The filters that make text of an undefined value.
const TEXT_FILTERS: [&str; 9] =
    ["upper", "lower", "title", "capitalize", "trim", "replace", "string", "safe", "indent"];

/// The engine's operators, each as an expression of `a` and `b`.
static OPERATORS: LazyLock<FxHashMap<&str, Expression<'static, 'static>>> = LazyLock::new(|| {
    static ENGINE: LazyLock<Environment<'static>> = LazyLock::new(filters::engine);
    let signs = ["+", "-", "*", "/", "//", "%", "**", "~", "<", "<=", ">", ">=", "in", "not in"];
    let codes = signs.map(|sign| (sign, format!("a {sign} b")));
    let codes = codes.into_iter().chain([("slice", "a[b:c:d]".to_owned())]);
    let compiled = |code| ENGINE.compile_expression_owned(code).expect("a valid expression");
    codes.map(|(sign, code)| (sign, compiled(code))).collect()
});

/// Answers the calls that `program.rs`, `statement.rs` and `expression.rs` write.
impl Object for Run {
    fn call_method(
        self: &Arc<Self>,
        state: &mut State<'_, '_>,
        method: &str,
        args: &[Value],
    ) -> Result<Value, Error> {
        let number = |value: &Value| value.as_usize().unwrap_or(0);
        Ok(match (method, args) {
            ("text", [id]) => self.text(number(id)),
            ("print", [id, value]) => self.print(state, number(id), value)?,
            ("holds", [id, value]) => self.holds(number(id), value)?.into(),
            ("passes", [id, value]) => self.passes(number(id), value)?.into(),
            ("items", [id, of, count]) => self.items(state, number(id), of, number(count))?,
            ("assigned", [id, it, count]) => self.assigned(state, number(id), it, number(count))?,
            ("store", [id, to, name, value]) => self.store(number(id), to, name, value)?.into(),
            ("load", [id, names, may_lack]) => {
                self.load(state, number(id), names, may_lack.is_true())?.into()
            }
            ("call_block", [id, callee, args @ ..]) => {
                let value = self.attempt(|| self.call_function(state, "", callee, args))?;
                self.print(state, number(id), &value)?
            }
            ("is_decided", []) => self.progress().failure.is_none().into(),
            ("gave_up", []) => self.gave_up().into(),
            ("lost", []) => self.progress().lost.clone().map(values::unknown).unwrap_or_default(),
            ("spoil", [value]) => {
                self.progress().lost.iter().for_each(|failure| values::spoil(value, failure));
                Value::UNDEFINED
            }
            ("open", []) => {
                self.progress().output.open_capture();
                ().into()
            }
            ("close", [result]) => {
                self.progress().output.close_capture(result);
                ().into()
            }
            ("is_ours", [name, value, reads_key]) => {
                self.is_ours(&name.to_string(), value, reads_key.is_true()).into()
            }
            ("spread", [value]) => self.attempt(|| values::items(state, value))?.into(),
            ("keywords", [value]) if value.kind() == ValueKind::Map => value.clone(),
            ("keywords", [_]) => {
                self.attempt::<()>(|| Err(mistake("`**` needs a dictionary")))?;
                context! {}
            }
            _ => {
                let value = self.attempt(|| self.operation(state, method, args))?;
                if let ("method", [name, object, ..]) = (method, args)
                    && name.as_str().is_some_and(|name| methods::CHANGING.contains(&name))
                    && let Some(failure) = &self.progress().failure
                {
                    values::spoil(object, failure);
                }
                value
            }
        })
    }
}

impl Run {
    fn operation(&self, state: &mut State, step: &str, args: &[Value]) -> Outcome {
        let name = args.first().and_then(Value::as_str).unwrap_or("");
        match (step, args) {
            ("read", [_, value]) => {
                let is_lacking = value.is_undefined() && self.progress().lacking.contains(name);
                let cause = if is_lacking { Cause::UndefinedName } else { Cause::Mistake };
                self.found(value.clone(), cause, || format!("`{name}` is not defined"))
            }
            ("item", [of, key]) => self.item(state, of, key),
            ("slice", [a, b, c, d]) => {
                values::weigh(state, std::slice::from_ref(a))?;
                let part = OPERATORS["slice"].eval(
                    context! { a => a.clone(), b => b.clone(), c => c.clone(), d => d.clone() },
                )?;
                values::changeable(state, part)
            }
            ("operate", [a, sign, b, chain @ ..]) => {
                let result = self.operate(state, a, sign.as_str().unwrap_or(""), b)?;
                let goes_on = !chain.is_empty() && result.is_true();
                if goes_on { self.operation(state, step, &args[2..]) } else { Ok(result) }
            }
            ("filter", [_, args @ ..]) => {
                if TEXT_FILTERS.contains(&name) && args.first().is_some_and(Value::is_undefined) {
                    self.progress().has_printed_undefined = true;
                }
                let result = filters::apply(state, name, args)?;
                if let Some(input) = args.first() {
                    let places = self.progress().trace_filtered(input, &result);
                    state.consume_fuel(4 * places as u64)?;
                }
                Ok(result)
            }
            ("test", [_, value]) if name == "defined" => Ok((!value.is_undefined()).into()),
            ("test", [_, args @ ..]) => {
                values::weigh(state, args)?;
                Ok(state.perform_test(name, args)?.into())
            }
            ("call", [_, callee, args @ ..]) => self.call_function(state, name, callee, args),
            ("method", [_, object, args @ ..]) => self.method(state, name, object, args),
            ("list" | "tuple" | "dict", [items]) => {
                values::weigh(state, args)?;
                literal(step, values::items(state, items)?)
            }
            ("fail", _) => Err(Stop::Failed(Failure {
                is_reported: true,
                ..Failure::new(Cause::Mistake, name)
            })),
            _ => Err(Error::from(ErrorKind::UnknownMethod).into()),
        }
    }

    /// Whether a value such as `{{ cluster.name }}` is one that clusterdoc prints after Jinja.
    fn is_ours(&self, name: &str, value: &Value, reads_key: bool) -> bool {
        // Front matter chooses a cluster with `cluster: NAME`, and a text has no keys for Jinja.
        let is_no_use = reads_key && value.as_str().is_some();
        let unknown = value.downcast_object_ref::<Unknown>();
        let may_be_undefined = unknown.is_some_and(|it| it.0.cause == Cause::MaybePython);
        (value.is_undefined() && self.progress().lacking.contains(name))
            || ((may_be_undefined || is_no_use) && self.site.offers(name))
    }

    /// A value that has been looked up. If it is undefined, that is remembered for the finding.
    fn found(&self, value: Value, cause: Cause, reason: impl FnOnce() -> String) -> Outcome {
        values::known(&value)?;
        if value.is_undefined() {
            self.progress().undefined = Some(Failure::new(cause, reason()));
        }
        Ok(value)
    }

    /// The outcome of an operation on an undefined value.
    fn of_undefined(&self) -> Outcome {
        let is_lax = self.site.settings.on_undefined == OnUndefined::Lax;
        if is_lax { Ok(Value::UNDEFINED) } else { Err(self.undefined()) }
    }

    fn item(&self, state: &State, of: &Value, key: &Value) -> Outcome {
        if of.is_undefined() {
            return self.of_undefined();
        }
        let key = values::key(key)?;
        values::pay(state, of.as_str().map_or(0, str::len))?;
        let value = match (key.as_str(), dates::of_text(of)) {
            (Some(name), Some(date)) => date.get_attr(name)?,
            (Some(name), None) => of.get_attr(name)?,
            (None, _) => of.get_item(&key)?,
        };
        match of.downcast_object_ref::<Dict>().map(|dict| dict.role) {
            Some(Role::Part(object)) if value.is_undefined() => {
                Err(python(format!("only MkDocs knows `{object}.{key}`")))
            }
            Some(Role::Variables) if self.site.is_set_in_python(key.as_str().unwrap_or("")) => {
                Err(python(format!("`{key}` is defined in Python")))
            }
            _ => self
                .found(value, Cause::Mistake, || format!("there is no key or attribute `{key}`")),
        }
    }

    fn operate(&self, state: &mut State, a: &Value, sign: &str, b: &Value) -> Outcome {
        let is_lookup = sign.ends_with("in") && b.downcast_object_ref::<Dict>().is_some();
        let operands = [a.clone(), b.clone()];
        values::pay(state, values::weigh(state, &operands[..if is_lookup { 1 } else { 2 }])? / 4)?;
        let is_order = matches!(sign, "<" | "<=" | ">" | ">=");
        let [a, b] = figures::operands(a, sign, b).map(dates::comparable);
        let has_undefined = a.is_undefined() || b.is_undefined();
        let is_figure = |it: &Value| it.is_number() || it.kind() == ValueKind::Bool;
        match sign {
            "==" | "!=" => return Ok(((a == b) == (sign == "==")).into()),
            "~" => self.progress().has_printed_undefined |= has_undefined,
            "in" | "not in" => {}
            "%" if a.as_str().is_some() => {
                let args = if b.is_tuple() { values::items(state, &b)? } else { vec![b] };
                return filters::apply(state, "format", &[vec![a], args].concat());
            }
            _ if has_undefined => return self.of_undefined(),
            _ if is_order && a.kind() != b.kind() && !(is_figure(&a) && is_figure(&b)) => {
                return Err(mistake(format!(
                    "`{sign}` cannot compare a {} with a {}",
                    a.kind(),
                    b.kind()
                )));
            }
            _ => {}
        }
        let operator = OPERATORS.get(sign).ok_or_else(|| mistake("there is no such operator"))?;
        values::changeable(state, operator.eval(context! { a, b })?)
    }

    fn call_function(
        &self,
        state: &mut State,
        name: &str,
        callee: &Value,
        args: &[Value],
    ) -> Outcome {
        if let Some(Unknown(failure)) = callee.downcast_object_ref() {
            return Err(Stop::Failed(failure.clone().passed_on()));
        }
        match name {
            _ if !callee.is_undefined() => {
                self.captured(state, args, |state| callee.call(state, args))
            }
            "" => Err(self.undefined()),
            // Any plugin may register one.
            _ => {
                Err(python(format!("the macro `{name}` is neither built in nor defined in Jinja")))
            }
        }
    }

    /// Makes a call that may be one of a macro, whose output keeps its places.
    fn captured(
        &self,
        state: &mut State,
        args: &[Value],
        call: impl FnOnce(&mut State) -> Result<Value, Error>,
    ) -> Outcome {
        values::weigh(state, args)?;
        self.progress().output.open_capture();
        let result = call(state);
        self.progress().output.close_capture(result.as_ref().unwrap_or(&Value::UNDEFINED));
        let result = result?;
        values::known(&result)?;
        values::changeable(state, result)
    }

    fn method(&self, state: &mut State, name: &str, object: &Value, args: &[Value]) -> Outcome {
        if object.is_undefined() {
            return self.of_undefined();
        }
        if name == "get" && object.downcast_object_ref::<Dict>().is_some() {
            let (key, default): (&Value, &[Value]) = from_args(args)?;
            let value = self.item(state, object, key)?;
            let default = || default.first().cloned().unwrap_or(Value::from(()));
            return Ok(if value.is_undefined() { default() } else { value });
        }
        if methods::CHANGING.contains(&name) {
            self.progress().changed.extend([object].into_iter().chain(args).cloned());
        }
        values::weigh(state, args)?;
        match methods::call(state, object, name, args)? {
            Some(result) => values::known(&result).and(values::changeable(state, result)),
            None => self.captured(state, &[], |state| object.call_method(state, name, args)),
        }
    }
}

/// A list, tuple or dictionary. The items of the last are keys and values in turn.
fn literal(kind: &str, items: Vec<Value>) -> Outcome {
    Ok(match kind {
        "list" => values::list(items),
        "tuple" => Tuple::from(items).into(),
        _ => {
            let entry = |pair: &[Value]| Ok((values::key(&pair[0])?, pair[1].clone()));
            values::dict(Role::Own, items.chunks_exact(2).map(entry).collect::<Outcome<Vec<_>>>()?)
        }
    })
}
