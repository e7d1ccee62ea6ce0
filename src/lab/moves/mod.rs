//! Closed forms and move lists: making, checking and drawing them.

mod animation;
mod chart;
mod check;
mod columns;
mod dot;
mod formula;
mod position;
mod reader;
mod solve;
mod syntax;
mod writer;

pub use animation::animation;
pub use chart::chart;
pub use check::{Checked, Fault, check, legal_moves};
pub use dot::state_graph;
pub use formula::formula;
pub use position::Position;
pub use reader::Labels;
pub use solve::{Method, Plan};
pub use writer::{write_moves, write_numbered};

use super::Error;
use crate::theory::is_solvable;

/// The most pegs or discs in a move list, which keeps a board within some tens of megabytes.
const MOST_PIECES: u32 = 1_000_000;

/// The most moves in a picture.
pub const MOST_DRAWN: usize = 20_000;

/// The numbers of pegs and discs of a puzzle that has a solution and fits a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pegs: u32,
    discs: u32,
}

impl Size {
    pub fn new(pegs: u32, discs: u32) -> Result<Size, Error> {
        check_pegs(pegs)?;
        let cause = if pegs.max(discs) > MOST_PIECES {
            format!("a move list has at most {MOST_PIECES} pegs and discs; `formula` takes more")
        } else if !is_solvable(pegs, discs) {
            format!("{discs} discs cannot be moved on two pegs; give --pegs 3 or more")
        } else {
            return Ok(Size { pegs, discs });
        };
        Err(Error::Input(cause))
    }

    /// Refuses what would make an unreadable picture.
    fn check_drawable(self, moves: usize) -> Result<(), Error> {
        if self.pegs > 32 || self.discs > 200 || moves > MOST_DRAWN {
            let limits = format!("32 pegs, 200 discs and {MOST_DRAWN} moves");
            return Err(Error::Input(format!("a picture holds {limits}; draw a smaller puzzle")));
        }
        Ok(())
    }
}

fn check_pegs(pegs: u32) -> Result<(), Error> {
    match pegs {
        0 | 1 => {
            Err(Error::Input("a puzzle has a source and a goal; give --pegs 2 or more".into()))
        }
        _ => Ok(()),
    }
}
