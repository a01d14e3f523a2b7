//! Writes the text of a block.

use super::{HtmlWriter, LinkKind};
use crate::markdown::{Inline, InlineKind, footnote_reference_id, plain_text};

impl HtmlWriter<'_> {
    pub(super) fn inlines(&mut self, run: &[Inline]) {
        self.typesetter.start_run();
        self.nodes(run);
    }

    fn nodes(&mut self, run: &[Inline]) {
        run.iter().for_each(|inline| self.inline(inline));
    }

    fn inline(&mut self, inline: &Inline) {
        let attributes = &inline.attributes;
        match &inline.kind {
            InlineKind::Text(text) => return self.typesetter.write(text, &mut self.out),
            InlineKind::Styled(tag) => {
                self.open(tag, "", attributes);
                self.nodes(&inline.children);
                return self.close(tag);
            }
            InlineKind::Link(target) => return self.link(target, inline),
            InlineKind::Reference(id) => return self.reference(id, inline),
            InlineKind::Html(html) => return self.raw(html),
            InlineKind::Break => {
                self.typesetter.start_run();
                return self.push("<br>\n");
            }
            InlineKind::Value(text) | InlineKind::Placeholder(text) => self.escaped(text),
            InlineKind::Code { text, language: None } => {
                self.open("code", "", attributes);
                self.escaped(text);
                self.close("code");
            }
            InlineKind::Code { text, language: Some(language) } => {
                self.open("code", &format!("language-{language} highlight"), attributes);
                let lines = self.host.highlight(language, &format!("{text}\n"));
                self.push(&lines.concat());
                self.close("code");
            }
            InlineKind::Image(target) => {
                if !self.video(target, inline) {
                    self.image(target, inline);
                }
            }
            InlineKind::Icon(svg) => {
                self.open("span", "twemoji", attributes);
                self.push(svg);
                self.close("span");
            }
            InlineKind::Emoji(emoji) if attributes.is_empty() => self.push(emoji),
            InlineKind::Emoji(emoji) => {
                self.open("span", "", attributes);
                self.out.extend([emoji, "</span>"]);
            }
            InlineKind::Maths(tex) => self.maths("span", tex, attributes),
            InlineKind::FootnoteReference { label, number, repeat } => {
                self.start("sup", &[("id", &footnote_reference_id(label, *repeat))]);
                let link = [("class", "footnote-ref"), ("href", &format!("#fn:{label}"))];
                self.text_element("a", &link, &number.to_string());
                self.close("sup");
            }
        }
        self.typesetter.pass_word();
    }

    fn link(&mut self, target: &str, link: &Inline) {
        let href = match target {
            // A place to link to, which a reader could not tell from a link without a name.
            "" if link.children.is_empty() => None,
            "" => Some(String::new()),
            _ => Some(self.host.link(target, LinkKind::Link)),
        };
        self.anchor(href.as_deref(), link);
    }

    fn anchor(&mut self, href: Option<&str>, link: &Inline) {
        self.open_with("a", "", &link.attributes, href.map(|href| ("href", href)).as_slice());
        self.nodes(&link.children);
        self.close("a");
    }

    fn reference(&mut self, id: &str, link: &Inline) {
        if let Some(href) = self.host.reference(id) {
            return self.anchor(Some(&href), link);
        }
        self.push("[");
        self.nodes(&link.children);
        self.push("][");
        self.escaped(if plain_text(&link.children) == id { "" } else { id });
        self.push("]");
    }

    fn image(&mut self, target: &str, image: &Inline) {
        let src = self.host.link(target, LinkKind::Image);
        let own = [("alt", &*plain_text(&image.children)), ("src", &src)];
        let has_alt = image.attributes.get("alt").is_some();
        self.open_with("img", "", &image.attributes, if has_alt { &own[1..] } else { &own });
    }
}
