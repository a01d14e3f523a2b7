//! Reads `slurm.conf`, with its includes, defaults and node sets.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::record::{Field, Record, range_in};
use super::rules::{Fallible, bad_output};
use crate::source::Source;

const GIVE_WHOLE: &str = "give the whole `slurm.conf`, or the output of `scontrol show` instead";

/// Keys that only `slurm.conf` starts a line with.
const OPENING_KEYS: [&str; 7] = [
    "NodeName",
    "PartitionName",
    "NodeSet",
    "ClusterName",
    "SlurmctldHost",
    "ControlMachine",
    "SelectType",
];

pub enum Line<'a> {
    /// Holds the path.
    Include(Field<'a>),
    Settings(Record<'a>),
}

/// Whether a text is `slurm.conf` or a part of it. `gres.conf` has node names too, but is not.
pub fn recognises(source: &Arc<Source>) -> bool {
    let lines = || Scanner { source, rest: &source.text }.flatten();
    let is_gres = |line| matches!(line, Line::Settings(record) if record.any(&["Name", "AutoDetect"]).is_some());
    let opens = |line| match line {
        Line::Include(_) => true,
        Line::Settings(record) => OPENING_KEYS.iter().any(|key| record.name().is(key)),
    };
    lines().any(opens) && !lines().any(is_gres)
}

/// The lines of one file. Other text, such as a prompt, may come before and after them.
pub fn lines(source: &Arc<Source>) -> Fallible<Vec<Line<'_>>> {
    let text = source.text.trim_end();
    let fault =
        |text, message: &str| bad_output(source.span(range_in(source, text)), message, GIVE_WHOLE);
    if let Some(last) =
        text.lines().next_back().filter(|last| last.ends_with('\\') && !last.contains('#'))
    {
        return Err(fault(last, "the file is truncated: its last line is continued"));
    }
    let (mut lines, mut stray) = (Vec::new(), None);
    for line in (Scanner { source, rest: text }) {
        match (line, stray) {
            (Ok(_), Some(stray)) => return Err(fault(stray, "this is not a `Key=value` setting")),
            (Ok(line), None) => lines.push(line),
            (Err(Stray::Word(word)), _) => {
                return Err(fault(
                    word,
                    "this is not a `Key=value` setting: the line is truncated or mistyped",
                ));
            }
            (Err(Stray::Line(text)), _) if !lines.is_empty() => stray = stray.or(Some(text)),
            (Err(Stray::Line(_)), _) => {}
        }
    }
    Ok(lines)
}

/// Text that is not a setting.
enum Stray<'a> {
    Line(&'a str),
    /// One that follows settings on its line.
    Word(&'a str),
}

struct Scanner<'a> {
    source: &'a Arc<Source>,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn eat(&mut self, c: char) -> bool {
        self.rest.strip_prefix(c).map(|rest| self.rest = rest).is_some()
    }

    /// Passes spaces and a comment. Says whether the line ends there.
    fn blank(&mut self) -> bool {
        self.take(|c| c != '\n' && c.is_whitespace());
        if self.rest.starts_with('#') {
            self.take(|c| c != '\n');
        }
        self.rest.is_empty() || self.rest.starts_with('\n')
    }

    /// Passes what lies between two settings. Says whether the line ends there.
    fn gap(&mut self) -> bool {
        loop {
            if self.blank() {
                return true;
            }
            let before = self.rest;
            if !(self.eat('\\') && self.blank()) {
                self.rest = before;
                return false;
            }
            self.eat('\n');
        }
    }

    fn value(&mut self) -> Option<&'a str> {
        if self.eat('"') {
            let value = self.take(|c| c != '"' && c != '\n');
            return self.eat('"').then_some(value);
        }
        let start = self.rest;
        loop {
            self.take(|c| !c.is_whitespace() && c != '#' && c != '\\');
            let value = &start[..start.len() - self.rest.len()];
            let before = self.rest;
            if !self.eat('\\') {
                return Some(value);
            }
            // A backslash may continue a value on the next line, or make `#` an ordinary character.
            if self.eat('#')
                || !self.blank()
                || (self.eat('\n') && !self.rest.starts_with(char::is_whitespace))
            {
                continue;
            }
            self.rest = before;
            return Some(value);
        }
    }

    fn field(&mut self) -> Option<Field<'a>> {
        let key = self.take(|c| c.is_ascii_alphanumeric() || c == '_');
        self.take(|c| c == ' ' || c == '\t');
        if key.is_empty() || !self.eat('=') {
            return None;
        }
        self.take(|c| c == ' ' || c == '\t');
        Some(Field::new(self.source, key, self.value()?))
    }

    fn line(&mut self) -> Result<Line<'a>, Stray<'a>> {
        let start = self.rest;
        if self.take(|c| !c.is_whitespace()).eq_ignore_ascii_case("include") && !self.blank() {
            let path = self.value().filter(|_| self.blank());
            if let Some(path) = path {
                return Ok(Line::Include(Field::new(self.source, "Include", path)));
            }
        }
        let mut record: Option<Record> = None;
        self.rest = start;
        while !self.gap() {
            let before = self.rest;
            match (self.field(), &mut record) {
                (Some(field), Some(record)) => record.push(field),
                (Some(field), None) => record = Some(Record::new(field)),
                (None, _) => {
                    self.rest = before;
                    let text = self.take(|c| c != '\n');
                    return Err(if record.is_some() {
                        Stray::Word(text)
                    } else {
                        Stray::Line(text)
                    });
                }
            }
        }
        record.map(Line::Settings).ok_or(Stray::Line(&start[..0]))
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Result<Line<'a>, Stray<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.gap() {
            if !self.eat('\n') {
                return None;
            }
        }
        Some(self.line())
    }
}

/// The settings of a whole configuration, with `DEFAULT` lines applied.
#[derive(Default)]
pub struct Conf<'a> {
    pub nodes: Vec<Record<'a>>,
    pub node_sets: Vec<Record<'a>>,
    pub partitions: Vec<Record<'a>>,
    pub settings: Option<Record<'a>>,
    defaults: FxHashMap<&'static str, Vec<Field<'a>>>,
}

/// Keys that are read. A `DEFAULT` line hands on only these, which bounds the size of a record.
const INHERITED: &str = "boards corespeccount corespersocket cpus cpuspeclist feature features gres \
    memspeclimit procs realmemory sockets socketsperboard state threadspercore tmpdisk allowqos \
    alternate \
    default defaulttime defcpupergpu defmempercpu defmempergpu defmempernode denyqos exclusive \
    hidden maxcpuspernode maxcpuspersocket maxmempercpu maxmempernode maxnodes maxtime minnodes \
    nodes oversubscribe qos reqresv rootonly selecttypeparameters shared";

impl<'a> Conf<'a> {
    pub fn add(&mut self, line: Record<'a>) {
        let name = line.name();
        let (kind, list) = if name.is("NodeName") {
            ("nodes", &mut self.nodes)
        } else if name.is("PartitionName") {
            ("partitions", &mut self.partitions)
        } else if name.is("NodeSet") {
            return self.node_sets.push(line);
        } else if name.is("DownNodes") || name.is("FrontendName") {
            return;
        } else {
            let settings = self.settings.get_or_insert_with(|| Record::new(name));
            return line.fields().iter().for_each(|&field| settings.push(field));
        };
        let defaults = self.defaults.entry(kind).or_default();
        let own = &line.fields()[1..];
        if name.is_any(&["DEFAULT"]) {
            for field in own.iter().filter(|field| INHERITED.split(' ').any(|key| field.is(key))) {
                defaults.retain(|old| !old.is(field.key));
                defaults.push(*field);
            }
        } else {
            let record = list.push_mut(Record::new(name));
            defaults.iter().chain(own).for_each(|&field| record.push(field));
        }
    }

    /// Whether this is the main file, so that a setting which it lacks has Slurm's default.
    pub fn is_whole(&self) -> bool {
        let keys = ["ClusterName", "SlurmctldHost", "ControlMachine"];
        self.settings.as_ref().is_some_and(|settings| settings.any(&keys).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, String> {
        let source = Source::new("slurm.conf", text);
        let show = |line: &Line| match line {
            Line::Include(path) => format!("<{}>", path.value),
            Line::Settings(record) => {
                record.fields().iter().map(|f| format!("{}:{};", f.key, f.value)).collect()
            }
        };
        lines(&source)
            .map(|lines| lines.iter().map(show).collect())
            .map_err(|fault| fault.span.text().to_owned())
    }

    #[test]
    fn lines_read_as_slurm_reads_them() {
        for (text, line) in [
            ("A=1 b = 2 # C=3", "A:1;b:2;"),
            ("A=1 \\\n   B=\"x y\"", "A:1;B:x y;"),
            ("A=1\\\n B=2", "A:1;B:2;"),
            ("A=1 \\ # why\n B=2", "A:1;B:2;"),
            ("A=x,\\\ny B=2", "A:x,\\\ny;B:2;"),
            ("A=x\\#y", "A:x\\#y;"),
            ("  include /etc/slurm/nodes.conf # all", "</etc/slurm/nodes.conf>"),
            ("$ cat slurm.conf\n\nA=1\n$ ", "A:1;"),
        ] {
            assert_eq!(read(text).unwrap(), [line], "{text}");
        }
    }

    #[test]
    fn a_broken_line_is_refused_at_its_place() {
        for (text, place) in [
            ("A=1 RealMem", "RealMem"),
            ("A=1\nrubbish\nB=2", "rubbish"),
            ("A=1 \\\n", "A=1 \\"),
            ("A=1 B=\"x", "B=\"x"),
        ] {
            assert_eq!(read(text).unwrap_err(), place);
        }
    }
}
