//! How a clearable deal follows and mends play.

use super::position::SameGamePosition;
use super::rules::SameGameRules;
use crate::base::Generator;
use crate::games::clearable::{Clearable, NO_TILE, Tiles, neighbors};
use crate::traits::Rules;

impl Clearable for SameGameRules {
    fn sides(&self) -> (usize, usize) {
        self.sides()
    }

    #[inline(always)]
    fn is_clearable(&self) -> bool {
        self.is_clearable
    }

    #[inline(always)]
    fn deal_ordinary(&self, cells: &mut [u8], rng: &mut impl Generator) {
        rng.fill(cells, self.colors);
        cells.iter_mut().for_each(|cell| *cell += 1);
    }

    fn write_last_resort(&self, cells: &mut [u8]) {
        cells.fill(1);
    }

    fn start(&self, cells: &[u8]) -> SameGamePosition {
        SameGamePosition::new(self, cells)
    }

    fn follow(position: &SameGamePosition, action: usize, tiles: &mut Tiles) {
        let spot = position.spot(action);
        let Some(group) = spot.and_then(|spot| position.cells_of_group(spot)) else {
            return;
        };
        let (rows, cols) = Self::size(position);
        for cell in group {
            neighbors(cell, (rows, cols)).for_each(|next| tiles.meet_removed(next, cell));
        }
        let (places, floor) = (&mut tiles.places[..rows * cols], (rows - 1) * cols);
        // From the top down, so that no tile of the group moves before its turn.
        for mut cell in group {
            while cell >= cols && places[cell - cols] != NO_TILE {
                places[cell] = places[cell - cols];
                cell -= cols;
            }
            places[cell] = NO_TILE;
        }
        for col in (0..cols).rev() {
            if group.contains(floor + col) && places[floor + col] == NO_TILE {
                for row in places.chunks_exact_mut(cols) {
                    row.copy_within(col + 1.., col);
                    row[cols - 1] = NO_TILE;
                }
            }
        }
    }

    fn offers(
        tiles: &Tiles,
        position: &SameGamePosition,
        cell: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let is_filled = |&cell: &usize| tiles.places[cell] != NO_TILE;
        let around = is_filled(&cell).then(|| neighbors(cell, Self::size(position)));
        let filled = around.into_iter().flatten().filter(is_filled);
        filled.map(move |next| (cell, next))
    }

    fn recolor(position: &mut SameGamePosition, cell: usize, color: u8) {
        let cells = &mut [0; 1024][..Self::num_actions(position)];
        position.write_cells(cells);
        cells[cell] = color;
        position.set_cells(cells);
    }
}
