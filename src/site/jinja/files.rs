//! Reads the files that Jinja names, less what is withheld from readers.

use std::sync::Arc;

use base::source::Source;

use crate::config::Withhold;
use crate::site::included;
use crate::site::spec_copies::SpecCopies;
use crate::world::{ReadError, World};

pub struct Files {
    pub withhold: Withhold,
    pub spec_copies: Arc<SpecCopies>,
}

impl Files {
    /// `path` starts at the root.
    pub fn read(&self, world: &World, path: &str) -> Result<Arc<Source>, ReadError> {
        self.read_in(world, path, "utf-8")
    }

    /// For a file that is in `encoding` if it is not in UTF-8.
    pub fn read_in(
        &self,
        world: &World,
        path: &str,
        encoding: &str,
    ) -> Result<Arc<Source>, ReadError> {
        let file = match world.read(path) {
            Err(ReadError::Encoding(_)) => world.read_in(path, encoding),
            other => other,
        };
        included::for_readers(world, &self.withhold, &self.spec_copies, path, file?)
    }
}
