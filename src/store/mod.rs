//! Where the shards of a search live, and the limits on them.

mod budget;
mod shard;

pub use budget::{Budget, Halt, Lease, usable_memory};
pub use shard::{SHARDS, Shard};
