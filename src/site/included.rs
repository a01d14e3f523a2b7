//! What readers may get of a file that a page includes.

use std::sync::Arc;

use base::source::Source;

use super::spec_copies::SpecCopies;
use super::{editorial, page_keys};
use crate::config::Withhold;
use crate::world::{ReadError, World};

/// Refuses the file at `path` from the root, or settles its changes.
pub fn for_readers(
    world: &World,
    withhold: &Withhold,
    spec_copies: &SpecCopies,
    path: &str,
    source: Arc<Source>,
) -> Result<Arc<Source>, ReadError> {
    let source = spec_copies.unless_copy(source)?;
    page_keys::refuse_password(world, withhold, path, &source)?;
    Ok(editorial::settle_changes(source, withhold.changes))
}
