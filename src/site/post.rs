//! What a page among a blog's posts says of itself, and the address that follows from it.

use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Rule};
use base::source::Source;
use base::url::{self, Url};
use base::{paths, suggest};
use serde_json::Value;

use super::blog_paths::{category_slug, page_path, slug};
use super::moment::Moment;
use super::names::names;
use crate::config::{Blog, Config};
use crate::markdown::{self, Document};

pub static INVALID_POST: Rule = Rule {
    summary: "A post lacks something that its blog needs, or names something unknown.",
    explanation: "A post needs a `date`, and a title or `slug` that gives an address. Without them \
                  it is published as an ordinary page, which no listing or feed shows. Its \
                  `authors` must be in the blog's file of authors, and its `links` must lead \
                  somewhere. A blog may also ask for an excerpt, or allow only some categories.",
    failing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[[blog]]\nfeed = \"\"\n"),
        ("content/blog/posts/stop.md", "---\ndate: 5 March\n---\n# Planned stop\n"),
    ]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[[blog]]\nfeed = \"\"\n"),
        ("content/blog/posts/stop.md", "---\ndate: 2026-03-05\n---\n# Planned stop\n"),
    ]),
    ..Rule::error("invalid-post")
};

pub struct Post {
    /// An index into the blogs of the settings.
    pub blog: usize,
    pub url: Url,
    pub created: Moment,
    pub updated: Option<Moment>,
    pub is_pinned: bool,
    pub is_draft: bool,
    pub categories: Vec<String>,
    /// Their ids.
    pub authors: Vec<String>,
    /// The reading time, if the post gives it.
    pub minutes: Option<usize>,
}

impl Post {
    /// The page at `path` as a post, if it is one. What is wrong with it joins the document's faults.
    /// `file_title` is the title that its file's name gives.
    pub fn read(
        config: &Config,
        path: &str,
        file_title: impl FnOnce() -> String,
        source: &Arc<Source>,
        document: &mut Document,
    ) -> Option<Self> {
        let index = config.blog.iter().position(|blog| blog.has_post(path))?;
        let (blog, mut faults) = (&config.blog[index], Vec::new());
        let mut reader = PostReader { config, blog, source, document, faults: &mut faults };
        reader.check_excerpt();
        let post = reader.post(index, path, file_title);
        document.diagnostics.append(&mut faults);
        post
    }
}

struct PostReader<'a> {
    config: &'a Config,
    blog: &'a Blog,
    source: &'a Arc<Source>,
    document: &'a Document,
    faults: &'a mut Vec<Diagnostic>,
}

impl<'a> PostReader<'a> {
    fn post(
        &mut self,
        blog: usize,
        path: &str,
        file_title: impl FnOnce() -> String,
    ) -> Option<Post> {
        let (created, updated) = match self.get("date") {
            Value::Object(dates) => {
                let has_update = dates.get("updated").is_some_and(|date| !date.is_null());
                (self.date("date.created"), has_update.then(|| self.date("date.updated")).flatten())
            }
            _ => (self.date("date"), None),
        };
        let (created, categories) = (created?, self.categories());
        let is_on = |key| match self.get(key) {
            Value::String(text) => base::yaml::mkdocs_scalar(text) == true,
            other => *other == true,
        };
        let (is_pinned, is_draft) = (is_on("pin"), is_on("draft"));
        let minutes = self.get("readtime").as_u64().and_then(|minutes| minutes.try_into().ok());
        Some(Post {
            blog,
            url: self.url(path, created, &categories, file_title)?,
            created,
            updated,
            is_pinned,
            is_draft,
            categories,
            authors: if self.blog.authors.enabled { names(self.get("authors")) } else { vec![] },
            minutes: minutes.filter(|&minutes| minutes > 0),
        })
    }

    /// The value at a dotted key of the front matter.
    fn get(&self, key: &str) -> &'a Value {
        let (first, rest) = key.split_once('.').unwrap_or((key, ""));
        let value = self.document.front_matter.get(first).unwrap_or(&Value::Null);
        if rest.is_empty() { value } else { &value[rest] }
    }

    fn report(&mut self, key: &str, message: String, help: &str) {
        let at = self.document.front_matter_places.get(key);
        self.faults.push(Diagnostic::new(&INVALID_POST, at, message).help(help));
    }

    fn date(&mut self, key: &str) -> Option<Moment> {
        let value = self.get(key);
        let moment = value.as_str().and_then(Moment::read);
        if moment.is_none() {
            let message = match value {
                Value::Null => format!("this post has no `{key}`"),
                _ => format!("the `{key}` of this post cannot be read"),
            };
            self.report(key, message, "in its front matter, write it like `2026-03-31`");
        }
        moment
    }

    fn categories(&mut self) -> Vec<String> {
        let (categories, settings) = (names(self.get("categories")), &self.blog.categories);
        let is_open = settings.allowed.is_empty() || !settings.enabled;
        for name in categories.iter().filter(|name| !is_open && !settings.allowed.contains(name)) {
            let meant = suggest::closest(name, settings.allowed.iter().map(String::as_str));
            let help = suggest::meant_or(meant, "add it to those that the blog allows");
            self.report("categories", format!("the blog has no category `{name}`"), &help);
        }
        categories
    }

    fn check_excerpt(&mut self) {
        let separator = &self.blog.excerpt_separator;
        if self.blog.excerpt_required && !self.source.text.contains(separator) {
            let help = format!("put `{separator}` after the part that listings show");
            self.report("", "this post has no excerpt, which the blog requires".into(), &help);
        }
    }

    fn url(
        &mut self,
        path: &str,
        created: Moment,
        categories: &[String],
        file_title: impl FnOnce() -> String,
    ) -> Option<Url> {
        let blog = self.blog;
        let slug = first_name(self.get("slug")).unwrap_or_else(|| {
            slug(blog.slug, &self.typed_title().unwrap_or_else(file_title), &blog.slug_separator)
        });
        let categories = categories.iter().take(blog.url_categories);
        let categories: Vec<String> = categories.map(|name| category_slug(blog, name)).collect();
        let stem = url::page_stem(path).unwrap_or(path);
        let values = [
            ("date", &*created.format(&blog.url_date_format, self.config.language())),
            ("slug", &slug),
            ("categories", &categories.join("/")),
            ("file", if url::is_index(path) { "index" } else { paths::file_name(stem) }),
        ];
        let published = page_path(&blog.folder(), &blog.url, &values);
        if published.is_none() {
            let message = format!("this post cannot be published under the name `{slug}`");
            self.report("slug", message, "give it a short `slug` of letters, digits and dashes");
        }
        Some(Url::of_page(&published?, self.config.urls.directories))
    }

    /// The title or the opening heading with its markup and Jinja, since Material makes the slug
    /// before either is read.
    fn typed_title(&self) -> Option<String> {
        let front = markdown::front_matter_for_plugins(self.source);
        let heading = || {
            let mut lines = self.source.text.get(front.end..)?.lines().map(str::trim);
            let line = lines.find(|line| !line.is_empty())?;
            line.starts_with("# ").then(|| line.trim_start_matches(['#', ' ']).to_owned())
        };
        first_name(front.values.get("title").unwrap_or(self.get("title"))).or_else(heading)
    }
}

fn first_name(value: &Value) -> Option<String> {
    names(value).into_iter().next()
}
