//! How much was checked and how much was skipped, so that silence can be trusted.

use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub checked: usize,
    pub skipped: usize,
}

impl AddAssign for Count {
    fn add_assign(&mut self, other: Self) {
        self.checked += other.checked;
        self.skipped += other.skipped;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Figures of a spec, compared with each other or with Slurm's output.
    pub figures: Count,
    /// Job scripts and command lines.
    pub examples: Count,
    /// Cells of tables typed in pages.
    pub cells: Count,
    pub links: Count,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.figures += other.figures;
        self.examples += other.examples;
        self.cells += other.cells;
        self.links += other.links;
    }
}
