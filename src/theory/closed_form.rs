//! The Frame-Stewart numbers in closed form.
//!
//! On p pegs, the n-th disc adds the journey number 2^r to the total, where r is the least
//! exponent with n <= binomial(p + r - 2, r). The total is the sum of the journey numbers.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

/// More discs than can be asked for. Capacities stop here.
const PLENTY: u64 = 1 << 32;

/// Whether a tower can be taken from the first peg to another.
pub fn is_solvable(pegs: u32, discs: u32) -> bool {
    pegs > 2 || pegs > discs
}

/// How many discs have a journey number of at most 2^`exponent`: binomial(`pegs` + `exponent` - 2,
/// `exponent`), or 2^32 if that is less.
pub fn capacity(pegs: u32, exponent: u32) -> u64 {
    let Some(spare) = pegs.checked_sub(2) else { return 0 };
    let (few, many) = (u64::from(spare.min(exponent)), u64::from(spare.max(exponent)));
    let mut binomial = 1u64;
    for i in 1..=few {
        binomial = binomial.saturating_mul(many + i) / i;
        if binomial >= PLENTY {
            return PLENTY;
        }
    }
    binomial
}

/// The capacity of the journey numbers less than 2^`exponent`.
pub(super) fn capacity_below(pegs: u32, exponent: u32) -> u64 {
    exponent.checked_sub(1).map_or(0, |lower| capacity(pegs, lower))
}

/// The least number in `0..=most` that passes a test which every greater number passes too.
fn least_passing(most: u32, passes: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = (0, most.min(1));
    while high < most && !passes(high) {
        (low, high) = (high + 1, high.saturating_mul(2).min(most));
    }
    while low < high {
        let middle = low.midpoint(high);
        if passes(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

/// The journey number of `discs` discs is 2 to this power. The puzzle must be solvable.
pub fn journey_exponent(pegs: u32, discs: u32) -> u32 {
    let most = discs.saturating_sub(1);
    if pegs <= 3 { most } else { least_passing(most, |r| capacity(pegs, r) >= discs.into()) }
}

/// The sum of the least `discs` journey numbers, given how many are at most each power of two.
/// Bits are settled from the lowest up, so the time is linear in the length of the answer.
pub(super) fn sum_of_journeys(discs: u32, capacity: impl Fn(u32) -> u64) -> BigUint {
    let (mut sum, mut carry, mut counted, mut exponent) = (BigUint::ZERO, 0u64, 0, 0);
    while counted < u64::from(discs) {
        let reached = capacity(exponent).min(discs.into());
        carry += reached - counted;
        sum.set_bit(exponent.into(), carry & 1 == 1);
        (carry, counted, exponent) = (carry >> 1, reached, exponent + 1);
    }
    sum + (BigUint::from(carry) << exponent)
}

/// The length of a Frame-Stewart solution, or `None` where there is no solution.
pub fn frame_stewart(pegs: u32, discs: u32) -> Option<BigUint> {
    is_solvable(pegs, discs).then(|| match pegs {
        3 => (BigUint::from(1u8) << discs) - 1u8,
        _ => sum_of_journeys(discs, |exponent| capacity(pegs, exponent)),
    })
}

/// [`frame_stewart`] in constant time, or `u128::MAX` where that is too large or there is none.
pub fn frame_stewart_u128(pegs: u32, discs: u32) -> u128 {
    if pegs == 3 {
        return 1u128.checked_shl(discs).map_or(u128::MAX, |power| power - 1);
    }
    let (mut sum, mut counted) = (0u128, 0);
    for exponent in 0..u128::BITS {
        let reached = capacity(pegs, exponent).min(discs.into());
        sum = sum.saturating_add(u128::from(reached - counted).saturating_mul(1 << exponent));
        counted = reached;
        if counted == u64::from(discs) {
            return sum;
        }
    }
    u128::MAX
}

/// [`frame_stewart`] in constant time, or `u64::MAX` where that is too large or there is none.
pub fn frame_stewart_u64(pegs: u32, discs: u32) -> u64 {
    frame_stewart_u128(pegs, discs).try_into().unwrap_or(u64::MAX)
}

/// Every k from 1 to n - 1 at which 2 T(k, p) + T(n - k, p - 1) is least; `None` if there is no
/// such k. The two terms share out the n least journey numbers, so the only freedom is in who
/// takes those that equal the greatest.
pub fn optimal_splits(pegs: u32, discs: u32) -> Option<RangeInclusive<u32>> {
    if pegs < 3 || discs < 2 {
        return None;
    }
    let (n, r) = (u64::from(discs), journey_exponent(pegs, discs));
    let least = capacity_below(pegs, r - 1).max(n.saturating_sub(capacity(pegs - 1, r))).max(1);
    let greatest = capacity_below(pegs, r).min(n - capacity_below(pegs - 1, r));
    Some(least as u32..=greatest as u32)
}
