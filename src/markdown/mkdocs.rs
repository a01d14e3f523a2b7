//! Translates `markdown_extensions` of `mkdocs.yml` into [`Options`].

use indexmap::IndexMap;
use serde_json::Value;

use super::options::{Dialect, Options, Slug};

/// An extension, or an option of one, that has no equal here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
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
    "zensical.extensions.preview",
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
    /// Also gives what has no equal, with its index in the list. `references` is left off,
    /// since it comes from a plugin.
    pub fn from_mkdocs(extensions: &[(String, Value)]) -> (Self, Vec<(usize, Unsupported)>) {
        let mut options = Self { dialect: Dialect::Mkdocs, ..Self::default() };
        options.switches().into_iter().for_each(|(switch, _)| *switch = false);
        options.snippets.enabled = false;
        options.headings.permalink.clear();
        options.snippets.required = false;
        options.short_includes.required = false;
        let mut unsupported = Vec::new();
        for (index, (name, settings)) in extensions.iter().enumerate() {
            let name = name.split(':').next().unwrap_or(name);
            let name = name.strip_prefix("markdown.extensions.").unwrap_or(name);
            unsupported.extend(options.enable(name, settings).err().map(|fault| (index, fault)));
            for (_, option, help) in IGNORED.iter().filter(|ignored| ignored.0 == name) {
                if !matches!(text(&settings[option]).as_str(), "" | "false" | "{}" | "[]") {
                    let message = format!("the option `{option}` of `{name}` is not supported");
                    unsupported.push((index, Unsupported { message, help }));
                }
            }
        }
        (options, unsupported)
    }

    /// Turns on the switches that stand for an extension, and says whether there are any.
    fn switch_on(&mut self, extension: &str) -> bool {
        let is_block = extension.starts_with("pymdownx.blocks.");
        let name = if is_block { "pymdownx.blocks.*" } else { extension };
        let mut is_known = false;
        for (switch, extensions) in self.switches() {
            if extensions.contains(&name) {
                (*switch, is_known) = (true, true);
            }
        }
        is_known
    }

    /// Turns an extension on, and reads its settings.
    fn enable(&mut self, name: &str, settings: &Value) -> Result<(), Unsupported> {
        let is_switch = self.switch_on(name);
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
            "pymdownx.saneheaders" => self.headings.need_space = true,
            "pymdownx.snippets" => {
                self.snippets.enabled = true;
                set_list(&mut self.snippets.paths, &settings["base_path"]);
                set_list(&mut self.snippets.append, &settings["auto_append"]);
                set_flag(&mut self.snippets.required, &settings["check_paths"]);
                set_flag(&mut self.snippets.dedent, &settings["dedent_subsections"]);
            }
            "markdown_include.include" => {
                let includes = &mut self.short_includes;
                includes.enabled = true;
                includes.heading_offset = text(&settings["headingOffset"]).parse().unwrap_or(0);
                set_text(&mut includes.folder, &settings["base_path"]);
                set_text(&mut includes.encoding, &settings["encoding"]);
                set_flag(&mut includes.inherit_heading_depth, &settings["inheritHeadingDepth"]);
                set_flag(&mut includes.required, &settings["throwException"]);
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
                let message = format!("the Markdown extension `{name}` is not supported");
                return Err(Unsupported { message, help });
            }
        }
        Ok(())
    }

    fn read_toc(&mut self, settings: &Value) -> Result<(), Unsupported> {
        let headings = &mut self.headings;
        match &settings["permalink"] {
            Value::Null | Value::Bool(false) => {}
            value => match text(value).to_lowercase().as_str() {
                "true" | "yes" | "on" => headings.permalink = "¶".to_owned(),
                "false" | "no" | "off" => headings.permalink.clear(),
                _ => headings.permalink = text(value),
            },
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

    fn read_fences(&mut self, settings: &Value) -> Result<(), Unsupported> {
        let mut result = Ok(());
        for fence in settings["custom_fences"].as_array().into_iter().flatten() {
            let (name, format) = (text(&fence["name"]), text(&fence["format"]));
            let known = ["fence_code_format", "fence_div_format", "fence_mermaid", "arithmatex"];
            if format.is_empty() || known.iter().any(|known| format.contains(known)) {
                self.code.custom_fences.insert(name, text(&fence["class"]));
            } else {
                result = Err(Unsupported {
                    message: format!(
                        "the fence `{name}` is formatted by Python code, which is not run"
                    ),
                    help: "such blocks are shown as code; draw them with a script, or use an image",
                });
            }
        }
        result
    }
}

fn slug(function: &Value) -> Result<Option<Slug>, Unsupported> {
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
            return Err(Unsupported {
                message: format!("`{name}` makes ids with Python code, which is not run"),
                help: "the default ids are used; give a heading its old one with `{ #id }`",
            });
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
