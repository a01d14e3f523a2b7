//! The parts of a sentence: cues, marks, and noun phrases such as "two 64-core AMD processors".

use std::ops::Range;

use super::amount::Amount;
use super::token::{Token, TokenKind};
use crate::check::figures::models::{self, Device};
use crate::check::figures::value::Value;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun, Term, WordTrait};
use crate::site::ClusterRef;

/// No centre limits the tasks of an array to fewer.
pub const SMALLEST_ARRAY_LIMIT: u64 = 100;

#[derive(Clone, Debug)]
pub enum Part<'t> {
    Phrase(Phrase<'t>),
    Cue(Cue),
    Mark(char),
    /// A year, or a date with its year.
    Year,
    /// `<` or `>`.
    Sign,
    Opaque,
}

/// A number in a phrase, with the noun that it counts or measures.
#[derive(Clone, Debug)]
pub struct Figure {
    pub amount: Amount,
    pub noun: Option<Noun>,
    /// From the number to the noun.
    pub range: Range<usize>,
    /// Whether it only describes the phrase's head, as the 64 of "64-core processors" does.
    pub is_attribute: bool,
    /// Whether a `{{ … }}` value printed it.
    pub is_printed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Phrase<'t> {
    pub determiner: Option<Cue>,
    /// The noun that it is about. A model's name stands for one: "four A100" are GPUs.
    pub head: Option<Noun>,
    pub is_plural: bool,
    /// The head as it is typed.
    pub head_text: &'t str,
    pub figures: Vec<Figure>,
    /// All that describes or names the head.
    pub words: Vec<Token<'t>>,
}

impl<'t> Phrase<'t> {
    /// The figure that counts or measures the head.
    pub fn own_figure(&self) -> Option<&Figure> {
        self.figures.iter().find(|figure| !figure.is_attribute)
    }

    pub fn count(&self) -> Option<u64> {
        self.own_figure()?.amount.count()
    }

    pub fn is(&self, noun: Noun) -> bool {
        self.head == Some(noun)
    }

    /// Whether its head or any of its words is this noun.
    pub fn mentions(&self, noun: Noun) -> bool {
        self.is(noun) || self.words.iter().any(|word| word.noun() == Some(noun))
    }

    pub fn is_described_as(&self, descriptor: Descriptor) -> bool {
        self.words.iter().any(|word| word.term() == Some(Term::Descriptor(descriptor)))
    }

    pub fn clusters(&self) -> impl Iterator<Item = ClusterRef> {
        self.words
            .iter()
            .flat_map(|word| match &word.kind {
                TokenKind::Cluster(clusters) => clusters.as_slice(),
                _ => &[],
            })
            .copied()
    }

    /// The numbers of the models that it names.
    pub fn models(&self, device: Device) -> Vec<String> {
        // `R840` is a server and `EX4000` a cabinet, unless the phrase is about GPUs.
        let is_about_it = match device {
            Device::Gpu => self.mentions(Noun::Gpu) || self.is_described_as(Descriptor::GpuBrand),
            Device::Processor => self.is_described_as(Descriptor::ProcessorBrand),
        };
        let has_digit = |word: &Token<'_>| word.text.bytes().any(|b| b.is_ascii_digit());
        let words =
            self.words.iter().filter(|word| word.kind == TokenKind::Word && has_digit(word));
        let numbers = words.flat_map(|word| models::numbers(word.text, device));
        numbers
            .filter(|number| is_about_it || (device == Device::Gpu && models::is_usual_gpu(number)))
            .collect()
    }

    /// Whether its head is an option of the scheduler, such as `--nodes`.
    pub fn is_option(&self) -> bool {
        self.head_text.starts_with("--")
    }

    /// Whether its head is a word for a whole computer, unlike "service" and "system".
    pub fn is_computer(&self) -> bool {
        self.is(Noun::Cluster) && WordTrait::Computer.is_in(self.head_text)
    }

    /// Whether its head is "model" or "type".
    pub fn is_sort(&self) -> bool {
        WordTrait::Sort.is_of(self.head_text)
    }

    /// Whether it is "the job" or "this job", and so that of an example.
    pub fn is_definite_job(&self) -> bool {
        self.is(Noun::Job)
            && !self.is_plural
            && matches!(self.determiner, Some(Cue::The | Cue::These))
    }

    /// Whether it gives a length of time.
    pub fn is_time(&self) -> bool {
        self.own_figure().is_some_and(|it| matches!(it.amount.typed.value, Value::Time(_)))
    }

    pub fn mentions_array(&self) -> bool {
        let words = self.words.iter().map(|word| word.text);
        words.chain([self.head_text]).any(|text| WordTrait::Array.is_in(text))
    }

    pub fn is_wall_time(&self) -> bool {
        self.is(Noun::Time) && WordTrait::WallTime.is_in(self.head_text)
    }

    /// Whether its head is a program or a part of one, such as a task.
    pub fn is_of_program(&self) -> bool {
        self.is(Noun::OtherThing) && WordTrait::OfProgram.is_of(self.head_text)
    }

    /// Whether it is a participle that the vocabulary lacks, as in "associated with".
    pub fn is_unknown_verb(&self) -> bool {
        let is_participle = |word: &Token<'_>| {
            word.kind == TokenKind::Word
                && !word.is_code()
                && !word.is_capitalised()
                && word.text.ends_with("ed")
        };
        self.head.is_none()
            && self.figures.is_empty()
            && self.words.last().is_some_and(is_participle)
    }

    /// Whether it has a number that could be a fact, unlike "two ways" and "step 3".
    pub fn may_state_fact(&self) -> bool {
        let has_unit = |figure: &Figure| figure.amount.count().is_none();
        let may_be_array = self.count().is_some_and(|count| count >= SMALLEST_ARRAY_LIMIT);
        !self.figures.is_empty()
            && (self.head != Some(Noun::OtherThing)
                || may_be_array
                || self.figures.iter().any(has_unit))
    }

    /// Whether it names a processor by its model, or by its maker and family.
    pub fn names_processor(&self) -> bool {
        let brand = Some(Term::Descriptor(Descriptor::ProcessorBrand));
        self.words.iter().filter(|word| word.term() == brand).count() > 1
            || !self.models(Device::Processor).is_empty()
    }

    /// Whether it is about processors as parts, and not about what Slurm calls CPUs.
    pub fn is_processor(&self) -> bool {
        let has_part_attribute =
            self.figures.iter().any(|it| it.is_attribute || it.amount.is_compound);
        match self.head {
            Some(Noun::Socket) => true,
            Some(Noun::Processor) => !self.is_plural || self.count().is_none_or(|count| count <= 8),
            Some(Noun::Cpu) => {
                self.is_described_as(Descriptor::ProcessorBrand) || has_part_attribute
            }
            _ => false,
        }
    }
}
