//! Finds the states on shortest paths: one sweep out to the nearest openings, then back.
//!
//! The sweep leaves a trail of only some of its layers. The way back crosses each gap by spreading
//! from the states already known to lie on shortest paths, which are few, to the layer below.

use super::{ShortestPaths, within_reach};
use crate::puzzle::{Peg, Puzzle};
use crate::search::block::{Layer, Region, Sweep};
use crate::search::{Context, Progress, estimate};
use crate::store::Halt;

/// The trail keeps this many layers, or up to twice as many, until its gaps are the widest.
const LAYERS: u64 = 8;
const WIDEST_GAP: u64 = 16;

/// Layers of a sweep with their depths, rising from 0.
struct Trail(Vec<(u64, Layer)>);

impl Trail {
    fn add(&mut self, depth: u64, layer: &Layer) {
        let gap = 1 << (depth / LAYERS).clamp(1, WIDEST_GAP).ilog2();
        if depth == gap * LAYERS {
            self.0.retain(|(depth, _)| depth.is_multiple_of(gap));
        }
        if depth.is_multiple_of(gap) {
            self.0.push((depth, layer.clone()));
        }
    }

    /// Hands over the states on shortest paths to `ends`, a depth at a time from `depth` down.
    fn descend(
        &self,
        (mut depth, mut ends): (u64, Layer),
        context: &Context,
        mut visit: impl FnMut(&Layer) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        visit(&ends)?;
        let below = self.0.partition_point(|(kept, _)| *kept < depth);
        for (lower, kept) in self.0[..below].iter().rev() {
            // The i-th of these holds what is i + 1 moves from the ends.
            let mut near = vec![ends.neighbours(context)?];
            for _ in lower + 1..depth {
                near.push(near[near.len() - 1].neighbours(context)?);
            }
            // A state j moves above the kept layer that can reach the ends in the rest of the gap
            // is on a shortest path, and every state on one is such a state.
            let mut on_paths: Vec<Layer> = Vec::new();
            for near in near.into_iter().rev() {
                on_paths.push(match on_paths.last() {
                    None => near.intersection(kept, context)?,
                    Some(before) => before.neighbours(context)?.intersection(&near, context)?,
                });
            }
            on_paths.iter().rev().try_for_each(&mut visit)?;
            (depth, ends) = (*lower, on_paths.swap_remove(0));
        }
        Ok(())
    }
}

/// Hands `visit` the graph for each of `discs`, which rise from 1 or more, all from one sweep:
/// larger discs that stay on the source are in nobody's way. It takes 3 pegs or more.
pub fn shortest_paths<E: From<Halt>>(
    pegs: usize,
    discs: &[u32],
    context: &Context,
    mut visit: impl FnMut(ShortestPaths) -> Result<(), E>,
) -> Result<(), E> {
    assert!(pegs >= 3 && discs.is_sorted() && !discs.contains(&0), "no opening to search for");
    let (discs, beyond) = within_reach(pegs, discs, |n| estimate::to_opening(pegs, n), context);
    let Some(&most) = discs.last() else { return Ok(beyond?) };
    let puzzle = Puzzle::complete(pegs, most - 1).expect("a puzzle within reach fits");
    let mut sweep = Sweep::from_state(&puzzle, puzzle.perfect(Peg::SOURCE), context)?;
    let (space, mut trail) = (sweep.layer().space().clone(), Trail(Vec::new()));
    for &discs in discs {
        let task = format!("shortest paths, {pegs} pegs, {discs} discs");
        let openings = Region::openings(&space, discs - 1);
        while sweep.layer().states_in(&openings).next().is_none() {
            trail.add(sweep.depth(), sweep.layer());
            sweep.step()?;
            sweep.report(&task, None);
        }
        let nearest = Layer::of(&openings, context)?.intersection(sweep.layer(), context)?;
        let mut graph = ShortestPaths::new(pegs, discs, context)?;
        let (task, mut step) = (format!("{task}, going back"), 0);
        trail.descend((sweep.depth(), nearest), context, |layer| {
            let states = graph.states() as u64;
            context.report(Progress { task: &task, step, steps: Some(sweep.depth()), states });
            step += 1;
            graph.add_below(layer)
        })?;
        visit(graph.finish())?;
    }
    Ok(beyond?)
}
