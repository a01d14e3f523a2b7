//! Where the pages and attachments of a blog are published.

use std::sync::LazyLock;

use base::diagnostic::Diagnostic;
use base::paths;
use base::places::Places;
use base::toml_file::INVALID_VALUE;
use regex::{Captures, Regex};

use super::moment::Moment;
use crate::config::{Blog, Config};
use crate::markdown::Slug;

/// File systems refuse a name that is not much longer.
const MAX_NAME_BYTES: usize = 240;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([^{}]*)\}").expect("a valid pattern"));

/// The path that a page would need in order to be published at an address such as `{date}/{slug}`
/// below `folder`. `None` if nothing can be published there.
pub fn page_path(folder: &str, format: &str, values: &[(&str, &str)]) -> Option<String> {
    let fill = |found: &Captures<'_>| {
        let value = values.iter().find(|(name, _)| **name == found[1]);
        value.map_or(&found[1], |(_, value)| *value).to_owned()
    };
    let address = paths::from_top(&PLACEHOLDER.replace_all(format, fill));
    Some(paths::join(folder, &format!("{address}.md"))).filter(|path| is_publishable(path))
}

/// Whether a normalised path stays within the built site, and is no hidden file there.
pub fn is_publishable(path: &str) -> bool {
    let is_name = |name: &str| (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.starts_with('.');
    path.split(['/', '\\']).all(is_name) && !path.contains(char::is_control)
}

pub fn slug(style: Slug, text: &str, separator: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").expect("a valid pattern"));
    match style {
        Slug::Ascii | Slug::Unicode => style.of(text, separator),
        // PyMdown takes tags out first.
        _ => style.of(&TAG.replace_all(text, ""), separator),
    }
}

pub fn category_slug(blog: &Blog, name: &str) -> String {
    slug(blog.categories.slug, name, &blog.categories.slug_separator)
}

/// Reports the formats of addresses and dates that cannot be followed.
pub fn check_formats(config: &Config, places: &Places, faults: &mut Vec<Diagnostic>) {
    for (index, blog) in config.blog.iter().enumerate() {
        let mut report = |key: &str, message: String, help: &str| {
            let at = places.get(&format!("blog.{index}.{key}"));
            faults.push(Diagnostic::new(&INVALID_VALUE, at, message).help(help));
        };
        let addresses: [(&str, &str, &[&str]); 5] = [
            ("url", &blog.url, &["date", "slug", "categories", "file"]),
            ("page_url", &blog.page_url, &["page"]),
            ("archive.url", &blog.archive.url, &["date"]),
            ("categories.url", &blog.categories.url, &["slug"]),
            ("authors.url", &blog.authors.url, &["slug", "name"]),
        ];
        for (key, format, known) in addresses {
            let mut named = PLACEHOLDER.captures_iter(format);
            let help = format!("write an address with `{{{}}}`", known.join("}`, `{"));
            if let Some(unknown) = named.find(|found| !known.contains(&&found[1])) {
                report(key, format!("`{}` stands for nothing here", &unknown[0]), &help);
            } else if !PLACEHOLDER.is_match(format) {
                report(key, format!("`{format}` gives every page the same address"), &help);
            } else if page_path(&blog.folder(), format, &[]).is_none() {
                let message = format!("`{}/{format}` is no address within the site", blog.folder);
                report(key, message, "let no part of it start with a dot");
            }
        }
        for (key, format) in [
            ("date_format", &blog.date_format),
            ("url_date_format", &blog.url_date_format),
            ("archive.date_format", &blog.archive.date_format),
            ("archive.url_date_format", &blog.archive.url_date_format),
        ] {
            let help = "write a pattern like `yyyy/MM/dd`, with any other letters in single quotes";
            if format.contains('%') {
                report(key, format!("`{format}` is not a date pattern"), help);
            } else if let Some(letter) = Moment::unknown_field(format) {
                report(key, format!("`{letter}` is no part of a date that can be printed"), help);
            }
        }
    }
}
