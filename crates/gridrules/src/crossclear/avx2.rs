//! Finds the legal clicks with a row in each register, following all of its rays at once.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use crate::ActionSet;
use crate::kernel::Avx2;
use crate::kernel::register::{from_bytes, twice};

#[inline(always)]
pub(super) fn scan(_: Avx2, cells: &[u8; 1024], rows: usize, cols: usize, legal: &mut ActionSet) {
    // SAFETY: an `Avx2` exists only on a processor with the features that `scan_rows` enables.
    unsafe { scan_rows(cells, rows, cols, legal) }
}

#[target_feature(enable = "avx2,bmi1,bmi2")]
fn scan_rows(cells: &[u8; 1024], rows: usize, cols: usize, legal: &mut ActionSet) {
    let numbers = from_bytes(std::array::from_fn(|col| col as u8));
    let on_board = _mm256_cmpgt_epi8(_mm256_set1_epi8(cols as i8), numbers);
    let load = |row: usize| {
        let line = cells[row * cols..]
            .first_chunk()
            .expect("the last row starts by cell 992");
        _mm256_and_si256(from_bytes(*line), on_board)
    };

    // Where a ray meets no tile, it sees a colour that no other ray can.
    let (mut up, mut down) = (_mm256_set1_epi8(-1), _mm256_set1_epi8(-2));
    let mut below = [MaybeUninit::uninit(); 32];
    let below = &mut below[..rows];
    for (row, seen) in below.iter_mut().enumerate().rev() {
        down = nearest(load(row), down);
        seen.write(down);
    }
    legal.set_rows(rows, cols, |row| {
        let line = load(row);
        up = nearest(line, up);
        // SAFETY: the loop above wrote every entry of `below`.
        let down = unsafe { below[row].assume_init() };
        let (left, right) = (
            nearest_left(line),
            nearest(nearest_right(line), _mm256_set1_epi8(-3)),
        );
        let either = |a, b, c| _mm256_or_si256(_mm256_cmpeq_epi8(a, b), _mm256_cmpeq_epi8(a, c));
        let pairs = _mm256_or_si256(
            _mm256_or_si256(either(up, down, left), either(right, up, down)),
            either(left, down, right),
        );
        _mm256_movemask_epi8(_mm256_and_si256(
            pairs,
            _mm256_and_si256(is_zero(line), on_board),
        )) as u32
    });
}

#[target_feature(enable = "avx2")]
#[inline]
fn is_zero(bytes: __m256i) -> __m256i {
    _mm256_cmpeq_epi8(bytes, _mm256_setzero_si256())
}

/// Each cell's own tile, or else what lies beyond it.
#[target_feature(enable = "avx2")]
#[inline]
fn nearest(line: __m256i, beyond: __m256i) -> __m256i {
    _mm256_or_si256(line, _mm256_and_si256(is_zero(line), beyond))
}

const ASCENDING: __m256i = twice([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
const DESCENDING: __m256i = twice([15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);

/// The first tile at or left of each cell, or 0: a running maximum of the tiles' places.
#[target_feature(enable = "avx2")]
#[inline]
fn nearest_left(line: __m256i) -> __m256i {
    let mut places = _mm256_andnot_si256(is_zero(line), ASCENDING);
    places = _mm256_max_epu8(places, _mm256_slli_si256::<1>(places));
    places = _mm256_max_epu8(places, _mm256_slli_si256::<2>(places));
    places = _mm256_max_epu8(places, _mm256_slli_si256::<4>(places));
    places = _mm256_max_epu8(places, _mm256_slli_si256::<8>(places));
    let within_half = _mm256_shuffle_epi8(line, places);
    let last = _mm256_shuffle_epi8(within_half, _mm256_set1_epi8(15));
    nearest(within_half, _mm256_permute2x128_si256::<0x08>(last, last))
}

/// The mirror image of [`nearest_left`].
#[target_feature(enable = "avx2")]
#[inline]
fn nearest_right(line: __m256i) -> __m256i {
    let mut places = _mm256_andnot_si256(is_zero(line), DESCENDING);
    places = _mm256_max_epu8(places, _mm256_srli_si256::<1>(places));
    places = _mm256_max_epu8(places, _mm256_srli_si256::<2>(places));
    places = _mm256_max_epu8(places, _mm256_srli_si256::<4>(places));
    places = _mm256_max_epu8(places, _mm256_srli_si256::<8>(places));
    let within_half = _mm256_shuffle_epi8(line, _mm256_xor_si256(places, _mm256_set1_epi8(15)));
    let first = _mm256_shuffle_epi8(within_half, _mm256_setzero_si256());
    nearest(within_half, _mm256_permute2x128_si256::<0x81>(first, first))
}
