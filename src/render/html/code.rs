//! Writes blocks of code, with their titles, line numbers and marked lines.

use super::HtmlWriter;
use crate::markdown::{Attributes, Code, Numbering};
use crate::render::highlight;

impl HtmlWriter<'_> {
    pub(super) fn code(&mut self, code: &Code, attributes: &Attributes) {
        if let Some(class) = &code.custom {
            // No `<code>`: Mermaid reads the element's HTML as the diagram.
            self.open("pre", class, attributes);
            self.escaped(code.text.trim_end_matches('\n'));
            return self.close("pre");
        }
        let settings = &self.options.code;
        let language =
            if code.language.is_empty() { &settings.default_language } else { &code.language };
        let name = if language.is_empty() { "text".to_owned() } else { language.to_lowercase() };
        self.open("div", &format!("language-{name} highlight"), attributes);
        let usual = settings.auto_title.then(|| highlight::title_of(&name));
        let usual = usual.map(|title| settings.titles.get(title).map_or(title, String::as_str));
        let title = code.title.as_deref().or(usual);
        let title = title
            .filter(|title| !title.is_empty())
            .map(|title| format!("<span class=\"filename\">{}</span>", base::escape::html(title)));
        if let Some(numbering) = code.numbering {
            self.push("<table class=\"highlighttable\" role=\"presentation\">");
            if let Some(title) = title {
                self.push(&format!("<tr><th colspan=\"2\" class=\"filename\">{title}</th></tr>"));
            }
            self.push("<tr><td class=\"linenos\"><div class=\"linenodiv\"><pre>");
            self.line_numbers(code, numbering);
            self.push("</pre></div></td><td class=\"code\"><div>");
            self.code_lines(language, code);
            self.push("</div></td></tr></table>");
        } else {
            self.out.extend(title);
            self.code_lines(language, code);
        }
        self.push("</div>");
    }

    fn line_numbers(&mut self, code: &Code, numbering: Numbering) {
        for number in (numbering.start..).take(code.lines.len()) {
            let shown = if number % numbering.step == 0 { number.to_string() } else { " ".into() };
            self.push(if number == numbering.start { "" } else { "\n" });
            match &code.line_anchor {
                Some(prefix) => self.push(&format!(
                    "<a id=\"{prefix}{number}\" href=\"#{prefix}{number}\" tabindex=\"-1\">{shown}</a>"
                )),
                None => self.push(&shown),
            }
        }
    }

    fn code_lines(&mut self, language: &str, code: &Code) {
        self.push("<pre><code>");
        let lines = self.host.highlight(language, &code.text);
        let (mut ranges, mut marked_to) = (code.highlighted.iter().peekable(), 0);
        for (line, number) in lines.iter().zip(1..=code.lines.len()) {
            while let Some((_, last)) = ranges.next_if(|(first, _)| *first <= number) {
                marked_to = marked_to.max(*last);
            }
            if number <= marked_to {
                self.out.extend(["<span class=\"hll\">", line, "\n</span>"]);
            } else {
                self.out.extend([line, "\n"]);
            }
        }
        self.push("</code></pre>");
    }
}
