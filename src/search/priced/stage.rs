//! One stage: the proof that no finish of one root is worth more than a bar.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Fallback;
use rayon::prelude::*;

use super::allowance::Allowance;
use super::case::Terms;
use super::certificate::Certificate;
use super::level::{Arrivals, Candidate, Level, Place};
use super::patterns::Patterns;
use super::position::Position;
use super::rules::Knowledge;
use super::settings::Settings;
use super::worker::{Judged, Worker};
use crate::search::{Context, Progress};
use crate::store::{BoundTable, Halt, SHARDS, Shard};

/// "On `pegs` pegs, no finish of the root with this mark is worth more than `bar`."
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Claim {
    pub pegs: usize,
    /// 0 for the puzzle itself, else the moves left to one parked disc.
    pub mark: u32,
    pub bar: i32,
}

/// A stage that was searched, and its size.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stage {
    pub price: u32,
    pub claim: Claim,
    /// By the number of fresh discs that have moved.
    pub layers: Vec<LayerCount>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct LayerCount {
    pub kept: u64,
    pub cut: u64,
}

impl Stage {
    /// Positions judged, kept or cut.
    pub fn positions(&self) -> u64 {
        self.layers.iter().map(|layer| layer.kept + layer.cut).sum()
    }
}

/// The positions of each level, to find the way back from a counterexample.
pub type History = BTreeMap<Place, Vec<Arrivals>>;

pub struct StageSearch<'a> {
    /// For each position reached in this stage, the least need that it came with.
    pub facts: &'a mut BoundTable,
    /// The same for the stages before.
    pub lemmas: &'a BoundTable,
    pub patterns: &'a Patterns,
    pub settings: Settings,
    pub context: &'a Context,
    pub certificate: Option<&'a mut Certificate>,
    pub history: Option<&'a mut History>,
}

impl StageSearch<'_> {
    /// Searches `stage.claim` and counts into `stage.layers`. It returns the end of a
    /// counterexample, or `None` if the claim is proved.
    pub fn run<const N: usize>(
        &mut self,
        stage: &mut Stage,
    ) -> Result<Option<(Place, u128)>, Halt> {
        let (Claim { pegs, mark, bar }, price) = (stage.claim, stage.price);
        let budget = &self.context.budget;
        let lemma = if mark > 0 { format!(", mark {mark}") } else { String::new() };
        let task = format!("priced, {pegs} pegs, price {price}{lemma}");
        let key = Position::<N>::root(pegs, mark)
            .key(Fallback::new())
            .expect("a root has one disc at most");
        let mut root = Level::default();
        root.push(Shard::hash(key), Candidate { key, allowance: Allowance::new(mark) }, budget)?;
        let mut waiting = BTreeMap::from([(Place { layer: 0, need: bar }, root)]);
        while let Some((place, level)) = waiting.pop_first() {
            if !BoundTable::BOUNDS.contains(&place.need) {
                let cause =
                    "the values of this priced search do not fit its table; lower the price";
                return Err(Halt::OutOfReach(cause.to_owned()));
            }
            if self.settings.last && place.layer as usize == stage.layers.len() {
                self.forget::<N>(place.layer)?;
            }
            let threads = rayon::current_num_threads().min(level.len().div_ceil(256));
            let shards = self.arrive(place, level, threads)?;
            let keys = shards.iter().flat_map(|shard| &shard.candidates).map(|c| c.key);
            if place.need < 0 {
                let finished = |&key: &u128| Position::<N>::from_key(key).active == 0;
                if let Some(key) = keys.filter(finished).min() {
                    return Ok(Some((place, key)));
                }
            }
            let judged = self.judge::<N>(place, &shards, threads, &mut waiting)?;
            stage.layers.resize(place.layer as usize + 1, LayerCount::default());
            self.record(place, shards, &judged, &mut stage.layers[place.layer as usize])?;
            let (step, steps) = (place.layer.into(), Some(self.settings.expected_layers.into()));
            self.context.report(Progress { task: &task, step, steps, states: stage.positions() });
        }
        Ok(None)
    }

    /// While no disc has finished, a position has one active disc for each layer. So it can be
    /// met only in that layer, and looked up only from the next.
    fn forget<const N: usize>(&mut self, layer: u32) -> Result<(), Halt> {
        let (budget, pegs) = (&self.context.budget, self.settings.pegs);
        // The pass takes time, so it waits until memory is short.
        if budget.available() > budget.memory() / 2 {
            return Ok(());
        }
        let wanted = |key| {
            let position = Position::<N>::from_key(key);
            position.active + 1 >= layer || position.widest_room() != 0 || position.pegs() < pegs
        };
        self.facts.parts().par_iter_mut().try_for_each(|part| part.retain(wanted, budget))
    }

    /// The whole level becomes fact before any of it is judged, so the outcome does not depend on
    /// which thread takes which shard.
    fn arrive(
        &mut self,
        place: Place,
        level: Level,
        threads: usize,
    ) -> Result<Vec<Arrivals>, Halt> {
        let (budget, certify) = (&self.context.budget, self.settings.certify);
        let shards = level.piles.into_par_iter().zip(self.facts.parts());
        let arrivals =
            shards.with_min_len(if threads > 1 { 1 } else { SHARDS }).map(|(pile, facts)| {
                budget.check_time()?;
                let mut arrivals = pile.arrive(facts, place.need, budget)?;
                if certify {
                    // The order of arrival depends on the threads, and the certificate must not.
                    arrivals.candidates.sort_unstable_by_key(|candidate| candidate.key);
                }
                Ok(arrivals)
            });
        arrivals.collect()
    }

    fn judge<const N: usize>(
        &self,
        place: Place,
        shards: &[Arrivals],
        threads: usize,
        waiting: &mut BTreeMap<Place, Level>,
    ) -> Result<Vec<Judged>, Halt> {
        let taken = AtomicUsize::new(0);
        let (patterns, settings, context) = (self.patterns, self.settings, self.context);
        let (facts, lemmas) = (self.facts.reader(), self.lemmas.reader());
        let terms = Terms { need: place.need, price: settings.price as i32 };
        let known = &Knowledge { facts, lemmas, patterns, settings, terms };
        let work = |_| {
            let mut worker = Worker::<N>::new(known, context, place);
            let own = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
            let own = own.take_while(|&at| at < SHARDS);
            let judged = own.map(|at| Ok((at, worker.run(&shards[at].candidates)?)));
            Ok((judged.collect::<Result<Vec<_>, Halt>>()?, worker.next))
        };
        let mut all = Vec::new();
        let done: Vec<_> = (0..threads).into_par_iter().map(work).collect::<Result<_, Halt>>()?;
        for (judged, next) in done {
            all.extend(judged);
            for (fresh, level) in [false, true].into_iter().zip(next).filter(|(_, l)| l.len() > 0) {
                let place = place.after(fresh, settings.price);
                waiting.entry(place).or_default().append(level, &context.budget)?;
            }
        }
        all.sort_unstable_by_key(|&(at, _)| at);
        Ok(all.into_iter().map(|(_, judged)| judged).collect())
    }

    fn record(
        &mut self,
        place: Place,
        shards: Vec<Arrivals>,
        judged: &[Judged],
        count: &mut LayerCount,
    ) -> Result<(), Halt> {
        let positions: u64 = shards.iter().map(|shard| shard.candidates.len() as u64).sum();
        let kept: u64 = judged.iter().map(|shard| shard.kept).sum();
        *count = LayerCount { kept: count.kept + kept, cut: count.cut + positions - kept };
        if let Some(certificate) = self.certificate.as_mut().filter(|_| positions > 0) {
            certificate.level(place, positions, judged.iter().map(|shard| &shard.entries[..]))?;
        }
        if let Some(history) = &mut self.history {
            history.insert(place, shards);
        }
        Ok(())
    }
}
