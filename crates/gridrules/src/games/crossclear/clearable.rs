//! How a clearable deal follows and mends play.

use arrayvec::ArrayVec;

use super::position::CrossClearPosition;
use super::rules::CrossClearRules;
use crate::base::Generator;
use crate::games::clearable::{Clearable, NO_TILE, Tiles};

impl Clearable for CrossClearRules {
    fn sides(&self) -> (usize, usize) {
        (self.rows.into(), self.cols.into())
    }

    #[inline(always)]
    fn is_clearable(&self) -> bool {
        self.is_clearable
    }

    #[inline(always)]
    fn deal_ordinary(&self, cells: &mut [u8], rng: &mut impl Generator) {
        rng.fill(cells, self.colors + 5);
        for cell in cells {
            *cell = cell.saturating_sub(4);
        }
    }

    fn write_last_resort(&self, cells: &mut [u8]) {
        (cells[usize::from(self.cols == 2)], cells[2]) = (1, 1);
    }

    fn start(&self, cells: &[u8]) -> CrossClearPosition {
        CrossClearPosition::new(self.rows, self.cols, |own| own.copy_from_slice(cells))
    }

    fn follow(position: &CrossClearPosition, click: usize, tiles: &mut Tiles) {
        let matches = position.matches(click);
        let removed = matches.into_iter().filter(|&cell| cell != click);
        let seen = position.ray_ends(click).into_iter();
        let stay: ArrayVec<usize, 4> = seen
            .filter(|cell| *cell != click && !matches.contains(cell))
            .collect();
        if let [a, b] = stay[..] {
            tiles.meet([a, b]);
        }
        for gone in removed {
            stay.iter().for_each(|&cell| tiles.meet_removed(cell, gone));
            tiles.places[gone] = NO_TILE;
        }
    }

    fn offers(
        tiles: &Tiles,
        position: &CrossClearPosition,
        click: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let ends = (tiles.places[click] == NO_TILE).then(|| position.ray_ends(click));
        ends.into_iter().flat_map(move |ends| {
            let seen = move || ends.into_iter().filter(move |&end| end != click);
            seen().flat_map(move |cell| {
                let others = seen().filter(move |&like| like != cell);
                others.map(move |like| (cell, like))
            })
        })
    }

    fn recolor(position: &mut CrossClearPosition, cell: usize, color: u8) {
        position.cells[cell] = color;
        position.find_legal();
    }
}
