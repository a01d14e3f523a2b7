//! Writes blocks.

use base::escape;

use super::{HtmlWriter, contents_list};
use crate::markdown::{Alignment, Attributes, Block, BlockKind, Row, Table, footnote_reference_id};

impl HtmlWriter<'_> {
    pub(super) fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            self.block(block);
            if !matches!(block.kind, BlockKind::Plain) || blocks.len() > 1 {
                self.out.push('\n');
            }
        }
    }

    fn block(&mut self, block: &Block) {
        match &block.kind {
            BlockKind::Paragraph => self.element("p", block),
            BlockKind::Plain => self.inlines(&block.content),
            BlockKind::Heading(level) => self.heading(*level, block),
            BlockKind::Code(code) => self.code(code, &block.attributes),
            BlockKind::Table(table) => self.table(table, &block.attributes),
            BlockKind::Quote => self.element("blockquote", block),
            BlockKind::List(start) => self.list(*start, block),
            BlockKind::Item(None) => self.element("li", block),
            BlockKind::Item(Some(is_done)) => self.task(*is_done, block),
            BlockKind::Admonition | BlockKind::Details => self.admonition(block),
            BlockKind::Tabs => self.tabs(&block.children),
            BlockKind::Tab { .. } => {
                self.push("<div class=\"tabbed-block\">\n");
                self.blocks(&block.children);
                self.push("</div>");
            }
            BlockKind::Element(name) => self.element(name, block),
            BlockKind::Html(html) => self.raw(html),
            BlockKind::Rule => self.push("<hr>"),
            BlockKind::Maths(tex) => self.maths("div", tex, &block.attributes),
            BlockKind::Component | BlockKind::Listing => self.out.push_str(&self.host.expansion()),
            BlockKind::Kept(_) => self.blocks(&block.children),
            BlockKind::Contents => self.contents(),
            BlockKind::Footnotes => {
                self.push("<div class=\"footnote\">\n<hr>\n<ol>\n");
                self.blocks(&block.children);
                self.push("</ol>\n</div>");
            }
            BlockKind::Footnote { label, references } => self.footnote(label, *references, block),
        }
    }

    fn element(&mut self, tag: &str, block: &Block) {
        self.open(tag, "", &block.attributes);
        self.inlines(&block.content);
        self.blocks(&block.children);
        self.close(tag);
    }

    fn admonition(&mut self, block: &Block) {
        let (tag, class, title_tag, title_class) = match block.kind {
            BlockKind::Details => ("details", "", "summary", ""),
            _ => ("div", "admonition", "p", "admonition-title"),
        };
        self.open(tag, class, &block.attributes);
        self.out.push('\n');
        if !block.content.is_empty() {
            self.open(title_tag, title_class, &Attributes::default());
            self.inlines(&block.content);
            self.close(title_tag);
            self.out.push('\n');
        }
        self.blocks(&block.children);
        self.close(tag);
    }

    fn heading(&mut self, level: u8, block: &Block) {
        let settings = &self.options.headings;
        let tag = ["h1", "h2", "h3", "h4", "h5", "h6"][usize::from(level.clamp(1, 6) - 1)];
        let href = format!("#{}", block.attributes.get("id").unwrap_or_default());
        self.open(tag, "", &block.attributes);
        if settings.anchor_link {
            self.start("a", &[("class", "toclink"), ("href", &href)]);
        }
        self.inlines(&block.content);
        if settings.anchor_link {
            self.push("</a>");
        }
        if !settings.permalink.is_empty() {
            let link =
                [("class", "headerlink"), ("href", &href), ("title", &settings.permalink_title)];
            self.text_element("a", &link, &settings.permalink);
        }
        self.close(tag);
    }

    fn list(&mut self, start: Option<u32>, list: &Block) {
        let tag = if start.is_some() { "ol" } else { "ul" };
        let has_tasks =
            list.children.iter().any(|item| matches!(item.kind, BlockKind::Item(Some(_))));
        let number = start.filter(|&start| start != 1).map(|start| start.to_string());
        let own = number.as_deref().map(|number| ("start", number));
        let class = if has_tasks { "task-list" } else { "" };
        self.open_with(tag, class, &list.attributes, own.as_slice());
        self.push("\n");
        self.blocks(&list.children);
        self.close(tag);
    }

    fn task(&mut self, is_done: bool, item: &Block) {
        self.open("li", "task-list-item", &item.attributes);
        let first =
            item.children.first().filter(|first| matches!(first.kind, BlockKind::Paragraph));
        if let Some(paragraph) = first {
            self.open("p", "", &paragraph.attributes);
        }
        let state = if is_done { "checked aria-label=\"Done\"" } else { "aria-label=\"Not done\"" };
        self.push("<label class=\"task-list-control\"><input type=\"checkbox\" disabled ");
        self.out.extend([state, "><span class=\"task-list-indicator\"></span></label> "]);
        if let Some(paragraph) = first {
            self.inlines(&paragraph.content);
            self.push("</p>\n");
        }
        self.blocks(&item.children[usize::from(first.is_some())..]);
        self.push("</li>");
    }

    fn table(&mut self, table: &Table, attributes: &Attributes) {
        self.open("table", "", attributes);
        self.push("\n<thead>\n");
        self.row("th", &table.head, &table.alignments);
        self.push("</thead>\n<tbody>\n");
        table.rows.iter().for_each(|row| self.row("td", row, &table.alignments));
        self.push("</tbody>\n</table>");
    }

    fn row(&mut self, tag: &str, row: &Row, alignments: &[Alignment]) {
        self.push("<tr>");
        for (cell, alignment) in row.cells.iter().zip(alignments) {
            let style = match alignment {
                _ if cell.attributes.get("style").is_some() => None,
                Alignment::None => None,
                Alignment::Left => Some(("style", "text-align: left;")),
                Alignment::Center => Some(("style", "text-align: center;")),
                Alignment::Right => Some(("style", "text-align: right;")),
            };
            self.open_with(tag, "", &cell.attributes, style.as_slice());
            self.inlines(&cell.content);
            self.close(tag);
        }
        self.push("</tr>\n");
    }

    /// Radio buttons choose the tab, so that it works without a script.
    fn tabs(&mut self, tabs: &[Block]) {
        self.tab_sets += 1;
        let set = self.tab_sets;
        let is_selected = |tab: &Block| matches!(tab.kind, BlockKind::Tab { selected: true });
        let selected = tabs.iter().rposition(is_selected).unwrap_or(0);
        let count = format!("{set}:{}", tabs.len());
        self.start("div", &[("class", "tabbed-set tabbed-alternate"), ("data-tabs", &count)]);
        for (index, tab) in tabs.iter().enumerate() {
            self.push(if index == selected { "<input checked" } else { "<input" });
            self.attribute("id", tab.attributes.get("id").unwrap_or_default());
            self.attribute("name", &format!("__tabbed_{set}"));
            self.push(" type=\"radio\">");
        }
        self.push("<div class=\"tabbed-labels\">");
        for tab in tabs {
            self.start("label", &[("for", tab.attributes.get("id").unwrap_or_default())]);
            self.inlines(&tab.content);
            self.push("</label>");
        }
        self.push("</div>\n<div class=\"tabbed-content\">\n");
        self.blocks(tabs);
        self.push("</div>\n</div>");
    }

    /// Writes the contents list. A second marker is dropped: many would cost their square.
    fn contents(&mut self) {
        if std::mem::replace(&mut self.has_contents, true) {
            return;
        }
        self.push("<div class=\"toc\">");
        if let Some(title) = &self.options.headings.contents_title {
            self.text_element("span", &[("class", "toctitle")], title);
        }
        self.push(&contents_list(&self.document.headings, escape::html, "\n"));
        self.push("</div>");
    }

    fn footnote(&mut self, label: &str, references: usize, note: &Block) {
        self.start("li", &[("id", &format!("fn:{label}"))]);
        self.push("\n");
        let last = note.children.last().filter(|last| matches!(last.kind, BlockKind::Paragraph));
        self.blocks(&note.children[..note.children.len() - usize::from(last.is_some())]);
        self.push("<p>");
        self.inlines(last.map_or(&[], |last| &last.content));
        for repeat in 1..=references {
            self.push("&#160;<a class=\"footnote-backref\"");
            self.attribute("href", &format!("#{}", footnote_reference_id(label, repeat)));
            self.push(" title=\"Back to the text\">&#8617;</a>");
        }
        self.push("</p>\n</li>");
    }
}
