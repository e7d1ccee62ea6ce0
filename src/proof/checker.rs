//! The induction: a least counterexample passes only through kept positions, and none of those
//! is the end of one. The numbered steps are those of "What is checked" in `docs/certificate.md`.

use std::collections::BTreeMap;
use std::io::Read;

use super::position::{Key, Position};
use super::reader::{Reader, Record};
use super::rules::{Allowance, follow, infer};
use super::tables::{Knowledge, Memory, Table};
use super::{Bound, Error, Location, Proved, Reason};

/// Layer and need. Places are ordered as these pairs are.
type Place = (i32, i32);

/// Checks a certificate, with at most `memory` bytes of tables. `go_on` is told often how far
/// the check has come, and stops it by answering `false`.
pub fn check(
    input: impl Read,
    memory: u64,
    mut go_on: impl FnMut(&Location) -> bool,
) -> Result<Proved, Error> {
    let mut checker = Checker {
        reader: Reader::open(input)?,
        go_on: &mut go_on,
        at: Location::default(),
        memory: Memory(memory),
        known: Knowledge::new(),
        waiting: BTreeMap::new(),
    };
    let bounds = match checker.records() {
        Ok(bounds) => Ok(bounds),
        Err(Error::Refused(reason, _)) => Err(Error::Refused(reason, checker.at)),
        Err(error) => return Err(error),
    };
    // After a refusal too: the checksum tells a damaged file from a wrong argument.
    while checker.reader.skip()? {
        checker.report()?;
    }
    let digest = checker.reader.digest().ok_or(Error::Damaged)?;
    Ok(Proved { bounds: bounds?, entries: checker.at.entries, digest })
}

struct Checker<'a, R> {
    reader: Reader<R>,
    go_on: &'a mut dyn FnMut(&Location) -> bool,
    at: Location,
    memory: Memory,
    known: Knowledge,
    /// A position gives up its allowance when the file lists it.
    waiting: BTreeMap<Place, Table<Option<Allowance>>>,
}

impl<R: Read> Checker<'_, R> {
    fn records(&mut self) -> Result<Vec<Bound>, Error> {
        // The lowest bar of an unmarked stage, by pegs and price. It counts only if all passes.
        let mut bars = BTreeMap::new();
        loop {
            self.at.byte = self.reader.offset();
            self.report()?;
            match self.reader.record()? {
                Record::Part { price } => {
                    self.end_stage()?;
                    self.known.forget(&mut self.memory);
                    self.at.price = Some(price);
                }
                Record::Stage { pegs, mark, bar } => {
                    self.end_stage()?;
                    self.known.promote(&mut self.memory)?;
                    let price = self.at.price.ok_or(Reason::Malformed("a stage is in no part"))?;
                    self.at.stage = Some((pegs, mark));
                    if mark == 0 {
                        let lowest = bars.entry((pegs, price)).or_insert(bar);
                        *lowest = bar.min(*lowest);
                    }
                    // Step 1.
                    let root = Position::root(pegs.into(), mark);
                    self.wait(&root, (0, bar.into()), Allowance::root(mark))?;
                }
                Record::Level { layer, need, count } => self.level(layer, need, count)?,
                Record::End => break,
            }
        }
        self.end_stage()?;
        if bars.is_empty() {
            return Err(Reason::NoBound.into());
        }
        Ok(bars.into_iter().map(|((pegs, price), bar)| Bound { pegs, price, bar }).collect())
    }

    fn level(&mut self, layer: u8, need: i16, count: u64) -> Result<(), Error> {
        let (Some(price), Some(_)) = (self.at.price, self.at.stage) else {
            return Err(Reason::Malformed("a level is in no stage").into());
        };
        let place = (layer.into(), need.into());
        if self.at.level.replace(place) >= Some(place) {
            return Err(Reason::OutOfOrder.into());
        }
        // Steps 2 and 3. All the due positions become facts before any is judged.
        self.nothing_due_before(place)?;
        let mut due = self.waiting.remove(&place).unwrap_or_default();
        due.retain(|key, _| self.is_due(key, need.into()));
        for &key in due.keys() {
            self.known.record(key, need, &mut self.memory)?;
        }
        let mut inferences = Vec::new();
        let mut unlisted = due.len() as u64;
        for _ in 0..count {
            self.at.byte = self.reader.offset();
            let position = self.reader.position()?;
            let cut = self.reader.verdict(position.active, &mut inferences)?;
            let slot = due.get_mut(&position.key()?).ok_or(Reason::NotDue)?;
            let mut allowance = slot.take().ok_or(Reason::Duplicate)?;
            unlisted -= 1;
            if position.active == 0 && need < 0 {
                return Err(Reason::BarBeaten.into());
            }
            // Step 4.
            let may_cut =
                infer(&position, need.into(), price, &inferences, &self.known, &mut allowance)?;
            if cut && !may_cut {
                return Err(Reason::UnjustifiedCut.into());
            }
            // Step 5. A fresh step gains the price less one, and any other loses one.
            if !cut {
                let (layer, need) = place;
                follow(&position, &allowance, price, |next, allowance, fresh| match fresh {
                    true => self.wait(next, (layer + 1, need + 1 - i32::from(price)), allowance),
                    false => self.wait(next, (layer, need + 1), allowance),
                })?;
            }
            self.at.entries += 1;
            if self.at.entries.is_multiple_of(4096) {
                self.report()?;
            }
        }
        if unlisted > 0 {
            return Err(Reason::MissingPositions(unlisted).into());
        }
        self.memory.release(due);
        Ok(())
    }

    /// Step 6. The facts become lemmas only when another stage starts and may need them.
    fn end_stage(&mut self) -> Result<(), Error> {
        self.nothing_due_before((i32::MAX, i32::MAX))?;
        (self.at.stage, self.at.level) = (None, None);
        Ok(())
    }

    /// Rule 3.
    fn is_due(&self, key: &Key, need: i32) -> bool {
        self.known.fact(key).is_none_or(|fact| fact > need)
    }

    /// Passes the places that the file has no level for.
    fn nothing_due_before(&mut self, place: Place) -> Result<(), Error> {
        while let Some(first) = self.waiting.first_entry().filter(|first| *first.key() < place) {
            let ((layer, need), table) = first.remove_entry();
            if table.keys().any(|key| self.is_due(key, need)) {
                return Err(Reason::MissingLevel { layer, need }.into());
            }
            self.memory.release(table);
        }
        Ok(())
    }

    fn wait(&mut self, position: &Position, at: Place, allowance: Allowance) -> Result<(), Error> {
        let table = self.waiting.entry(at).or_default();
        self.memory.make_room(table)?;
        table.entry(position.key()?).or_default().get_or_insert(allowance).tighten(&allowance);
        Ok(())
    }

    fn report(&mut self) -> Result<(), Error> {
        if (self.go_on)(&self.at) { Ok(()) } else { Err(Error::Stopped) }
    }
}
