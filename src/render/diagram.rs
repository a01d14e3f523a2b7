//! Pictures of a cluster, as SVG with a text alternative.

use serde_json::Value;

use crate::spec::Spec;

pub fn can_draw(_kind: &str, _spec: &Spec, _cluster: &Value) -> bool {
    false
}

pub fn draw(_: &str, _: &Spec, _: &Value, _: Option<&[String]>) -> Result<Vec<Value>, String> {
    Ok(Vec::new())
}
