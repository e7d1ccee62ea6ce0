//! A constructed solution, which can be entered at any move.

use std::io::Write;

use super::writer::{Lines, write_in_parts};
use super::{Position, Size};
use crate::lab::Error;
use crate::lab::table::Format;
use crate::puzzle::{Move, Peg};
use crate::theory::{Construction, Rule, Split, ThreePegs};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Method {
    /// Any pegs: park the top discs, move the rest without that peg, fetch the top discs
    #[default]
    FrameStewart,
    /// Three pegs: all but the largest disc, the largest, then the others again
    Recursive,
    /// Three pegs: the smallest disc circles, and every other move is forced
    Triangular,
    /// Three pegs: the legal move between each pair of pegs in turn
    Loop,
    /// Three pegs: the disc whose bit changes in the Gray code
    #[value(alias = "gray-code")]
    Gray,
}

#[derive(Debug, Clone)]
pub struct Plan {
    size: Size,
    rule: Option<Rule>,
    start: Construction,
}

impl Plan {
    pub fn new(size: Size, method: Method, split: Split) -> Result<Plan, Error> {
        let Size { pegs, discs } = size;
        if method != Method::FrameStewart && pegs != 3 {
            let remedy = "give --pegs 3 or --method frame-stewart";
            return Err(Error::Input(format!("that method is for three pegs; {remedy}")));
        }
        let start = Construction::with_split(pegs, discs, split).ok_or_else(|| {
            Error::Input(match (pegs, discs) {
                (_, ..2) => "fewer than two discs cannot be split; leave out --split".into(),
                (3, _) => format!("on three pegs the only split is {}", discs - 1),
                _ => format!("a split parks some discs and not all; give 1 to {}", discs - 1),
            })
        })?;
        let rule = match method {
            // On three pegs, the Frame-Stewart construction is the classical recursion.
            Method::FrameStewart | Method::Recursive => None,
            Method::Triangular => Some(Rule::Triangular(Rule::first_target(discs))),
            Method::Loop => Some(Rule::Loop),
            Method::Gray => Some(Rule::Gray),
        };
        Ok(Plan { size, rule, start })
    }

    /// The number of moves, or `u128::MAX` if that is less.
    pub fn length(&self) -> u128 {
        self.start.length()
    }

    pub fn moves(&self) -> Box<dyn Iterator<Item = Move>> {
        match self.rule {
            None => Box::new(self.start.clone()),
            Some(rule) => Box::new(ThreePegs::new(rule, self.size.discs)),
        }
    }

    pub fn position_after(&self, moves: u128) -> Result<Position, Error> {
        self.check_reaches(moves)?;
        Ok(Position::new(self.size, self.after(moves).position(Peg(self.size.pegs - 1))))
    }

    /// Fails if the solution has fewer moves.
    pub fn check_reaches(&self, moves: u128) -> Result<(), Error> {
        match self.length() {
            length if length >= moves => Ok(()),
            length => Err(Error::Input(format!(
                "the solution has {length} moves, which is fewer than {moves}; give a smaller number"
            ))),
        }
    }

    /// Writes at most `take` moves, those that follow the first `skip`.
    pub fn write(
        &self,
        skip: u128,
        take: u128,
        format: Format,
        out: &mut (impl Write + Send),
    ) -> Result<(), Error> {
        self.check_reaches(skip)?;
        let moves = skip..skip.saturating_add(take).min(self.length());
        let lines = Lines::new(self.size, format)?;
        write_in_parts(&lines, moves, out, |made, count, text| match self.rule {
            None => self.after(made).spell(count, text, |step, text| lines.spell(step, text)),
            Some(rule) => {
                lines.append(ThreePegs::after(rule, self.size.discs, made).take(count), text)
            }
        })
    }

    fn after(&self, moves: u128) -> Construction {
        let mut rest = self.start.clone();
        rest.jump(moves);
        rest
    }
}
