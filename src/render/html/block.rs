//! Writes blocks.

use super::HtmlWriter;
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
            BlockKind::Paragraph => self.element("p", "", block),
            BlockKind::Plain => self.inlines(&block.content),
            BlockKind::Heading(level) => self.heading(*level, block),
            BlockKind::Code(code) => self.code(code, &block.attributes),
            BlockKind::Table(table) => self.table(table, &block.attributes),
            BlockKind::Quote => self.element("blockquote", "", block),
            BlockKind::List(start) => self.list(*start, block),
            BlockKind::Item(None) => self.element("li", "", block),
            BlockKind::Item(Some(is_done)) => self.task(*is_done, block),
            BlockKind::Admonition => {
                self.titled("div", "admonition", "p", "admonition-title", block)
            }
            BlockKind::Details => self.titled("details", "", "summary", "", block),
            BlockKind::Tabs => self.tabs(&block.children),
            BlockKind::Tab { .. } => {
                self.push("<div class=\"tabbed-block\">\n");
                self.blocks(&block.children);
                self.push("</div>");
            }
            BlockKind::Element(name) => self.element(name, "", block),
            BlockKind::Html(html) => self.raw(html),
            BlockKind::Rule => self.push("<hr>"),
            BlockKind::Maths(tex) => {
                self.push("<div class=\"arithmatex\">");
                self.maths(tex, true);
                self.push("</div>");
            }
            BlockKind::Component | BlockKind::Listing => self.out.push_str(&self.host.expansion()),
            BlockKind::Contents => self.contents(),
            BlockKind::Footnotes => {
                self.push("<div class=\"footnote\">\n<hr>\n<ol>\n");
                self.blocks(&block.children);
                self.push("</ol>\n</div>");
            }
            BlockKind::Footnote { label, references } => self.footnote(label, *references, block),
        }
    }

    fn element(&mut self, tag: &str, class: &str, block: &Block) {
        self.open(tag, class, &block.attributes);
        self.inlines(&block.content);
        self.blocks(&block.children);
        self.close(tag);
    }

    fn titled(
        &mut self,
        tag: &str,
        class: &str,
        title_tag: &str,
        title_class: &str,
        block: &Block,
    ) {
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
            self.push("<a class=\"toclink\"");
            self.attribute("href", &href);
            self.push(">");
        }
        self.inlines(&block.content);
        if settings.anchor_link {
            self.push("</a>");
        }
        if !settings.permalink.is_empty() {
            self.push("<a class=\"headerlink\"");
            self.attribute("href", &href);
            self.attribute("title", &settings.permalink_title);
            self.push(">");
            self.escaped(&settings.permalink);
            self.push("</a>");
        }
        self.close(tag);
    }

    fn list(&mut self, start: Option<u32>, list: &Block) {
        let tag = if start.is_some() { "ol" } else { "ul" };
        let has_tasks =
            list.children.iter().any(|item| matches!(item.kind, BlockKind::Item(Some(_))));
        self.begin(tag, if has_tasks { "task-list" } else { "" }, &list.attributes);
        if let Some(start) = start.filter(|&start| start != 1) {
            self.attribute("start", &start.to_string());
        }
        self.push(">\n");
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
        self.push("<label class=\"task-list-control\"><input type=\"checkbox\" disabled");
        self.push(if is_done {
            " checked aria-label=\"Done\""
        } else {
            " aria-label=\"Not done\""
        });
        self.push("><span class=\"task-list-indicator\"></span></label> ");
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
            self.begin(tag, "", &cell.attributes);
            self.push(match alignment {
                _ if cell.attributes.get("style").is_some() => ">",
                Alignment::None => ">",
                Alignment::Left => " style=\"text-align: left;\">",
                Alignment::Center => " style=\"text-align: center;\">",
                Alignment::Right => " style=\"text-align: right;\">",
            });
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
        self.push("<div class=\"tabbed-set tabbed-alternate\"");
        self.attribute("data-tabs", &format!("{set}:{}", tabs.len()));
        self.push(">");
        for (index, tab) in tabs.iter().enumerate() {
            self.push(if index == selected { "<input checked" } else { "<input" });
            self.attribute("id", tab.attributes.get("id").unwrap_or_default());
            self.attribute("name", &format!("__tabbed_{set}"));
            self.push(" type=\"radio\">");
        }
        self.push("<div class=\"tabbed-labels\">");
        for tab in tabs {
            self.push("<label");
            self.attribute("for", tab.attributes.get("id").unwrap_or_default());
            self.push(">");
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
            self.push("<span class=\"toctitle\">");
            self.escaped(title);
            self.push("</span>");
        }
        // The level of the open item of each open list.
        let mut levels: Vec<u8> = Vec::new();
        for heading in &self.document.headings {
            while levels.len() > 1 && levels[levels.len() - 2] >= heading.level {
                levels.pop();
                self.push("</li></ul>");
            }
            let has_sibling = levels.pop_if(|last| *last >= heading.level).is_some();
            self.push(if has_sibling { "</li>\n<li><a" } else { "<ul>\n<li><a" });
            levels.push(heading.level);
            self.attribute("href", &format!("#{}", heading.id));
            self.push(">");
            self.escaped(&heading.text);
            self.push("</a>");
        }
        self.push(&"</li></ul>".repeat(levels.len()));
        self.push("</div>");
    }

    fn footnote(&mut self, label: &str, references: usize, note: &Block) {
        self.push("<li");
        self.attribute("id", &format!("fn:{label}"));
        self.push(">\n");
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
