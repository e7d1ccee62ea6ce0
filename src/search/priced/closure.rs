//! Closes a dense table under the deletion of one disc.

use fearless_simd::dispatch;
use rayon::prelude::*;

use crate::search::Vectors;

/// A run shorter than this is copied as if it were this long, in one vector move.
const WIDE: usize = 32;

/// Raises each entry of `table` to one more than each non-zero entry of `smaller` whose index is
/// its own with one digit left out. A leading 0, which is a largest disc on the source, gains
/// `price` in place of one. The base of the digits is the ratio of the two lengths.
pub fn close(table: &mut [u8], smaller: &[u8], price: u8, vectors: Vectors) {
    let base = table.len() / smaller.len();
    let tile = base.pow(smaller.len().min(4096).ilog(base) + 1);
    let scratch = || (vec![0; tile / base + WIDE], vec![0; tile + WIDE]);
    table.par_chunks_mut(tile).enumerate().for_each_init(scratch, |(padded, spread), (at, tile)| {
        let first = at * tile.len();
        dispatch!(vectors.level, _simd => close_tile(tile, first, smaller, base, padded, spread));
        for (entry, &source) in tile.iter_mut().zip(smaller.get(first..).unwrap_or_default()) {
            *entry = (*entry).max(if source > 0 { source + price } else { 0 });
        }
    });
}

#[inline(always)]
fn close_tile(
    tile: &mut [u8],
    first: usize,
    smaller: &[u8],
    base: usize,
    padded: &mut [u8],
    spread: &mut [u8],
) {
    let inner = tile.len() / base;
    padded[..inner].copy_from_slice(&smaller[first / base..][..inner]);
    let mut stride = 1;
    while stride <= smaller.len() {
        if stride >= tile.len() {
            raise(tile, &smaller[first / (stride * base) * stride + first % stride..]);
        } else if stride > WIDE {
            for (group, source) in tile.chunks_mut(stride * base).zip(padded.chunks(stride)) {
                for run in group.chunks_mut(stride) {
                    raise(run, source);
                }
            }
        } else {
            // Each copy overwrites what the one before wrote past its run.
            for from in (0..inner).step_by(stride) {
                if stride == 1 {
                    spread[from * base..][..WIDE].fill(padded[from]);
                    continue;
                }
                for digit in 0..base {
                    let run = &mut spread[from * base + digit * stride..][..WIDE];
                    run.copy_from_slice(&padded[from..][..WIDE]);
                }
            }
            raise(tile, spread);
        }
        stride *= base;
    }
}

#[inline(always)]
fn raise(entries: &mut [u8], sources: &[u8]) {
    for (entry, &source) in entries.iter_mut().zip(sources) {
        *entry = (*entry).max(source + source.min(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_leaving_out_each_digit() {
        let noise =
            |at: usize| (at.wrapping_mul(2_654_435_761) >> 7) as u8 % 200 * (at % 3).min(1) as u8;
        for (base, digits) in [(4usize, 1), (4, 8), (5, 2), (5, 7), (7, 6), (16, 4)] {
            let smaller: Vec<u8> = (0..base.pow(digits - 1)).map(|at| noise(at + 1)).collect();
            let own = |at| noise(at * 7) / 2;
            let expected = (0..base.pow(digits)).map(|at| {
                let tower = smaller.get(at).filter(|&&source| source > 0).map_or(0, |s| s + 9);
                let strides = (0..digits).map(|digit| base.pow(digit));
                let sources =
                    strides.map(|stride| smaller[at / stride / base * stride + at % stride]);
                sources
                    .filter(|&source| source > 0)
                    .fold(own(at).max(tower), |best, s| best.max(s + 1))
            });
            let expected: Vec<u8> = expected.collect();
            for vectors in Vectors::available() {
                let mut table: Vec<u8> = (0..expected.len()).map(own).collect();
                close(&mut table, &smaller, 9, vectors);
                assert!(table == expected, "base {base}, {digits} digits, {}", vectors.name);
            }
        }
    }
}
