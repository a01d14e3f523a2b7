//! Translates `markdown_extensions` of `mkdocs.yml` into [`Options`].

use indexmap::IndexMap;
use serde_json::Value;

use super::options::{Dialect, Options, Slug};

/// An extension, or an option of one, that has no equal here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    /// The place of the extension in the list.
    pub index: usize,
    pub message: String,
    /// What to do instead.
    pub help: &'static str,
}

/// Extensions whose work is always done, or that change nothing a reader would miss.
const ALWAYS_ON: &[&str] = &[
    "tables",
    "fenced_code",
    "meta",
    "sane_lists",
    "legacy_em",
    "mdx_truly_sane_lists",
    "mdx_breakless_lists",
    "pymdownx.betterem",
    "pymdownx.escapeall",
    "pymdownx.pathconverter",
];

/// Options that change what a page says and have no equal: the extension, the option, and help.
const IGNORED: &[(&str, &str, &str)] = &[
    ("pymdownx.keys", "key_map", "write a key of your own in quotes: `++ctrl+\"My key\"++`"),
    ("pymdownx.magiclink", "repo_url_shorthand", "write `#12` and `@name` as ordinary links"),
    ("pymdownx.magiclink", "social_url_shorthand", "write `@name` as an ordinary link"),
    ("pymdownx.blocks.caption", "types", "`/// NAME-caption` is numbered as `Name 1.`"),
];

const EXTRA: &[&str] = &["abbr", "attr_list", "def_list", "footnotes", "md_in_html"];

impl Options {
    /// The options that equal a list of extensions, each with its settings or null.
    ///
    /// `references` is left off, since it comes from a plugin.
    pub fn from_mkdocs(extensions: &[(String, Value)]) -> (Self, Vec<Unsupported>) {
        let mut options = Self { dialect: Dialect::Mkdocs, ..Self::all(false) };
        options.headings.permalink.clear();
        options.snippets.required = false;
        let mut unsupported = Vec::new();
        for (index, (name, settings)) in extensions.iter().enumerate() {
            let name = name.split(':').next().unwrap_or(name);
            let name = name.strip_prefix("markdown.extensions.").unwrap_or(name);
            if let Err((message, help)) = options.enable(name, settings) {
                unsupported.push(Unsupported { index, message, help });
            }
            for (_, option, help) in IGNORED.iter().filter(|ignored| ignored.0 == name) {
                if !matches!(text(&settings[option]).as_str(), "" | "false" | "{}" | "[]") {
                    let message = format!("the option `{option}` of `{name}` is not supported");
                    unsupported.push(Unsupported { index, message, help });
                }
            }
        }
        (options, unsupported)
    }

    fn switch(&mut self, extension: &str) -> Option<&mut bool> {
        Some(match extension {
            "abbr" => &mut self.abbreviations,
            "admonition" => &mut self.admonitions,
            "attr_list" => &mut self.attributes,
            "def_list" => &mut self.definitions,
            "footnotes" => &mut self.footnotes,
            "md_in_html" => &mut self.markdown_in_html,
            "nl2br" => &mut self.line_breaks,
            "smarty" => &mut self.smart_punctuation,
            "mdx_math" | "pymdownx.arithmatex" => &mut self.maths,

            "pymdownx.critic" => &mut self.critic,
            "pymdownx.details" => &mut self.collapsibles,
            "pymdownx.emoji" => &mut self.icons,
            "pymdownx.inlinehilite" => &mut self.inline_highlight,
            "pymdownx.keys" => &mut self.keys,
            "pymdownx.magiclink" => &mut self.autolinks,
            "pymdownx.mark" => &mut self.mark,
            "pymdownx.saneheaders" => &mut self.headings.need_space,
            "pymdownx.smartsymbols" => &mut self.smart_symbols,
            "pymdownx.snippets" => &mut self.snippets.enabled,
            "pymdownx.tabbed" => &mut self.tabs,
            "pymdownx.tasklist" => &mut self.tasks,

            name if name.starts_with("pymdownx.blocks.") => &mut self.blocks,
            _ => return None,
        })
    }

    fn enable(&mut self, name: &str, settings: &Value) -> Result<(), Refusal> {
        let is_switch = self.switch(name).map(|switch| *switch = true).is_some();
        match name {
            "extra" | "pymdownx.extra" => {
                return EXTRA.iter().try_for_each(|part| self.enable(part, &settings[part]));
            }
            "abbr" => {
                let terms = settings["glossary"].as_object().into_iter().flatten();
                let mut meanings = IndexMap::from(std::mem::take(&mut self.glossary));
                meanings.extend(terms.map(|(term, meaning)| (term.clone(), text(meaning))));
                self.glossary = meanings.into();
            }
            "pymdownx.caret" => {
                (self.underline, self.superscript) =
                    (settings["insert"] != false, settings["superscript"] != false);
            }
            "pymdownx.tilde" => {
                (self.strikethrough, self.subscript) =
                    (settings["delete"] != false, settings["subscript"] != false);
            }
            "pymdownx.emoji" => {
                set_list(&mut self.icon_paths, &settings["options"]["custom_icons"])
            }
            "toc" => return self.read_toc(settings),
            "codehilite" | "pymdownx.highlight" => {
                set_flag(&mut self.code.line_numbers, &settings["linenums"]);
                set_flag(&mut self.code.line_anchors, &settings["anchor_linenums"]);
                set_flag(&mut self.code.auto_title, &settings["auto_title"]);
                set_text(&mut self.code.default_language, &settings["default_lang"]);
            }
            "pymdownx.superfences" => return self.read_fences(settings),
            "pymdownx.snippets" => {
                set_list(&mut self.snippets.paths, &settings["base_path"]);
                set_list(&mut self.snippets.append, &settings["auto_append"]);
                set_flag(&mut self.snippets.required, &settings["check_paths"]);
                set_flag(&mut self.snippets.dedent, &settings["dedent_subsections"]);
            }
            "pymdownx.tabbed" | "pymdownx.blocks.tab" => {
                set_flag(&mut self.tab_slug_with_heading, &settings["combine_header_slug"]);
                self.tab_slug = slug(&settings["slugify"])?.or(self.tab_slug);
            }
            _ if is_switch || ALWAYS_ON.contains(&name) => {}
            _ => {
                let help = if name.contains("include") {
                    "include files with snippets: `--8<-- \"file.md\"`"
                } else {
                    "its syntax is shown as typed: write that as Markdown, HTML or a component"
                };
                return Err((format!("the Markdown extension `{name}` is not supported"), help));
            }
        }
        Ok(())
    }

    fn read_toc(&mut self, settings: &Value) -> Result<(), Refusal> {
        let headings = &mut self.headings;
        match &settings["permalink"] {
            Value::Null | Value::Bool(false) => {}
            value => {
                headings.permalink = match text(value).to_lowercase().as_str() {
                    "true" | "yes" | "on" => "¶".to_owned(),
                    "false" | "no" | "off" => String::new(),
                    _ => text(value),
                }
            }
        }
        set_text(&mut headings.permalink_title, &settings["permalink_title"]);
        set_text(&mut headings.separator, &settings["separator"]);
        set_text(&mut headings.contents_marker, &settings["marker"]);
        set_flag(&mut headings.anchor_link, &settings["anchorlink"]);
        headings.contents_title = settings["title"].as_str().map(str::to_owned);
        headings.base_level = text(&settings["baselevel"]).parse().unwrap_or(1);
        let depth = text(&settings["toc_depth"]);
        let (from, to) = depth.split_once('-').unwrap_or(("1", &depth));
        headings.contents_from = from.trim().parse().unwrap_or(1);
        headings.contents_to = to.trim().parse().unwrap_or(6);
        headings.slug = slug(&settings["slugify"])?.unwrap_or(Slug::Ascii);
        Ok(())
    }

    fn read_fences(&mut self, settings: &Value) -> Result<(), Refusal> {
        let mut result = Ok(());
        for fence in settings["custom_fences"].as_array().into_iter().flatten() {
            let (name, format) = (text(&fence["name"]), text(&fence["format"]));
            let known = ["fence_code_format", "fence_div_format", "fence_mermaid", "arithmatex"];
            if format.is_empty() || known.iter().any(|known| format.contains(known)) {
                self.code.custom_fences.insert(name, text(&fence["class"]));
            } else {
                result = Err((
                    format!("the fence `{name}` is formatted by Python code, which is not run"),
                    "such blocks are shown as code; draw them with a script, or use an image",
                ));
            }
        }
        result
    }
}

/// A message, and what to do instead.
type Refusal = (String, &'static str);

fn slug(function: &Value) -> Result<Option<Slug>, Refusal> {
    let name = function.as_str().or(function["!!python/object/apply"].as_str());
    let Some(name) = name.map(|name| name.trim_start_matches("!!python/name:")) else {
        return Ok(None);
    };
    let encoded = function["kwds"]["percent_encode"] == true;
    Ok(Some(match name.strip_prefix("pymdownx.slugs.").unwrap_or(name) {
        "markdown.extensions.toc.slugify" => Slug::Ascii,
        "markdown.extensions.toc.slugify_unicode" => Slug::Unicode,
        "slugify" => match (function["kwds"]["case"].as_str(), encoded) {
            (Some("lower-ascii"), false) => Slug::LowerAscii,
            (Some("lower" | "fold"), false) => Slug::Lower,
            (Some("lower" | "fold" | "lower-ascii"), true) => Slug::LowerEncoded,
            (_, false) => Slug::Cased,
            (_, true) => Slug::CasedEncoded,
        },
        "uslugify" => Slug::Lower,
        "uslugify_encoded" | "gfm_encoded" => Slug::LowerEncoded,
        "uslugify_cased" => Slug::Cased,
        "uslugify_cased_encoded" => Slug::CasedEncoded,
        "gfm" => Slug::LowerAscii,
        _ => {
            return Err((
                format!("`{name}` makes ids with Python code, which is not run"),
                "the default ids are used; give a heading its old one with `{ #id }`",
            ));
        }
    }))
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn set_flag(flag: &mut bool, value: &Value) {
    if !value.is_null() {
        *flag = matches!(text(value).to_lowercase().as_str(), "true" | "yes" | "on" | "1");
    }
}

fn set_text(field: &mut String, value: &Value) {
    if !value.is_null() {
        *field = text(value);
    }
}

fn set_list(field: &mut Vec<String>, value: &Value) {
    match value {
        Value::Null => {}
        Value::Array(items) => *field = items.iter().map(text).collect(),
        one => *field = vec![text(one)],
    }
}
