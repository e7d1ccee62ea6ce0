//! The greatest and the least eccentricity of the state graph.

use super::{check_connected, describe};
use crate::lab::Error;
use crate::lab::table::{Cell, Table};
use crate::puzzle::Puzzle;
use crate::search::{Context, Extremes, estimate, extremes};
use crate::theory::frame_stewart_u64;

pub fn diameter(puzzle: &Puzzle, context: &Context) -> Result<Extremes, Error> {
    check_connected(puzzle.pegs(), puzzle.discs())?;
    let what = format!("the diameter for {}", describe(puzzle));
    estimate::extremes(puzzle).admit(&what, &context.budget)?;
    Ok(extremes(puzzle, context)?)
}

/// `from` and `to` are a diameter apart, and no state is more than the radius from `centre`.
pub fn diameter_table(results: &[(Puzzle, Extremes)]) -> Table {
    let mut table = Table::new(&[
        "pegs",
        "discs",
        "diameter",
        "radius",
        "frame_stewart",
        "from",
        "to",
        "centre",
        "searches",
    ]);
    for (puzzle, Extremes { diameter, radius, sweeps }) in results {
        let state = |state| Cell::Text(puzzle.notation(state));
        table.push(vec![
            puzzle.pegs().into(),
            puzzle.discs().into(),
            Cell::Number(diameter.moves),
            Cell::Number(radius.moves),
            Cell::Number(frame_stewart_u64(puzzle.pegs() as u32, puzzle.discs())),
            state(diameter.from),
            state(diameter.to),
            state(radius.from),
            Cell::Number(*sweeps),
        ]);
    }
    if results.iter().all(|(puzzle, _)| puzzle.pegs() == results[0].0.pegs()) {
        table = table.with_sequence("discs", "diameter");
    }
    table
}
