//! Closed forms and constructions. Nothing here searches.

mod closed_form;
mod construction;
mod recurrence;

pub use closed_form::{
    capacity, frame_stewart, frame_stewart_u64, frame_stewart_u128, is_solvable, journey_exponent,
    optimal_splits,
};
pub use construction::{Construction, Split};
pub use recurrence::Recurrence;
