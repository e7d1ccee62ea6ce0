//! Peg symmetry: relabellings that change neither the peg graph nor the pegs a search fixes.

use super::{Disc, MAX_PEGS, Move, Peg, PegGraph, PegSet, Puzzle, State};

/// A permutation of the pegs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Relabelling([u8; MAX_PEGS]);

impl Relabelling {
    pub fn identity() -> Self {
        Relabelling(std::array::from_fn(|peg| peg as u8))
    }

    /// Exchanges two pegs.
    pub fn swap(a: Peg, b: Peg) -> Self {
        let mut labels = Self::identity();
        labels.0.swap(a.index(), b.index());
        labels
    }

    pub fn peg(&self, peg: Peg) -> Peg {
        Peg(self.0[peg.index()].into())
    }

    pub fn of_move(&self, step: Move) -> Move {
        Move { from: self.peg(step.from), to: self.peg(step.to), ..step }
    }

    pub fn state(&self, puzzle: &Puzzle, state: State) -> State {
        Disc::all(puzzle.discs()).fold(state, |image, disc| {
            puzzle.with(image, disc, self.peg(puzzle.peg_of(state, disc)))
        })
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = *self;
        for (peg, &label) in self.0.iter().enumerate() {
            inverse.0[usize::from(label)] = peg as u8;
        }
        inverse
    }
}

/// The group that permutes interchangeable pegs among themselves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Symmetry {
    /// For each peg, the pegs that it may change places with, itself included.
    twins: [PegSet; MAX_PEGS],
}

impl Symmetry {
    /// All exchanges of two pegs that keep the graph and move no peg of `fixed`.
    pub fn new(graph: &PegGraph, fixed: PegSet) -> Self {
        let pegs = Peg::all(graph.pegs());
        let keeps_graph = |swap: Relabelling| {
            pegs.clone().all(|from| {
                let image: PegSet = graph.targets(from).iter().map(|to| swap.peg(to)).collect();
                image == graph.targets(swap.peg(from))
            })
        };
        let mut twins = std::array::from_fn(|peg| PegSet::default().with(Peg(peg as u32)));
        let free = pegs.clone().filter(|&peg| !fixed.contains(peg));
        for a in free.clone() {
            twins[a.index()] =
                free.clone().filter(|&b| keeps_graph(Relabelling::swap(a, b))).collect();
        }
        Symmetry { twins }
    }

    /// The relabelling that takes `state` to the least state of its orbit: from the largest
    /// disc down, each peg gets the lowest label left among its twins.
    pub fn canonical_labels(&self, puzzle: &Puzzle, state: State) -> Relabelling {
        let mut labels = Relabelling::identity();
        let (mut labelled, mut taken) = (PegSet::default(), PegSet::default());
        let by_disc = Disc::all(puzzle.discs()).rev().map(|disc| puzzle.peg_of(state, disc));
        for peg in by_disc.chain(Peg::all(puzzle.pegs())) {
            if !labelled.contains(peg) {
                let label = (self.twins[peg.index()].0 & !taken.0).trailing_zeros();
                labels.0[peg.index()] = label as u8;
                (labelled, taken) = (labelled.with(peg), taken.with(Peg(label)));
                if labelled.len() == puzzle.pegs() {
                    break;
                }
            }
        }
        labels
    }

    /// The least state of the orbit.
    pub fn canonical(&self, puzzle: &Puzzle, state: State) -> State {
        self.canonical_labels(puzzle, state).state(puzzle, state)
    }

    /// How many states share an orbit with one that occupies these pegs.
    pub fn orbit_size(&self, occupied: PegSet) -> u64 {
        let mut taken = PegSet::default();
        let choices = occupied.iter().map(|peg| {
            let left = PegSet(self.twins[peg.index()].0 & !taken.0).len();
            taken = taken.with(peg);
            left as u64
        });
        choices.product()
    }
}
