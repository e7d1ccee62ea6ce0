//! S(n, k, m) by search, beside the tower distribution lemma.

use num_bigint::BigUint;

use super::{Report, check_pegs};
use crate::lab::table::{Cell, Table};
use crate::lab::{Error, Numbers};
use crate::search::Context;
use crate::search::optimal::spreads;
use crate::theory::tower_distribution;

/// A row for each number of pegs, discs and targets. Without `targets`, every number is taken;
/// otherwise those that the pegs allow.
pub fn distribute(
    pegs: &Numbers,
    discs: &Numbers,
    targets: Option<&Numbers>,
    context: &Context,
) -> Result<Report, Error> {
    pegs.iter().try_for_each(check_pegs)?;
    if targets.is_some_and(|targets| targets.least() == 0 || targets.greatest() >= pegs.greatest())
    {
        let most = pegs.greatest() - 1;
        return Err(Error::Input(format!("the source is no target; give --targets 1 to {most}")));
    }
    let table = Table::new(&["pegs", "discs", "targets", "moves", "formula"]);
    let mut report = Report::new(table.with_sequence("discs", "moves"));
    for pegs in pegs.iter() {
        let wanted = |number: &u32| targets.is_none_or(|list| list.as_slice().contains(number));
        let (targets, mut found): (Vec<u32>, _) = ((1..pegs).filter(wanted).collect(), Vec::new());
        let add = |discs, targets, moves| found.push((discs, targets, moves));
        report.halts.extend(spreads(pegs as usize, discs.as_slice(), &targets, context, add).err());
        found.sort_unstable();
        for (discs, targets, moves) in found {
            let formula = tower_distribution(pegs, discs, targets).expect("the pegs allow it");
            // Towers can always be built one by one, so a search that needs more is at fault.
            if BigUint::from(moves) > formula {
                return Err(Error::Check(format!(
                    "S({discs}, {pegs}, {targets}) came out too large"
                )));
            }
            report.refuted |= BigUint::from(moves) < formula;
            let [pegs, discs, targets] = [pegs, discs, targets].map(Cell::from);
            report.table.push(vec![
                pegs,
                discs,
                targets,
                Cell::Number(moves),
                Cell::Count(formula),
            ]);
        }
    }
    Ok(report)
}
