//! The graph of shortest paths.

mod distances;

pub use distances::Distances;
