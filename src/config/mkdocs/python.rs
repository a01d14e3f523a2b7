//! Tells from the text of a site's Python which of Jinja's names it may give values.
//!
//! Any other name is then simply undefined, and conditions on it can be decided. Code that does
//! anything but name its variables outright may define any.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base::paths;
use regex::Regex;

use crate::world::{ReadError, World};

#[derive(Default)]
pub struct Definitions {
    pub names: BTreeSet<String>,
    pub may_define_any: bool,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// The tables that Jinja's names come from.
const TABLE: &str = r#"\b(?:variables|macros|extra|meta)\b(?:['"]\])?"#;

static NAMED: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let (key, deeper) = (r#"(?:\.(\w+)|\[\s*['"]([^'"]+)['"]\s*\])"#, r"(?:\.\w+|\[[^\n=]*\])*");
    let change = r"(?:\s*[-+|]?=[^=]|\.(?:update|append|extend|setdefault|pop|insert|remove)\()";
    [
        pattern(&format!("{TABLE}{key}{deeper}{change}")),
        pattern(r"@\w+\.macro\b[^\n]*\s+(?:@[^\n]*\s+)*def\s+(\w+)"),
        pattern(
            r#"\.macro\(\s*(?:name\s*=\s*)?['"]?(\w+)['"]?\s*(?:,\s*(?:name\s*=\s*)?['"](\w+)['"]\s*)?\)"#,
        ),
    ]
});

static UNNAMED: LazyLock<Regex> = LazyLock::new(|| {
    let in_bulk = format!(r"{TABLE}(?:\.(?:update|setdefault)\(|\s*\|=)");
    let computed_key =
        format!(r#"{TABLE}\[(?:[^'"\n]|['"][^'"\n]*['"]\s*[^\]\s])[^\n]*\]\s*=[^=]"#);
    let replaced = r#"(?:\.extra|\.meta|\[['"]extra['"]\])\s*=[^=]"#;
    let handed_on = r"\.variables\s*(?:[^.\[\s]|$)|[(,=]\s*env\s*(?:[,)]|$)";
    let by_other_means = r"\bsetattr\(|\bregister_variables\(|\bexec\(|^\s*from\s+\.";
    pattern(&[&*in_bulk, &computed_key, replaced, handed_on, by_other_means].join("|"))
});

/// The file of the module with this name, if the site has one.
pub fn module(world: &World, name: &str) -> Option<String> {
    let exists = |path: &String| !matches!(world.locate(path), Err(ReadError::Missing));
    [format!("{name}.py"), format!("{name}/__init__.py")].into_iter().find(exists)
}

impl Definitions {
    /// Adds the macros plugin's own module.
    pub fn add_module(&mut self, world: &World, path: &str) {
        let is_understood =
            self.add(world, path).is_some_and(|code| code.contains("def define_env"));
        self.may_define_any |= !is_understood;
    }

    pub fn add_hook(&mut self, world: &World, path: &str) {
        self.may_define_any |= self.add(world, path).is_none();
    }

    /// Returns the file's code, if it can be read.
    fn add(&mut self, world: &World, path: &str) -> Option<String> {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:from|import)\s+(\w+)"));
        let file = world.read_unpublished(path).ok()?;
        let lines = file.text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let lines: Vec<&str> = lines.collect();
        let is_own = |name: &str| {
            let mut beside = [paths::join(paths::parent(path), name), name.to_owned()].into_iter();
            beside.any(|name| module(world, &name).is_some())
        };
        for line in lines.iter().filter(|line| !line.trim_start().starts_with("def ")) {
            let imports_own = IMPORT.captures(line).is_some_and(|found| is_own(&found[1]));
            self.may_define_any |= imports_own || UNNAMED.is_match(line);
        }
        let code = lines.join("\n");
        for found in NAMED.iter().flat_map(|pattern| pattern.captures_iter(&code)) {
            let name = found.iter().skip(1).flatten().last();
            self.names.extend(name.map(|name| name.as_str().to_owned()));
        }
        Some(code)
    }
}
