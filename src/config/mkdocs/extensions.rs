//! `markdown_extensions`, with their options.

use base::paths;
use indexmap::IndexMap;
use serde_json::Value;

use super::translation::{MkdocsSetting, Translation};
use super::withholding;
use crate::markdown::{Dialect, MathsMarks, Options, Slug, Symbols};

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
    "pymdownx.pathconverter",
    "pymdownx.striphtml",
];

/// Options that only fit an extension's markup to a theme, or that ask for what is done anyway.
const NEEDLESS: &[(&str, &[&str])] = &[
    ("codehilite", &["css_class", "guess_lang", "use_pygments"]),
    ("mdx_truly_sane_lists", &["nested_indent", "truly_sane"]),
    ("pymdownx.arithmatex", &["generic", "preview"]),
    ("pymdownx.betterem", &["smart_enable"]),
    ("pymdownx.blocks.tab", &["alternate_style"]),
    ("pymdownx.emoji", &["emoji_index", "emoji_generator"]),
    ("pymdownx.highlight", &["css_class", "line_spans", "linenums_style"]),
    ("pymdownx.highlight", &["guess_lang", "pygments_lang_class", "use_pygments"]),
    // Each snippet from another host or from outside the repository has a finding of its own.
    ("pymdownx.snippets", &["url_download", "restrict_base_path"]),
    ("pymdownx.superfences", &["preserve_tabs"]),
    ("pymdownx.tabbed", &["alternate_style"]),
    ("pymdownx.tasklist", &["custom_checkbox"]),
];

const EXTRA: &[&str] = &["abbr", "attr_list", "def_list", "footnotes", "md_in_html"];

/// `has_references` says whether a plugin resolves `[text][id]` across pages.
pub fn translate(t: &mut Translation<'_>, has_references: bool) {
    let mut options = Options::with_no_extension(Dialect::Mkdocs);
    options.references = has_references;
    let setting = t.get("markdown_extensions");
    for (name, settings) in setting.named() {
        withholding::extension(t, name, &settings);
        let name = name.split(':').next().unwrap_or(name);
        let name = name.strip_prefix("markdown.extensions.").unwrap_or(name);
        enable(t, &mut options, name, &settings);
    }
    let docs = t.get("docs_dir").text().unwrap_or("docs");
    for path in options.snippets.paths.iter_mut().chain([&mut options.short_includes.folder]) {
        let folder = paths::normalise(&path.replace("$docs_dir", docs).replace("$config_dir", "."));
        *path = if folder.is_empty() { ".".to_owned() } else { folder };
    }
    t.set("markdown", serde_json::to_value(options).unwrap_or_default(), &setting);
}

/// Turns an extension on, and reads its settings.
fn enable(t: &mut Translation<'_>, options: &mut Options, name: &str, settings: &MkdocsSetting) {
    let is_switch = options.switch_on(name);
    let needless = NEEDLESS.iter().filter(|(extension, _)| *extension == name);
    settings.pass_over(needless.flat_map(|(_, keys)| keys.iter().copied()));
    let flag = |field: &mut bool, key: &str| *field = switch(&settings.get(key)).unwrap_or(*field);
    match name {
        "extra" | "pymdownx.extra" => {
            EXTRA.iter().for_each(|part| enable(t, options, part, &settings.get(part)));
        }
        "abbr" => {
            let terms = settings.get("glossary").value.as_object().into_iter().flatten();
            let mut meanings = IndexMap::from(std::mem::take(&mut options.glossary));
            meanings.extend(terms.map(|(term, meaning)| (term.clone(), text(meaning))));
            options.glossary = meanings.into();
        }
        "pymdownx.caret" => {
            flag(&mut options.underline, "insert");
            flag(&mut options.superscript, "superscript");
        }
        "pymdownx.tilde" => {
            flag(&mut options.strikethrough, "delete");
            flag(&mut options.subscript, "subscript");
        }
        "pymdownx.emoji" => {
            set_list(&mut options.icon_paths, &settings.get("options").get("custom_icons"));
        }
        "pymdownx.escapeall" => {
            flag(&mut options.escaped_space_is_unbreakable, "nbsp");
            settings.pass_over(["hardbreak"]);
        }
        "pymdownx.magiclink" => read_links(options, settings),
        "pymdownx.smartsymbols" => {
            let is_on = |(_, key): &(Symbols, &str)| switch(&settings.get(key)) != Some(false);
            options.symbols = Symbols::ALL.into_iter().filter(is_on).map(|(it, _)| it).collect();
        }
        "pymdownx.arithmatex" | "mdx_math" => read_maths(options, name, settings),
        "toc" => read_toc(t, options, settings),
        "codehilite" | "pymdownx.highlight" => {
            flag(&mut options.code.line_numbers, "linenums");
            flag(&mut options.code.line_anchors, "anchor_linenums");
            flag(&mut options.code.auto_title, "auto_title");
            let titles = settings.get("auto_title_map").value.as_object().into_iter().flatten();
            options.code.titles.extend(titles.map(|(name, title)| (name.clone(), text(title))));
            set_text(&mut options.code.default_language, &settings.get("default_lang"));
        }
        "pymdownx.superfences" => read_fences(t, options, settings),
        "pymdownx.saneheaders" => options.headings.need_space = true,
        "pymdownx.snippets" => {
            options.snippets.enabled = true;
            set_list(&mut options.snippets.paths, &settings.get("base_path"));
            set_list(&mut options.snippets.append, &settings.get("auto_append"));
            flag(&mut options.snippets.required, "check_paths");
            flag(&mut options.snippets.dedent, "dedent_subsections");
        }
        "markdown_include.include" => {
            let includes = &mut options.short_includes;
            includes.enabled = true;
            includes.heading_offset =
                text(settings.get("headingOffset").value).parse().unwrap_or(0);
            set_text(&mut includes.folder, &settings.get("base_path"));
            set_text(&mut includes.encoding, &settings.get("encoding"));
            flag(&mut includes.inherit_heading_depth, "inheritHeadingDepth");
            flag(&mut includes.required, "throwException");
        }
        "pymdownx.tabbed" | "pymdownx.blocks.tab" => {
            flag(&mut options.tab_slug_with_heading, "combine_header_slug");
            options.tab_slug = slug(t, &settings.get("slugify")).or(options.tab_slug);
        }
        _ if is_switch || ALWAYS_ON.contains(&name) => {}
        _ => {
            let help = if name.contains("include") {
                "include files with snippets: `--8<-- \"file.md\"`"
            } else {
                "its syntax is shown as typed: write that as Markdown, HTML or a component"
            };
            t.note(settings, format!("the Markdown extension `{name}` is not supported"), help);
        }
    }
}

fn read_links(options: &mut Options, settings: &MkdocsSetting) {
    let links = &mut options.repository_links;
    links.shorten = switch(&settings.get("repo_url_shortener")).unwrap_or(false);
    links.hash_for_all = switch(&settings.get("normalize_issue_symbols")).unwrap_or(false);
    let host = match settings.get("provider").text().unwrap_or("github") {
        "bitbucket" => "bitbucket.org".to_owned(),
        provider => format!("{provider}.com"),
    };
    let (user, repository) = (settings.get("user").text(), settings.get("repo").text());
    links.home = user.map(|user| format!("https://{host}/{user}/{}", repository.unwrap_or("")));
}

fn read_maths(options: &mut Options, extension: &str, settings: &MkdocsSetting) {
    let allows = |key: &str, name: &str| {
        let listed = settings.get(key);
        listed.value.is_null() || listed.items().iter().any(|item| item.text() == Some(name))
    };
    let dollar = match extension {
        "mdx_math" => switch(&settings.get("enable_dollar_delimiter")).unwrap_or(false),
        _ => allows("inline_syntax", "dollar"),
    };
    let marks = [
        (MathsMarks::Dollar, dollar),
        (MathsMarks::Round, allows("inline_syntax", "round")),
        (MathsMarks::TwoDollars, allows("block_syntax", "dollar")),
        (MathsMarks::Square, allows("block_syntax", "square")),
        (MathsMarks::Begin, allows("block_syntax", "begin")),
    ];
    options.maths_marks = marks.into_iter().filter_map(|(it, is_on)| is_on.then_some(it)).collect();
}

fn read_toc(t: &mut Translation<'_>, options: &mut Options, settings: &MkdocsSetting) {
    let headings = &mut options.headings;
    let permalink = settings.get("permalink");
    headings.permalink = match switch(&permalink) {
        Some(true) => "¶".to_owned(),
        Some(false) => String::new(),
        None => text(permalink.value),
    };
    set_text(&mut headings.permalink_title, &settings.get("permalink_title"));
    set_text(&mut headings.separator, &settings.get("separator"));
    set_text(&mut headings.contents_marker, &settings.get("marker"));
    headings.anchor_link = switch(&settings.get("anchorlink")).unwrap_or(false);
    headings.contents_title = settings.get("title").value.as_str().map(str::to_owned);
    headings.base_level = text(settings.get("baselevel").value).parse().unwrap_or(1);
    let depth = text(settings.get("toc_depth").value);
    let (from, to) = depth.split_once('-').unwrap_or(("1", &depth));
    headings.contents_from = from.trim().parse().unwrap_or(1);
    headings.contents_to = to.trim().parse().unwrap_or(6);
    headings.slug = slug(t, &settings.get("slugify")).unwrap_or(Slug::Ascii);
}

fn read_fences(t: &mut Translation<'_>, options: &mut Options, settings: &MkdocsSetting) {
    for fence in settings.get("custom_fences").items() {
        let [name, class, format] =
            ["name", "class", "format"].map(|key| text(fence.get(key).value));
        let known = ["fence_code_format", "fence_div_format", "fence_mermaid", "arithmatex"];
        if format.is_empty() || known.iter().any(|known| format.contains(known)) {
            options.code.custom_fences.insert(name, class);
        } else {
            let message =
                format!("the fence `{name}` is formatted by Python code, which is not run");
            let help = "such blocks are shown as code; draw them with a script, or use an image";
            t.note(&fence, message, help);
        }
    }
}

/// The kind of slug that a Python function makes. One that is not known gets a note.
pub fn slug(t: &mut Translation<'_>, setting: &MkdocsSetting<'_>) -> Option<Slug> {
    let function = setting.value;
    let name = function.as_str().or(function["!!python/object/apply"].as_str())?;
    let name = name.trim_start_matches("!!python/name:");
    let encoded = function["kwds"]["percent_encode"] == true;
    Some(match name.strip_prefix("pymdownx.slugs.").unwrap_or(name) {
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
            let message = format!("`{name}` makes ids with Python code, which is not run");
            let help = "the default ids are used; give a heading its old one with `{ #id }`";
            t.note(setting, message, help);
            return None;
        }
    })
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A switch, in any of the words that Python-Markdown takes for one.
fn switch(setting: &MkdocsSetting) -> Option<bool> {
    match text(setting.value).to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

fn set_text(field: &mut String, setting: &MkdocsSetting) {
    if !setting.value.is_null() {
        *field = text(setting.value);
    }
}

fn set_list(field: &mut Vec<String>, setting: &MkdocsSetting) {
    if !setting.value.is_null() {
        *field = setting.items().iter().map(|item| text(item.value)).collect();
    }
}
