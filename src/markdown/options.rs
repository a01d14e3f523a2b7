//! Which syntax a site uses: `[markdown]` of `site.toml`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::glossary::Glossary;

/// The syntax that pages may use besides CommonMark and tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Markdown")]
pub struct Options {
    /// Whose reading wins where CommonMark and Python-Markdown disagree.
    pub dialect: Dialect,
    /// `*[HPC]: High-performance computing`.
    pub abbreviations: bool,
    /// `!!! note`.
    pub admonitions: bool,
    /// `{ #id .class key=value }` after a heading, link, image or paragraph.
    pub attributes: bool,
    /// Turns bare web and mail addresses into links.
    pub autolinks: bool,
    /// `/// note`, `/// tab`, `/// caption` and the like.
    pub blocks: bool,

    /// `??? note`.
    pub collapsibles: bool,
    /// `{++added++}`, `{--removed--}` and the rest of CriticMarkup.
    pub critic: bool,
    /// A term, then `: its definition`.
    pub definitions: bool,
    /// `[^1]`.
    pub footnotes: bool,
    /// `:material-check:` and `:smile:`.
    pub icons: bool,
    /// `` `#!python len(x)` ``.
    pub inline_highlight: bool,
    /// `++ctrl+c++`.
    pub keys: bool,
    /// Keeps every line end of a paragraph. Off by default.
    pub line_breaks: bool,
    /// `==marked==`.
    pub mark: bool,
    /// `<div markdown>`.
    pub markdown_in_html: bool,
    /// `$x$`, `\(x\)`, `$$x$$` and `\[x\]`. Off by default.
    pub maths: bool,
    /// `[text][id]` leads to the heading or anchor of that id on any page.
    pub references: bool,
    /// Curly quotes, dashes and ellipses. Off by default.
    pub smart_punctuation: bool,
    /// `(tm)`, `+/-`, `-->`, `1/4` and the like.
    pub smart_symbols: bool,
    /// `~~deleted~~`.
    pub strikethrough: bool,
    /// `H~2~O`.
    pub subscript: bool,
    /// `x^2^`.
    pub superscript: bool,
    /// `=== "Label"`.
    pub tabs: bool,
    /// `- [x] done`.
    pub tasks: bool,
    /// `^^inserted^^`.
    pub underline: bool,
    /// Makes the ids of tabs from their labels, in place of numbers.
    pub tab_slug: Option<Slug>,
    /// Starts a tab's id with that of the heading above it.
    pub tab_slug_with_heading: bool,
    /// Folders of the site's own icons: `a/b.svg` in one is `:a-b:`.
    pub icon_paths: Vec<String>,
    /// Terms that are explained on every page.
    #[schemars(with = "IndexMap<String, String>")]
    pub glossary: Glossary,
    pub code: CodeOptions,
    pub headings: HeadingOptions,
    pub snippets: SnippetOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "MarkdownDialect")]
pub enum Dialect {
    Commonmark,
    /// For pages that were written for Python-Markdown.
    Mkdocs,
}

/// Blocks of code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CodeOptions {
    /// Numbers the lines of every block.
    pub line_numbers: bool,
    /// Gives each numbered line an id to link to.
    pub line_anchors: bool,
    /// Shows the language as the title of a block that has none.
    pub auto_title: bool,
    /// The language of a block without a label.
    pub default_language: String,
    /// Fences that are left to the site's own script: the label, and the class to give the block.
    pub custom_fences: IndexMap<String, String>,
}

/// Headings and the contents list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HeadingOptions {
    /// How ids are made from the text.
    pub slug: Slug,
    /// What stands between the words of an id.
    pub separator: String,
    /// The text of the link that each heading has to itself. Empty for no link.
    pub permalink: String,
    /// The tooltip of that link.
    pub permalink_title: String,
    /// Makes the heading's own text a link to it.
    pub anchor_link: bool,
    /// Whether `#Heading`, with no space, is text in the `mkdocs` dialect too.
    pub need_space: bool,
    /// The level that `#` stands for.
    pub base_level: u8,
    /// The highest level in the contents list.
    pub contents_from: u8,
    /// The deepest level in the contents list.
    pub contents_to: u8,
    /// The title of the contents list.
    pub contents_title: Option<String>,
    /// The paragraph that the contents list replaces. Empty for none.
    pub contents_marker: String,
}

/// A way to make an id from text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Slug {
    /// Python-Markdown's default: lower case, accents dropped, runs of spaces joined.
    Ascii,
    /// The same, but letters of any script are kept.
    Unicode,
    /// PyMdown's, like GitHub's: lower case, and a separator for every space.
    Lower,
    /// PyMdown's, with only ASCII letters put in lower case.
    LowerAscii,
    /// PyMdown's, with the case as typed.
    Cased,
    /// `lower`, percent-encoded.
    LowerEncoded,
    /// `cased`, percent-encoded.
    CasedEncoded,
}

/// `--8<-- "file"`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SnippetOptions {
    pub enabled: bool,
    /// The folders that are searched, from the site's root.
    pub paths: Vec<String>,
    /// Snippets that are added to every page, such as a list of abbreviations.
    pub append: Vec<String>,
    /// Whether a missing snippet is an error. Otherwise it is a warning.
    pub required: bool,
    /// Removes the common indentation of a section or range of lines.
    pub dedent: bool,
}

impl Options {
    /// Every switch set to `on`, apart from those that are off by default.
    pub(super) fn all(on: bool) -> Self {
        Self {
            dialect: Dialect::Commonmark,
            abbreviations: on,
            admonitions: on,
            attributes: on,
            autolinks: on,
            blocks: on,

            collapsibles: on,
            critic: on,
            definitions: on,
            footnotes: on,
            icons: on,
            inline_highlight: on,
            keys: on,
            line_breaks: false,
            mark: on,
            markdown_in_html: on,
            maths: false,
            references: on,
            smart_punctuation: false,
            smart_symbols: on,
            strikethrough: on,
            subscript: on,
            superscript: on,
            tabs: on,
            tasks: on,
            underline: on,
            tab_slug: None,
            tab_slug_with_heading: false,
            icon_paths: Vec::new(),
            glossary: Glossary::default(),
            code: CodeOptions::default(),
            headings: HeadingOptions::default(),
            snippets: SnippetOptions { enabled: on, ..SnippetOptions::default() },
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::all(true)
    }
}

impl Default for CodeOptions {
    fn default() -> Self {
        Self {
            line_numbers: false,
            line_anchors: false,
            auto_title: false,
            default_language: String::new(),
            custom_fences: IndexMap::from([("mermaid".to_owned(), "mermaid".to_owned())]),
        }
    }
}

impl Default for HeadingOptions {
    fn default() -> Self {
        Self {
            slug: Slug::Ascii,
            separator: "-".to_owned(),
            permalink: "¶".to_owned(),
            permalink_title: "Permanent link".to_owned(),
            anchor_link: false,
            need_space: false,
            base_level: 1,
            contents_from: 1,
            contents_to: 6,
            contents_title: None,
            contents_marker: "[TOC]".to_owned(),
        }
    }
}

impl Default for SnippetOptions {
    fn default() -> Self {
        Self {
            enabled: true,
            paths: vec![".".to_owned()],
            append: Vec::new(),
            required: true,
            dedent: false,
        }
    }
}
