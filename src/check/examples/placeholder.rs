//! Tells what the reader is to replace from what the reader is to type.
//!
//! Brackets and ellipses are placeholders by their form. Bare words, such as `PARTITION` or
//! `my_qos`, are so only if no cluster has that name, or one that it could be a slip for.

mod bare_words;
mod brackets;

use std::cell::OnceCell;

pub(super) use brackets::mask;
use jobs::Word;
use jobs::slurm::options::{Opt, option_spelt};
use spec::Spec;

/// Options that take any text, so that a bare placeholder is as good a value as any.
const FREE_TEXT: &[Opt] = &[
    Opt::Account,
    Opt::Chdir,
    Opt::Comment,
    Opt::Error,
    Opt::Input,
    Opt::JobName,
    Opt::MailUser,
    Opt::Output,
];

/// The names that the site's clusters define, gathered when first needed.
pub(super) struct Vocabulary<'a> {
    specs: &'a [Spec],
    names: OnceCell<Vec<&'a str>>,
    /// The wrappers that the page defines as aliases or functions of the shell.
    pub(super) page_wrappers: Vec<&'a str>,
}

impl<'a> Vocabulary<'a> {
    pub(super) fn new(specs: &'a [Spec]) -> Self {
        Self { specs, names: OnceCell::new(), page_wrappers: Vec::new() }
    }

    /// The wrappers that the specs name.
    pub(super) fn wrappers(&self) -> impl Iterator<Item = &'a str> {
        self.specs.iter().flat_map(|spec| spec.cluster.wrappers.keys()).map(String::as_str)
    }

    pub(super) fn is_partition(&self, name: &str) -> bool {
        self.specs.iter().any(|spec| spec.cluster.partitions.contains_key(name))
    }

    /// Where the type starts in a form such as `gpu:generation:count`. Beside a word in lower case
    /// that stands for the count, another is no more a value, unless a GPU has a name like it.
    fn described_type(&self, value: &str, option: Option<Opt>) -> Option<usize> {
        let start = match option? {
            Opt::Gres => value.find(':')? + 1,
            Opt::Gpus | Opt::GpusPerNode | Opt::GpusPerTask | Opt::GpusPerSocket => 0,
            _ => return None,
        };
        let (kind, count) = value[start..].split_once(':')?;
        let is_word =
            |word: &str| word.len() > 1 && word.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        let nodes = self.specs.iter().flat_map(|spec| spec.cluster.nodes.values());
        let types =
            nodes.flat_map(|node| node.gpus.iter().flatten()).filter_map(|gpu| gpu.kind.as_deref());
        let is_form =
            is_word(kind) && is_word(count) && bare_words::stands_for_value(count, "", option);
        (is_form && base::suggest::closest(kind, types).is_none()).then_some(start)
    }

    fn names(&self) -> &[&'a str] {
        self.names.get_or_init(|| {
            let mut names = vec!["gpu"];
            for cluster in self.specs.iter().map(|spec| &spec.cluster) {
                let keys = cluster.partitions.keys().chain(cluster.qos.keys());
                names.extend(keys.map(String::as_str).chain(cluster.feature_names()));
            }
            names.sort_unstable();
            names.dedup();
            names
        })
    }

    /// Marks the placeholders among the arguments of one command or directive.
    pub(super) fn mark(&self, words: &mut [Word]) {
        // The name of the option whose value is the next word, if any.
        let mut awaiting = String::new();
        for word in words {
            let (name, start) = split_option(&word.text).unwrap_or((awaiting.as_str(), 0));
            let (option, value) = (option_spelt(name), &word.text[start..]);
            let mut in_value = brackets::first(value, option);
            // Slurm does not expand `$NAME`, and no word beside it may keep the model from saying so.
            let has_variable = word.unknown_from.is_none() && value.contains('$');
            let is_free_text = name.is_empty() || option.is_some_and(|it| FREE_TEXT.contains(&it));
            if !is_free_text && !has_variable {
                in_value = in_value.into_iter().chain(self.first_bare(value, name, option)).min();
            }
            let in_name = brackets::first(&word.text[..start], None);
            let first = [word.unknown_from, in_name, in_value.map(|at| start + at)];
            let awaits_value = start > 0 && value.is_empty() && !word.text.ends_with('=');
            awaiting = if awaits_value { name.to_owned() } else { String::new() };
            word.unknown_from = first.into_iter().flatten().min();
        }
    }

    /// The offset of the first bare word in `value` that only stands for a value. `name` is the
    /// option as it was typed, which need not be Slurm's.
    fn first_bare(&self, value: &str, name: &str, option: Option<Opt>) -> Option<usize> {
        let value = value.split('$').next().unwrap_or(value);
        if value.contains('[') && brackets::takes_hosts(option) {
            return bare_words::is_crossed_out(value).then_some(0);
        }
        if let Some(start) = self.described_type(value, option) {
            return Some(start);
        }
        let is_feature = brackets::takes_features(option);
        let takes_names = is_feature
            || matches!(option, Some(Opt::Partition | Opt::Qos | Opt::Clusters | Opt::Gres));
        let mut start = 0;
        for item in value.split(|c| ",&|*()[]=@%/+ ".contains(c) || c == ':' && !is_feature) {
            let is_placeholder = if takes_names {
                bare_words::stands_for_name(item, || self.names())
            } else if name == "l" && value[start + item.len()..].starts_with('=') {
                // The keys of `#PBS -l walltime=…` describe no value.
                false
            } else if option == Some(Opt::Dependency) && value[..start].ends_with(':') {
                // After the kind of a dependency come only the numbers of jobs.
                item.starts_with(char::is_alphabetic)
            } else {
                bare_words::stands_for_value(item, name, option)
            };
            if is_placeholder {
                return Some(start);
            }
            start += item.len() + 1;
        }
        None
    }
}

/// The name of the option that a word starts with, and the offset of its value.
pub(super) fn split_option(word: &str) -> Option<(&str, usize)> {
    if let Some(long) = word.strip_prefix("--") {
        let name = long.split('=').next().unwrap_or(long);
        return Some((name, word.len().min(name.len() + 3)));
    }
    let short = word.strip_prefix('-')?.get(..1)?;
    Some((short, 2))
}

/// Makes one unknown value of a phrase that describes it: `--account=your project`.
pub(super) fn join_phrases(words: &mut Vec<Word>) {
    let mut rest = std::mem::take(words).into_iter().peekable();
    while let Some(mut word) = rest.next() {
        let start = split_option(&word.text).map_or(0, |(_, start)| start);
        let is_plain = |text: &str| !text.is_empty() && text.chars().all(char::is_alphabetic);
        let mut more = Vec::new();
        if is_plain(&word.text[start..]) && (start > 0 || !words.is_empty()) {
            more.extend(std::iter::from_fn(|| rest.next_if(|next| is_plain(&next.text))));
        }
        let tail = more.iter().map(|next: &Word| next.text.as_str());
        let phrase: Vec<&str> = std::iter::once(&word.text[start..]).chain(tail).collect();
        if bare_words::is_phrase(&phrase) {
            word.unknown_from = Some(start);
            more.clear();
        }
        words.push(word);
        words.append(&mut more);
    }
}

/// Whether a word stands for options that may be left out: `[--hold]`, `[-N 2]`, `[options]`.
pub(super) fn is_optional(word: &str) -> bool {
    let inner = word.strip_prefix(['[', '<']).and_then(|word| word.strip_suffix([']', '>']));
    let names_options =
        |inner: &str| ["option", "flags"].iter().any(|it| inner.to_lowercase().contains(it));
    inner.is_some_and(|inner| inner.starts_with('-') || names_options(inner))
}

/// Whether an option is itself a pattern: `--option-name`, `--<flag>`.
pub(super) fn is_pattern(word: &Word) -> bool {
    let name = split_option(&word.text).map_or(word.text.as_str(), |(name, _)| name);
    brackets::first(name, None) == Some(0) || bare_words::stands_for_option(name)
}

#[cfg(test)]
mod tests {
    use base::source::Span;

    use super::*;

    /// The known part of the last word.
    fn known(line: &str) -> Option<String> {
        let spec = Spec::of("name = 'A'\n[partitions.debug]\n[partitions.queue1]\n[features.IB]\n");
        let mut words: Vec<Word> =
            mask(line).split(' ').map(|text| Word::known(text, Span::file("a.md"))).collect();
        Vocabulary::new(&[spec]).mark(&mut words);
        let last = words.pop().unwrap();
        last.unknown_from.map(|at| last.text[..at].to_owned())
    }

    #[test]
    fn a_placeholder_makes_the_rest_of_its_word_unknown() {
        let cases = [
            ("--account=<your project>", "--account="),
            ("-A [budget code]", ""),
            ("--nodes=<# of nodes>", "--nodes="),
            ("--gres=gpu:a100:<count>", "--gres=gpu:a100:"),
            ("--gres=gpu:a100:N", "--gres=gpu:a100:"),
            ("--gres=gpu:gpu_type:2", "--gres=gpu:"),
            ("--gres=gpu:gh200_xxx:1", "--gres=gpu:"),
            ("--nodelist=nidXXXX", "--nodelist="),
            ("--time=hh:mm:ss", "--time="),
            ("--time=D-HH:MM:SS", "--time="),
            ("-t hours:minutes:seconds", ""),
            ("--mem=XG", "--mem="),
            ("--mem=xGB", "--mem="),
            ("--ntasks=number_of_tasks", "--ntasks="),
            ("-Nnnodes", "-N"),
            ("--partition=PARTITION", "--partition="),
            ("--partition=partition_name", "--partition="),
            ("-p your-queue", ""),
            ("--qos=myqos", "--qos="),
            ("--partition=debug|batch", "--partition="),
            ("--partition=[debug|batch]", "--partition="),
            ("--constraint=feature1&feature2", "--constraint="),
            ("--nodes={{ nodes }}", "--nodes="),
            ("--nodes=@NODES@", "--nodes="),
            ("--account=???", "--account="),
            ("--hint=[no]multithread", "--hint="),
            ("--error=...", "--error="),
            ("--gres=gpu:#", "--gres=gpu:"),
            ("--gres=gpu:[1-4]", "--gres=gpu:"),
            ("--gres=gpu:gputype:ngpus", "--gres=gpu:"),
            ("--gres=gpu:generation:count", "--gres=gpu:"),
            ("--gpus=flavour:number", "--gpus="),
            ("--gres=gpu:volta:N", "--gres=gpu:volta:"),
            ("--array=1-N", "--array="),
            ("--dependency=afterok:first_job_A", "--dependency=afterok:"),
            ("--mail-type=BEGIN/END", "--mail-type="),
        ];
        for (line, expected) in cases {
            assert_eq!(known(line).as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn values_and_slips_for_them_stay_known() {
        for line in [
            "--nodelist=n[001-004]",
            "--nodelist=n001",
            "--constraint=[ib|opa]",
            "--constraint=IB",
            "--constraint=CPU_GEN:RME&CPU_GEN:SKX",
            "--partition=DEBUG",
            "--partition=queue1",
            "--partition=gpu_old",
            "--partition=gpus",
            "--partition=myriad",
            "--gres=gpu:a100:2",
            "--gres=gpu:A100:2",
            "--mem=4GiB",
            "--time=UNLIMITED",
            "--time=2h",
            "--nodes=two",
            "--mail-type=BEGN",
            "--hint=exclusive",
            "--account=$GROUP",
            "--output==x",
            "--dependency=afterok:id$ID",
            "--account=${GROUP}",
            "--time=2 hours",
            "--array=1-9%2",
            "--dependency=afterok:1?afterany:2",
        ] {
            assert_eq!(known(line), None, "{line}");
        }
    }
}
