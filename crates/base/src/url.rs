//! Addresses within the site. Only this module turns source paths into URLs and output paths.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::paths::file_name;

/// What cannot stand in the path of a link. A colon would turn a first segment into a scheme.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'\'')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b':')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

const PAGE_ENDINGS: [&str; 5] = ["md", "markdown", "mdown", "mkdn", "mkd"];

/// A path from the top of the site, not percent-encoded: `""`, `a/b/` or `img/rack.png`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Url(String);

impl Url {
    pub fn new(path: impl Into<String>) -> Self {
        Self(path.into())
    }

    /// Where the page at `path` in the content folder is published.
    pub fn of_page(path: &str, directories: bool) -> Self {
        let stem = page_stem(path).unwrap_or(path);
        let folder = &stem[..stem.len() - file_name(stem).len()];
        Self(match (is_index(path), directories) {
            (true, true) => folder.to_owned(),
            (true, false) => format!("{folder}index.html"),
            (false, true) => format!("{stem}/"),
            (false, false) => format!("{stem}.html"),
        })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The file that a server answers with.
    pub fn output_path(&self) -> String {
        let is_folder = self.0.is_empty() || self.0.ends_with('/');
        if is_folder { format!("{}index.html", self.0) } else { self.0.clone() }
    }

    /// The part that relative links start from: empty, or ending in `/`.
    pub fn folder(&self) -> &str {
        &self.0[..self.0.rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// The link from here to the top of the site: `./` or `../../`.
    pub fn root(&self) -> String {
        self.href_to("")
    }

    /// The percent-encoded, relative link from here to `target`, a path from the top of the site.
    pub fn href_to(&self, mut target: &str) -> String {
        let mut from = self.folder();
        while let Some(slash) = from.find('/').filter(|&slash| target.starts_with(&from[..=slash]))
        {
            (from, target) = (&from[slash + 1..], &target[slash + 1..]);
        }
        let mut href = "../".repeat(from.matches('/').count());
        href.extend(utf8_percent_encode(target, ESCAPED));
        if href.is_empty() { "./".to_owned() } else { href }
    }

    /// Like [`Url::href_to`], for the target of a link in Markdown, which a parenthesis would end.
    pub fn markdown_href_to(&self, target: &str) -> String {
        self.href_to(target).replace('(', "%28").replace(')', "%29")
    }

    /// Like [`Url::href_to`] for a setting that holds either a path in the site or an address.
    pub fn href_to_setting(&self, target: &str) -> String {
        if is_external(target) {
            return target.to_owned();
        }
        let (path, suffix) = split_suffix(target);
        self.href_to(decode(path).trim_start_matches('/')) + suffix
    }
}

/// Where the site is published.
#[derive(Clone, Debug)]
pub struct Base {
    origin: Option<String>,
    path: String,
}

impl Base {
    /// Reads `https://example.org/hpc` or `/hpc/`. `None` if it is neither an address nor a path.
    pub fn parse(url: &str) -> Option<Self> {
        let (origin, path) = match url.split_once("://") {
            Some((scheme, rest)) if is_external(url) && !rest.is_empty() => {
                let (origin, path) =
                    url.split_at(rest.find('/').map_or(url.len(), |at| scheme.len() + 3 + at));
                (Some(origin.to_owned()), path)
            }
            None if url.is_empty() || url.starts_with('/') => (None, url),
            _ => return None,
        };
        let path = encode(&decode(path.trim_matches('/')));
        Some(Self { origin, path: if path.is_empty() { "/".into() } else { format!("/{path}/") } })
    }

    /// Percent-encoded, with a slash at each end: `/` or `/hpc/`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Such as `https://example.org`, if known.
    pub fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }

    /// The whole address of `url`, if the site's host is known.
    pub fn absolute(&self, url: &Url) -> Option<String> {
        Some(format!("{}{}{}", self.origin.as_ref()?, self.path, encode(&url.0)))
    }

    /// What follows the base path in a decoded path from the top of the host.
    pub fn strip<'a>(&self, path: &'a str) -> Option<&'a str> {
        let rest = path.strip_prefix(decode(&self.path).trim_end_matches('/'))?;
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }
}

impl Default for Base {
    fn default() -> Self {
        Self { origin: None, path: "/".to_owned() }
    }
}

/// `path` without its ending, if it names a Markdown file.
pub fn page_stem(path: &str) -> Option<&str> {
    let (stem, ending) = path.rsplit_once('.')?;
    PAGE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)).then_some(stem)
}

/// Whether the page at `path` stands for its folder.
pub fn is_index(path: &str) -> bool {
    matches!(page_stem(path).map(file_name), Some("index" | "README"))
}

/// The path of a link, and the query or fragment after it.
pub fn split_suffix(link: &str) -> (&str, &str) {
    link.split_at(link.find(['?', '#']).unwrap_or(link.len()))
}

/// Whether a link has a scheme or a host of its own.
pub fn is_external(target: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.bytes().all(|b| b.is_ascii_alphanumeric() || b"+-.".contains(&b))
    };
    target.starts_with("//") || target.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

pub fn encode(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).collect()
}

pub fn decode(text: &str) -> std::borrow::Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn pages_are_published_where_mkdocs_puts_them() {
        let cases = [
            ("index.md", "", "index.html"),
            ("a/README.md", "a/", "a/index.html"),
            ("a/b.c.markdown", "a/b.c/", "a/b.c.html"),
        ];
        for (path, folder, file) in cases {
            assert_eq!(Url::of_page(path, true).as_str(), folder);
            assert_eq!(Url::of_page(path, false).as_str(), file);
        }
    }

    #[test]
    fn links_are_relative_and_encoded() {
        assert_eq!(Url::new("a/b/").href_to("a/Jülich 1/"), "../J%C3%BClich%201/");
        assert_eq!(Url::new("a/b.html").href_to("a/"), "./");
        assert_eq!(Url::new("a/").href_to_setting("/x y.css?v=2"), "../x%20y.css?v=2");
    }

    #[test]
    fn a_base_is_an_address_or_a_path() {
        let base = Base::parse("https://example.org/hpc").unwrap();
        assert_eq!(base.absolute(&Url::new("a/")).unwrap(), "https://example.org/hpc/a/");
        assert_eq!((base.strip("/hpc/a/"), base.strip("/hpcx")), (Some("a/"), None));
        assert_eq!(Base::parse("/hpc/").unwrap().absolute(&Url::default()), None);
        assert!(Base::parse("example.org/hpc").is_none());
    }

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn a_link_leads_to_its_target(from in "([ab%]/){0,4}", to in "([ab%]/){0,4}[c:]{1,2}") {
            let href = Url::new(from.clone()).href_to(&to);
            prop_assert!(!is_external(&href));
            prop_assert_eq!(crate::paths::join(&from, &decode(&href)), to);
        }
    }
}
