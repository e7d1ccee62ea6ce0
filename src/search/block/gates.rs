//! Release times: a sweep from the tower in which no disc of the key leaves the source too early.
//!
//! The *level* of a tile is its largest disc that is off the source. A link that raises the level
//! too early is held, and followed at the first depth that allows it. So a state's depth is the
//! earliest at which a path that may also wait can reach it.

use std::sync::Mutex;

use super::links::Link;
use super::space::Space;
use super::tile::Tile;
use crate::puzzle::{Disc, Peg, Relabelling, State};
use crate::store::{Budget, Halt, Lease, Shard};

pub struct Gates<'a> {
    space: &'a Space,
    /// By disc of the key: how many moves come before its first.
    releases: &'a [u64],
    budget: &'a Budget,
    held: Mutex<Vec<Held>>,
}

/// A link that owns the part of its source that it reads.
struct Held {
    target: State,
    parcel: Tile,
    pair: u8,
    labels: Relabelling,
    /// The depth that it may lead to.
    due: u64,
    _lease: Lease,
}

/// The gates during one step.
pub struct Gate<'a> {
    gates: &'a Gates<'a>,
    /// That of the layer being made.
    depth: u64,
    released: Vec<Held>,
}

impl<'a> Gates<'a> {
    /// The space's symmetry must fix the source.
    pub fn new(space: &'a Space, releases: &'a [u64], budget: &'a Budget) -> Gates<'a> {
        assert_eq!(releases.len(), space.top.discs() as usize, "each disc of the key has one");
        Gates { space, releases, budget, held: Mutex::default() }
    }

    /// Whether nothing is held any more, once the layer at `depth` is made.
    pub fn are_open(&self, depth: u64) -> bool {
        self.releases.iter().all(|&release| release < depth)
    }

    /// Each depth must have its turn, in order.
    pub fn at(&mut self, depth: u64) -> Gate<'_> {
        let held = self.held.get_mut().expect("no thread panics with the links");
        let released = held.extract_if(.., |link| link.due == depth).collect();
        Gate { gates: self, depth, released }
    }

    fn level(&self, key: State) -> Option<Disc> {
        let top = &self.space.top;
        Disc::all(top.discs()).rfind(|&disc| top.peg_of(key, disc) != Peg::SOURCE)
    }
}

impl Gate<'_> {
    pub fn released(&self) -> impl Iterator<Item = Link<'_>> {
        self.released.iter().map(|&Held { target, ref parcel, pair, labels, .. }| Link {
            shard: Shard::of(target.0),
            target,
            source: parcel,
            pair: Some(pair),
            labels,
        })
    }

    /// Whether `link` is followed now.
    pub fn passes(&self, &Link { target, source, pair, labels, .. }: &Link) -> Result<bool, Halt> {
        let Gates { space, releases, budget, held } = self.gates;
        let [from, to] = [source.key, target].map(|key| self.gates.level(key));
        let (Some(pair), Some(disc)) = (pair, from.max(to).filter(|_| from != to)) else {
            return Ok(true);
        };
        let due = releases[disc.index()] + 1;
        if to < from {
            // A disc that has just been released would return to a state that the sweep forgot.
            return Ok(self.depth != due + 1);
        }
        if self.depth < due {
            let parcel = source.parcel(space, pair.into());
            let _lease = budget.lease(Tile::bytes(space, parcel.len()) + 3 * size_of::<Held>())?;
            let link = Held { target, parcel, pair, labels, due, _lease };
            held.lock().expect("no thread panics with the links").push(link);
        }
        Ok(self.depth >= due)
    }
}
