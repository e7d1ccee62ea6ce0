//! The positions that wait to be judged at one level, kept by shard.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::allowance::Allowance;
use crate::store::{Budget, Halt, Lease, Part, SHARDS, Shard};

/// Where a position stands in the order of the search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// How many fresh discs have moved.
    pub layer: u32,
    /// The bar less the value so far: the rest of a counterexample is worth more than this.
    pub need: i32,
}

impl Place {
    pub fn after(self, fresh: bool, price: u32) -> Place {
        let gain = if fresh { price as i32 } else { 0 };
        Place { layer: self.layer + u32::from(fresh), need: self.need + 1 - gain }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub key: u128,
    pub allowance: Allowance,
}

const CHUNK: usize = 256;

/// One shard of a level. A position is listed once for each way to reach it.
#[derive(Default)]
pub struct Pile {
    chunks: Vec<(Vec<Candidate>, Lease)>,
    open: Vec<Candidate>,
}

impl Pile {
    pub fn len(&self) -> usize {
        self.chunks.iter().map(|(chunk, _)| chunk.len()).sum::<usize>() + self.open.len()
    }

    fn seal(&mut self, budget: &Budget) -> Result<(), Halt> {
        if !self.open.is_empty() {
            let lease = budget.lease(self.open.capacity() * size_of::<Candidate>())?;
            let room = if self.open.len() == CHUNK { CHUNK } else { 0 };
            self.chunks.push((std::mem::replace(&mut self.open, Vec::with_capacity(room)), lease));
        }
        Ok(())
    }

    /// Each position once, with the tightest allowance that any of its parents gives.
    fn merged(self, budget: &Budget) -> Result<Arrivals, Halt> {
        let lease = budget.lease(self.len() * (size_of::<Candidate>() + 12))?;
        let mut merged: Vec<Candidate> = Vec::with_capacity(self.len());
        let mut index = HashTable::<u32>::with_capacity(self.len());
        // The low bits of the hash are the same throughout a shard.
        let hash = |key| Shard::hash(key).rotate_right(32);
        for chunk in self.chunks.into_iter().map(|(chunk, _)| chunk).chain([self.open]) {
            for candidate in &chunk {
                let key = |at: &u32| merged[*at as usize].key;
                let same = |at: &u32| key(at) == candidate.key;
                match index.entry(hash(candidate.key), same, |at| hash(key(at))) {
                    Entry::Occupied(at) => {
                        merged[*at.get() as usize].allowance.tighten(&candidate.allowance);
                    }
                    Entry::Vacant(slot) => {
                        slot.insert(
                            u32::try_from(merged.len()).expect("a shard is not that large"),
                        );
                        merged.push(*candidate);
                    }
                }
            }
        }
        Ok(Arrivals { candidates: merged, lease })
    }

    /// Enters the positions among the facts, and returns those that no better path has reached.
    pub fn arrive(self, facts: &mut Part, need: i32, budget: &Budget) -> Result<Arrivals, Halt> {
        let Arrivals { mut candidates, mut lease } = self.merged(budget)?;
        facts.lower(&mut candidates, |candidate| (candidate.key, need), budget)?;
        candidates.shrink_to_fit();
        lease.shrink(lease.bytes() as usize - size_of_val(&candidates[..]));
        Ok(Arrivals { candidates, lease })
    }
}

/// The positions that are new at one shard of a level, each once.
pub struct Arrivals {
    pub candidates: Vec<Candidate>,
    pub lease: Lease,
}

pub struct Level {
    pub piles: Vec<Pile>,
}

impl Level {
    pub fn len(&self) -> usize {
        self.piles.iter().map(Pile::len).sum()
    }

    #[inline(always)]
    pub fn push(&mut self, hash: u64, candidate: Candidate, budget: &Budget) -> Result<(), Halt> {
        let pile = &mut self.piles[Shard::of_hash(hash).index()];
        pile.open.push(candidate);
        if pile.open.len() == CHUNK { pile.seal(budget) } else { Ok(()) }
    }

    pub fn append(&mut self, other: Level, budget: &Budget) -> Result<(), Halt> {
        for (pile, mut other) in self.piles.iter_mut().zip(other.piles) {
            other.seal(budget)?;
            pile.chunks.append(&mut other.chunks);
        }
        Ok(())
    }
}

impl Default for Level {
    fn default() -> Self {
        Level { piles: (0..SHARDS).map(|_| Pile::default()).collect() }
    }
}
