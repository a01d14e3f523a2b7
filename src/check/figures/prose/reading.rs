//! Gives a figure to each reader in turn, until one makes something of it.

use super::context::{Doubt, Reading, Spot};
use super::{arrays, aside, bound, hardware, limits, presupposed, quantity, storage, topic};
use crate::check::figures::claim::Quantity;
use crate::check::figures::vocabulary::Cue;

pub fn of(spot: &Spot<'_>) -> Reading {
    let Spot { sentence, at, .. } = *spot;
    if sentence.is_unreal(at) || sentence.is_in_arithmetic(at) {
        return Reading::NoClaim;
    }
    let is_condition = (sentence.is_supposed(at) && !bound::is_called_the_limit(spot))
        || sentence.cue(at + 1) == Some(Cue::OrMore);
    if let Some(meaning) = arrays::read(spot).filter(|_| !is_condition) {
        return Reading::Claim(meaning);
    }
    let counted = quantity::counted(spot);
    let Some(counted) = counted.filter(|it| !is_condition || is_threshold(spot, it.quantity))
    else {
        return Reading::NoClaim;
    };
    let sure = presupposed::nodes(spot, &counted);
    let is_presupposed = sure.is_some();
    if !is_presupposed && aside::is_explanation(spot) {
        return Reading::NoClaim;
    }
    let as_limit = || limits::read(spot, &counted).filter(|_| !is_presupposed);
    let reading = match storage::read(spot, &counted).or_else(as_limit) {
        unsure @ (None | Some(Reading::NoClaim | Reading::Unclear(Doubt::NoQueue))) => {
            topic::read(spot, &counted).or(unsure)
        }
        reading => reading,
    };
    reading.unwrap_or_else(|| hardware::read(spot, &counted, sure))
}

/// Whether something happens above the figure. "Files are deleted if they are unused for over 90
/// days" is neither a supposition nor rough.
pub fn is_threshold(spot: &Spot<'_>, quantity: Quantity) -> bool {
    quantity == Quantity::Purge || bound::is_refused_above(spot)
}
