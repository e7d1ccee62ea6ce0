//! What `bfs` and `half` share: one sweep from the full tower that answers every number of discs.
//!
//! Larger discs that stay on the source are in nobody's way, and deleting them from a path leaves
//! a path. So the depth at which the m smallest discs first reach a goal, with the rest on the
//! source, is their distance in the puzzle of m discs.

use std::sync::Arc;

use super::block::{Region, Space, Sweep};
use super::{Context, Findings, Floor, Question, Solution, shortest_path};
use crate::puzzle::{Disc, Peg, PegSet, Puzzle, Relabelling, State};
use crate::store::Halt;

/// What a search seeks in order to learn H(n).
#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// The n discs on another peg: H(n) is the depth.
    Tower,
    /// The n - 1 smaller discs off the source and one other peg: H(n) is twice the depth and one.
    Opening,
}

impl Goal {
    /// The puzzle of the discs that move.
    pub fn puzzle(self, pegs: usize, discs: u32) -> Result<Puzzle, Halt> {
        let moving = match self {
            Goal::Tower => discs,
            Goal::Opening => discs.saturating_sub(1),
        };
        Puzzle::complete(pegs, moving).map_err(|error| Halt::OutOfReach(error.to_string()))
    }

    pub fn region(self, space: &Arc<Space>, discs: u32) -> Region {
        let last = PegSet::default().with(Peg::last(space.puzzle().pegs()));
        match self {
            Goal::Tower => Region::spread(space, discs, last),
            Goal::Opening => Region::openings(space, discs - 1),
        }
    }

    pub fn moves(self, depth: u64) -> u64 {
        match self {
            Goal::Tower => depth,
            Goal::Opening => 2 * depth + 1,
        }
    }

    /// A solution by way of `found`, a nearest goal, which is a state of `within`.
    pub fn solution(
        self,
        discs: u32,
        within: &Puzzle,
        found: State,
        context: &Context,
    ) -> Result<Solution, Halt> {
        let pegs = within.pegs();
        let puzzle = self.puzzle(pegs, discs)?;
        let start = puzzle.perfect(Peg::SOURCE);
        let end = Disc::all(puzzle.discs())
            .fold(start, |end, disc| puzzle.with(end, disc, within.peg_of(found, disc)));
        let moves = shortest_path(&puzzle, start, end, context)?.expect("a sweep found a path");
        let used = puzzle.occupied(end);
        Ok(match self {
            Goal::Tower => {
                let aim = Relabelling::swap(puzzle.peg_of(end, Disc(1)), Peg::last(pegs));
                Solution {
                    pegs,
                    discs,
                    moves: moves.into_iter().map(|step| aim.of_move(step)).collect(),
                }
            }
            Goal::Opening => {
                let empty = Peg::all(pegs).rfind(|&peg| !used.contains(peg));
                Solution::from_opening(pegs, discs, &moves, empty.expect("an opening has one"))
            }
        })
    }
}

pub(super) fn floor(strategy: &'static str, discs: u32, moves: u64) -> Floor {
    Floor { discs, moves: i64::try_from(moves).unwrap_or(i64::MAX), slope: 0, strategy }
}

pub(super) fn climb(
    strategy: &'static str,
    goal: Goal,
    Question { pegs, discs: most, predicted }: Question,
    context: &Context,
    findings: &mut Findings,
) -> Result<(), Halt> {
    findings.floors.push(floor(strategy, 0, 0));
    let puzzle = goal.puzzle(pegs, most)?;
    let mut sweep = Sweep::from_state(&puzzle, puzzle.perfect(Peg::SOURCE), context)?;
    let task = format!("{strategy}, {pegs} pegs, {most} discs");
    let steps = match goal {
        Goal::Tower => predicted(most),
        Goal::Opening => predicted(most) / 2,
    };
    let result = (1..=most).try_for_each(|discs| {
        let region = goal.region(sweep.layer().space(), discs);
        let found = loop {
            if let Some(found) = sweep.layer().states_in(&region).next() {
                break found;
            }
            let beyond = floor(strategy, discs, goal.moves(sweep.depth() + 1));
            sweep.step().inspect_err(|_| findings.floors.push(beyond))?;
            assert!(!sweep.layer().is_empty(), "three pegs are enough to reach every state");
            sweep.report(&task, Some(steps));
        };
        let moves = goal.moves(sweep.depth());
        findings.floors.push(floor(strategy, discs, moves));
        if moves < predicted(discs) {
            findings.shorter.push(goal.solution(discs, &puzzle, found, context)?);
        }
        Ok(())
    });
    findings.states += sweep.visited();
    result
}
