//! The interface of the strategies that bound H(n), the least number of moves for n discs on the
//! complete peg graph.

use std::time::Duration;

use indicatif::{HumanBytes, HumanDuration};

use super::Context;
use crate::puzzle::{Disc, Move, Peg, Relabelling};
use crate::store::{Budget, Halt};

/// Asks for H(n) for every n up to `discs`.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// From 3 to [`MAX_PEGS`](crate::puzzle::MAX_PEGS).
    pub pegs: usize,
    pub discs: u32,
    /// The length to beat for each number of discs, saturating at `u64::MAX`. A strategy may aim
    /// by it, but what it reports must be true whatever is predicted.
    pub predicted: &'a (dyn Fn(u32) -> u64 + Sync),
}

pub trait Strategy: Sync {
    fn name(&self) -> &'static str;

    /// What [`search`](Self::search) is expected to take; infinite if it cannot answer.
    fn cost(&self, question: Question) -> Cost;

    /// Adds what it proves to `findings` as it goes, so that a halt loses nothing.
    fn search(
        &self,
        question: Question,
        context: &Context,
        findings: &mut Findings,
    ) -> Result<(), Halt>;
}

/// What a search proved.
#[derive(Debug, Clone, Default)]
pub struct Findings {
    pub floors: Vec<Floor>,
    /// Solutions shorter than predicted.
    pub shorter: Vec<Solution>,
    /// States visited.
    pub states: u64,
}

/// H(n) >= `moves` + `slope` (n - `discs`) for every n >= `discs`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Floor {
    pub discs: u32,
    pub moves: i64,
    pub slope: u32,
    pub strategy: &'static str,
}

/// Moves that take `discs` discs from the source to the last peg.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Solution {
    pub pegs: usize,
    pub discs: u32,
    pub moves: Vec<Move>,
}

impl Findings {
    /// The best lower bound on H(`discs`), and the first strategy that proved it.
    pub fn lower_bound(&self, discs: u32) -> Option<(u64, &'static str)> {
        let bounds = self.floors.iter().rev().filter_map(|floor| {
            let rise = i64::from(floor.slope) * i64::from(discs.checked_sub(floor.discs)?);
            Some((u64::try_from(floor.moves + rise).ok()?, floor.strategy))
        });
        bounds.max_by_key(|&(moves, _)| moves)
    }
}

impl Solution {
    /// An opening of `discs - 1` discs that leaves peg `empty` empty, then the largest disc's
    /// move, then the opening's mirror image.
    pub fn from_opening(pegs: usize, discs: u32, opening: &[Move], empty: Peg) -> Solution {
        let goal = Peg::last(pegs);
        let (aim, mirror) = (Relabelling::swap(empty, goal), Relabelling::swap(Peg::SOURCE, goal));
        let out = opening.iter().map(|&step| aim.of_move(step));
        let back = out.clone().rev().map(|step| mirror.of_move(step.reversed()));
        let largest = Move { disc: Disc(discs), from: Peg::SOURCE, to: goal };
        Solution { pegs, discs, moves: out.chain([largest]).chain(back).collect() }
    }
}

/// An estimate, used only to choose and to refuse searches.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cost {
    /// On one thread.
    pub seconds: f64,
    pub bytes: f64,
}

impl Cost {
    pub const INFINITE: Cost = Cost { seconds: f64::INFINITY, bytes: f64::INFINITY };

    /// The longest search that starts when no time limit is given.
    const PATIENCE: Duration = Duration::from_secs(3600);

    /// How far over a limit an estimate may be and still get its chance.
    pub const DOUBT: f64 = 2.0;

    /// On the threads of the current pool.
    pub fn wall_seconds(&self) -> f64 {
        self.seconds / rayon::current_num_threads() as f64
    }

    /// Refuses at once what would only fail later.
    pub fn admit(&self, what: &str, budget: &Budget) -> Result<(), Halt> {
        let time = budget
            .time_left()
            .map_or(Self::PATIENCE.as_secs_f64(), |left| left.as_secs_f64() * Self::DOUBT);
        let cause = if self.bytes > 1e14 || self.seconds > 1e12 {
            "is beyond any one machine; ask for fewer discs".to_owned()
        } else if self.bytes > budget.available() as f64 * Self::DOUBT {
            let (needs, limit) = (HumanBytes(self.bytes as u64), HumanBytes(budget.memory()));
            format!("would need about {needs} and the limit is {limit}; raise --memory")
        } else if self.wall_seconds() > time {
            let needs = HumanDuration(Duration::from_secs_f64(self.wall_seconds().max(1.0)));
            format!("would take about {needs}; allow that with --time-limit")
        } else {
            return Ok(());
        };
        Err(Halt::OutOfReach(format!("{what} {cause}")))
    }
}
