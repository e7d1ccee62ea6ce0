//! A small state graph in the DOT language of Graphviz, with the shortest solutions marked.

use super::Size;
use crate::lab::Error;
use crate::puzzle::{Peg, Puzzle};
use crate::search::optimal::Distances;

/// Graphviz takes minutes to lay out more.
const MOST_STATES: u64 = 10_000;

const MARKED: &str = "color=\"#d95342\"";

pub fn state_graph(Size { pegs, discs }: Size) -> Result<String, Error> {
    if u64::from(pegs).saturating_pow(discs) > MOST_STATES {
        return Err(Error::Input(format!(
            "the graph has {pegs}^{discs} states and a drawing holds {MOST_STATES}; give fewer discs"
        )));
    }
    let puzzle = Puzzle::complete(pegs as usize, discs)?;
    let (start, goal) = (puzzle.perfect(Peg::SOURCE), puzzle.perfect(Peg(pegs - 1)));
    let (out, back) = (Distances::from(&puzzle, start), Distances::from(&puzzle, goal));
    let length = out.of(goal);
    let name = |state| format!("\"{}\"", puzzle.notation(state));
    let mut dot = format!(
        "graph hanoi {{\n  label=\"{discs} discs on {pegs} pegs: the solutions of {length} moves\"\n  \
         layout=neato overlap=scale outputorder=edgesfirst fontname=Helvetica\n  \
         node [shape=box style=\"rounded,filled\" fillcolor=white color=gray60 fontname=Helvetica \
         fontsize=10 width=0 height=0 margin=0.04]\n  edge [color=gray75]\n"
    );
    for &state in out.states() {
        dot += &match out.of(state) + back.of(state) == length {
            true if state == start || state == goal => {
                format!("  {} [{MARKED} fillcolor=\"#d95342\" fontcolor=white]\n", name(state))
            }
            true => format!("  {} [{MARKED} fillcolor=\"#fbe3df\"]\n", name(state)),
            false => format!("  {}\n", name(state)),
        };
    }
    for &a in out.states() {
        for (_, b) in puzzle.moves(a).filter(|&(_, b)| a < b) {
            let through = 1 + (out.of(a) + back.of(b)).min(out.of(b) + back.of(a));
            let mark =
                if through == length { format!(" [{MARKED} penwidth=2.5]") } else { "".into() };
            dot += &format!("  {} -- {}{mark}\n", name(a), name(b));
        }
    }
    Ok(dot + "}\n")
}
