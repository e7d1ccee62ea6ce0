//! The numbered rules, for one position at a time. Rule 3 is in the checker's loop.

use super::position::{Discs, MAX_ACTIVE, Position, SOURCE, members};
use super::tables::Knowledge;
use super::{Error, Reason};

/// In every least counterexample through a position at its place, active disc d makes from
/// `least[d]` to `most[d]` more steps. The slots after the active discs mean nothing.
#[derive(Clone, Copy)]
pub struct Allowance {
    least: [u8; MAX_ACTIVE + 1],
    most: [u8; MAX_ACTIVE + 1],
}

impl Allowance {
    /// The allowance of a root.
    pub fn root(mark: u8) -> Allowance {
        Allowance { least: [1; _], most: [mark; _] }
    }

    /// Rule 1: of several arrivals at one place, the tightest of each limit holds.
    pub fn tighten(&mut self, other: &Allowance) {
        for disc in 0..=MAX_ACTIVE {
            self.least[disc] = self.least[disc].max(other.least[disc]);
            self.most[disc] = self.most[disc].min(other.most[disc]);
        }
    }

    /// Rule 1: what is left after a step of `disc`, if the step is allowed.
    fn after(mut self, disc: usize, last: bool) -> Option<Allowance> {
        if last && self.least[disc] == 1 && self.most[disc] >= 1 {
            self.least.copy_within(disc + 1.., disc);
            self.most.copy_within(disc + 1.., disc);
        } else if !last && self.most[disc] >= 2 {
            self.least[disc] = (self.least[disc] - 1).max(1);
            self.most[disc] -= 1;
        } else {
            return None;
        }
        Some(self)
    }

    /// R(D): the price for each disc of the tower part, and least(d) for each other.
    fn refund(&self, position: &Position, discs: Discs, price: u8) -> i32 {
        let outside = ((1 << position.active) - 1) & !discs;
        let in_tower = |disc| {
            position.is_on_source(disc) && !position.fits_a_closed_peg(disc) && outside >> disc == 0
        };
        members(discs).map(|d| i32::from(if in_tower(d) { price } else { self.least[d] })).sum()
    }
}

/// The reader sees to it that these name active discs only, and leave one for a mark.
#[derive(Clone, Copy)]
pub enum Inference {
    LookUp(usize),
    /// Rule 6 if the mark is 0, and else rule 7.
    Lemma {
        reopen: bool,
        discs: Discs,
        mark: u8,
    },
}

/// Rules 5 to 7: checks the inferences, tightens the allowance, and tells whether they cut.
pub fn infer(
    position: &Position,
    need: i32,
    price: u8,
    inferences: &[Inference],
    known: &Knowledge,
    allowance: &mut Allowance,
) -> Result<bool, Reason> {
    let mut cut = false;
    for &inference in inferences {
        match inference {
            Inference::LookUp(disc) => {
                let key = position.clone().without(1 << disc).key()?;
                let most = known.fact(&key).ok_or(Reason::UnknownLookUp)? - need - 1;
                allowance.most[disc] = most.clamp(0, allowance.most[disc].into()) as u8;
            }
            Inference::Lemma { reopen, discs, mark } => {
                let start = if reopen { position.clone().reopened() } else { position.clone() };
                let refund = allowance.refund(&start, discs, price);
                let rest = start.without(discs);
                if mark == 0 {
                    let lemma = known.lemma(&rest.key()?).ok_or(Reason::UnknownDeletion)?;
                    if lemma - refund > need {
                        return Err(Reason::FalseDeletion);
                    }
                    cut = true;
                } else {
                    let marked = Position { mark, ..rest };
                    let lemma = known.lemma(&marked.key()?).ok_or(Reason::UnknownMark)?;
                    if lemma - refund > need {
                        return Err(Reason::FalseMark);
                    }
                    let smallest_left = discs.trailing_ones() as usize;
                    allowance.least[smallest_left] = allowance.least[smallest_left].max(mark + 1);
                }
            }
        }
    }
    Ok(cut || (0..position.active).any(|disc| allowance.least[disc] > allowance.most[disc]))
}

/// Rule 4.
fn stuck_or_wasted(position: &Position) -> bool {
    let Some(largest) = position.active.checked_sub(1) else { return false };
    let marked = largest == 0 && position.mark > 0;
    let wasted = position.is_on_source(largest) && !marked;
    !position.fits_a_closed_peg(largest) && (position.open_besides_source() == 1 || wasted)
}

/// Calls `arrive` for every step that rules 1, 2 and 4 allow, and tells it if the disc was fresh.
pub fn follow(
    position: &Position,
    allowance: &Allowance,
    price: u8,
    mut arrive: impl FnMut(&Position, Allowance, bool) -> Result<(), Error>,
) -> Result<(), Error> {
    for from in 0..position.count {
        let (mut position, mut allowance) = (position.clone(), *allowance);
        let fresh = position.pegs[from].discs == 0;
        if fresh && from != SOURCE {
            continue;
        }
        if fresh {
            // Rule 2.
            allowance.least[position.active] = 1;
            allowance.most[position.active] = price - 1;
            position = position.with_disc_on(SOURCE);
        }
        for last in [false, true] {
            let Some(left) = allowance.after(position.pegs[from].top(), last) else { continue };
            for to in 0..position.count {
                match position.step(from, to, last) {
                    Some(next) if !stuck_or_wasted(&next) => arrive(&next, left, fresh)?,
                    _ => {}
                }
            }
        }
    }
    Ok(())
}
