//! The few shapes that diagrams are made of. All text is escaped here.

use base::escape;

/// The width of every diagram, in its own units. A page shows it at about one pixel each.
pub const WIDTH: f64 = 720.0;
/// The height of a line of text.
pub const LINE: f64 = 18.0;
/// The width allowed for a character. Fonts differ, so this is on the generous side.
const CHARACTER: f64 = 7.3;

#[derive(Clone, Copy)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    pub fn centre(self) -> f64 {
        self.x + self.width / 2.0
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    /// `count` equal areas side by side.
    pub fn columns(self, count: usize, gap: f64) -> impl Iterator<Item = Self> + Clone {
        let step = (self.width + gap) / count.max(1) as f64;
        (0..count).map(move |i| Self { x: self.x + step * i as f64, width: step - gap, ..self })
    }
}

/// A drawing before it is given its place in a page.
pub struct Picture {
    pub caption: String,
    pub canvas: Canvas,
    /// The same facts, for a reader who cannot see it.
    pub words: Vec<String>,
}

impl Picture {
    pub fn new(caption: String) -> Self {
        Self { caption, canvas: Canvas::default(), words: Vec::new() }
    }
}

#[derive(Default)]
pub struct Canvas {
    body: String,
    bottom: f64,
}

impl Canvas {
    pub fn rect(&mut self, class: &str, area: Area) {
        let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(short);
        self.body += &format!(
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="3"/>"#
        );
        self.reach(area.bottom());
    }

    pub fn circle(&mut self, class: &str, (x, y): (f64, f64), radius: f64) {
        let [cx, cy, r] = [x, y, radius].map(short);
        self.body += &format!(r#"<circle class="{class}" cx="{cx}" cy="{cy}" r="{r}"/>"#);
        self.reach(y + radius);
    }

    /// Straight lines, as one element.
    pub fn lines(&mut self, class: &str, lines: impl IntoIterator<Item = [(f64, f64); 2]>) {
        let segment = |[(x1, y1), (x2, y2)]: [(f64, f64); 2]| {
            let [x1, y1, x2, y2] = [x1, y1, x2, y2].map(|value| short(value.round()));
            format!("M{x1} {y1} {x2} {y2}")
        };
        let path: String = lines.into_iter().map(segment).collect();
        self.body += &format!(r#"<path class="{class}" d="{path}"/>"#);
    }

    /// `count` small squares in rows, centred in `width`. Returns the height that they take.
    pub fn squares(&mut self, x: f64, y: f64, width: f64, count: u64) -> f64 {
        // A dashed line of this pitch, as the style sheet has it, is a row of squares.
        const PITCH: f64 = 13.0;
        let rows = count.div_ceil(((width / PITCH) as u64).max(1));
        let in_row = count.div_ceil(rows.max(1));
        let left = x + (width - in_row as f64 * PITCH + 3.0) / 2.0;
        let row = |index: u64| {
            let length = in_row.min(count.saturating_sub(index * in_row)) as f64 * PITCH;
            let middle = y + (index as f64 + 0.5) * PITCH;
            [(left, middle), (left + (length - 2.0).max(0.0), middle)]
        };
        self.lines("cores", (0..rows).map(row));
        rows as f64 * PITCH
    }

    /// One line of text whose top is at `y`, shortened to `width`. `x` is its middle if `class`
    /// has `mid`, its end if it has `end`, and else its start.
    pub fn text(&mut self, class: &str, (x, y): (f64, f64), width: f64, text: &str) {
        let [x, baseline] = [x, y + 13.0].map(short);
        self.body += &format!(r#"<text class="{class}" x="{x}" y="{baseline}">"#);
        escape::push_html(&mut self.body, &shortened(text, width));
        self.body += "</text>";
        self.reach(y + LINE);
    }

    /// A box with lines of text in its middle, the first in bold.
    pub fn labelled(&mut self, class: &str, area: Area, lines: &[&str]) {
        self.rect(class, area);
        let lines: Vec<&&str> = lines.iter().filter(|line| !line.is_empty()).collect();
        let top = area.y + (area.height - LINE * lines.len() as f64) / 2.0;
        for (index, line) in lines.iter().enumerate() {
            let class = if index == 0 { "mid strong" } else { "mid" };
            self.text(class, (area.centre(), top + LINE * index as f64), area.width - 4.0, line);
        }
    }

    /// Draws `other` over this. For a box whose size is known only once it has been filled.
    pub fn overlay(&mut self, other: Self) {
        self.body += &other.body;
        self.reach(other.bottom);
    }

    pub fn into_svg(self, id: &str, caption: &str) -> String {
        let (id, title, height) =
            (escape::html(id), escape::html(caption), short(self.bottom + 12.0));
        format!(
            "<svg role=\"img\" aria-labelledby=\"{id}\" aria-describedby=\"{id}-words\" \
             viewBox=\"0 0 {WIDTH} {height}\"><title>{title}</title>{}</svg>",
            self.body
        )
    }

    fn reach(&mut self, bottom: f64) {
        self.bottom = self.bottom.max(bottom);
    }
}

pub fn fits(text: &str, width: f64) -> bool {
    text.chars().count() as f64 * CHARACTER <= width
}

/// `parts` joined by commas, in lines that fit `width`.
pub fn wrapped(parts: &[String], width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in parts {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line}, {part},"), width) => *line += &format!(", {part}"),
            Some(line) => {
                line.push(',');
                lines.push(part.clone());
            }
            None => lines.push(part.clone()),
        }
    }
    lines
}

fn shortened(text: &str, width: f64) -> String {
    if fits(text, width) {
        return text.to_owned();
    }
    let room = ((width / CHARACTER) as usize).saturating_sub(1);
    text.chars().take(room).chain(['…']).collect()
}

fn short(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
