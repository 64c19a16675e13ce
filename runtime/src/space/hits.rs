//! The slots of a grid that are near one source, which is visited alone.

use alloc::vec::Vec;

use super::{Ball, Coordinate, Grid, Reach, Shape, Topology, is_finite};
use crate::simd::{self, Level, vectorized};
use crate::storage::ones;
use crate::structure::grown;

/// For each byte, the positions of its set bits.
static POSITIONS: [[u8; 8]; 256] = {
    let (mut positions, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            positions[byte][count] = bits.trailing_zeros() as u8;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    positions
};

/// Puts the slots near a point at the start of `hits`, but for a range of tags, and returns their number.
#[inline(never)]
pub(super) fn find<T: Coordinate, const N: usize>(
    grid: &Grid<T, N>,
    (ball, topology): (&Ball<T, N>, impl Topology<T, N>),
    centre: [T; N],
    [least, greatest]: [u32; 2],
    hits: &mut Vec<u32>,
) -> usize {
    vectorized(
        #[inline(always)]
        move |_| {
            if !is_finite(centre) {
                return 0;
            }
            let ball = Ball { centre, ..*ball };
            let (window, reach, mut len) = (grid.cells.around(ball), Reach::of(ball, topology), 0);
            let keeps = move |tag: u32| tag.wrapping_sub(least) > greatest - least;
            if !window.is_small() || reach.crosses_an_edge() {
                return find_in_order(grid, reach, keeps, hits);
            }
            // Narrow vectors turn their tests into bits too slowly.
            if simd::level() == Level::Baseline {
                grid.each_stretch(window, |from, to| {
                    grown(hits, (len + to - from) as u32, || 0);
                    // As locals, these stay in registers.
                    let (room, ball, keeps, mut found) = (hits.as_mut_slice(), ball, keeps, len);
                    for (slot, (point, tag)) in (from as u32..).zip(grid.in_slots(from..to)) {
                        room[found] = slot;
                        found += usize::from(ball.contains(point) & keeps(tag));
                    }
                    len = found;
                });
                return len;
            }
            grid.search(
                Some(window),
                ball,
                keeps,
                #[inline(always)]
                |first, bits, block| {
                    // Eight at a time, with no branch on which they are.
                    grown(hits, (len + block) as u32, || 0);
                    for eighth in 0..block / 8 {
                        let (byte, base) = ((bits >> (eighth * 8)) as u8, (first + eighth * 8) as u32);
                        let positions = POSITIONS[usize::from(byte)];
                        hits[len..][..8].iter_mut().zip(positions).for_each(|(hit, it)| *hit = base + u32::from(it));
                        len += byte.count_ones() as usize;
                    }
                },
            );
            len
        },
    )
}

/// Lists the slots near a point, for a source at an edge of the world, or so far out that rounding gives it a large
/// window.
#[inline(never)]
fn find_in_order<T: Coordinate, const N: usize>(
    grid: &Grid<T, N>,
    reach: Reach<T, N, impl Topology<T, N>>,
    keeps: impl Fn(u32) -> bool + Copy,
    hits: &mut Vec<u32>,
) -> usize {
    hits.clear();
    each_hit(grid, reach, keeps, |slot| hits.push(slot as u32));
    if !grid.is_dense() {
        hits.sort_unstable_by_key(|&slot| (grid.cells.rank_of(grid.point(slot as usize)), slot));
        hits.dedup();
    }
    hits.len()
}

/// Passes on each slot in a ball of any size. If the grid is not dense, it may do so again, and in any order.
#[inline(always)]
pub(super) fn each_hit<T: Coordinate, const N: usize>(
    grid: &Grid<T, N>,
    reach: Reach<T, N, impl Topology<T, N>>,
    keeps: impl Fn(u32) -> bool + Copy,
    mut found: impl FnMut(usize),
) {
    let mut search = |window| {
        vectorized(
            #[inline(always)]
            |_| grid.search(window, reach, keeps, |first, bits, _| ones(bits.into()).for_each(|it| found(first + it))),
        );
    };
    match grid.cells.around(reach).is_worth_more_than(grid.len()) {
        true => reach.each_window(grid.cells, |window| search(Some(window))),
        false => search(None),
    }
}
