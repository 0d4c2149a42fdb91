//! The placements of one piece, as sets of bits.

use std::hint::select_unpredictable;

use super::bands::{BANDS, first_row_of};
use super::poses::{FIRST_OWN_ROW, MARGIN, STRIDE, Sets, owns_any};
use crate::base::vector::{Simd, U8s, U16s};
use crate::games::tetris::guideline::field::COLS;
use crate::games::tetris::piece::SHAPES;
use crate::games::tetris::placement::{ACTION_ROWS, FIRST_ACTION_ROW, NUM_PLACEMENTS};
use crate::games::tetris::{Piece, Placement, Spin};

/// Resting poses, by spin and then by band.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a search allocates nothing")]
pub(super) enum Layers {
    One([Sets; 1]),
    Bands([Sets; BANDS]),
    Spins([Sets; 3 * BANDS]),
}

/// A bit for each action of the preset `placements`, with a word of margin at each end.
pub(super) type ActionWords = [u64; NUM_PLACEMENTS / 64 + 2];

/// The placements of one piece, with no heap. Their order is not promised across releases.
#[derive(Clone, Debug)]
pub struct GuidelinePlacements {
    piece: Piece,
    hold: bool,
    /// That of the first band.
    first_row: i8,
    len: u32,
    layers: Layers,
}

impl GuidelinePlacements {
    pub(super) const NONE: Self = Self::new(Piece::I, 0, 0, Layers::One([[[0; _]; _]]));

    /// Built where it is returned, this large value is never copied.
    #[inline(always)]
    pub(super) const fn new(piece: Piece, first_row: i8, len: u32, layers: Layers) -> Self {
        Self {
            piece,
            hold: false,
            first_row,
            len,
            layers,
        }
    }

    #[inline(always)]
    pub(super) fn after_hold(mut self) -> Self {
        self.hold = true;
        self
    }

    /// How many there are, counted without listing them.
    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there are none, as in a game that is over.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    fn layers(&self) -> &[Sets] {
        match &self.layers {
            Layers::One(layers) => layers,
            Layers::Bands(layers) => layers,
            Layers::Spins(layers) => layers,
        }
    }

    /// Each placement.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Placement> {
        Iter {
            placements: self,
            layers: self.layers(),
            left: self.len,
            layer: usize::MAX,
            words: 0,
            unseen: u64::MAX,
        }
    }

    /// Sets the bit of each one's [action](Placement::action), as it is with or without hold.
    #[inline(always)]
    pub(super) fn add_actions<S: Simd>(&self, simd: S, hold: bool, actions: &mut ActionWords) {
        const WIDTH: i32 = COLS as i32;
        /// The low bytes of a block's lanes, and then the high ones.
        const SPLIT: [u8; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15];
        let (simd, shapes) = (simd.x16(), &SHAPES[self.piece as usize]);
        let distinct = match self.piece {
            Piece::O => 1,
            Piece::I | Piece::S | Piece::Z => 2,
            _ => 4,
        };
        for (layer, sets) in self.layers().iter().enumerate() {
            if layer > 0 && !owns_any(sets) {
                continue;
            }
            let first_row = first_row_of(layer % BANDS, self.first_row) + FIRST_OWN_ROW;
            for (turns, (set, shape)) in sets.iter().zip(shapes).enumerate().take(distinct) {
                // A place above the first row of the actions has none.
                let row = i32::from(first_row + shape.top) - FIRST_ACTION_ROW as i32;
                let skipped = (-row).clamp(0, STRIDE as i32) as u32;
                let mut halves = [U16s::load(simd, set), U16s::load(simd, &set[8..])];
                for half in &mut halves {
                    let rows = *half >> (FIRST_OWN_ROW as u32 + skipped);
                    let bytes = (rows << 2 & 0xfc | rows << 4 & 0xfc00).cast::<u8>();
                    *half = bytes.shuffle(U8s::repeat(simd, SPLIT)).cast();
                }
                let plane = (4 * usize::from(hold) + turns) * ACTION_ROWS;
                let mut first =
                    64 + (plane as i32 + row.max(0)) * WIDTH + i32::from(shape.left - MARGIN);
                // Six rows at a time, the lowest in each byte's highest bit.
                for rows in halves[0].cast::<u64>().interleave(halves[1].cast()) {
                    let (mut rows, mut bits) = (rows.cast::<u8>(), 0);
                    for _ in 0..6 {
                        bits = bits << WIDTH | rows.high_bits();
                        rows += rows;
                    }
                    // Only rows under the floor, which have no bits, start past the end.
                    let index = (first as usize / 64).min(actions.len() - 2);
                    let shift = first as u32 % 64;
                    actions[index] |= bits << shift;
                    actions[index + 1] |= bits >> 1 >> (63 - shift);
                    first += 6 * WIDTH;
                }
            }
        }
    }

    /// One placement for each distinct set of cells, all with no spin, as a perft counts them.
    #[inline]
    #[must_use]
    pub fn ignoring_spin(mut self) -> Self {
        if let Layers::Spins(layers) = &mut self.layers {
            self.len = merge_spins(layers);
        }
        self
    }
}

/// Goes through words of four lanes. It branches on nothing that they hold, which is hard to predict.
struct Iter<'a> {
    placements: &'a GuidelinePlacements,
    layers: &'a [Sets],
    left: u32,
    layer: usize,
    /// A bit for each word of the layer that has more to give.
    words: u16,
    /// The bits of the first of those that are still to come.
    unseen: u64,
}

impl Iter<'_> {
    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        let lanes = self.layers[self.layer].as_flattened().as_chunks::<4>().0[index % 16];
        (lanes.iter().rev()).fold(0, |word, &lane| word << 16 | u64::from(lane))
    }
}

impl Iterator for Iter<'_> {
    type Item = Placement;

    #[inline(always)]
    fn next(&mut self) -> Option<Placement> {
        self.left = self.left.checked_sub(1)?;
        while self.words == 0 {
            self.layer = self.layer.wrapping_add(1);
            self.words = (0..16)
                .map(|index| u16::from(self.word(index) != 0) << index)
                .sum();
        }
        let index = self.words.trailing_zeros() as usize;
        let bits = self.word(index) & self.unseen;
        let (bit, later) = (bits.trailing_zeros() as usize, bits & (bits - 1));
        self.words ^= u16::from(later == 0) << index;
        self.unseen = select_unpredictable(later == 0, u64::MAX, later);

        let all = self.placements;
        let (turns, lane) = (index / 4 % 4, index % 4 * 4 + bit / 16);
        let shape = &SHAPES[all.piece as usize][turns];
        let first_row = first_row_of(self.layer % BANDS, all.first_row);
        Some(Placement {
            piece: all.piece,
            turns: turns as u8,
            bottom: first_row + (bit % 16) as i8 + shape.bottom,
            left: lane as i8 - MARGIN + shape.left,
            spin: Spin::ALL[self.layer / BANDS],
            hold: all.hold,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left as usize, Some(self.left as usize))
    }
}

/// Gives the count.
#[inline(never)]
fn merge_spins(layers: &mut [Sets; 3 * BANDS]) -> u32 {
    let lanes = layers.as_flattened_mut().as_flattened_mut();
    let (plain, spins) = lanes.split_at_mut(lanes.len() / 3);
    for spins in spins.chunks_exact_mut(plain.len()) {
        for (plain, spin) in plain.iter_mut().zip(spins) {
            *plain |= std::mem::take(spin);
        }
    }
    plain.iter().map(|lane| lane.count_ones()).sum()
}
