//! One position under judgement, and what the rules have concluded about it.

use std::hint::select_unpredictable;

use fearless_simd::{mask8x32, prelude::*, u8x32};

use super::allowance::Allowance;
use super::level::Candidate;
use super::position::Position;

/// A use of the facts that changed what is known of a position.
#[derive(Debug, Clone, Copy)]
pub enum Inference {
    LookUp {
        disc: u32,
    },
    /// With no mark the position is cut. With one, the smallest disc left moves more often.
    Deletion {
        discs: u32,
        mark: u32,
        reopened: bool,
    },
}

/// A question for the lemmas: some discs of a case, and the mark to prove too small, or 0 to cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub kept: u32,
    pub case: u16,
    pub mark: u8,
    /// Whether the closed pegs count as open.
    pub reopened: bool,
}

impl Part {
    #[inline(always)]
    pub fn new(case: usize, kept: u32, mark: u32) -> Part {
        Part { kept, case: case as u16, mark: mark as u8, reopened: false }
    }

    #[inline(always)]
    pub fn keeping(self, kept: u32) -> Part {
        Part { kept, ..self }
    }

    /// The discs that may still be deleted. A marked disc, the smallest, stays.
    #[inline(always)]
    pub fn unmarked(self) -> u32 {
        self.kept & self.kept.wrapping_sub(u32::from(self.mark > 0))
    }
}

/// What a deletion is measured against.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub need: i32,
    pub price: i32,
}

pub struct Case<const N: usize> {
    pub position: Position<N>,
    pub allowance: Allowance,
    pub cut: bool,
    /// The discs that move at least twice, and at least three times.
    pub often: [u32; 2],
    /// The discs that came with no move to spare.
    pub tight: u32,
    /// The discs that fit on a closed peg.
    roomed: u32,
    /// Growing sets of discs, in the order in which they are worth deleting.
    order: [u32; 6],
}

impl<const N: usize> Case<N> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, &Candidate { key, allowance }: &Candidate) -> Self {
        let position = Position::from_key(key);
        let (least, most) = allowance.limits(simd);
        let discs = |mask: mask8x32<S>| mask.to_bitmask() as u32 & position.all();
        let often = [discs(least.simd_ge(2)), discs(least.simd_ge(3))];
        let (cut, roomed) = (discs(least.simd_gt(most)) != 0, position.widest_room());
        Case {
            position,
            allowance,
            cut,
            often,
            tight: discs(least.simd_eq(most)),
            roomed,
            order: [!0; 6],
        }
    }

    /// Deleting a disc weakens a bound least if the disc was costly to bring where it is. Such a
    /// disc has few moves to spare and many to make, lies apart from its neighbours in size, or is on the source.
    /// The weights were fitted on five pegs at price 7.
    #[inline(always)]
    pub fn rank_deletions<S: Simd>(&mut self, simd: S) {
        let mut under_next = 0;
        for peg in 0..N {
            under_next |= self.position.stack(peg) & self.position.stack(peg) >> 1;
        }
        let (least, most) = self.allowance.limits(simd);
        let mut worth = ((most - least.min(most)) << 1) + 3 - least.min(u8x32::splat(simd, 3));
        for discs in [under_next, under_next << 1, !self.position.stack(0)] {
            let discs = mask8x32::from_bitmask(simd, discs.into());
            worth += discs.select(u8x32::splat(simd, 3), u8x32::splat(simd, 0));
        }
        for (rank, discs) in (1..).zip(&mut self.order) {
            *discs = worth.simd_lt(2 * rank).to_bitmask() as u32;
        }
    }

    /// The part without one more disc.
    #[inline(always)]
    pub fn delete_one(&self, part: Part) -> Part {
        let choice = part.unmarked();
        let mut first = choice;
        for discs in self.order.iter().rev() {
            first = select_unpredictable(discs & choice != 0, discs & choice, first);
        }
        self.trimmed(part.keeping(part.kept ^ first & first.wrapping_neg()))
    }

    /// The part without its largest discs, as far as they can count as part of the tower.
    #[inline(always)]
    pub fn trimmed(&self, part: Part) -> Part {
        let staying = part.kept & !(self.like_fresh(part) & part.unmarked());
        part.keeping(part.kept & up_to_largest(staying))
    }

    #[inline(always)]
    fn like_fresh(&self, part: Part) -> u32 {
        self.position.stack(0) & if part.reopened { !0 } else { !self.roomed }
    }

    /// By how much a lemma's bound on the part is too weak to conclude anything.
    #[inline(always)]
    pub fn excess(&self, part: Part, bound: i32, Terms { need, price }: Terms) -> i32 {
        let tower = self.like_fresh(part) & !up_to_largest(part.kept);
        let others = self.position.all() & !part.kept & !tower;
        let count = |discs: u32| (others & discs).count_ones() as i32;
        let moves = count(others) + count(self.often[0]) + count(self.often[1]);
        bound - need - moves - price * tower.count_ones() as i32
    }

    /// Whether the part could tell anything new.
    #[inline(always)]
    pub fn awaits(&self, Part { kept, mark, .. }: Part) -> bool {
        !self.cut && (mark == 0 || self.allowance.least(kept.trailing_zeros()) <= mark.into())
    }

    /// Draws the conclusion of a part that has no excess.
    #[inline(always)]
    pub fn conclude(&mut self, Part { kept, mark, reopened, .. }: Part) -> Inference {
        let (disc, mark) = (kept.trailing_zeros(), u32::from(mark));
        let most = self.allowance.most(disc);
        self.cut = mark == 0 || mark >= most;
        if mark > 0 {
            self.allowance.set(disc, mark + 1, most);
            self.often[..mark as usize].iter_mut().for_each(|discs| *discs |= 1 << disc);
        }
        Inference::Deletion { discs: self.position.all() & !kept, mark, reopened }
    }

    /// Applies a fact about the position without `disc`.
    #[inline(always)]
    pub fn look_up(&mut self, disc: u32, bound: i32, need: i32) -> Option<Inference> {
        let most = (bound - need - 1).max(0) as u32;
        (most < self.allowance.most(disc)).then(|| {
            let least = self.allowance.least(disc);
            self.allowance.set(disc, least, most);
            self.cut = most < least;
            Inference::LookUp { disc }
        })
    }
}

/// Every disc that is no larger than the largest of these.
#[inline(always)]
fn up_to_largest(discs: u32) -> u32 {
    u32::MAX.unbounded_shr(discs.leading_zeros())
}
