//! Python's dates: those of `git` and `now()`, and those that YAML would have made of text.

use std::fmt;
use std::sync::Arc;

use jiff::civil::DateTime;
use jiff::fmt::strtime;
use minijinja::value::{Object, ObjectRepr, from_args};
use minijinja::{Error, ErrorKind, State, Value};

#[derive(Debug)]
struct Moment {
    at: DateTime,
    has_time: bool,
}

pub fn moment(at: DateTime) -> Value {
    Value::from_object(Moment { at, has_time: true })
}

/// The date that a text such as `2026-03-31` or `2026-03-31 08:00:00` stands for.
pub fn of_text(value: &Value) -> Option<Value> {
    let text = value.as_str().filter(|text| matches!(text.len(), 10 | 19))?;
    Some(Value::from_object(Moment { at: text.parse().ok()?, has_time: text.len() > 10 }))
}

/// A date as text, which compares with that of another date. Any other value stays as it is.
pub fn comparable(value: Value) -> Value {
    if value.downcast_object_ref::<Moment>().is_some() { value.to_string().into() } else { value }
}

impl Object for Moment {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        Some(match key.as_str()? {
            "year" => self.at.year().into(),
            "month" => self.at.month().into(),
            "day" => self.at.day().into(),
            "hour" => self.at.hour().into(),
            "minute" => self.at.minute().into(),
            "second" => self.at.second().into(),
            _ => return None,
        })
    }

    fn call_method(
        self: &Arc<Self>,
        _: &mut State<'_, '_>,
        method: &str,
        args: &[Value],
    ) -> Result<Value, Error> {
        Ok(match method {
            "strftime" => {
                let (format,): (&str,) = from_args(args)?;
                let text = strtime::format(&format[..format.floor_char_boundary(1000)], self.at);
                text.map_err(|it| Error::new(ErrorKind::InvalidOperation, it.to_string()))?.into()
            }
            "date" => Value::from_object(Self { at: self.at.date().into(), has_time: false }),
            "weekday" => self.at.weekday().to_monday_zero_offset().into(),
            "isoformat" if self.has_time => self.at.to_string().into(),
            "isoformat" => self.at.date().to_string().into(),
            _ => return Err(ErrorKind::UnknownMethod.into()),
        })
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.at.date())?;
        if self.has_time { write!(f, " {}", self.at.time()) } else { Ok(()) }
    }
}
