//! What the text at the cursor stands for. A hover shows it, and a jump goes to where it is said.

mod facts;
mod job;
mod link;
mod value;

pub use self::facts::Meaning;
use super::cursor::Cursor;
use crate::check::figures::lookup;

pub fn at(cursor: &Cursor<'_>) -> Option<Meaning> {
    let in_page = |page| value::at(cursor, page).or_else(|| link::at(cursor, page));
    (cursor.page.as_ref().and_then(in_page))
        .or_else(|| job::option_at(cursor))
        .or_else(|| job::name_at(cursor))
        .or_else(|| figure_at(cursor))
}

fn figure_at(cursor: &Cursor<'_>) -> Option<Meaning> {
    let page = cursor.page.as_ref()?;
    let (inventory, clusters) = (&page.parsed.as_ref()?.2, &page.loaded.prepared.clusters);
    let found = lookup::at(inventory, clusters, &|span| cursor.is_in(span))?;
    Some(Meaning::new(
        found.typed,
        format!("The {}: {}.", found.what, found.fact),
        Some(found.place),
    ))
}
