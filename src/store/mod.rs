//! Where the shards of a search live, and the limits on them.

mod bounds;
mod budget;
mod pages;
mod shard;

pub use bounds::{BoundReader, BoundTable, Part};
pub use budget::{Budget, Halt, Lease, usable_memory};
pub use pages::{Pages, prefetch};
pub use shard::{SHARDS, Shard};
