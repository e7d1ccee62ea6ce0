//! Stacks of discs of any size, on which move lists are replayed. It shares no logic with the
//! searches, so it can judge what they produce.

use super::{Disc, Move, Peg, Puzzle, State};

/// Why a move cannot be played.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    #[error("there is no peg {0}")]
    NoSuchPeg(Peg),
    #[error("the move starts and ends on peg {0}")]
    SamePeg(Peg),
    #[error("peg {0} is empty")]
    EmptyPeg(Peg),
    #[error("the top of peg {peg} is disc {top}, not disc {disc}")]
    NotOnTop { disc: Disc, peg: Peg, top: Disc },
    #[error("disc {disc} cannot go on the smaller disc {top} of peg {peg}")]
    OntoSmaller { disc: Disc, peg: Peg, top: Disc },
}

/// A position on the complete peg graph.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    stacks: Vec<Vec<Disc>>,
}

impl Board {
    /// Every disc on the source.
    pub fn start(pegs: usize, discs: u32) -> Board {
        let mut stacks = vec![Vec::new(); pegs];
        if let Some(source) = stacks.first_mut() {
            source.extend(Disc::all(discs).rev());
        }
        Board { stacks }
    }

    pub fn from_state(puzzle: &Puzzle, state: State) -> Board {
        let mut stacks = vec![Vec::new(); puzzle.pegs()];
        for disc in Disc::all(puzzle.discs()).rev() {
            stacks[puzzle.peg_of(state, disc).index()].push(disc);
        }
        Board { stacks }
    }

    /// The discs of each peg, bottom first.
    pub fn stacks(&self) -> &[Vec<Disc>] {
        &self.stacks
    }

    pub fn top(&self, peg: Peg) -> Result<Option<Disc>, IllegalMove> {
        let stack = self.stacks.get(peg.index()).ok_or(IllegalMove::NoSuchPeg(peg))?;
        Ok(stack.last().copied())
    }

    #[inline]
    pub fn play(&mut self, Move { disc, from, to }: Move) -> Result<(), IllegalMove> {
        match (self.top(from)?, self.top(to)?) {
            _ if from == to => Err(IllegalMove::SamePeg(from)),
            (None, _) => Err(IllegalMove::EmptyPeg(from)),
            (Some(top), _) if top != disc => Err(IllegalMove::NotOnTop { disc, peg: from, top }),
            (_, Some(top)) if top < disc => Err(IllegalMove::OntoSmaller { disc, peg: to, top }),
            _ => {
                self.stacks[from.index()].pop();
                self.stacks[to.index()].push(disc);
                Ok(())
            }
        }
    }

    /// Plays every move, and counts them.
    pub fn replay(&mut self, moves: impl IntoIterator<Item = Move>) -> Result<u64, IllegalMove> {
        moves.into_iter().try_fold(0, |count, step| self.play(step).map(|()| count + 1))
    }

    /// Whether every disc is on the last peg.
    pub fn is_solved(&self) -> bool {
        self.stacks.iter().rev().skip(1).all(Vec::is_empty)
    }
}
