//! The least number of moves between two states.

use std::time::Duration;

use super::{check_connected, describe};
use crate::lab::Error;
use crate::lab::table::{Cell, Table};
use crate::puzzle::{Board, Disc, Move, Puzzle, State};
use crate::search::{Context, Meeting, estimate, guided_meeting, shortest_path};
use crate::store::Halt;

/// How long a search may try although typical states of that size are out of reach.
const TRIAL: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Method {
    /// Breadth-first search from both ends
    #[default]
    Bidirectional,
    /// The same, pruned by pattern databases
    Heuristic,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Distance {
    pub puzzle: Puzzle,
    pub from: State,
    pub to: State,
    pub moves: u64,
    /// A shortest path that has been replayed, if one was asked for.
    pub path: Option<Vec<Move>>,
}

pub fn distance(
    puzzle: &Puzzle,
    [from, to]: [State; 2],
    method: Method,
    with_path: bool,
    context: &Context,
) -> Result<Distance, Error> {
    // The largest discs that are already in place are in nobody's way, and never move.
    let differs = |&disc: &Disc| puzzle.peg_of(from, disc) != puzzle.peg_of(to, disc);
    let moving = Disc::all(puzzle.discs()).rfind(differs).map_or(0, |disc| disc.0);
    check_connected(puzzle.pegs(), moving)?;
    let part = Puzzle::new(*puzzle.graph(), moving)?;
    let ends = [from, to].map(|state| {
        let copy = |end, disc| part.with(end, disc, puzzle.peg_of(state, disc));
        Disc::all(moving).fold(State::default(), copy)
    });

    let what = format!("a search between states this far apart, on {},", describe(&part));
    let (moves, path) = match estimate::between_states(&part).admit(&what, &context.budget) {
        Ok(()) => search(&part, ends, method, with_path, context)?,
        // The states may be near each other, and only a search can tell.
        Err(refusal) => {
            let trial = context.with_budget(context.budget.within(TRIAL));
            search(&part, ends, Method::Bidirectional, with_path, &trial).map_err(|_| refusal)?
        }
    };
    let found = Distance { puzzle: *puzzle, from, to, moves, path };
    found.replay()?;
    Ok(found)
}

fn search(
    puzzle: &Puzzle,
    [from, to]: [State; 2],
    method: Method,
    with_path: bool,
    context: &Context,
) -> Result<(u64, Option<Vec<Move>>), Halt> {
    const CONNECTED: &str = "the state graph is connected";
    let path =
        |from, to| Ok::<_, Halt>(shortest_path(puzzle, from, to, context)?.expect(CONNECTED));
    Ok(match method {
        Method::Bidirectional if with_path => {
            let path = path(from, to)?;
            (path.len() as u64, Some(path))
        }
        Method::Bidirectional => {
            let mut meeting = Meeting::new(puzzle, from, to, context)?;
            meeting.run("distance", context, |_, sweep| sweep.step())?.expect(CONNECTED);
            (meeting.depth(), None)
        }
        Method::Heuristic => {
            let (moves, middle) = guided_meeting(puzzle, from, to, context)?;
            let halves = || Ok::<_, Halt>([path(from, middle)?, path(middle, to)?].concat());
            (moves, with_path.then(halves).transpose()?)
        }
    })
}

impl Distance {
    fn replay(&self) -> Result<(), Error> {
        let Some(path) = &self.path else { return Ok(()) };
        let mut board = Board::from_state(&self.puzzle, self.from);
        let played = board.replay(path.iter().copied());
        let played =
            played.map_err(|cause| Error::Check(format!("the path is illegal: {cause}")))?;
        if played != self.moves || board != Board::from_state(&self.puzzle, self.to) {
            return Err(Error::Check(format!("the path does not arrive in {} moves", self.moves)));
        }
        Ok(())
    }

    /// One row. Its path, if it has one, is `DISC FROM TO` for each move, with semicolons between.
    pub fn table(&self) -> Table {
        const COLUMNS: &[&str] = &["from", "to", "distance", "path"];
        let state = |state| Cell::Text(self.puzzle.notation(state));
        let mut row = vec![state(self.from), state(self.to), Cell::Number(self.moves)];
        if let Some(path) = &self.path {
            row.push(Cell::Text(path.iter().map(Move::to_string).collect::<Vec<_>>().join("; ")));
        }
        let mut table = Table::new(&COLUMNS[..row.len()]);
        table.push(row);
        table
    }
}
