//! One step of a whole layer. Each shard of the result is made by one thread, from data that no
//! thread changes, so nothing depends on the number of threads.

use std::sync::Arc;

use rayon::prelude::*;

use super::kernel::Scratch;
use super::layer::{Layer, Part};
use super::links::{Link, links};
use super::tile::Draft;
use crate::puzzle::State;
use crate::search::Context;
use crate::store::Halt;

/// Takes states out of a tile before it is stored.
pub(super) type Sieve<'a> = &'a (dyn Fn(State, &mut Draft) -> Result<(), Halt> + Sync);

impl Layer {
    /// Every state that one move reaches from this layer.
    pub fn neighbours(&self, context: &Context) -> Result<Layer, Halt> {
        self.expand(None, &|_, _| Ok(()), context)
    }

    /// The neighbours that pass the sieve. Given the layer before, it leaves out the states of that
    /// one and of this one, and frees each shard of the former as soon as it has been used.
    pub(super) fn expand(
        &self,
        before: Option<Layer>,
        sieve: Sieve,
        context: &Context,
    ) -> Result<Layer, Halt> {
        let parallel = self.is_worth_threads();
        let most_links: usize = self.tiles().map(|tile| 1 + tile.exits.count_ones() as usize).sum();
        let _lease = context.budget.lease(2 * most_links * size_of::<Link>())?;
        let links = self.links(parallel);

        let exclude = before.is_some();
        let mut before = before.into_iter().flat_map(|layer| layer.parts).peekable();
        let jobs = links.chunk_by(|a, b| a.shard == b.shard).map(move |links| {
            while before.next_if(|part| part.shard < links[0].shard).is_some() {}
            (links, before.next_if(|part| part.shard == links[0].shard))
        });
        let make = |(links, before): (&[Link], Option<Arc<Part>>)| {
            context.budget.check_time()?;
            let by_tile = links.chunk_by(|a, b| a.target == b.target);
            let mut part = Part::new(links[0].shard, by_tile.clone().count(), context)?;
            Scratch::with(|scratch| {
                for links in by_tile {
                    let Link { target, source, pair, .. } = links[0];
                    let own = (exclude && pair.is_none()).then_some(source);
                    let known = [own, before.as_ref().and_then(|part| part.tile(target))];
                    let mut draft =
                        scratch.advance(&self.space, context.vectors.level, links, known);
                    sieve(target, &mut draft)?;
                    part.push(&self.space, target, &draft, context)?;
                }
                Ok(part)
            })
        };
        let parts: Result<Vec<Part>, Halt> = if parallel {
            jobs.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(make).collect()
        } else {
            jobs.map(make).collect()
        };
        Ok(Layer::new(&self.space, parts?))
    }

    /// In the order of their targets, a tile's link to itself first.
    fn links<'a>(&'a self, parallel: bool) -> Vec<Link<'a>> {
        let add = |mut found: Vec<Link<'a>>, part: &'a Arc<Part>| {
            part.tiles.iter().for_each(|tile| links(&self.space, tile, &mut found));
            found
        };
        let order = |link: &Link| (link.shard, link.target, link.pair);
        if parallel {
            let mut found: Vec<Link> =
                self.parts.par_iter().fold(Vec::new, add).flatten_iter().collect();
            found.par_sort_unstable_by_key(order);
            found
        } else {
            let mut found = self.parts.iter().fold(Vec::new(), add);
            found.sort_unstable_by_key(order);
            found
        }
    }
}
