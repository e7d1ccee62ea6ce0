//! How often each disc moves in optimal solutions.
//!
//! Any two paths to an opening make a solution, so whatever is least or most over solutions is
//! reached by one path taken twice.

use super::ShortestPaths;
use super::graph::Parent;
use crate::puzzle::{Disc, Move};
use crate::store::Halt;

/// A way for an optimal solution to stand out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extreme {
    /// The largest disc moves least, then the next largest, and so on.
    Lexicographic,
    Least(Disc),
    Most(Disc),
}

impl ShortestPaths {
    /// An optimal solution that is extreme in this way.
    pub fn witness(&self, extreme: Extreme) -> Result<Vec<Move>, Halt> {
        let count = |counted: Disc, sign: i64| {
            self.cheapest(0, 0, move |moves, disc| moves + if disc == counted { sign } else { 0 })
        };
        let half = match extreme {
            Extreme::Least(disc) => count(disc, 1),
            Extreme::Most(disc) => count(disc, -1),
            Extreme::Lexicographic => {
                let discs = self.puzzle.discs() as usize;
                self.cheapest(vec![0u32; discs], 24 + 4 * discs, |journeys, disc| {
                    let mut journeys = journeys.clone();
                    journeys[discs - 1 - disc.index()] += 1;
                    journeys
                })
            }
        }?;
        Ok(self.solution(&half, &half))
    }

    /// The path to an opening of the least cost. `add` must keep the order of costs, each of
    /// which takes `heap` bytes beside itself.
    fn cheapest<C: Ord + Send + Sync>(
        &self,
        nothing: C,
        heap: usize,
        add: impl Fn(&C, Disc) -> C + Sync,
    ) -> Result<Vec<Move>, Halt> {
        let widest = self.levels.iter().map(|level| level.states.len()).max().unwrap_or(0);
        let costs = 3 * widest * (size_of::<(C, Parent)>() + heap);
        let _lease = self.context.budget.lease(costs + self.states() * size_of::<Parent>())?;
        let (mut costs, mut best) = (vec![nothing], Vec::<Vec<Parent>>::new());
        for depth in 1..self.levels.len() {
            let cheapest = self.map_level(depth, |parents| {
                let through =
                    |&parent: &Parent| (add(&costs[parent.at as usize], parent.disc), parent);
                parents.iter().map(through).min_by(|a, b| a.0.cmp(&b.0)).expect("it has a parent")
            })?;
            let parents;
            (costs, parents) = cheapest.into_iter().unzip();
            best.push(parents);
        }
        let mut place = (0..costs.len()).min_by_key(|&at| &costs[at]).expect("there is an opening");
        Ok(self.path_to(self.ends()[place], |depth, disc, at| {
            let parent = best[depth][place];
            let taken = parent.disc == disc && parent.at as usize == at;
            place = if taken { at } else { place };
            taken
        }))
    }
}
