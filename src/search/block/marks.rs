//! A growing set of states, one bit each.

use std::sync::{Arc, Mutex, MutexGuard};

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::layer::Layer;
use super::space::{Place, Space};
use super::tile::Draft;
use crate::puzzle::State;
use crate::store::{Budget, Halt, Lease, SHARDS, Shard};

/// A tile takes its full size from its first mark on, so marking a block takes constant time.
pub struct Marks {
    space: Arc<Space>,
    shards: Vec<Mutex<Tiles>>,
}

struct Tiles {
    words: HashMap<State, Box<[u64]>>,
    lease: Lease,
}

impl Marks {
    pub fn new(space: &Arc<Space>, budget: &Budget) -> Result<Marks, Halt> {
        let shard = |_| Ok(Mutex::new(Tiles { words: HashMap::new(), lease: budget.lease(0)? }));
        Ok(Marks {
            space: space.clone(),
            shards: (0..SHARDS).map(shard).collect::<Result<_, Halt>>()?,
        })
    }

    pub fn insert(&self, layer: &Layer) -> Result<(), Halt> {
        assert!(self.space.is_like(layer.space()), "the layer belongs to another space");
        layer.tiles().try_for_each(|tile| {
            self.edit(tile.key, |marks| {
                for (slot, block) in tile.blocks() {
                    let marks = &mut marks[usize::from(slot) * block.len()..];
                    marks.iter_mut().zip(block).for_each(|(marks, word)| *marks |= word);
                }
            })
        })
    }

    pub fn contains(&self, state: State) -> bool {
        let Place { key, slot, bit } = self.space.place(state);
        let at = usize::from(slot) * self.space.geometry.words + bit / 64;
        self.shard(key).words.get(&key).is_some_and(|marks| marks[at] >> (bit % 64) & 1 == 1)
    }

    /// Takes the marked states out of the draft, and marks the rest.
    pub(super) fn sift(&self, key: State, draft: &mut Draft) -> Result<(), Halt> {
        let words = self.space.geometry.words;
        self.edit(key, |marks| {
            draft.retain(words, |slot, block| {
                for (word, marks) in block.iter_mut().zip(&mut marks[usize::from(slot) * words..]) {
                    *word &= !*marks;
                    *marks |= *word;
                }
                block.iter().any(|&word| word != 0)
            });
        })
    }

    fn edit(&self, key: State, edit: impl FnOnce(&mut [u64])) -> Result<(), Halt> {
        let Tiles { words, lease } = &mut *self.shard(key);
        edit(match words.entry(key) {
            Entry::Occupied(tile) => tile.into_mut(),
            Entry::Vacant(room) => {
                let len = self.space.slots.len() * self.space.geometry.words;
                lease.grow(8 * len + 3 * size_of::<(State, Box<[u64]>)>())?;
                room.insert(vec![0; len].into())
            }
        });
        Ok(())
    }

    fn shard(&self, key: State) -> MutexGuard<'_, Tiles> {
        self.shards[Shard::of(key.0).index()].lock().expect("no thread panics while it marks")
    }
}
