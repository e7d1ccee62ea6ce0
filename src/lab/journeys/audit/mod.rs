//! Tests the checkable claims of Jörgensen's paper (arXiv 1204.4411) and of an encyclopedia
//! article on the puzzle. Only the claims are written down here; every verdict is computed.

mod article;
mod evidence;
mod examples;
mod lemmas;
mod theorems;

use evidence::Evidence;

use crate::lab::Error;
use crate::lab::table::{Cell, Table};
use crate::search::Context;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub claim: &'static str,
    pub statement: &'static str,
    /// The cases that were tried.
    pub checked: String,
    /// The counterexample with the fewest discs, then the fewest pegs. `None` if the claim holds.
    pub witness: Option<String>,
}

impl Finding {
    fn new(
        claim: &'static str,
        statement: &'static str,
        checked: impl ToString,
        witness: Option<String>,
    ) -> Finding {
        Finding { claim, statement, checked: checked.to_string(), witness }
    }
}

/// Tests every claim on the puzzles of 3 to 8 pegs that have at most `states` states.
pub fn audit(states: u64, context: &Context) -> Result<Vec<Finding>, Error> {
    let evidence = Evidence::gather(states, context)?;
    Ok([
        lemmas::findings(&evidence, context)?,
        theorems::findings(&evidence),
        examples::findings(context)?,
        article::findings(&evidence),
    ]
    .concat())
}

pub fn audit_table(findings: &[Finding]) -> Table {
    let mut table = Table::new(&["claim", "verdict", "checked", "witness", "statement"]);
    for Finding { claim, statement, checked, witness } in findings {
        let verdict = if witness.is_some() { "fails" } else { "holds" };
        let [claim, verdict, checked, statement] =
            [claim, verdict, checked, statement].map(Cell::text);
        table.push(vec![
            claim,
            verdict,
            checked,
            witness.clone().map(Cell::Text).into(),
            statement,
        ]);
    }
    table
}
