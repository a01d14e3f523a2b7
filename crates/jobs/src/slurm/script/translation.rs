//! The directives of PBS and LSF. sbatch reads them after its own, so that they win.

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};

use super::arguments::{Component, GivenOption};
use crate::rules::INVALID_DIRECTIVE;
use crate::slurm::options::{MAX_ITEMS, Opt, numbers};
use crate::slurm::version::{SlurmDialect, Version};
use crate::submission::{OtherDirective, OtherScheduler, Word};

/// A flag of qsub or bsub that sbatch takes.
#[derive(Clone, Copy)]
struct Flag {
    letter: char,
    long: &'static str,
    takes_value: bool,
    /// The option that it stands for, unless it asks for nothing.
    option: Option<Opt>,
}

impl Flag {
    const fn value(letter: char, long: &'static str, option: Option<Opt>) -> Self {
        Self { letter, long, takes_value: true, option }
    }

    const fn bare(letter: char, long: &'static str, option: Option<Opt>) -> Self {
        Self { letter, long, takes_value: false, option }
    }
}

const PBS_FLAGS: &[Flag] = &[
    Flag::value('a', "start_time", Some(Opt::Begin)),
    Flag::value('A', "account", Some(Opt::Account)),
    Flag::value('c', "checkpoint", None),
    Flag::value('C', "working_dir", None),
    Flag::value('d', "", Some(Opt::Chdir)),
    Flag::value('e', "error", Some(Opt::Error)),
    Flag::bare('h', "hold", Some(Opt::Hold)),
    Flag::bare('I', "interactive", None),
    Flag::value('j', "join", None),
    Flag::value('J', "job_array", Some(Opt::Array)),
    Flag::value('k', "keep", None),
    Flag::value('l', "resource_list", None),
    Flag::value('m', "mail_options", Some(Opt::MailType)),
    Flag::value('M', "mail_user_list", Some(Opt::MailUser)),
    Flag::value('N', "job_name", Some(Opt::JobName)),
    Flag::value('o', "out", Some(Opt::Output)),
    Flag::value('p', "priority", Some(Opt::Nice)),
    Flag::value('q', "destination", Some(Opt::Partition)),
    Flag::value('r', "rerunable", None),
    Flag::value('S', "script_path", None),
    Flag::value('t', "array", Some(Opt::Array)),
    Flag::value('u', "running_user", None),
    Flag::value('v', "variable_list", None),
    Flag::bare('V', "all_env", None),
    Flag::value('w', "", Some(Opt::Chdir)),
    Flag::value('W', "attributes", None),
    Flag::bare('z', "no_std", None),
];

const LSF_FLAGS: &[Flag] = &[
    Flag::value('c', "cwd", Some(Opt::Chdir)),
    Flag::value('e', "error_file", Some(Opt::Error)),
    Flag::value('J', "job_name", Some(Opt::JobName)),
    Flag::value('m', "hostname", Some(Opt::Nodelist)),
    Flag::value('M', "memory_limit", Some(Opt::MemPerCpu)),
    Flag::value('n', "", Some(Opt::Ntasks)),
    Flag::value('o', "output_file", Some(Opt::Output)),
    Flag::value('q', "queue_name", Some(Opt::Partition)),
    Flag::value('W', "time", Some(Opt::Time)),
    Flag::bare('x', "exclusive", Some(Opt::Exclusive)),
];

/// A key of `#PBS -l`, the character that ends its value, and the option that it stands for. sbatch
/// looks for a key at every character, so `ngpus=1` asks for nothing.
const RESOURCES: &[(&str, char, Option<Opt>)] = &[
    ("walltime=", ',', Some(Opt::Time)),
    ("cput=", ',', Some(Opt::Time)),
    ("pcput=", ',', Some(Opt::Time)),
    ("mem=", ',', Some(Opt::Mem)),
    ("file=", ',', Some(Opt::Tmp)),
    ("nice=", ',', Some(Opt::Nice)),
    ("proc=", ',', Some(Opt::Constraint)),
    ("nodes=", ',', Some(Opt::Nodes)),
    ("naccelerators=", ',', Some(Opt::Gres)),
    ("select=", ':', Some(Opt::Nodes)),
    ("ncpus=", ':', Some(Opt::Mincpus)),
    ("mpiprocs=", ':', Some(Opt::NtasksPerNode)),
    ("arch=", ',', None),
    ("host=", ',', None),
    ("opsys=", ',', None),
    ("other=", ',', None),
    ("pmem=", ',', None),
    ("pvmem=", ',', None),
    ("software=", ',', None),
    ("vmem=", ',', None),
];

/// Gives each component the options that the lines stand for, unless the job has `--ignore-pbs`.
pub fn add_to(
    components: &mut [Component],
    lines: &[OtherDirective],
    dialect: &SlurmDialect,
    out: &mut Vec<Diagnostic>,
) {
    if components.iter().flat_map(|own| &own.arguments).any(|own| own.option == Opt::IgnorePbs) {
        return;
    }
    let reported = out.len();
    let translated = translate(lines, dialect, out);
    for component in components {
        component.arguments.extend_from_slice(&translated);
        component.incomplete |= out.len() > reported;
    }
}

fn translate(
    lines: &[OtherDirective],
    dialect: &SlurmDialect,
    out: &mut Vec<Diagnostic>,
) -> Vec<GivenOption> {
    let Some(scheduler) = lines.iter().map(|line| line.scheduler).min() else { return Vec::new() };
    let mut translator = Translator { scheduler, dialect, arguments: Vec::new() };
    let words =
        lines.iter().filter(|line| line.scheduler == scheduler).flat_map(|line| &line.words);
    if let Some(word) = words.clone().find(|word| word.text.matches('=').count() > MAX_ITEMS) {
        let message =
            format!("this value is too large to check: it has more than {MAX_ITEMS} items");
        out.push(Diagnostic::new(&LIMIT_EXCEEDED, word.span.clone(), message));
        return Vec::new();
    }
    let mut words = words.enumerate();
    while let Some((at, word)) = words.next() {
        // sbatch knows `-cwd` only where every flag before it has a value.
        let is_cwd = scheduler == OtherScheduler::Lsf && word.text == "-cwd" && at % 2 == 0;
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
    scheduler: OtherScheduler,
    dialect: &'a SlurmDialect,
    arguments: Vec<GivenOption>,
}

impl Translator<'_> {
    fn find(&self, is_it: impl Fn(&Flag) -> bool) -> Option<Flag> {
        let flags = if self.scheduler == OtherScheduler::Pbs { PBS_FLAGS } else { LSF_FLAGS };
        let exists =
            |flag: &Flag| !"dw".contains(flag.letter) || !self.dialect.before(Version(23, 2));
        flags.iter().copied().find(|flag| is_it(flag) && exists(flag))
    }

    /// Reads one word as `getopt_long` does. The error says why sbatch refuses it.
    fn flags(&mut self, word: &Word, next: &mut dyn FnMut() -> Option<Word>) -> Result<(), String> {
        let text = word.text.as_str();
        let mut take = |this: &mut Self, flag: Flag, attached: Option<Word>| {
            let value = flag.takes_value.then(|| attached.or_else(&mut *next));
            let value = value.map(|value| value.ok_or(format!("`{text}` needs a value")));
            this.flag(flag, word, value.transpose()?);
            Ok(())
        };
        if let Some(long) = text.strip_prefix("--") {
            let name = long.split('=').next().unwrap_or_default();
            let flag = self.find(|flag| flag.long.starts_with(name));
            let attached = (name.len() < long.len()).then(|| word.tail(name.len() + 3));
            return take(self, flag.ok_or(format!("does not know `--{name}` in them"))?, attached);
        }
        if !text.starts_with('-') || text.len() == 1 {
            return Err(format!("`{text}` is neither a flag nor the value of one"));
        }
        for (at, letter) in text.char_indices().skip(1) {
            let flag = self.find(|flag| flag.letter == letter);
            let flag = flag.ok_or(format!("does not know `-{letter}` in them"))?;
            take(self, flag, (flag.takes_value && at + 1 < text.len()).then(|| word.tail(at + 1)))?;
            if flag.takes_value {
                break;
            }
        }
        Ok(())
    }

    fn add(&mut self, option: Opt, value: Word) {
        let (span, origin) = (value.span.clone(), Some(self.scheduler));
        self.arguments.push(GivenOption { option, span, value: Some(value), origin });
    }

    fn flag(&mut self, flag: Flag, word: &Word, value: Option<Word>) {
        let Some(value) = value else {
            let (span, origin) = (word.span.clone(), Some(self.scheduler));
            let given = |option| GivenOption { option, span, value: None, origin };
            return self.arguments.extend(flag.option.map(given));
        };
        let text = value.text.as_str();
        let Some(option) = flag.option else {
            match flag.letter {
                'l' => self.resources(&value),
                'W' if text.starts_with("depend=") => {
                    self.add(Opt::Dependency, value.tail("depend=".len()))
                }
                _ => {}
            }
            return;
        };
        let counts_kibibytes = !self.dialect.before(Version(20, 11));
        let value = match option {
            Opt::MailType => value.with_text(mail_types(text)),
            Opt::Nodelist => value.with_text(text.replace(' ', ",")),
            Opt::Ntasks => value.tail(text.find(',').map_or(0, |at| at + 1)),
            Opt::MemPerCpu if counts_kibibytes && numbers::whole(text).is_some() => {
                value.with_text(format!("{text}K"))
            }
            _ => value,
        };
        self.add(option, value);
    }

    /// The value of `-l`, such as `walltime=1:00:00,mem=8gb` or `select=2:ncpus=8`.
    fn resources(&mut self, list: &Word) {
        let (text, first) = (list.text.as_str(), self.arguments.len());
        let mut at = 0;
        while let Some(letter) = text[at..].chars().next() {
            let Some(&(key, end, option)) =
                RESOURCES.iter().find(|row| text[at..].starts_with(row.0))
            else {
                at += letter.len_utf8();
                continue;
            };
            let start = at + key.len();
            at = text[start..].find(end).map_or(text.len(), |length| start + length);
            let value = list.part(start..at);
            let Some(option) = option else { continue };
            match option {
                Opt::Nodes if key == "nodes=" => self.nodes(&value),
                Opt::Gres => self.add(option, value.with_text(format!("gpu:{}", value.text))),
                Opt::Mem | Opt::Tmp if value.text.ends_with(['b', 'B']) => {
                    self.add(option, value.with_text(&value.text[..value.text.len() - 1]));
                }
                _ => self.add(option, value),
            }
        }
        // The tasks of a chunk share its CPUs.
        let count = |option| {
            let argument =
                self.arguments[first..].iter().rfind(|argument| argument.option == option)?;
            numbers::whole(&argument.value.as_ref()?.text).filter(|&count| count > 0)
        };
        if let (Some(cpus), Some(tasks)) = (count(Opt::Mincpus), count(Opt::NtasksPerNode))
            && cpus > tasks
            && text.contains("select=")
        {
            self.add(Opt::CpusPerTask, list.with_text((cpus / tasks).to_string()));
        }
    }

    /// Such as `2:ppn=8:gpus=1` or `n1+n2`. Any other word, such as a property, is taken for a host.
    fn nodes(&mut self, value: &Word) {
        if value.unknown_from.is_some() {
            return self.add(Opt::Nodes, value.clone());
        }
        let count = |text: &str| numbers::leading(text).map_or(0, |(count, _)| count);
        let (mut nodes, mut tasks, mut hosts) = (0u64, 0u64, Vec::new());
        for part in value.text.split([':', '+']) {
            if let Some(gpus) = part.strip_prefix("gpus=") {
                self.add(Opt::GpusPerNode, value.with_text(gpus));
            } else if let Some(each) = part.strip_prefix("ppn=") {
                tasks = tasks.saturating_add(count(each));
            } else if part.starts_with(|c: char| c.is_ascii_alphabetic()) {
                hosts.push(part);
            } else {
                nodes = nodes.saturating_add(count(part));
            }
        }
        let tasks = tasks.saturating_mul(nodes.max(1));
        for (option, count) in [(Opt::Nodes, nodes), (Opt::Ntasks, tasks)] {
            if count > 0 {
                self.add(option, value.with_text(count.to_string()));
            }
        }
        if !hosts.is_empty() {
            self.add(Opt::Nodelist, value.with_text(hosts.join(",")));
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
