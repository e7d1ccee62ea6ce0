use std::io::{BufWriter, stdout};

use benares::lab::journeys::{Choice, distributions, graph, solutions, write_solutions};

use super::{Puzzles, print};
use crate::cli::options::{Limits, Output};
use crate::cli::{Outcome, Status, progress};

/// Counts, lists or samples the optimal solutions, and finds their main distributions
///
/// A main distribution is the multiset of stack heights when the largest disc moves. `paper` is
/// their number by Jörgensen's upper limits on the heights, and `predicted` with lower limits too.
/// `positions` counts the labelled positions behind them, and `non_towers` those with a stack
/// that skips a size.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  benares solutions --pegs 4 --discs 1..16 --format bfile
  benares solutions --pegs 5 --discs 8 --distributions
  benares solutions --pegs 4 --discs 4 --list
  benares solutions --pegs 5 --discs 12 --sample 3 --seed 7")]
pub struct Args {
    #[command(flatten)]
    puzzles: Puzzles,
    /// Give a row to each main distribution
    #[arg(long, group = "view")]
    distributions: bool,
    /// Write the solutions themselves: the first N, or all
    #[arg(long, value_name = "N", group = "view")]
    list: Option<Option<u64>>,
    /// Write N solutions, each drawn uniformly from all
    #[arg(long, value_name = "N", group = "view")]
    sample: Option<u64>,
    /// The same seed draws the same sample
    #[arg(long, default_value_t = 0, requires = "sample")]
    seed: u64,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Outcome {
        let context = self.limits.context()?;
        let (option, choice) = match (self.list, self.sample) {
            (Some(count), _) => ("--list", Choice::First(count.unwrap_or(u64::MAX))),
            (_, Some(count)) => ("--sample", Choice::Sample { count, seed: self.seed }),
            (None, None) => {
                let view = if self.distributions { distributions } else { solutions };
                return print(
                    view(&self.puzzles.pegs, &self.puzzles.discs, &context)?,
                    &self.output,
                );
            }
        };
        let (pegs, discs) = self.puzzles.one(option)?;
        let graph = graph(pegs, discs, &context)?;
        progress::clear();
        let mut out = BufWriter::new(stdout().lock());
        write_solutions(&graph, choice, self.output.format, &context, &mut out)?;
        Ok(Status::Done)
    }
}
