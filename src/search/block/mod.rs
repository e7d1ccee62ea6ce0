//! Breadth-first search on blocks of states.
