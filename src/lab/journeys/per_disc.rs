//! How often each disc moves, over all optimal solutions, beside the journey theorem.

use super::{Report, replayed};
use crate::lab::table::{Cell, Table};
use crate::lab::{Error, Numbers};
use crate::puzzle::{Disc, Move};
use crate::search::Context;
use crate::search::optimal::{Extreme, ShortestPaths};
use crate::theory::journey_exponent;

/// Moves by disc, largest disc first. Each number is counted in a replayed solution.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Journeys {
    pub least: Vec<u64>,
    pub most: Vec<u64>,
    /// The lexicographically least journey vector.
    pub lex_least: Vec<u64>,
}

impl Journeys {
    pub fn of(graph: &ShortestPaths) -> Result<Journeys, Error> {
        let each = |extreme: fn(Disc) -> Extreme| {
            let moves = |disc| Ok(journey(&witness(graph, extreme(disc))?, disc));
            Disc::all(graph.discs()).rev().map(moves).collect::<Result<_, Error>>()
        };
        let (least, most) = (each(Extreme::Least)?, each(Extreme::Most)?);
        Ok(Journeys { least, most, lex_least: lex_least(graph)? })
    }
}

pub(super) fn lex_least(graph: &ShortestPaths) -> Result<Vec<u64>, Error> {
    let moves = witness(graph, Extreme::Lexicographic)?;
    Ok(Disc::all(graph.discs()).rev().map(|disc| journey(&moves, disc)).collect())
}

pub(super) fn sorted(journeys: &[u64]) -> Vec<u64> {
    let mut sorted = journeys.to_vec();
    sorted.sort_unstable();
    sorted
}

/// J(1), ..., J(`discs`) by the journey theorem, for a puzzle that a search can settle.
pub(super) fn predicted(pegs: u32, discs: u32) -> Vec<u64> {
    (1..=discs).map(|rank| 1 << journey_exponent(pegs, rank)).collect()
}

fn journey(moves: &[Move], disc: Disc) -> u64 {
    moves.iter().filter(|step| step.disc == disc).count() as u64
}

/// A replayed optimal solution that is extreme in this way.
pub fn witness(graph: &ShortestPaths, extreme: Extreme) -> Result<Vec<Move>, Error> {
    replayed(graph, graph.witness(extreme)?)
}

/// A row for each disc, largest first. The theorem speaks of the sorted vector, so `predicted`
/// is to be compared with `sorted`, and need not lie between `least` and `most`.
pub fn journeys(pegs: &Numbers, discs: &Numbers, context: &Context) -> Result<Report, Error> {
    let columns = &["pegs", "discs", "disc", "predicted", "least", "most", "lex_least", "sorted"];
    Report::new(Table::new(columns)).add_graphs(pegs, discs, context, None, |graph| {
        let (pegs, discs) = (graph.pegs() as u32, graph.discs());
        let Journeys { least, most, lex_least } = Journeys::of(graph)?;
        let sorted = sorted(&lex_least);
        let vectors = [predicted(pegs, discs), least, most, lex_least, sorted];
        let row = |(at, Disc(disc))| {
            let journeys = vectors.iter().map(|vector| Cell::Number(vector[at]));
            [pegs, discs, disc].map(Cell::from).into_iter().chain(journeys).collect()
        };
        Ok(Disc::all(discs).rev().enumerate().map(row).collect())
    })
}
