//! Which syntax a site uses: `[markdown]` of `site.toml`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::file_order::Order;
use super::glossary::Glossary;
use super::symbols::Symbols;

/// Defines a table of settings from its name and a row for each key: `key: Type = default;`.
macro_rules! settings {
    ($(#[$meta:meta])* $name:ident; $($(#[$doc:meta])* $key:ident: $type:ty = $default:expr;)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$doc])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}

/// Defines [`Options`] from a row for each switch: `name = default, [MkDocs extensions];`.
macro_rules! options_with_switches {
    ($($(#[$doc:meta])* $switch:ident = $default:literal, $extensions:expr;)*) => {
        settings! {
            /// The syntax that pages may use besides CommonMark and tables.
            #[schemars(rename = "Markdown")]
            Options;
            /// Whose reading wins where CommonMark and Python-Markdown disagree.
            dialect: Dialect = Dialect::Commonmark;
            $($(#[$doc])* $switch: bool = $default;)*
            /// The kinds of sign that `smart_symbols` replaces.
            symbols: Vec<Symbols> = Symbols::ALL.map(|(kind, _)| kind).into();
            /// The marks that enclose a formula, where `maths` is on.
            maths_marks: Vec<MathsMarks> = MathsMarks::ALL.into();
            /// With `escape_all`, an escaped space is a no-break space.
            escaped_space_is_unbreakable: bool = false;
            /// Makes the ids of tabs from their labels, in place of numbers.
            tab_slug: Option<Slug> = None;
            /// Starts a tab's id with that of the heading above it.
            tab_slug_with_heading: bool = false;
            /// Folders of the site's own icons: `a/b.svg` in one is `:a-b:`.
            icon_paths: Vec<String> = Vec::new();
            /// Terms that are explained on every page.
            #[schemars(with = "IndexMap<String, String>")]
            glossary: Glossary = Glossary::default();
            code: CodeOptions = CodeOptions::default();
            headings: HeadingOptions = HeadingOptions::default();
            repository_links: RepositoryLinks = RepositoryLinks::default();
            videos: VideoOptions = VideoOptions::default();
            snippets: SnippetOptions = SnippetOptions::default();
            includes: IncludeOptions = IncludeOptions::default();
            short_includes: ShortIncludeOptions = ShortIncludeOptions::default();
            data_tables: DataTableOptions = DataTableOptions::default();
        }

        impl Options {
            /// Each switch, with the extensions in `mkdocs.yml` that turn it on.
            fn switches(&mut self) -> Vec<(&mut bool, &'static [&'static str])> {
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
    /// A backslash makes any character plain text, and is never shown. Off by default.
    escape_all = false, ["pymdownx.escapeall"];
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

impl Options {
    /// What Python-Markdown reads until an extension is listed.
    pub fn with_no_extension(dialect: Dialect) -> Self {
        let mut options = Self { dialect, ..Self::default() };
        options.switches().into_iter().for_each(|(switch, _)| *switch = false);
        options.snippets.enabled = false;
        options.headings.permalink.clear();
        options.snippets.required = false;
        options.short_includes.required = false;
        options
    }

    /// Turns on the switches that stand for an extension, and says whether there are any.
    pub fn switch_on(&mut self, extension: &str) -> bool {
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
}

/// What encloses a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MathsMarks {
    /// `$x$`.
    Dollar,
    /// `\(x\)`.
    Round,
    /// `$$x$$`.
    TwoDollars,
    /// `\[x\]`.
    Square,
    /// `\begin{align}` and its end.
    Begin,
}

impl MathsMarks {
    const ALL: [Self; 5] = [Self::Dollar, Self::Round, Self::TwoDollars, Self::Square, Self::Begin];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "MarkdownDialect")]
pub enum Dialect {
    Commonmark,
    /// For pages that were written for Python-Markdown.
    Mkdocs,
}

settings! {
    /// Blocks of code.
    CodeOptions;
    /// Numbers the lines of every block.
    line_numbers: bool = false;
    /// Gives each numbered line an id to link to.
    line_anchors: bool = false;
    /// Shows the language as the title of a block that has none.
    auto_title: bool = false;
    /// Other titles for languages, by the name that would be shown.
    titles: IndexMap<String, String> = IndexMap::new();
    /// The language of a block without a label.
    default_language: String = String::new();
    /// Fences that are left to the site's own script: the label, and the class to give the block.
    custom_fences: IndexMap<String, String> = [("mermaid".into(), "mermaid".into())].into();
}

settings! {
    /// Headings and the contents list.
    HeadingOptions;
    /// How ids are made from the text.
    slug: Slug = Slug::Ascii;
    /// What stands between the words of an id.
    separator: String = "-".to_owned();
    /// The text of the link that each heading has to itself. Empty for no link.
    permalink: String = "¶".to_owned();
    /// The tooltip of that link.
    permalink_title: String = "Permanent link".to_owned();
    /// Makes the heading's own text a link to it.
    anchor_link: bool = false;
    /// Whether `#Heading`, with no space, is text in the `mkdocs` dialect too.
    need_space: bool = false;
    /// The level that `#` stands for.
    base_level: u8 = 1;
    /// The highest level in the contents list.
    contents_from: u8 = 1;
    /// The deepest level in the contents list.
    contents_to: u8 = 6;
    /// The title of the contents list.
    contents_title: Option<String> = None;
    /// The paragraph that the contents list replaces. Empty for none.
    contents_marker: String = "[TOC]".to_owned();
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

settings! {
    /// Bare addresses on GitHub, GitLab and Bitbucket.
    RepositoryLinks;
    /// Shows the address of an issue as `user/repository#3`, and the like.
    shorten: bool = false;
    /// The address of the site's own repository or user, whose name is then left out.
    home: Option<String> = None;
    /// Marks pull requests and discussions with `#` too, and not with `!` and `?`.
    hash_for_all: bool = false;
}

settings! {
    /// Images that are shown as players: those of a video's file, and those with the mark.
    VideoOptions;
    /// The alternative text that asks for a player.
    mark: String = "type:video".to_owned();
    /// A marked address is always a video's file, and never the page of a player.
    only_files: bool = false;
    /// Shows the buttons of the player.
    controls: bool = true;
    autoplay: bool = false;
    muted: bool = false;
    /// Starts again at the end.
    repeat: bool = false;
    /// CSS declarations for each marked player.
    style: String = String::new();
}

settings! {
    /// `{{ read_csv("file") }}` and the like.
    DataTableOptions;
    enabled: bool = false;
    /// Where paths start, within the site's root and within the content folder.
    folder: String = ".".to_owned();
    /// Whether a missing file is an error. Otherwise it is a warning.
    required: bool = true;
    /// The only functions that are replaced, if any are listed.
    readers: Vec<String> = Vec::new();
}

settings! {
    /// `--8<-- "file"`.
    SnippetOptions;
    enabled: bool = true;
    /// The folders that are searched, from the site's root.
    paths: Vec<String> = vec![".".to_owned()];
    /// Snippets that are added to every page, such as a list of abbreviations.
    append: Vec<String> = Vec::new();
    /// Whether a missing snippet is an error. Otherwise it is a warning.
    required: bool = true;
    /// Removes the common indentation of a section or range of lines.
    dedent: bool = false;
}

settings! {
    /// `{% include-markdown "file" %}` and `{% include "file" %}`. A tag's arguments win over these.
    IncludeOptions;
    enabled: bool = false;
    /// What opens a tag.
    opening_tag: String = "{%".to_owned();
    /// What closes a tag.
    closing_tag: String = "%}".to_owned();
    /// The name of the tag that includes Markdown.
    markdown_directive: String = "include-markdown".to_owned();
    /// The name of the tag that includes any text as it is.
    text_directive: String = "include".to_owned();
    /// Only what follows this text is included.
    start: Option<String> = None;
    /// Only what comes before this text is included.
    end: Option<String> = None;
    /// Patterns, from the content folder, of files that are not included and whose tags stay text.
    exclude: Vec<String> = Vec::new();
    /// The order of the files that a pattern matches, such as `natural-name` or `-size`.
    #[schemars(with = "String")]
    order: Order = Order::default();
    /// How the files are saved.
    encoding: String = "utf-8".to_owned();
    /// Indents each line as far as the tag.
    preserve_includer_indent: bool = true;
    /// Removes the indentation that the lines share.
    dedent: bool = false;
    /// Keeps the line ends at the end of the text.
    trailing_newlines: bool = true;
    /// Follows the tags in what is included.
    recursive: bool = true;
    /// Levels to add to each heading of included Markdown.
    heading_offset: i8 = 0;
    /// Links in included Markdown start from its own file, and not from the page.
    rewrite_relative_urls: bool = true;
    /// Puts HTML comments around included Markdown that name its file.
    comments: bool = false;
    /// Where paths start, unless they open with `./` or `../`. It is the content folder.
    #[serde(skip)]
    folder: String = String::new();
}

settings! {
    /// `{!file!}`.
    ShortIncludeOptions;
    enabled: bool = false;
    /// Where paths start, from the site's root.
    folder: String = ".".to_owned();
    /// How the files are saved.
    encoding: String = "utf-8".to_owned();
    /// Levels to add to each heading.
    heading_offset: i8 = 0;
    /// Also adds the level of the heading above the include.
    inherit_heading_depth: bool = false;
    /// Whether a missing file is an error. Otherwise it is a warning.
    required: bool = true;
}
