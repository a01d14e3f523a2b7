//! Which syntax a site uses: `[markdown]` of `site.toml`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::glossary::Glossary;

/// Defines [`Options`] from a row for each switch: `name = default, [MkDocs extensions];`.
macro_rules! options_with_switches {
    ($($(#[$doc:meta])* $switch:ident = $default:literal, $extensions:expr;)*) => {
        /// The syntax that pages may use besides CommonMark and tables.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[schemars(rename = "Markdown")]
        pub struct Options {
            /// Whose reading wins where CommonMark and Python-Markdown disagree.
            pub dialect: Dialect,
            $($(#[$doc])* pub $switch: bool,)*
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

        impl Default for Options {
            fn default() -> Self {
                Self {
                    dialect: Dialect::Commonmark,
                    $($switch: $default,)*
                    tab_slug: None,
                    tab_slug_with_heading: false,
                    icon_paths: Vec::new(),
                    glossary: Glossary::default(),
                    code: CodeOptions::default(),
                    headings: HeadingOptions::default(),
                    snippets: SnippetOptions::default(),
                }
            }
        }

        impl Options {
            /// Each switch, with the extensions in `mkdocs.yml` that turn it on.
            pub(super) fn switches(&mut self) -> Vec<(&mut bool, &'static [&'static str])> {
                vec![$((&mut self.$switch, &$extensions)),*]
            }
        }
    };
}

options_with_switches! {
    /// `*[HPC]: High-performance computing`.
    abbreviations = true, ["abbr"];
    /// `!!! note`.
    admonitions = true, ["admonition"];
    /// `{ #id .class key=value }` after a heading, link, image or paragraph.
    attributes = true, ["attr_list"];
    /// Turns bare web and mail addresses into links.
    autolinks = true, ["pymdownx.magiclink"];
    /// `/// note`, `/// tab`, `/// caption` and the like.
    blocks = true, ["pymdownx.blocks.*"];
    /// `??? note`.
    collapsibles = true, ["pymdownx.details"];
    /// `{++added++}`, `{--removed--}` and the rest of CriticMarkup.
    critic = true, ["pymdownx.critic"];
    /// A term, then `: its definition`.
    definitions = true, ["def_list"];
    /// `[^1]`.
    footnotes = true, ["footnotes"];
    /// `:material-check:` and `:smile:`.
    icons = true, ["pymdownx.emoji"];
    /// `` `#!python len(x)` ``.
    inline_highlight = true, ["pymdownx.inlinehilite"];
    /// `++ctrl+c++`.
    keys = true, ["pymdownx.keys"];
    /// Keeps every line end of a paragraph. Off by default.
    line_breaks = false, ["nl2br"];
    /// `==marked==`.
    mark = true, ["pymdownx.mark"];
    /// `<div markdown>`.
    markdown_in_html = true, ["md_in_html"];
    /// `$x$`, `\(x\)`, `$$x$$` and `\[x\]`. Off by default.
    maths = false, ["mdx_math", "pymdownx.arithmatex"];
    /// `[text][id]` leads to the heading or anchor of that id on any page.
    references = true, [];
    /// Curly quotes, dashes and ellipses. Off by default.
    smart_punctuation = false, ["smarty"];
    /// `(tm)`, `+/-`, `-->`, `1/4` and the like.
    smart_symbols = true, ["pymdownx.smartsymbols"];
    /// `~~deleted~~`.
    strikethrough = true, ["pymdownx.tilde"];
    /// `H~2~O`.
    subscript = true, ["pymdownx.tilde"];
    /// `x^2^`.
    superscript = true, ["pymdownx.caret"];
    /// `=== "Label"`.
    tabs = true, ["pymdownx.tabbed"];
    /// `- [x] done`.
    tasks = true, ["pymdownx.tasklist"];
    /// `^^inserted^^`.
    underline = true, ["pymdownx.caret"];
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
