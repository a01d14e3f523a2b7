//! The directives of PBS and LSF. sbatch reads them after its own, so that they win.

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};

use super::arguments::{Argument, INVALID_DIRECTIVE};
use super::numbers;
use super::submission::Word;
use super::value::MAX_ITEMS;
use super::version::{Dialect, Version};

/// Another scheduler. Of a script with lines for both, sbatch reads only those for the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Foreign {
    Lsf,
    Pbs,
}

/// One directive for another scheduler, with the words after its marker.
pub type ForeignLine = (Foreign, Vec<Word>);

/// A flag's letter and long name, whether it takes a value, and the option that it stands for. That
/// is empty for a flag that sbatch takes but that asks for nothing.
type Flag = (char, &'static str, bool, &'static str);

const PBS_FLAGS: &[Flag] = &[
    ('a', "start_time", true, "begin"),
    ('A', "account", true, "account"),
    ('c', "checkpoint", true, ""),
    ('C', "working_dir", true, ""),
    ('d', "", true, "chdir"),
    ('e', "error", true, "error"),
    ('h', "hold", false, "hold"),
    ('I', "interactive", false, ""),
    ('j', "join", true, ""),
    ('J', "job_array", true, "array"),
    ('k', "keep", true, ""),
    ('l', "resource_list", true, ""),
    ('m', "mail_options", true, "mail-type"),
    ('M', "mail_user_list", true, "mail-user"),
    ('N', "job_name", true, "job-name"),
    ('o', "out", true, "output"),
    ('p', "priority", true, "nice"),
    ('q', "destination", true, "partition"),
    ('r', "rerunable", true, ""),
    ('S', "script_path", true, ""),
    ('t', "array", true, "array"),
    ('u', "running_user", true, ""),
    ('v', "variable_list", true, ""),
    ('V', "all_env", false, ""),
    ('w', "", true, "chdir"),
    ('W', "attributes", true, ""),
    ('z', "no_std", false, ""),
];

const LSF_FLAGS: &[Flag] = &[
    ('c', "cwd", true, "chdir"),
    ('e', "error_file", true, "error"),
    ('J', "job_name", true, "job-name"),
    ('m', "hostname", true, "nodelist"),
    ('M', "memory_limit", true, "mem-per-cpu"),
    ('n', "", true, "ntasks"),
    ('o', "output_file", true, "output"),
    ('q', "queue_name", true, "partition"),
    ('W', "time", true, "time"),
    ('x', "exclusive", false, "exclusive"),
];

/// A key of `#PBS -l`, the character that ends its value, and the option that it stands for. sbatch
/// looks for a key at every character, so `ngpus=1` asks for nothing.
const RESOURCES: &[(&str, char, &str)] = &[
    ("walltime=", ',', "time"),
    ("cput=", ',', "time"),
    ("pcput=", ',', "time"),
    ("mem=", ',', "mem"),
    ("file=", ',', "tmp"),
    ("nice=", ',', "nice"),
    ("proc=", ',', "constraint"),
    ("nodes=", ',', "nodes"),
    ("naccelerators=", ',', "gres"),
    ("select=", ':', "nodes"),
    ("ncpus=", ':', "mincpus"),
    ("mpiprocs=", ':', "ntasks-per-node"),
    ("arch=", ',', ""),
    ("host=", ',', ""),
    ("opsys=", ',', ""),
    ("other=", ',', ""),
    ("pmem=", ',', ""),
    ("pvmem=", ',', ""),
    ("software=", ',', ""),
    ("vmem=", ',', ""),
];

impl Foreign {
    /// The scheduler whose marker starts a line.
    pub fn of_line(text: &str) -> Option<Self> {
        [Self::Lsf, Self::Pbs].into_iter().find(|scheduler| text.starts_with(scheduler.marker()))
    }

    pub fn marker(self) -> &'static str {
        match self {
            Self::Lsf => "#BSUB",
            Self::Pbs => "#PBS",
        }
    }

    /// What to do about a line that sbatch reads against its author's will.
    pub(super) fn advice(self) -> String {
        format!("remove the `{}` lines, or add `#SBATCH --ignore-pbs`", self.marker())
    }
}

/// The options of sbatch that the lines stand for.
pub fn translate(
    lines: &[ForeignLine],
    dialect: &Dialect,
    out: &mut Vec<Diagnostic>,
) -> Vec<Argument> {
    let Some(scheduler) = lines.iter().map(|line| line.0).min() else { return Vec::new() };
    let mut translator = Translator { scheduler, dialect, arguments: Vec::new() };
    let words = lines.iter().filter(|line| line.0 == scheduler).flat_map(|line| &line.1);
    if let Some(word) = words.clone().find(|word| word.text.matches('=').count() > MAX_ITEMS) {
        let message =
            format!("this value is too large to check: it has more than {MAX_ITEMS} items");
        out.push(Diagnostic::new(&LIMIT_EXCEEDED, word.span.clone(), message));
        return Vec::new();
    }
    let mut words = words.enumerate();
    while let Some((at, word)) = words.next() {
        // sbatch knows `-cwd` only where every flag before it has a value.
        let is_cwd = scheduler == Foreign::Lsf && word.text == "-cwd" && at % 2 == 0;
        let word = if is_cwd { &word.with_text("-c") } else { word };
        if word.unknown_from.is_some_and(|at| at < 2) {
            break;
        }
        if let Err(fault) =
            translator.flags(word, &mut || words.next().map(|(_, word)| word.clone()))
        {
            let message = format!("sbatch reads `{}` lines too, and {fault}", scheduler.marker());
            let finding = Diagnostic::new(&INVALID_DIRECTIVE, word.span.clone(), message);
            out.push(finding.help(scheduler.advice()));
            break;
        }
    }
    translator.arguments
}

struct Translator<'a> {
    scheduler: Foreign,
    dialect: &'a Dialect,
    arguments: Vec<Argument>,
}

impl Translator<'_> {
    fn find(&self, is_it: impl Fn(&Flag) -> bool) -> Option<Flag> {
        let flags = if self.scheduler == Foreign::Pbs { PBS_FLAGS } else { LSF_FLAGS };
        let exists = |flag: &Flag| !"dw".contains(flag.0) || !self.dialect.before(Version(23, 2));
        flags.iter().copied().find(|flag| is_it(flag) && exists(flag))
    }

    /// Reads one word as `getopt_long` does. The error says why sbatch refuses it.
    fn flags(&mut self, word: &Word, next: &mut dyn FnMut() -> Option<Word>) -> Result<(), String> {
        let text = word.text.as_str();
        let mut take = |this: &mut Self, flag: Flag, attached: Option<Word>| {
            let value = flag.2.then(|| attached.or_else(&mut *next));
            let value = value.map(|value| value.ok_or(format!("`{text}` needs a value")));
            this.flag(flag, word, value.transpose()?);
            Ok(())
        };
        if let Some(long) = text.strip_prefix("--") {
            let name = long.split('=').next().unwrap_or_default();
            let flag = self.find(|flag| flag.1.starts_with(name));
            let attached = (name.len() < long.len()).then(|| word.tail(name.len() + 3));
            return take(self, flag.ok_or(format!("does not know `--{name}` in them"))?, attached);
        }
        if !text.starts_with('-') || text.len() == 1 {
            return Err(format!("`{text}` is neither a flag nor the value of one"));
        }
        for (at, letter) in text.char_indices().skip(1) {
            let flag = self.find(|flag| flag.0 == letter);
            let flag = flag.ok_or(format!("does not know `-{letter}` in them"))?;
            take(self, flag, (flag.2 && at + 1 < text.len()).then(|| word.tail(at + 1)))?;
            if flag.2 {
                break;
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &'static str, value: Word) {
        let (span, origin) = (value.span.clone(), Some(self.scheduler));
        self.arguments.push(Argument { name, span, value: Some(value), origin });
    }

    fn flag(&mut self, (letter, _, _, name): Flag, word: &Word, value: Option<Word>) {
        let Some(value) = value else {
            let (span, origin) = (word.span.clone(), Some(self.scheduler));
            let argument = Argument { name, span, value: None, origin };
            return self.arguments.extend((!name.is_empty()).then_some(argument));
        };
        let text = value.text.as_str();
        match (self.scheduler, letter) {
            (Foreign::Pbs, 'l') => self.resources(&value),
            (Foreign::Pbs, 'W') if text.starts_with("depend=") => {
                self.add("dependency", value.tail("depend=".len()));
            }
            (Foreign::Pbs, 'm') => self.add(name, value.with_text(mail_types(text))),
            (Foreign::Lsf, 'm') => self.add(name, value.with_text(text.replace(' ', ","))),
            (Foreign::Lsf, 'n') => {
                self.add(name, value.tail(text.find(',').map_or(0, |at| at + 1)))
            }
            (Foreign::Lsf, 'M')
                if numbers::whole(text).is_some() && !self.dialect.before(Version(20, 11)) =>
            {
                self.add(name, value.with_text(format!("{text}K")));
            }
            _ if name.is_empty() => {}
            _ => self.add(name, value),
        }
    }

    /// The value of `-l`, such as `walltime=1:00:00,mem=8gb` or `select=2:ncpus=8`.
    fn resources(&mut self, list: &Word) {
        let (text, first) = (list.text.as_str(), self.arguments.len());
        let mut at = 0;
        while let Some(letter) = text[at..].chars().next() {
            let Some(&(key, end, name)) =
                RESOURCES.iter().find(|row| text[at..].starts_with(row.0))
            else {
                at += letter.len_utf8();
                continue;
            };
            let start = at + key.len();
            at = text[start..].find(end).map_or(text.len(), |length| start + length);
            let value = list.part(start..at);
            match name {
                "" => {}
                "nodes" if key == "nodes=" => self.nodes(&value),
                "gres" => self.add(name, value.with_text(format!("gpu:{}", value.text))),
                "mem" | "tmp" if value.text.ends_with(['b', 'B']) => {
                    self.add(name, value.with_text(&value.text[..value.text.len() - 1]));
                }
                _ => self.add(name, value),
            }
        }
        // The tasks of a chunk share its CPUs.
        let count = |name: &str| {
            let argument =
                self.arguments[first..].iter().rfind(|argument| argument.name == name)?;
            numbers::whole(&argument.value.as_ref()?.text).filter(|&count| count > 0)
        };
        if let (Some(cpus), Some(tasks)) = (count("mincpus"), count("ntasks-per-node"))
            && cpus > tasks
            && text.contains("select=")
        {
            self.add("cpus-per-task", list.with_text((cpus / tasks).to_string()));
        }
    }

    /// Such as `2:ppn=8:gpus=1` or `n1+n2`. Any other word, such as a property, is taken for a host.
    fn nodes(&mut self, value: &Word) {
        if value.unknown_from.is_some() {
            return self.add("nodes", value.clone());
        }
        let count = |text: &str| numbers::leading(text).map_or(0, |(count, _)| count);
        let (mut nodes, mut tasks, mut hosts) = (0u64, 0u64, Vec::new());
        for part in value.text.split([':', '+']) {
            if let Some(gpus) = part.strip_prefix("gpus=") {
                self.add("gpus-per-node", value.with_text(gpus));
            } else if let Some(each) = part.strip_prefix("ppn=") {
                tasks = tasks.saturating_add(count(each));
            } else if part.starts_with(|c: char| c.is_ascii_alphabetic()) {
                hosts.push(part);
            } else {
                nodes = nodes.saturating_add(count(part));
            }
        }
        for (name, count) in [("nodes", nodes), ("ntasks", tasks.saturating_mul(nodes.max(1)))] {
            if count > 0 {
                self.add(name, value.with_text(count.to_string()));
            }
        }
        if !hosts.is_empty() {
            self.add("nodelist", value.with_text(hosts.join(",")));
        }
    }
}

/// The mail types for the letters of `#PBS -m`, or the letters if they name none.
fn mail_types(letters: &str) -> String {
    let has = |letter: char| letters.to_ascii_lowercase().contains(letter);
    let types = [('b', "BEGIN"), ('e', "END"), ('a', "FAIL")].into_iter();
    let types: Vec<&str> = types.filter(|(letter, _)| has(*letter)).map(|(_, name)| name).collect();
    match types.is_empty() {
        _ if has('n') => "NONE".to_owned(),
        true => letters.to_owned(),
        false => types.join(","),
    }
}
