//! Hash tables with exact keys, which stay within a limit on memory.

use hashbrown::HashMap;

use super::Error;
use super::position::Key;

pub type Table<V> = HashMap<Key, V>;

/// The bytes that tables may still take.
pub struct Memory(pub u64);

impl Memory {
    /// Makes room for one more key. A full table doubles, and holds both copies for a moment.
    pub fn make_room<V>(&mut self, table: &mut Table<V>) -> Result<(), Error> {
        if table.len() == table.capacity() {
            let before = table.allocation_size() as u64;
            if 2 * before + 1024 > self.0 || table.try_reserve(1).is_err() {
                return Err(Error::Memory);
            }
            self.0 = self.0.saturating_sub(table.allocation_size() as u64 - before);
        }
        Ok(())
    }

    pub fn release<V>(&mut self, table: Table<V>) {
        self.0 = self.0.saturating_add(table.allocation_size() as u64);
    }
}

/// The facts F(t) of this stage, and the lemmas G(t) of the earlier ones at this price. Each kind
/// is spread over many tables, so that few keys move at once.
#[derive(Clone)]
pub struct Knowledge {
    facts: Vec<Table<i16>>,
    lemmas: Vec<Table<i16>>,
}

const TABLES: usize = 251;

fn table_of(key: &Key) -> usize {
    let number = u128::from_le_bytes(*key);
    (((number >> 64) as u64 ^ number as u64) % TABLES as u64) as usize
}

impl Knowledge {
    pub fn new() -> Knowledge {
        Knowledge { facts: vec![Table::new(); TABLES], lemmas: vec![Table::new(); TABLES] }
    }

    pub fn fact(&self, key: &Key) -> Option<i32> {
        self.facts[table_of(key)].get(key).map(|&fact| fact.into())
    }

    pub fn lemma(&self, key: &Key) -> Option<i32> {
        self.lemmas[table_of(key)].get(key).map(|&lemma| lemma.into())
    }

    pub fn record(&mut self, key: Key, need: i16, memory: &mut Memory) -> Result<(), Error> {
        let facts = &mut self.facts[table_of(&key)];
        memory.make_room(facts)?;
        facts.insert(key, need);
        Ok(())
    }

    /// Turns the facts into lemmas. Their stage must have been proved.
    pub fn promote(&mut self, memory: &mut Memory) -> Result<(), Error> {
        for (facts, lemmas) in self.facts.iter_mut().zip(&mut self.lemmas) {
            for (&key, &fact) in facts.iter() {
                memory.make_room(lemmas)?;
                lemmas.entry(key).and_modify(|lemma| *lemma = fact.min(*lemma)).or_insert(fact);
            }
            memory.release(std::mem::take(facts));
        }
        Ok(())
    }

    pub fn forget(&mut self, memory: &mut Memory) {
        for table in self.facts.iter_mut().chain(&mut self.lemmas) {
            memory.release(std::mem::take(table));
        }
    }
}
