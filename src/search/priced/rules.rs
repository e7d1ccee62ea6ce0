//! The rules that cut positions, proved in docs/priced-search.md.
//!
//! Each rule deletes discs from a position and looks the rest up among the facts or the lemmas. Positions are
//! judged in batches, a rule at a time, so that many look-ups wait for memory together.

use fearless_simd::Simd;

use super::case::{Case, Inference, Part, Terms};
use super::level::Candidate;
use super::patterns::{Pattern, Patterns};
use super::position::{Position, discs_of};
use super::settings::{MAX_MARK, Settings};
use crate::store::{BoundReader, BoundTable, Shard};

/// A lemma this close to settling a part is worth one more deletion.
const NEAR_MISS: i32 = 3;

/// Most marks that succeed are on this many smallest discs.
const EARLY_MARKS: u32 = 3;

/// Stands for a position too wide for a key. No position has it: it says 31 active discs.
const NO_KEY: u128 = (1 << BoundTable::KEY_BITS) - 1;

/// A look-up under way. After a miss, a descent deletes one more disc and looks again.
#[derive(Clone, Copy)]
struct Probe {
    key: u128,
    hash: u64,
    part: Part,
}

/// All that a level is judged against.
pub struct Knowledge<'a> {
    /// Of this stage.
    pub facts: BoundReader<'a>,
    /// The facts of the stages before.
    pub lemmas: BoundReader<'a>,
    pub patterns: &'a Patterns,
    pub settings: Settings,
    pub terms: Terms,
}

pub struct Judge<'a, const N: usize> {
    known: &'a Knowledge<'a>,
    pub cases: Vec<Case<N>>,
    /// With the number of their case, in the order in which they were made.
    pub inferences: Vec<(u16, Inference)>,
    probes: Vec<Probe>,
    matches: Vec<(Pattern<'a>, Part)>,
}

impl<'a, const N: usize> Judge<'a, N> {
    pub fn new(known: &'a Knowledge<'a>) -> Self {
        let (cases, inferences, probes, matches) = Default::default();
        Judge { known, cases, inferences, probes, matches }
    }

    /// Cuts what it can of a batch, and tightens the allowances of the rest.
    #[inline(always)]
    pub fn judge<S: Simd>(&mut self, simd: S, batch: &[Candidate]) {
        let rules = self.known.settings.rules;
        self.inferences.clear();
        self.cases.clear();
        for candidate in batch {
            self.cases.push(Case::new(simd, candidate));
        }
        if rules.closed {
            self.closed(simd);
        }
        // The rules that cut most for each look-up go first, and save the look-ups of the others.
        for first in [true, false] {
            if rules.look_up {
                self.look_up(simd, first);
            }
            if rules.marks {
                let mut active = 0;
                for case in self.cases.iter_mut().filter(|case| !case.cut) {
                    case.rank_deletions(simd);
                    active = active.max(case.position.active);
                }
                // Smallest first: a disc's moves count when it is deleted for the next.
                for disc in if first { 0..EARLY_MARKS } else { EARLY_MARKS..active } {
                    self.mark(simd, disc);
                }
            }
        }
    }

    #[inline(always)]
    fn closed<S: Simd>(&mut self, simd: S) {
        for (number, case) in self.cases.iter().enumerate().filter(|(_, case)| !case.cut) {
            let position = &case.position;
            let mut previous = (position.pegs() == self.known.settings.pegs).then_some(0);
            for room in (1..N).filter_map(|peg| position.closed(peg)) {
                if previous.replace(room) != Some(room) {
                    let part = case.trimmed(Part::new(number, position.all() & !room, 0));
                    self.probes.push(Probe::start(simd, &self.known.lemmas, position, part));
                }
            }
        }
        self.descend(simd);
    }

    /// Looks up the discs that have no move to spare, or else the others.
    #[inline(always)]
    fn look_up<S: Simd>(&mut self, simd: S, tight: bool) {
        let Knowledge { facts, terms, .. } = self.known;
        for (number, case) in self.cases.iter().enumerate().filter(|(_, case)| !case.cut) {
            let all = case.position.all();
            for disc in discs_of(all & if tight { case.tight } else { !case.tight }) {
                let part = Part::new(number, all ^ 1 << disc, 0);
                self.probes.push(Probe::start(simd, facts, &case.position, part));
            }
        }
        for Probe { key, hash, part } in self.probes.drain(..) {
            let case = &mut self.cases[usize::from(part.case)];
            if !case.cut {
                let bound = facts.get(key, hash).unwrap_or(i32::MAX / 2);
                let inference = case.look_up(part.kept.trailing_ones(), bound, terms.need);
                self.inferences.extend(inference.map(|inference| (part.case, inference)));
            }
        }
    }

    /// Tries to show that `disc` must move more often than its allowance says.
    #[inline(always)]
    fn mark<S: Simd>(&mut self, simd: S, disc: u32) {
        let Knowledge { lemmas, patterns, settings, terms, .. } = self.known;
        for (number, case) in self.cases.iter().enumerate() {
            let Case { position, allowance, cut, .. } = case;
            let (least, most) = (allowance.least(disc), allowance.most(disc));
            if *cut || disc >= position.active || least > MAX_MARK {
                continue;
            }
            let larger = position.all() >> disc << disc;
            // The stage with the greatest mark starts from a parked disc with nothing under it.
            let under = position.parked_with(disc);
            let parked = Part::new(number, larger & !under | 1 << disc, most.min(MAX_MARK));
            let covering = Part::new(number, larger, 1);
            if !patterns.know(position) {
                for (part, apt) in [(parked, under != 0), (covering, least == 1)] {
                    if apt {
                        self.probes.push(Probe::start(simd, lemmas, position, case.trimmed(part)));
                    }
                }
            } else if patterns.reach(disc) {
                for (part, apt) in
                    [(parked, under != 0 && most >= MAX_MARK), (covering, least == 1)]
                {
                    if apt {
                        patterns.start(simd, case, part, &mut self.matches);
                    }
                }
                // The tables reopen a position, and a lemma that keeps its closed pegs says more.
                if least == 1 && position.widest_room() != 0 {
                    let part = patterns.fitted(case, covering);
                    self.probes.push(Probe::start(simd, lemmas, position, part));
                }
            }
        }
        for (pattern, part) in self.matches.drain(..) {
            let case = &mut self.cases[usize::from(part.case)];
            if case.awaits(part)
                && let Some(mut part) = patterns.refute(simd, case, pattern, part, *terms)
            {
                if settings.certify {
                    part = patterns.witness(simd, &case.position, part);
                }
                self.inferences.push((part.case, case.conclude(part)));
            }
        }
        self.descend(simd);
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S) {
        let Knowledge { lemmas, terms, .. } = self.known;
        while !self.probes.is_empty() {
            let mut going = 0;
            for at in 0..self.probes.len() {
                let Probe { key, hash, part } = self.probes[at];
                let case = &mut self.cases[usize::from(part.case)];
                if !case.awaits(part) {
                    continue;
                }
                match lemmas.get(key, hash).map(|bound| case.excess(part, bound, *terms)) {
                    Some(..=0) => self.inferences.push((part.case, case.conclude(part))),
                    Some(excess) if excess > NEAR_MISS => {}
                    _ if part.unmarked() == 0 => {}
                    _ => {
                        let part = case.delete_one(part);
                        self.probes[going] = Probe::start(simd, lemmas, &case.position, part);
                        going += 1;
                    }
                }
            }
            self.probes.truncate(going);
        }
    }
}

impl Probe {
    #[inline(always)]
    fn start<S: Simd, const N: usize>(
        simd: S,
        table: &BoundReader,
        position: &Position<N>,
        part: Part,
    ) -> Probe {
        let mark = if part.mark > 0 { part.mark.into() } else { position.mark * (part.kept & 1) };
        let key = position.key_of_part(simd, part.kept, mark).unwrap_or(NO_KEY);
        let hash = Shard::hash(key);
        table.prefetch(hash);
        Probe { key, hash, part }
    }
}
