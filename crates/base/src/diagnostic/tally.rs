//! How much was checked and how much was skipped, so that silence can be trusted.

use std::ops::AddAssign;

use super::{Skip, Skipped};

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

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Figures of a spec, compared with each other or with Slurm's output.
    pub figures: Count,
    /// Job scripts and command lines.
    pub examples: Count,
    /// Cells of tables typed in pages.
    pub cells: Count,
    pub links: Count,
    /// Where and why figures, examples and cells were skipped.
    pub skips: Vec<Skip>,
}

impl Tally {
    pub fn add_skip(&mut self, skip: Skip) {
        match skip.what {
            Skipped::Figure => self.figures.skipped += 1,
            Skipped::Figures(count) => self.figures.skipped += count,
            Skipped::Example => self.examples.skipped += 1,
            Skipped::Cell => self.cells.skipped += 1,
            Skipped::Cells(0) => return,
            Skipped::Cells(count) => self.cells.skipped += count,
        }
        self.skips.push(skip);
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.figures += other.figures;
        self.examples += other.examples;
        self.cells += other.cells;
        self.links += other.links;
        self.skips.extend(other.skips);
    }
}
