use std::io::{Write, stdout};
use std::num::IntErrorKind;

use benares::lab::Error;
use benares::lab::moves::{Method, Plan, Size};
use benares::theory::{Split, frame_stewart_u128};

use crate::cli::options::Output;
use crate::cli::{Outcome, Status, progress};

/// Streams a solution from peg 0 to the last, as DISC FROM TO a line
#[derive(clap::Args)]
#[command(after_help = "Examples:
  benares solve --pegs 4 --discs 10
  benares solve --pegs 3 --discs 64 --method gray | head
  benares solve --pegs 3 --discs 64 --move 9223372036854775808
  benares solve --pegs 3 --discs 64 --state-after 1000000000000")]
pub struct Args {
    /// How many pegs
    #[arg(long)]
    pegs: u32,
    /// How many discs
    #[arg(long, alias = "disks")]
    discs: u32,
    #[command(flatten)]
    choice: Choice,
    /// Start after this many moves, without making them
    #[arg(long, value_name = "K", value_parser = move_number)]
    skip: Option<u128>,
    /// Stop after writing this many moves
    #[arg(long, value_name = "N", value_parser = move_number)]
    take: Option<u128>,
    /// Write only move K; the first is move 1
    #[arg(long = "move", value_name = "K", value_parser = move_number, conflicts_with_all = ["skip", "take"])]
    only: Option<u128>,
    /// Write only the state after K moves: one peg a disc, largest disc first
    #[arg(long, value_name = "K", value_parser = move_number, conflicts_with_all = ["skip", "take", "only"])]
    state_after: Option<u128>,
    #[command(flatten)]
    output: Output,
}

/// Which solution to construct.
#[derive(clap::Args)]
pub struct Choice {
    /// How to construct the solution
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    method: Method,
    /// The top discs to park: `least` or `greatest` optimal, or a number for the first split
    #[arg(long, default_value = "least", value_parser = split)]
    split: Split,
}

impl Choice {
    pub fn plan(&self, pegs: u32, discs: u32) -> Result<Plan, Error> {
        let plan = Plan::new(Size::new(pegs, discs)?, self.method, self.split)?;
        let least = frame_stewart_u128(pegs, discs);
        if plan.length() > least {
            progress::note(format_args!(
                "That split is not optimal: the best takes {least} moves."
            ));
        }
        Ok(plan)
    }
}

impl Args {
    pub fn run(self) -> Outcome {
        let plan = self.choice.plan(self.pegs, self.discs)?;
        let format = self.output.format;
        match (self.state_after, self.only) {
            (Some(moves), _) if format == Default::default() => {
                writeln!(stdout(), "{}", plan.position_after(moves)?)?;
            }
            (Some(moves), _) => self.output.print(&plan.position_after(moves)?.table(moves))?,
            (_, Some(0)) => return Err(Error::Input("moves count from 1; give --move 1".into())),
            (_, Some(number)) => {
                plan.check_reaches(number)?;
                plan.write(number - 1, 1, format, &mut stdout())?;
            }
            (None, None) => {
                let (skip, take) = (self.skip.unwrap_or(0), self.take.unwrap_or(u128::MAX));
                plan.write(skip, take, format, &mut stdout())?;
            }
        }
        Ok(Status::Done)
    }
}

pub fn move_number(text: &str) -> Result<u128, String> {
    const MOST: u128 = 1 << 127;
    match text.replace([',', '_'], "").parse::<u128>() {
        Ok(number @ ..=MOST) => Ok(number),
        Err(error) if *error.kind() != IntErrorKind::PosOverflow => {
            Err("write a whole number of moves".into())
        }
        _ => Err(format!("the most is 2^127, {MOST}")),
    }
}

fn split(text: &str) -> Result<Split, &'static str> {
    match text.to_lowercase().as_str() {
        "least" => Ok(Split::Least),
        "greatest" => Ok(Split::Greatest),
        number => number.parse().map(Split::First).or(Err("write least, greatest or a number")),
    }
}
