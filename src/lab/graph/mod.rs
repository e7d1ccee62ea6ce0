//! The whole state graph: layers, distances and diameters.

mod diameter;
mod distance;
mod explore;

pub use diameter::{diameter, diameter_table};
pub use distance::{Distance, Method, distance};
pub use explore::{Exploration, explore};

use super::{Error, Numbers};
use crate::puzzle::{PegGraph, Puzzle};
use crate::store::Halt;

/// Runs `work` on each puzzle of two lists. Where one is out of reach, the rest on those pegs are
/// left out, and the cause is returned beside the results.
pub fn survey<T>(
    pegs: &Numbers,
    discs: &Numbers,
    mut work: impl FnMut(&Puzzle) -> Result<T, Error>,
) -> Result<(Vec<T>, Vec<Halt>), Error> {
    pegs.check_rows(discs)?;
    let graphs = pegs.iter().map(|pegs| PegGraph::complete(pegs as usize));
    let graphs = graphs.collect::<Result<Vec<_>, _>>()?;
    check_connected(pegs.least() as usize, discs.greatest())?;
    let (mut results, mut halts) = (Vec::new(), Vec::new());
    for graph in graphs {
        let row = discs.iter().try_for_each(|discs| {
            let puzzle = Puzzle::new(graph, discs);
            results.push(work(&puzzle.map_err(|error| Halt::OutOfReach(error.to_string()))?)?);
            Ok(())
        });
        match row {
            Err(Error::Halt(halt)) => halts.push(halt),
            other => other?,
        }
    }
    halts.dedup();
    Ok((results, halts))
}

fn check_connected(pegs: usize, discs: u32) -> Result<(), Error> {
    if pegs == 2 && discs > 1 {
        let cause =
            "on two pegs only the smallest disc ever moves, so most states cannot be reached";
        return Err(Error::Input(format!("{cause}; use three pegs or more")));
    }
    Ok(())
}

fn describe(puzzle: &Puzzle) -> String {
    format!("{} pegs, {} discs", puzzle.pegs(), puzzle.discs())
}
