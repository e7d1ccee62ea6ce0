//! What Jörgensen's paper (arXiv 1204.4411) predicts for spreading a tower over several pegs.
//! The i-th stack, from 0, is built as a tower with `pegs - i` pegs in use.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::closed_form::{capacity, capacity_below, sum_of_journeys};
use super::journey_exponent;

/// The tower distribution lemma: the least sum of T(d_i, `pegs` - i) over `targets` heights
/// d_i >= 0 that add up to `discs`. `None` unless there are 1 to `pegs` - 1 targets and a solution.
pub fn tower_distribution(pegs: u32, discs: u32, targets: u32) -> Option<BigUint> {
    // Each T is a sum of rising journey numbers, so the least total takes the least of them all.
    let room = |exponent| (0..targets).map(|i| capacity(pegs - i, exponent)).sum();
    ((1..pegs).contains(&targets) && super::is_solvable(pegs, discs))
        .then(|| sum_of_journeys(discs, room))
}

/// The heights that each of the `pegs` - 2 stacks may have when the largest disc moves. No disc
/// of a stack may have a journey number above half that of the puzzle: these are the paper's upper
/// limits. Every place with a smaller one must be filled: these are the lower limits.
fn height_limits(pegs: u32, discs: u32) -> Vec<RangeInclusive<u32>> {
    let exponent = journey_exponent(pegs, discs);
    let limit = |pegs, exponent| capacity_below(pegs, exponent).min(discs.into()) as u32;
    let limits = |pegs| limit(pegs, exponent.saturating_sub(1))..=limit(pegs, exponent);
    (3..=pegs).rev().map(limits).collect()
}

/// Every multiset of heights within `limits` that adds up to `total`, tallest stack first.
fn heights_within(limits: &[RangeInclusive<u32>], total: u32) -> Vec<Vec<u32>> {
    // Both limits fall from stack to stack, so heights that fit in some order fit when sorted.
    fn extend(limits: &[RangeInclusive<u32>], total: u32, tallest: u32) -> Vec<Vec<u32>> {
        let Some((limit, rest)) = limits.split_first() else {
            return if total == 0 { vec![Vec::new()] } else { Vec::new() };
        };
        let least = total.div_ceil(limits.len() as u32).max(*limit.start());
        let heights = (least..=tallest.min(total).min(*limit.end())).rev();
        let with = |height| {
            let tails = extend(rest, total - height, height).into_iter();
            tails.map(move |tail| [vec![height], tail].concat())
        };
        heights.flat_map(with).collect()
    }
    extend(limits, total, total)
}

/// The main distributions that the journey numbers predict, with both limits.
pub fn main_distributions(pegs: u32, discs: u32) -> Vec<Vec<u32>> {
    heights_within(&height_limits(pegs, discs), discs.saturating_sub(1))
}

/// The main distributions by the paper's own method, which has only the upper limits. Its example
/// lists no empty stack, so none is allowed where the discs are enough to avoid it.
pub fn main_distributions_as_published(pegs: u32, discs: u32) -> Vec<Vec<u32>> {
    let loosen = |limit: RangeInclusive<u32>| 1.min(*limit.start())..=*limit.end();
    let limits: Vec<_> = height_limits(pegs, discs).into_iter().map(loosen).collect();
    heights_within(&limits, discs.saturating_sub(1))
}
