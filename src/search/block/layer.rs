//! An immutable set of states, such as those at one depth.

use std::sync::Arc;

use rayon::prelude::*;

use super::kernel::Scratch;
use super::region::Region;
use super::space::{Place, Space};
use super::tile::{Draft, Tile};
use crate::puzzle::State;
use crate::search::Context;
use crate::store::{Halt, Lease, Shard};

/// Below this many blocks, waking another thread costs more than it saves.
const PARALLEL_BLOCKS: u64 = 2000;

/// A set of states that is closed under its space's symmetry. Clones share their memory, so
/// keeping the layers of a sweep costs no copy.
#[derive(Clone)]
pub struct Layer {
    pub(super) space: Arc<Space>,
    /// In the order of their shards; none is empty.
    pub(super) parts: Vec<Arc<Part>>,
}

/// The tiles of one shard, in the order of their keys.
pub(super) struct Part {
    pub shard: Shard,
    pub tiles: Vec<Tile>,
    count: u128,
    stored: u64,
    blocks: u64,
    lease: Lease,
}

impl Part {
    /// With room for `tiles` tiles.
    pub fn new(shard: Shard, tiles: usize, context: &Context) -> Result<Part, Halt> {
        let lease = context.budget.lease(2 * size_of::<Part>() + tiles * size_of::<Tile>())?;
        Ok(Part { shard, tiles: Vec::with_capacity(tiles), count: 0, stored: 0, blocks: 0, lease })
    }

    pub fn push(
        &mut self,
        space: &Space,
        key: State,
        draft: &Draft,
        context: &Context,
    ) -> Result<(), Halt> {
        if draft.len > 0 {
            self.lease.grow(Tile::bytes(space, draft.len))?;
            let tile = Tile::new(space, context.vectors.level, key, draft);
            let images = space.symmetry().orbit_size(space.top.occupied(key));
            self.count += u128::from(tile.states) * u128::from(images);
            self.stored += u64::from(tile.states);
            self.blocks += tile.len() as u64;
            self.tiles.push(tile);
        }
        Ok(())
    }

    pub fn tile(&self, key: State) -> Option<&Tile> {
        self.tiles.binary_search_by_key(&key, |tile| tile.key).ok().map(|at| &self.tiles[at])
    }
}

impl Layer {
    pub(super) fn new(space: &Arc<Space>, parts: impl IntoIterator<Item = Part>) -> Layer {
        let parts = parts.into_iter().filter(|part| !part.tiles.is_empty());
        Layer { space: space.clone(), parts: parts.map(Arc::new).collect() }
    }

    /// The states of a region.
    pub fn of(region: &Region, context: &Context) -> Result<Layer, Halt> {
        let mut keys = region.keys(&context.budget)?;
        keys.sort_unstable_by_key(|&key| (Shard::of(key.0), key));
        Self::build(region.space(), &keys, context, |key, draft| region.fill(key, draft))
    }

    /// `keys` are in the order of their shards, and rising within each.
    fn build(
        space: &Arc<Space>,
        keys: &[State],
        context: &Context,
        fill: impl Fn(State, &mut Draft),
    ) -> Result<Layer, Halt> {
        let parts = keys.chunk_by(|a, b| Shard::of(a.0) == Shard::of(b.0)).map(|keys| {
            context.budget.check_time()?;
            let mut part = Part::new(Shard::of(keys[0].0), keys.len(), context)?;
            Scratch::with(|scratch| {
                keys.iter().try_for_each(|&key| {
                    let mut draft = scratch.draft(0);
                    fill(key, &mut draft);
                    part.push(space, key, &draft, context)
                })
            })?;
            Ok(part)
        });
        Ok(Layer::new(space, parts.collect::<Result<Vec<_>, Halt>>()?))
    }

    pub fn space(&self) -> &Arc<Space> {
        &self.space
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The number of states, with symmetry undone.
    pub fn count(&self) -> u128 {
        self.parts.iter().map(|part| part.count).sum()
    }

    /// The number of states that are stored.
    pub fn stored(&self) -> u64 {
        self.parts.iter().map(|part| part.stored).sum()
    }

    /// The number of blocks that are stored.
    pub fn blocks(&self) -> u64 {
        self.parts.iter().map(|part| part.blocks).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(|part| part.lease.bytes()).sum()
    }

    pub fn contains(&self, state: State) -> bool {
        let Place { key, slot, bit } = self.space.place(state);
        let block = self.tile(key).and_then(|tile| tile.block(slot));
        block.is_some_and(|block| block[bit / 64] >> (bit % 64) & 1 == 1)
    }

    /// The stored states: at least one of each orbit, and among them the orbit's least.
    pub fn states(&self) -> impl Iterator<Item = State> {
        self.tiles().flat_map(move |tile| {
            let states = move |(slot, block): (u16, _)| {
                self.space.states(tile.key, slot, <[u64]>::iter(block).copied())
            };
            tile.blocks().flat_map(states)
        })
    }

    /// The stored states that lie in `region`.
    pub fn states_in<'a>(&'a self, region: &'a Region) -> impl Iterator<Item = State> + 'a {
        assert!(self.space.is_like(region.space()), "the region belongs to another space");
        self.tiles().filter(|tile| region.meets(tile.key)).flat_map(|tile| region.states(tile))
    }

    /// A state of both layers.
    pub fn common_state(&self, other: &Layer) -> Option<State> {
        assert!(self.space.is_like(&other.space), "the layers belong to different spaces");
        let in_tile = |tile: &Tile| {
            let mut shared = tile.beside(other.tile(tile.key)?);
            let (slot, blocks) = shared.find(|&(_, blocks)| both(blocks).any(|word| word != 0))?;
            self.space.states(tile.key, slot, both(blocks)).next()
        };
        if self.is_worth_threads() {
            self.parts.par_iter().find_map_first(|part| part.tiles.iter().find_map(in_tile))
        } else {
            self.tiles().find_map(in_tile)
        }
    }

    /// The states of both layers. It is faster with the smaller one as `self`.
    pub fn intersection(&self, other: &Layer, context: &Context) -> Result<Layer, Halt> {
        assert!(self.space.is_like(&other.space), "the layers belong to different spaces");
        let keys: Vec<State> = self.tiles().map(|tile| tile.key).collect();
        Self::build(&self.space, &keys, context, |key, draft| {
            if let (Some(ours), Some(theirs)) = (self.tile(key), other.tile(key)) {
                ours.beside(theirs).for_each(|(slot, blocks)| draft.push(slot, both(blocks)));
            }
        })
    }

    pub(super) fn is_worth_threads(&self) -> bool {
        self.blocks() >= PARALLEL_BLOCKS && rayon::current_num_threads() > 1
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.parts.iter().flat_map(|part| &part.tiles)
    }

    fn tile(&self, key: State) -> Option<&Tile> {
        let at = self.parts.binary_search_by_key(&Shard::of(key.0), |part| part.shard).ok()?;
        self.parts[at].tile(key)
    }
}

fn both([ours, theirs]: [&[u64]; 2]) -> impl ExactSizeIterator<Item = u64> {
    ours.iter().zip(theirs).map(|(ours, theirs)| ours & theirs)
}
