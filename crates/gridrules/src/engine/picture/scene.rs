//! What a picture shows of a position, whatever its rules.

use std::any::TypeId;

use super::sprites::{Look, Sprites};
use super::{BACKGROUND, Color};
use crate::traits::Show;

/// The panel's four columns, and one that parts it from the board.
const PANEL_COLS: usize = 5;

pub(crate) struct Scene {
    look: Look,
    pub(super) captions: &'static [(usize, &'static str)],
    pub(super) cols: usize,
    hidden_rows: usize,
    looks: Vec<u8>,
    /// Each cell's row, column and look.
    panel: Vec<(usize, usize, u8)>,
}

impl Scene {
    pub(crate) fn of<R: Show>(position: &R::Position) -> Self {
        let (rows, cols) = R::size(position);
        let mut scene = Self {
            look: Look {
                rules: TypeId::of::<R>(),
                tile: R::tile,
                has_labels: R::DRAWS_LABELS,
            },
            captions: R::PANEL,
            cols,
            hidden_rows: R::HIDDEN_ROWS,
            looks: vec![0; rows * cols],
            panel: Vec::new(),
        };
        scene.show::<R>(position);
        scene
    }

    /// Changes to another position of the same rules and size.
    #[inline]
    pub(crate) fn show<R: Show>(&mut self, position: &R::Position) {
        R::write_looks(position, &mut self.looks);
        self.panel.clear();
        R::paint_panel(position, |row, col, look| self.panel.push((row, col, look)));
    }

    /// The rows and columns of cells, with the panel's.
    pub(crate) fn size(&self) -> (usize, usize) {
        let panel = if self.captions.is_empty() {
            0
        } else {
            PANEL_COLS
        };
        (
            self.looks.len() / self.cols - self.hidden_rows,
            self.cols + panel,
        )
    }

    /// Paints the cells from the first pixel, in rows of `stride`. The panel's empty ones are left alone.
    pub(super) fn paint(&self, side: usize, pixels: &mut [Color], stride: usize) {
        Sprites::with(self.look, side, |sprites| {
            self.paint_with(sprites, pixels, stride)
        });
    }

    /// Fills `pixels` with the cells of one position after another, to each of which `show` changes.
    pub(crate) fn paint_each(
        mut self,
        side: usize,
        pixels: &mut [Color],
        mut show: impl FnMut(&mut Self, usize),
    ) {
        let (rows, cols) = self.size();
        let (width, board_width) = (cols * side, self.cols * side);
        let blank = [BACKGROUND].repeat(width - board_width);
        Sprites::with(self.look, side, |sprites| {
            for (index, picture) in pixels.chunks_exact_mut(rows * side * width).enumerate() {
                show(&mut self, index);
                if !blank.is_empty() {
                    for line in picture.chunks_exact_mut(width) {
                        line[board_width..].copy_from_slice(&blank);
                    }
                }
                self.paint_with(sprites, picture, width);
            }
        });
    }

    #[inline]
    fn paint_with(&self, sprites: &mut Sprites, pixels: &mut [Color], stride: usize) {
        let (shown, side) = (&self.looks[self.hidden_rows * self.cols..], sprites.side());
        sprites.paint(shown, self.cols, pixels, stride);
        for &(row, col, look) in &self.panel {
            let corner = (row * stride + self.cols + 1 + col) * side;
            sprites.paint(&[look], 1, &mut pixels[corner..], stride);
        }
    }
}
