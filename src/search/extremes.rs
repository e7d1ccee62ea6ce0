//! The diameter and the radius of the state graph, from the sweeps of a few states.
//!
//! A sweep from v gives its eccentricity e(v), and bounds that of every other state x:
//! max(d, e(v) - d) <= e(x) <= e(v) + d, where d is their distance. States of one orbit share
//! their eccentricity, so an orbit needs no sweep once the bounds rule out any one of its states.

use std::sync::Arc;

use super::block::{Layer, Marks, Region, Space, Sweep};
use super::{Context, Progress};
use crate::puzzle::{Peg, PegSet, Puzzle, State, Symmetry};
use crate::store::Halt;

/// A state, one of those farthest from it, and their distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub from: State,
    pub to: State,
    pub moves: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extremes {
    pub diameter: Span,
    pub radius: Span,
    /// How many complete searches it took.
    pub sweeps: u64,
}

/// The graph must be connected, and its moves reversible.
pub fn extremes(puzzle: &Puzzle, context: &Context) -> Result<Extremes, Halt> {
    let (space, start) = (Space::new(puzzle, Symmetry::none()), puzzle.perfect(Peg::SOURCE));
    let span = |moves| Span { from: start, to: start, moves };
    let mut survey = Survey {
        symmetry: Symmetry::new(puzzle.graph(), PegSet::default()),
        found: Extremes { diameter: span(0), radius: span(u64::MAX), sweeps: 0 },
        not_wider: Marks::new(&space, &context.budget)?,
        not_nearer: Marks::new(&space, &context.budget)?,
        space,
        context,
    };
    let task = format!("diameter, {} pegs, {} discs", puzzle.pegs(), puzzle.discs());
    let orbits = survey.symmetry.orbits(puzzle.pegs(), puzzle.discs()) as u64;
    let anywhere: PegSet = Peg::all(puzzle.pegs()).collect();
    let mut states = 0;
    for (state, step) in survey.symmetry.least_states(puzzle, |_| anywhere).zip(0..) {
        context.budget.check_time()?;
        let central = !survey.is_marked(&survey.not_nearer, state);
        if central || !survey.is_marked(&survey.not_wider, state) {
            let (span, visited) = survey.sweep(state)?;
            states += visited;
            // What is far from one would-be centre is far from many.
            if central {
                states += survey.sweep(span.to)?.1;
            }
            context.report(Progress { task: &task, step, steps: Some(orbits), states });
        }
    }
    Ok(survey.found)
}

struct Survey<'a> {
    /// Without symmetry, so that every sweep fits the marks.
    space: Arc<Space>,
    symmetry: Symmetry,
    found: Extremes,
    /// States whose eccentricity is at most the greatest found.
    not_wider: Marks,
    /// States whose eccentricity is at least the least found.
    not_nearer: Marks,
    context: &'a Context,
}

impl Survey<'_> {
    fn is_marked(&self, marks: &Marks, state: State) -> bool {
        self.symmetry.orbit(self.space.puzzle(), state).any(|image| marks.contains(image))
    }

    /// The span of `from`, and the number of states visited.
    fn sweep(&mut self, from: State) -> Result<(Span, u64), Halt> {
        let mut sweep = Sweep::new(&Region::state(&self.space, from), self.context)?;
        let mut layers = Vec::new();
        while !sweep.layer().is_empty() {
            layers.push(sweep.layer().clone());
            sweep.step()?;
        }
        let farthest = layers.last().and_then(|layer| layer.states().min());
        let span = Span { from, to: farthest.unwrap_or(from), moves: layers.len() as u64 - 1 };
        let Extremes { diameter, radius, sweeps } = &mut self.found;
        *sweeps += 1;
        if span.moves > diameter.moves {
            *diameter = span;
        }
        if span.moves < radius.moves {
            *radius = span;
        }

        let (diameter, radius) = (diameter.moves, radius.moves);
        let reach = self.open_reach(&layers);
        for (layer, depth) in layers.iter().zip(0..) {
            if depth + reach <= diameter {
                self.not_wider.insert(layer)?;
            }
            if depth.max(span.moves - depth) >= radius {
                self.not_nearer.insert(layer)?;
            }
        }
        Ok((span, sweep.visited()))
    }

    /// A depth beyond which every state is marked `not_wider`. Both ends of a longer path than any
    /// found are unmarked, so this depth can stand for the eccentricity in the upper bound.
    fn open_reach(&self, layers: &[Layer]) -> u64 {
        // Looking at states one by one must stay cheaper than the sweep was.
        let mut looks = layers.iter().map(Layer::blocks).sum::<u64>() / 16;
        let mut is_closed = |state| {
            let images = self.symmetry.orbit(self.space.puzzle(), state);
            let mut affordable = images.take_while(|_| {
                looks = looks.saturating_sub(1);
                looks > 0
            });
            affordable.any(|image| self.not_wider.contains(image))
        };
        layers.iter().rposition(|layer| !layer.states().all(&mut is_closed)).unwrap_or(0) as u64
    }
}
