//! The searches. They know nothing of terminals, files or table formats.

pub mod block;
mod context;
pub mod optimal;
mod strategy;

pub use context::{Context, Progress, Vectors};
pub use strategy::{Cost, Findings, Floor, Question, Solution, Strategy};
