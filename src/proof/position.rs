//! Positions, steps and deletion, as the section "Positions" defines them.

use super::Reason;

pub const MAX_PEGS: usize = 16;
pub const MAX_ACTIVE: usize = 30;
pub const SOURCE: usize = 0;
/// The room of an open peg: every disc fits.
pub const OPEN: usize = usize::MAX;

/// A set of active discs: disc d is bit d.
pub type Discs = u32;

/// The members of a set, largest first.
pub fn members(mut set: Discs) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let disc = set.checked_ilog2()?;
        set ^= 1 << disc;
        Some(disc as usize)
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Peg {
    pub room: usize,
    pub discs: Discs,
}

impl Peg {
    /// The smallest active disc here, or 32 if there is none.
    pub fn top(self) -> usize {
        self.discs.trailing_zeros() as usize
    }
}

#[derive(Clone)]
pub struct Position {
    /// The first `count` are in use. Each active disc is on one of them, and fits its room.
    pub pegs: [Peg; MAX_PEGS],
    pub count: usize,
    pub active: usize,
    /// 0 for none.
    pub mark: u8,
}

/// Two positions have the same key if and only if they are the same.
pub type Key = [u8; 16];

impl Position {
    pub fn empty(count: usize) -> Position {
        Position { pegs: [Peg { room: OPEN, discs: 0 }; MAX_PEGS], count, active: 0, mark: 0 }
    }

    pub fn root(count: usize, mark: u8) -> Position {
        let empty = Position::empty(count);
        if mark == 0 { empty } else { Position { mark, ..empty.with_disc_on(1) } }
    }

    /// The position with one more active disc, the largest.
    pub fn with_disc_on(mut self, peg: usize) -> Position {
        self.pegs[peg].discs |= 1 << self.active;
        self.active += 1;
        self
    }

    pub fn besides_source(&self) -> &[Peg] {
        &self.pegs[1..self.count]
    }

    pub fn open_besides_source(&self) -> usize {
        self.besides_source().iter().filter(|peg| peg.room == OPEN).count()
    }

    pub fn fits_a_closed_peg(&self, disc: usize) -> bool {
        self.besides_source().iter().any(|peg| peg.room != OPEN && disc < peg.room)
    }

    pub fn is_on_source(&self, disc: usize) -> bool {
        self.pegs[SOURCE].discs >> disc & 1 == 1
    }

    pub fn reopened(mut self) -> Position {
        self.pegs.iter_mut().for_each(|peg| peg.room = OPEN);
        self
    }

    /// The position after the top disc of `from` steps to `to`, if that is a step.
    pub fn step(&self, from: usize, to: usize, last: bool) -> Option<Position> {
        let (disc, target) = (self.pegs[from].top(), self.pegs[to]);
        if disc >= target.top() || disc >= target.room {
            return None;
        }
        if last {
            let closes_all = target.room == OPEN && self.open_besides_source() == 1;
            if to == SOURCE || target.discs != 0 || closes_all {
                return None;
            }
            // The room counts the smaller discs, so taking this one away leaves it alone.
            let mut next = self.clone();
            next.pegs[to].room = disc;
            return Some(next.without(1 << disc));
        }
        let marked = disc == 0 && self.mark > 0;
        if marked && self.mark == 1 {
            return None;
        }
        let mut next = self.clone();
        next.pegs[from].discs ^= 1 << disc;
        next.pegs[to].discs ^= 1 << disc;
        next.mark -= u8::from(marked);
        Some(next)
    }

    /// The position s - D. Closed pegs with no room are dropped.
    pub fn without(mut self, deleted: Discs) -> Position {
        for disc in members(deleted) {
            let smaller = (1 << disc) - 1;
            for peg in &mut self.pegs[..self.count] {
                peg.discs = (peg.discs & smaller) | ((peg.discs >> 1) & !smaller);
                peg.room -= usize::from(peg.room != OPEN && disc < peg.room);
            }
            self.active -= 1;
        }
        if deleted & 1 != 0 {
            self.mark = 0;
        }
        for peg in (1..self.count).rev() {
            if self.pegs[peg].room == 0 {
                self.count -= 1;
                self.pegs.swap(peg, self.count);
            }
        }
        self
    }

    /// Sorts the pegs after the source, which puts the c closed ones first. Then spells a word:
    /// the peg of each active disc and of each top finished disc, by rising size. The word gives
    /// the position back, as the last mention of each of pegs 1 to c is its finished disc.
    pub fn key(&self) -> Result<Key, Reason> {
        let mut sorted = self.pegs;
        let pegs = &mut sorted[..self.count];
        pegs[1..].sort_unstable();
        let closed = self.count - 1 - self.open_besides_source();
        let (letters, width) = (self.active + closed, if self.count <= 8 { 3 } else { 4 });
        // A leading 1 shows the length of the word, and ten more bits follow it.
        if self.active > MAX_ACTIVE || 1 + letters * width + 10 > 128 {
            return Err(Reason::TooLarge);
        }
        let mut peg_of = [0; MAX_ACTIVE];
        for (number, peg) in pegs.iter().enumerate() {
            members(peg.discs).for_each(|disc| peg_of[disc] = number as u8);
        }
        let (mut word, mut next_closed) = (1, 1);
        for (disc, &peg) in peg_of[..self.active].iter().enumerate() {
            word = word << width | u128::from(peg);
            while next_closed <= closed && pegs[next_closed].room == disc + 1 {
                word = word << width | next_closed as u128;
                next_closed += 1;
            }
        }
        let tail = (self.count - 1) << 6 | closed << 2 | usize::from(self.mark);
        Ok((word << 10 | tail as u128).to_le_bytes())
    }
}
