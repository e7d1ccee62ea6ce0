//! What the searches find about each puzzle, gathered once for all the claims.

use std::collections::HashMap;

use super::Finding;
use crate::lab::Error;
use crate::lab::journeys::Census;
use crate::lab::journeys::per_disc::lex_least;
use crate::search::Context;
use crate::search::optimal::{shortest_paths, spreads};

const MOST_PEGS: u32 = 8;

/// The fewest states with which every number of pegs has puzzles to test.
const LEAST_STATES: u64 = 1000;

/// Three pegs have few states at each of very many depths, and are not in doubt.
const MOST_DISCS_ON_THREE: u32 = 16;

/// The most discs to try with each number of pegs, from 3.
#[derive(Clone)]
pub(super) struct Reach(Vec<(u32, u32)>);

impl Reach {
    pub fn of(states: u64) -> Reach {
        let most = |pegs| if pegs == 3 { MOST_DISCS_ON_THREE } else { u32::MAX };
        Reach((3..=MOST_PEGS).map(|k| (k, states.ilog(k.into()).min(most(k)))).collect())
    }

    pub fn on(&self, pegs: u32) -> Reach {
        Reach(self.0.iter().copied().filter(|&(k, _)| k == pegs).collect())
    }

    /// Pegs and discs, fewest discs first.
    pub fn puzzles(&self) -> Vec<(u32, u32)> {
        let each = |&(pegs, most): &(u32, u32)| (1..=most).map(move |discs| (pegs, discs));
        let mut puzzles: Vec<_> = self.0.iter().flat_map(each).collect();
        puzzles.sort_unstable_by_key(|&(pegs, discs)| (discs, pegs));
        puzzles
    }

    /// `fault(pegs, discs)` describes what is wrong in one puzzle, if anything is.
    pub fn test(
        &self,
        claim: &'static str,
        statement: &'static str,
        fault: impl Fn(u32, u32) -> Option<String>,
    ) -> Finding {
        let witness = self.puzzles().into_iter().find_map(|(pegs, discs)| {
            fault(pegs, discs).map(|fault| format!("k={pegs} n={discs}: {fault}"))
        });
        let most: Vec<String> = self.0.iter().map(|(_, discs)| discs.to_string()).collect();
        let checked = match self.0[..] {
            [(pegs, discs)] => format!("k={pegs} n<={discs}"),
            _ => format!("k=3..{MOST_PEGS} n<={}", most.join("/")),
        };
        Finding::new(claim, statement, checked, witness)
    }
}

pub(super) struct Evidence {
    pub states: u64,
    pub reach: Reach,
    /// By pegs, discs and targets.
    spreads: HashMap<[u32; 3], u64>,
    /// By pegs and discs.
    graphs: HashMap<[u32; 2], (Census, Vec<u64>)>,
}

impl Evidence {
    pub fn gather(states: u64, context: &Context) -> Result<Evidence, Error> {
        if states < LEAST_STATES {
            return Err(Error::Input(format!(
                "too few to test; give --states {LEAST_STATES} or more"
            )));
        }
        let reach = Reach::of(states);
        let (mut found, mut graphs) = (HashMap::new(), HashMap::new());
        // What is out of reach is refused before any time is spent on the rest.
        for &(pegs, most) in &reach.0 {
            crate::search::optimal::admit_spreads(pegs as usize, most, context)?;
        }
        for &(pegs, most) in &reach.0 {
            let (discs, targets): (Vec<u32>, Vec<u32>) =
                ((0..=most).collect(), (1..pegs).collect());
            spreads(pegs as usize, &discs, &targets, context, |discs, targets, moves| {
                found.insert([pegs, discs, targets], moves);
            })?;
            shortest_paths(pegs as usize, &discs[1..], context, |graph| {
                graphs.insert([pegs, graph.discs()], (Census::of(&graph)?, lex_least(&graph)?));
                Ok::<(), Error>(())
            })?;
        }
        Ok(Evidence { states, reach, spreads: found, graphs })
    }

    /// S(n, k, m).
    pub fn spread(&self, pegs: u32, discs: u32, targets: u32) -> u64 {
        self.spreads[&[pegs, discs, targets]]
    }

    /// T(n, k), from a search all the way to the goal.
    pub fn moves(&self, pegs: u32, discs: u32) -> u64 {
        self.spread(pegs, discs, 1)
    }

    /// T(n, k) - T(n - 1, k).
    pub fn journey(&self, pegs: u32, discs: u32) -> u64 {
        self.moves(pegs, discs) - self.moves(pegs, discs - 1)
    }

    pub fn census(&self, pegs: u32, discs: u32) -> &Census {
        &self.graphs[&[pegs, discs]].0
    }

    /// The lexicographically least journey vector: j(1), ..., j(n) of Definition 2.
    pub fn vector(&self, pegs: u32, discs: u32) -> &[u64] {
        &self.graphs[&[pegs, discs]].1
    }
}

/// Describes a difference, if there is one.
pub(super) fn differs<T: PartialEq + std::fmt::Display>(found: T, claimed: T) -> Option<String> {
    (found != claimed).then(|| format!("found {found}, claimed {claimed}"))
}
