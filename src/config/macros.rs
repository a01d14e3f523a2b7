//! The Jinja of a site that has come from MkDocs: `[macros]` of `site.toml`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Runs Jinja over pages, as the macros plugin of MkDocs does. Paths start at the site's root.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Macros {
    /// Whether it runs over a page that has no `render_macros` in its front matter.
    pub by_default: bool,
    /// Pages that it runs over even if `by_default` is off, as in `.gitignore`.
    pub pages: Vec<String>,
    /// The folder of the files that tags include or import. The default is the content folder.
    pub include_dir: Option<String>,
    /// YAML or JSON files of variables.
    pub include_yaml: Vec<VariableFile>,
    /// Folders whose YAML and JSON files are added to `extra`, each under its path.
    pub data_folders: Vec<String>,
    /// More values for `config`, such as `site_author`.
    pub config: Map<String, Value>,
    /// Whether the values of `config` are variables too, such as `site_name`.
    pub config_variables: bool,
    /// The variables and macros that Python used to define. They are unknown, unless a file is named.
    pub python_names: Vec<String>,
    /// Whether any other name without a value is undefined. If not, Python may have defined it.
    pub all_variables_known: bool,
    pub on_undefined: OnUndefined,
    /// Whether a mistake in the Jinja is an error, and not a warning.
    pub on_error_fail: bool,
    /// What opens and closes a comment.
    pub comment: [String; 2],
    /// What opens and closes a statement.
    pub block: [String; 2],
    /// What opens and closes a value.
    pub variable: [String; 2],
    /// Drop the line feed after a statement.
    pub trim_blocks: bool,
    /// Drop the indentation before a statement.
    pub lstrip_blocks: bool,
}

/// A file whose keys are variables, or a table of variables and the file of each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a path, or a name with a path")]
pub enum VariableFile {
    Whole(String),
    Named(IndexMap<String, String>),
}

/// What becomes of a name without a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnUndefined {
    /// `{{ name }}` is shown as it is typed.
    #[default]
    Keep,
    /// It prints nothing.
    Silent,
    /// Printing or testing it is a mistake.
    Strict,
    /// It prints nothing, and neither do its attributes.
    Lax,
}

impl Default for Macros {
    fn default() -> Self {
        Self {
            by_default: true,
            pages: Vec::new(),
            include_dir: None,
            include_yaml: Vec::new(),
            data_folders: Vec::new(),
            config: Map::new(),
            config_variables: false,
            python_names: Vec::new(),
            all_variables_known: false,
            on_undefined: OnUndefined::Keep,
            on_error_fail: false,
            comment: ["{#", "#}"].map(str::to_owned),
            block: ["{%", "%}"].map(str::to_owned),
            variable: ["{{", "}}"].map(str::to_owned),
            trim_blocks: false,
            lstrip_blocks: false,
        }
    }
}
