//! How each language names months and days, and prints a date.
//!
//! `tools/pack_calendars.py` writes the table from the same data that Material uses.

/// A line for each language: its tag, then a column for each [`List`], with `|` between the items.
static TABLE: &str = include_str!("calendars/calendars.tsv");

#[derive(Clone, Copy)]
pub enum List {
    /// The patterns `full`, `long`, `medium` and `short`.
    Patterns,
    ShortMonths,
    Months,
    /// Some languages have another form for a month that stands without a day.
    ShortMonthsAlone,
    MonthsAlone,
    /// From Monday.
    ShortDays,
    Days,
    /// The first day of a week, with 0 for Monday; and how many days of a year its first week has
    /// at least.
    Week,
}

#[derive(Clone, Copy)]
pub struct Calendar(&'static str);

impl Calendar {
    /// That of a language such as `de-AT`, else that of `de`, else the English one.
    pub fn of(language: &str) -> Self {
        let row = |tag: &str| {
            let mut rows = TABLE.lines().filter_map(|line| line.split_once('\t'));
            rows.find(|(own, _)| own.eq_ignore_ascii_case(tag)).map(|(_, lists)| lists)
        };
        let tags = [language, language.split(['-', '_']).next().unwrap_or(language), "en"];
        Self(tags.into_iter().find_map(row).expect("the table has English"))
    }

    pub fn item(self, list: List, index: usize) -> Option<&'static str> {
        self.0.split('\t').nth(list as usize)?.split('|').nth(index)
    }
}
