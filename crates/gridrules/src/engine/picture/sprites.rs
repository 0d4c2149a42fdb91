//! Each tile is drawn once for a size, and then copied.

use std::any::TypeId;
use std::cell::RefCell;

use super::lettering::{Lettering, mixed};
use super::{BACKGROUND, Color, Picture};
use crate::base::Tile;

/// The sets that a thread keeps.
const KEPT: usize = 8;
const LEAST_SIDE_WITH_GAP: usize = 4;
const LEAST_SIDE_WITH_LABEL: usize = 14;
/// A shorter line is painted again, which is quicker than a call to copy the one above.
const LEAST_PIXELS_TO_REPEAT: usize = 64;

/// How one game's cells are drawn.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) rules: TypeId,
    pub(super) tile: fn(u8) -> Tile,
    pub(super) has_labels: bool,
}

pub(super) struct Sprites {
    look: Look,
    side: usize,
    /// For each line of a tile, that line of the looks from 0 up.
    lines: Vec<Vec<Color>>,
    /// Whether a line is the one above it, in every look.
    repeats: Vec<bool>,
    drawn: usize,
}

impl Sprites {
    pub(super) fn with(look: Look, side: usize, work: impl FnOnce(&mut Self)) {
        thread_local!(static SETS: RefCell<Vec<Sprites>> = const { RefCell::new(Vec::new()) });

        SETS.with_borrow_mut(|sets| {
            let is_wanted = |set: &Self| (set.look.rules, set.side) == (look.rules, side);
            let index = sets.iter().position(is_wanted).unwrap_or_else(|| {
                sets.truncate(KEPT - 1);
                sets.insert(0, Self::new(look, side));
                0
            });
            work(&mut sets[index]);
        });
    }

    fn new(look: Look, side: usize) -> Self {
        Self {
            look,
            side,
            lines: vec![Vec::new(); side],
            repeats: (0..side).map(|line| line > 0).collect(),
            drawn: 0,
        }
    }

    pub(super) fn side(&self) -> usize {
        self.side
    }

    /// Paints rows of `cols` looks from the first pixel, in rows of `stride`.
    #[inline]
    pub(super) fn paint(&mut self, looks: &[u8], cols: usize, pixels: &mut [Color], stride: usize) {
        let highest = looks.iter().copied().fold(0, u8::max);
        while self.drawn <= highest.into() {
            self.add(&self.sprite(self.drawn as u8));
        }
        // A copy of a fixed length is far quicker than a call.
        macro_rules! by_side {
            ($($side:literal)*) => {
                match self.side {
                    $($side => self.copy(looks, cols, pixels, stride, |to, row, line| {
                        let line = line.as_chunks::<$side>().0;
                        for (to, &look) in to.as_chunks_mut().0.iter_mut().zip(row) {
                            *to = line[usize::from(look)];
                        }
                    }),)*
                    side => self.copy(looks, cols, pixels, stride, |to, row, line| {
                        for (to, &look) in to.chunks_exact_mut(side).zip(row) {
                            to.copy_from_slice(&line[usize::from(look) * side..][..side]);
                        }
                    }),
                }
            };
        }
        by_side!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 24 26 28 30 32);
    }

    /// `paint_line` fills a line of pixels from a row of looks and that line of the sprites.
    #[inline(never)]
    fn copy(
        &self,
        looks: &[u8],
        cols: usize,
        pixels: &mut [Color],
        stride: usize,
        paint_line: impl Fn(&mut [Color], &[u8], &[Color]),
    ) {
        let (length, mut start) = (cols * self.side, 0);
        for row in looks.chunks(cols) {
            for (line, &repeats) in self.lines.iter().zip(&self.repeats) {
                if repeats && length >= LEAST_PIXELS_TO_REPEAT {
                    pixels.copy_within(start - stride..start - stride + length, start);
                } else {
                    paint_line(&mut pixels[start..][..length], row, line);
                }
                start += stride;
            }
        }
    }

    #[cold]
    fn add(&mut self, sprite: &Picture) {
        let rows = Vec::from_iter(sprite.pixels.chunks(self.side));
        for (index, (line, row)) in self.lines.iter_mut().zip(&rows).enumerate() {
            line.extend_from_slice(row);
            self.repeats[index] = self.repeats[index] && rows[index - 1] == *row;
        }
        self.drawn += 1;
    }

    #[cold]
    fn sprite(&self, look: u8) -> Picture {
        let (side, Tile { label, fill, ink }) = (self.side, (self.look.tile)(look));
        let mut sprite = Picture::blank(side, side);
        for (index, pixel) in sprite.pixels.iter_mut().enumerate() {
            *pixel = mixed(
                BACKGROUND,
                fill,
                coverage(side, index / side, index % side),
                4,
            );
        }
        if self.look.has_labels && side >= LEAST_SIDE_WITH_LABEL {
            Lettering::new(side * 5 / 8, ink).write_centred(&mut sprite, &label, side * 3 / 4);
        }
        sprite
    }
}

/// The share of a pixel that lies in a tile. A small one has no room for round corners.
fn coverage(side: usize, row: usize, col: usize) -> f32 {
    if side < LEAST_SIDE_WITH_LABEL {
        let is_gap = side >= LEAST_SIDE_WITH_GAP && row.max(col) == side - 1;
        return f32::from(!is_gap);
    }
    let (half, gap, radius) = (
        side as f32 / 2.0,
        (side / 24).max(1) as f32,
        side as f32 / 8.0,
    );
    let beyond = |at: usize| ((at as f32 + 0.5 - half).abs() - (half - gap - radius)).max(0.0);
    radius + 0.5 - (beyond(row).powi(2) + beyond(col).powi(2)).sqrt()
}
