//! What a search on blocks is expected to take. The figures only choose and refuse searches.

use super::Cost;
use crate::puzzle::{Peg, PegSet, Puzzle, Symmetry};

/// A complete search from a tower.
pub fn from_tower(pegs: usize, discs: u32) -> Cost {
    let Ok(puzzle) = Puzzle::complete(pegs, discs) else { return Cost::INFINITE };
    let symmetry = Symmetry::new(puzzle.graph(), PegSet::default().with(Peg::SOURCE));
    let states = symmetry.orbits(pegs, discs);
    Cost { seconds: states * 0.5e-9 * (pegs as f64 - 3.0).max(1.0).powi(2), bytes: states * 0.05 }
}

pub fn to_opening(pegs: usize, discs: u32) -> Cost {
    from_tower(pegs, discs.saturating_sub(3))
}

pub fn between_towers(pegs: usize, discs: u32) -> Cost {
    from_tower(pegs, discs.saturating_sub(2))
}
