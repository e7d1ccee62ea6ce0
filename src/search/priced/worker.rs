//! One thread's work on a level: judge a shard's positions, and expand those kept.

use fearless_simd::{Simd, dispatch};

use super::certificate::encode_entry;
use super::level::{Candidate, Level, Place};
use super::position::{MAX_ACTIVE, Step};
use super::rules::{Judge, Knowledge};
use super::settings::Settings;
use crate::search::Context;
use crate::store::{Halt, Lease, Shard};

/// Enough look-ups in flight to hide the wait for memory, few enough to stay in the cache.
const BATCH: usize = 96;

/// What became of one shard of a level.
pub struct Judged {
    pub kept: u64,
    /// The entries of the certificate, if one is written.
    pub entries: Vec<u8>,
    lease: Lease,
}

pub struct Worker<'a, const N: usize> {
    known: &'a Knowledge<'a>,
    context: &'a Context,
    place: Place,
    judge: Judge<'a, N>,
    steps: Vec<Step>,
    successors: Vec<(Candidate, u64, bool)>,
    /// The successors by a move of an active disc, and by a move of a fresh one.
    pub next: [Level; 2],
}

impl<'a, const N: usize> Worker<'a, N> {
    pub fn new(known: &'a Knowledge<'a>, context: &'a Context, place: Place) -> Self {
        let (steps, successors, next) = Default::default();
        Worker { known, context, place, judge: Judge::new(known), steps, successors, next }
    }

    pub fn run(&mut self, candidates: &[Candidate]) -> Result<Judged, Halt> {
        dispatch!(self.context.vectors.level, simd => self.run_with(simd, candidates))
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, candidates: &[Candidate]) -> Result<Judged, Halt> {
        let budget = &self.context.budget;
        let mut judged = Judged { kept: 0, entries: Vec::new(), lease: budget.lease(0)? };
        for (number, batch) in candidates.chunks(BATCH).enumerate() {
            if number % 64 == 0 {
                budget.check_time()?;
            }
            self.judge.judge(simd, batch);
            self.record(&mut judged)?;
            self.expand(simd)?;
        }
        Ok(judged)
    }

    #[inline(always)]
    fn record(&mut self, judged: &mut Judged) -> Result<(), Halt> {
        judged.kept += self.judge.cases.iter().filter(|case| !case.cut).count() as u64;
        if self.known.settings.certify {
            let before = judged.entries.capacity();
            self.judge.inferences.sort_by_key(|&(case, _)| case);
            let mut rest = &self.judge.inferences[..];
            for (number, case) in self.judge.cases.iter().enumerate() {
                let own;
                (own, rest) = rest.split_at(rest.partition_point(|&(of, _)| of as usize == number));
                encode_entry(
                    case,
                    own.iter().map(|&(_, inference)| inference),
                    &mut judged.entries,
                );
            }
            judged.lease.grow(judged.entries.capacity() - before)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S) -> Result<(), Halt> {
        let Settings { price, rules, max_discs, .. } = self.known.settings;
        let lifetime = self.known.settings.lifetime();
        // With many pegs most successors are known, and would swell the level. With few, it is
        // cheaper to drop them on arrival, where the look-ups stay within one shard.
        let sift = self.known.settings.pegs > 5;
        self.successors.clear();
        for case in self.judge.cases.iter().filter(|case| !case.cut) {
            case.position.steps(&mut self.steps);
            for &step in &self.steps {
                if step.fresh && self.place.layer >= max_discs {
                    continue;
                }
                let Some(allowance) = case.allowance.after(simd, step, lifetime) else { continue };
                let position = case.position.after(step);
                if position.is_stuck() || (rules.wasted && position.is_wasted()) {
                    continue;
                }
                let key = position.key(simd).ok_or_else(too_wide)?;
                let hash = Shard::hash(key);
                if sift {
                    self.known.facts.prefetch(hash);
                }
                self.successors.push((Candidate { key, allowance }, hash, step.fresh));
            }
        }
        for &(candidate, hash, fresh) in &self.successors {
            let need = self.place.after(fresh, price).need;
            if !sift || self.known.facts.get(candidate.key, hash).is_none_or(|bound| bound > need) {
                self.next[usize::from(fresh)].push(hash, candidate, &self.context.budget)?;
            }
        }
        Ok(())
    }
}

#[cold]
fn too_wide() -> Halt {
    Halt::OutOfReach(format!(
        "a position does not fit the priced search's key, which holds at most {MAX_ACTIVE} discs \
         in play and fewer on many pegs; use a lower price"
    ))
}
