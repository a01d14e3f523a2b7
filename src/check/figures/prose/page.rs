//! The texts of one page as sentences. A text is parsed only when a figure needs it.

use std::cell::OnceCell;

use base::source::Span;

use super::context::Context;
use super::machines::{OtherMachines, may_name_machine};
use super::names::KnownNames;
use super::sentence::Sentence;
use crate::check::figures::vocabulary::Cue;
use crate::site::inventory::{Inventory, Origin, PlacedText, Position, Surroundings};

/// How many lists around an item are looked at for its subject.
const MOST_LEAD_INS: usize = 4;

/// How many texts from the start of a list are looked at for what its items are about.
const MOST_SIBLINGS: usize = 12;

/// The plain text of each piece of a page's prose, and then of its title, its name and its folders.
pub struct PageTexts<'a> {
    page: &'a Inventory<'a>,
    texts: Vec<OnceCell<PlacedText>>,
}

impl<'a> PageTexts<'a> {
    pub fn new(page: &'a Inventory<'a>) -> Self {
        let mut texts = vec![OnceCell::new(); page.prose.len()];
        let stem = base::url::page_stem(page.path).unwrap_or(page.path);
        let file = Span::file(page.path);
        for name in std::iter::once(page.title).chain(stem.rsplit('/')) {
            let mut text = PlacedText::default();
            text.push(&name.replace('_', " "), &file, Origin::Typed);
            texts.push(text.into());
        }
        Self { page, texts }
    }

    pub fn get(&self, index: usize) -> &PlacedText {
        self.texts[index].get_or_init(|| self.page.prose[index].text.statement())
    }
}

pub struct PageSentences<'a> {
    texts: &'a PageTexts<'a>,
    pub names: KnownNames<'a>,
    sentences: Vec<OnceCell<Vec<Sentence<'a>>>>,
    other_machines: OnceCell<OtherMachines>,
}

impl<'a> PageSentences<'a> {
    pub fn new(texts: &'a PageTexts<'a>, names: KnownNames<'a>) -> Self {
        let sentences = vec![OnceCell::new(); texts.texts.len()];
        Self { texts, names, sentences, other_machines: OnceCell::new() }
    }

    /// The text and the sentences of the prose at `index`.
    pub fn get(&self, index: usize) -> (&'a PlacedText, &[Sentence<'a>]) {
        let text = self.texts.get(index);
        (text, self.sentences[index].get_or_init(|| Sentence::all_in(text, &self.names)))
    }

    fn last_first(&self, index: usize) -> impl Iterator<Item = &Sentence<'a>> {
        self.get(index).1.iter().rev()
    }

    pub fn context(&self, surroundings: &Surroundings<'_>) -> Context<'_> {
        let prose = &self.texts.page.prose;
        let lead_ins =
            std::iter::successors(surroundings.lead_in, |&index| prose[index].surroundings.lead_in);
        let titles = surroundings
            .labels()
            .filter_map(|label| label.prose)
            .chain(prose.len()..self.sentences.len());
        let first_item = surroundings.lead_in.map_or(prose.len(), |index| index + 1);
        let items = (first_item..prose.len())
            .take(MOST_SIBLINGS)
            .filter(|&index| prose[index].surroundings.lead_in == surroundings.lead_in);
        Context {
            earlier: Vec::new(),
            lead_ins: lead_ins
                .take(MOST_LEAD_INS)
                .flat_map(|index| self.last_first(index))
                .collect(),
            siblings: items.flat_map(|index| self.get(index).1).collect(),
            previous: surroundings
                .previous
                .into_iter()
                .flat_map(|index| self.last_first(index))
                .collect(),
            titles: titles.flat_map(|index| self.last_first(index)).collect(),
            is_in_list: surroundings.is_in_list,
            is_comment: false,
            row: None,
        }
    }

    pub fn other_machines(&self) -> &OtherMachines {
        self.other_machines.get_or_init(|| {
            let mut machines = OtherMachines::default();
            let prose_count = self.texts.page.prose.len();
            let prose = self.texts.page.prose.iter().enumerate();
            for (index, _) in
                prose.filter(|(_, prose)| matches!(prose.position, Position::OutsideTables))
            {
                if may_name_machine(self.texts.get(index).as_str()) {
                    self.get(index).1.iter().for_each(|it| machines.learn(it, &self.names));
                }
            }
            let own_name = prose_count..(prose_count + 2).min(self.sentences.len());
            machines.settle(own_name.flat_map(|index| self.get(index).1));
            machines
        })
    }

    /// Whether the place is in a record of its day, such as a piece of news or a timeline.
    pub fn is_dated(&self, context: &Context<'_>) -> bool {
        let headings =
            context.titles.len().saturating_sub(self.texts.page.path.matches('/').count());
        let has_year = |it: &&Sentence<'_>| {
            it.parts.iter().any(|part| matches!(part, super::phrase::Part::Year))
        };
        self.texts.page.is_dated
            || context.titles.iter().any(|title| title.says(Cue::Dated))
            || context.titles[..headings].iter().any(has_year)
    }
}
