//! Optimal solutions, journey numbers and the published claims about them.
