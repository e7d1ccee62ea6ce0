//! A search engine for the multi-peg Tower of Hanoi.
//!
//! Imports point down this list and never up: [`lab`], [`search`], [`store`], [`proof`],
//! [`theory`], [`puzzle`].

pub mod lab;
pub mod proof;
pub mod puzzle;
pub mod search;
pub mod store;
pub mod theory;
