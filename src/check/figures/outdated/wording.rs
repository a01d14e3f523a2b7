//! What the words at a figure say that it measures, and how well that fits a fact.

use spec::Scope;

use super::amounts::{Reading, Role, TypedAmount};
use super::counted::{Counted, following, head, label_before, of_short_option, scope_in};
use super::facts::{Fact, Topic};
use super::places::Place;
use super::text::{Form, Word};
use super::verb::Verb;
use crate::check::figures::claim::{Bound, Quantity};
use crate::check::figures::prose::token::TokenKind;
use crate::check::figures::value::Value;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun, Term};

const MOST_WORDS_OF_ITEM: usize = 8;

pub struct Wording {
    counted: Option<Counted>,
    /// What follows "per".
    per: Option<Noun>,
    /// The terms of its clause, and of the headings of its cell.
    near: Vec<Term>,
    /// Those of its whole sentence too.
    terms: Vec<Term>,
    /// It is the value of an option or a variable.
    pub is_setting: bool,
    /// Its sentence is as short as an item of a data sheet.
    pub is_brief: bool,
    /// In prose, the verb that leads up to it.
    pub verb: Option<Verb>,
    /// In prose, the first noun of its sentence, if that comes before it.
    subject: Option<Noun>,
    /// It gives a rule its name, as in "the 60 day policy".
    pub names_rule: bool,
    /// It counts from something that happens to an account, as in "60 days after the project ends".
    is_after_account: bool,
}

/// How well a wording fits a fact that it does not contradict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// The words say that the figure is of the fact's quantity.
    pub is_said: bool,
    /// How many further words agree, such as "default" or "per user".
    pub details: u8,
}

impl Wording {
    pub fn of(place: &Place<'_>, amount: &TypedAmount, clause: &[Word]) -> Self {
        let (text, range) = (place.text, &amount.range);
        let sentence = text.sentence_at(range.start);
        let before = &sentence[..sentence.partition_point(|it| it.range.start < range.start)];
        let after = &sentence[sentence.partition_point(|it| it.range.start < range.end)..];
        let lead = text.as_str()[..range.start].trim_end_matches(['"', '\'']);
        let option = lead.trim_end().rsplit(' ').next().filter(|it| it.starts_with('-'));
        let is_setting = text.is_code_at(range.start) && (lead.ends_with('=') || option.is_some());
        let is_compound = matches!(&text.words()[amount.words.start].kind, TokenKind::Amount(it) if it.is_compound);

        let (mut counted, mut per) = (option.and_then(of_short_option), None);
        if !is_setting {
            (counted, per) = following(text.as_str(), after, is_compound);
        }
        let own_label = (text.as_str(), label_before(text.as_str(), before, is_setting));
        let labels = place.labels.iter().map(|label| (label.as_str(), label.words()));
        for (text, label) in [own_label].into_iter().chain(labels) {
            counted = counted.or_else(|| head(text, label));
            per = per.or_else(|| scope_in(label));
        }
        let terms = |words: &[Word]| {
            let labels = place.labels.iter().flat_map(|label| label.words());
            words.iter().chain(labels).filter_map(Word::term).collect()
        };
        // The other options on a command line say nothing about this one.
        let (near, terms) = match is_setting && text.form == Form::Code {
            true => (terms(own_label.1), terms(own_label.1)),
            false => (terms(clause), terms(sentence)),
        };
        let is_brief = sentence.len() <= MOST_WORDS_OF_ITEM;
        let prose = if text.form == Form::Prose && !is_setting { before } else { &[] };
        let (verb, subject) =
            (Verb::before(text.as_str(), prose), prose.iter().find_map(Word::noun));
        let next = after.first().map(|word| &text.as_str()[word.range.clone()]);
        let names_rule = matches!(next, Some("policy" | "rule"));
        let is_after_account = after.first().and_then(Word::cue) == Some(Cue::After)
            && after.iter().take(3).any(|word| word.noun() == Some(Noun::Account));
        Self {
            counted,
            per,
            near,
            terms,
            is_setting,
            is_brief,
            verb,
            subject,
            names_rule,
            is_after_account,
        }
    }

    pub fn says(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| self.terms.contains(&Term::Cue(cue)))
    }

    pub fn mentions(&self, nouns: &[Noun]) -> bool {
        has_noun(&self.terms, nouns)
    }

    pub fn has_scope(&self) -> bool {
        self.per.is_some() || self.near.contains(&Term::Descriptor(Descriptor::Whole))
    }

    /// `None` if the words say that the figure is something else.
    pub fn fit(&self, fact: &Fact, reading: &Reading) -> Option<Fit> {
        let is_said = match (reading.role, reading.typed.value) {
            (Role::Factor, _) => self.is_factor_of(fact).then_some(true)?,
            (Role::ForOneNode, _) => {
                let is_of_node =
                    fact.topic == Topic::Part && fact.measure.scope == Some(Scope::Node);
                (is_of_node && self.per.is_none() && self.counts(fact)?).then_some(true)?
            }
            (Role::ForSeveralNodes, _) if fact.topic == Topic::Part && self.per.is_none() => {
                return None;
            }
            (_, Value::Count(_)) => self.counts(fact)?,
            _ if self.is_of_something_else(fact) => return None,
            _ => self.measures(fact)?,
        };
        let scope = if reading.role == Role::Factor { 0 } else { self.scope_fit(fact)? };
        Some(Fit {
            is_said,
            details: scope + self.bound_fit(fact, reading)? + self.class_fit(fact)?,
        })
    }

    /// In "2 × 64 cores" the factor counts sockets, and in "4 × 80 GB" GPUs.
    fn is_factor_of(&self, fact: &Fact) -> bool {
        match fact.measure.quantity {
            _ if fact.topic != Topic::Part => false,
            Quantity::Sockets => self.counted == Some(Counted::Noun(Noun::Core)),
            Quantity::Gpus => has_noun(&self.near, &[Noun::Gpu, Noun::GpuMemory]),
            _ => false,
        }
    }

    /// Whether a count is said to be of the fact's quantity. `None` if it is of another.
    fn counts(&self, fact: &Fact) -> Option<bool> {
        use Quantity::*;
        let (quantity, is_limit) = (fact.measure.quantity, fact.topic == Topic::Limit);
        let noun = match self.counted {
            None => return Some(false),
            Some(Counted::Tasks) if quantity == Size => return Some(true),
            Some(Counted::Tasks) => {
                let fills_node = matches!(quantity, Cores | Cpus) && self.per == Some(Noun::Node);
                return (fills_node && fact.measure.scope == Some(Scope::Node)).then_some(true);
            }
            Some(Counted::Noun(noun)) => noun,
        };
        let fits = match noun {
            Noun::Node => quantity == Nodes,
            Noun::Core => matches!(quantity, Cores | Cpus),
            Noun::Cpu => matches!(quantity, Cores | Cpus | Sockets | Threads),
            Noun::Processor | Noun::Socket => quantity == Sockets,
            Noun::Thread => quantity == Threads || (quantity == Cpus && !is_limit),
            Noun::Gpu => quantity == Gpus,
            Noun::NumaDomain => quantity == NumaDomains,
            Noun::Job => matches!(quantity, Jobs | RunningJobs | SubmittedJobs | Size),
            Noun::File | Noun::Quota => quantity == Files,
            Noun::SpecialCase => quantity == Size,
            // Core hours and the like follow from the cores of a node.
            Noun::OtherThing if quantity == Cores && self.mentions(&[Noun::Node]) => {
                return Some(false);
            }
            Noun::Partition | Noun::Qos | Noun::Hardware | Noun::Cluster | Noun::Capacity => {
                return Some(false);
            }
            _ => false,
        };
        fits.then_some(true)
    }

    /// Whether an amount is how long or large something is, and no limit of the fact's kind.
    fn is_of_something_else(&self, fact: &Fact) -> bool {
        match (fact.measure.quantity, self.verb) {
            (Quantity::Time, Some(Verb::Waits)) => true,
            (Quantity::Time, Some(Verb::Took)) => !self.says(&[Cue::Limit, Cue::Max]),
            (Quantity::Time, Some(Verb::Takes)) => {
                !self.is_bounded() && !self.mentions(&[Noun::Job])
            }
            (Quantity::Purge, _) => self.is_after_account,
            (Quantity::Quota | Quantity::Size, verb) => {
                let is_of_thing =
                    matches!(self.subject, Some(Noun::OtherThing | Noun::SpecialCase));
                (is_of_thing || matches!(verb, Some(Verb::Takes | Verb::Took)))
                    && !self.is_bounded()
                    && !self.mentions(&[Noun::Quota, Noun::Capacity])
            }
            _ => false,
        }
    }

    /// As [`Self::counts`], for an amount with a unit.
    fn measures(&self, fact: &Fact) -> Option<bool> {
        use Noun::*;
        let counted = if let Some(Counted::Noun(noun)) = self.counted { Some(noun) } else { None };
        let is_purged = self.says(&[Cue::Purge]);
        let (own, others): (&[Noun], &[Noun]) = match fact.measure.quantity {
            Quantity::Time if counted == Some(Time) && self.is_setting => return Some(true),
            Quantity::Time if self.mentions(&[Job]) => return Some(true),
            Quantity::Time if is_purged => return None,
            Quantity::Time if self.mentions(&[SpecialCase]) => return Some(false),
            Quantity::Time => {
                let is_of_queue = self.mentions(&[Partition, Qos]) && self.is_bounded();
                return Some(is_of_queue || self.mentions(&[Time]) || self.says(&[Cue::Limit]));
            }
            Quantity::Purge
                if self.mentions(&[SpecialCase]) && !self.mentions(&[File, FileSystem]) =>
            {
                return None;
            }
            // What is deleted may be the account itself.
            Quantity::Purge
                if self.subject == Some(Account) && !self.mentions(&[File, FileSystem, Space]) =>
            {
                return Some(false);
            }
            Quantity::Purge if is_purged => return Some(true),
            Quantity::Purge => {
                return (!self.mentions(&[Job])).then_some(self.mentions(&[File, Space]));
            }
            Quantity::Memory => (&[Memory], &[GpuMemory, Disk, Space, Quota, File]),
            Quantity::GpuMemory => (&[GpuMemory, Gpu], &[Disk, Space, Quota, File]),
            Quantity::Disk => (&[Disk], &[Memory, GpuMemory, Quota, File]),
            Quantity::Quota | Quantity::Size => {
                (&[Quota, Space, Capacity, FileSystem], &[Memory, GpuMemory, Gpu, Disk])
            }
            _ => return Some(true),
        };
        match counted {
            Some(noun) if own.contains(&noun) => Some(true),
            Some(noun) if others.contains(&noun) || noun == OtherThing => None,
            _ if self.mentions(own) => Some(true),
            _ if has_noun(&self.near, others) => None,
            _ => Some(
                fact.measure.quantity == Quantity::Memory
                    && matches!(self.per, Some(Core | Cpu | Node)),
            ),
        }
    }

    /// Whether the sentence speaks of a limit, or of going beyond one.
    pub fn is_bounded(&self) -> bool {
        use Cue::*;
        self.says(&[
            Max, Limit, UpTo, Min, Default, Permits, OrFewer, OrMore, Above, Forbids, Refused,
        ])
    }

    fn scope_fit(&self, fact: &Fact) -> Option<u8> {
        let is_total = self.near.contains(&Term::Cue(Cue::Total));
        let fits = match (self.per, fact.measure.scope) {
            // A share of a node's memory is a size like any other, unless the words say what it is for.
            (None, Some(Scope::Core | Scope::Socket))
                if fact.topic == Topic::Part && fact.measure.quantity == Quantity::Memory =>
            {
                false
            }
            (None, Some(Scope::Total)) => return Some(if is_total { 2 } else { 0 }),
            (None, None | Some(Scope::Job | Scope::Node)) => return Some(1),
            (None, Some(Scope::User)) => {
                return Some(u8::from(has_noun(&self.near, &[Noun::User])));
            }
            (None, _) => return Some(0),
            (Some(Noun::Node), scope) => {
                scope == Some(Scope::Node) || fact.measure.quantity == Quantity::GpuMemory
            }
            (Some(Noun::Socket | Noun::Processor), scope) => scope == Some(Scope::Socket),
            (Some(Noun::Cpu), scope) => {
                matches!(scope, Some(Scope::Socket | Scope::Core | Scope::Cpu))
            }
            (Some(Noun::Core | Noun::Thread), scope) => {
                matches!(scope, Some(Scope::Core | Scope::Cpu))
            }
            (Some(Noun::Gpu), scope) => matches!(scope, None | Some(Scope::Gpu)),
            (Some(Noun::Job), scope) => scope == Some(Scope::Job),
            (Some(Noun::User), scope) => matches!(scope, None | Some(Scope::User)),
            (Some(Noun::Account), scope) => matches!(scope, None | Some(Scope::Account)),
            // One task may take a whole node.
            (Some(Noun::OtherThing), Some(Scope::Node)) if self.is_setting => return Some(0),
            (Some(Noun::OtherThing | Noun::NumaDomain), _) => false,
            (Some(_), _) => return Some(0),
        };
        fits.then_some(2)
    }

    fn bound_fit(&self, fact: &Fact, reading: &Reading) -> Option<u8> {
        let says = |cues: &[Cue]| cues.iter().any(|&cue| self.near.contains(&Term::Cue(cue)));
        let (max, min) = (says(&[Cue::Max, Cue::UpTo, Cue::Limit]), says(&[Cue::Min]));
        let (default, is_lower) = (says(&[Cue::Default]), reading.role == Role::LowerEnd);
        match fact.measure.bound {
            // A script that asks for the least or for the default merely happens to.
            Some(Bound::Min | Bound::Default) if self.is_setting && !min && !default => None,
            Some(Bound::Min) if min || is_lower => Some(2),
            Some(Bound::Default) if default || is_lower => Some(2),
            Some(Bound::Min | Bound::Default) => (!max).then_some(0),
            Some(Bound::Max) if fact.topic == Topic::Limit && (is_lower || (min && !max)) => None,
            Some(Bound::Max) => Some(u8::from(max)),
            Some(Bound::Limit) => Some(u8::from(max || default)),
            None => Some(u8::from(!max && !min)),
        }
    }

    /// Running jobs against submitted ones, and usable memory against installed.
    fn class_fit(&self, fact: &Fact) -> Option<u8> {
        let says = |descriptor| self.near.contains(&Term::Descriptor(descriptor));
        let (running, waiting) =
            (says(Descriptor::Running), says(Descriptor::Queued) || says(Descriptor::Submitted));
        let (own, other) = match fact.measure.quantity {
            Quantity::RunningJobs => (running, waiting),
            Quantity::SubmittedJobs => (waiting, running),
            _ => (fact.measure.usable == Some(true) && says(Descriptor::Usable), false),
        };
        (own || !other).then_some(u8::from(own))
    }
}

fn has_noun(terms: &[Term], nouns: &[Noun]) -> bool {
    terms.iter().any(|term| matches!(term, Term::Noun { noun, .. } if nouns.contains(noun)))
}
