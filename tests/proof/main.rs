//! The certificate checker: true files pass, and forged, damaged and hostile ones do not.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod damage;
mod file;
mod forgeries;
mod fresh;

use benares::proof::{Error, Proved, check};

/// Written by the first release. Never write it again: later versions must still open it.
const FORMAT_1: &[u8] = include_bytes!("../data/format-1.proof");

fn run(bytes: &[u8]) -> Result<Proved, Error> {
    check(bytes, 1 << 30, |_| true)
}
