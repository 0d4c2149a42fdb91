//! The boards that a small position's moves lead to, a move to each block of a vector.

use super::lanes::{clicked, target};
use super::plane::{SmallPlane, Stored};
use super::position::SameGamePosition;
use super::rows::{MAX_GAMES, PADDED_CELLS, SmallRows};
use super::rules::SameGameRules;
use super::stored_planes::StoredPlanes;
use super::tiles::Tiles;
use crate::base::vector::{Simd, dispatch_narrow};
use crate::traits::Rules;

impl SameGamePosition {
    /// Fills the arrays of [`Successors`](crate::traits::Successors), or gives false with no kernel for that.
    pub(super) fn write_children(
        &self,
        actions: &[usize],
        boards: &mut [u8],
        rewards: &mut [f64],
    ) -> bool {
        let StoredPlanes::Small(planes) = &self.planes else {
            return false;
        };
        dispatch_narrow!(self.kernel, |simd| {
            self.write_in_lanes(simd, planes, actions, boards, rewards);
            true
        }, else false)
    }

    #[inline(always)]
    fn write_in_lanes<S: Simd>(
        &self,
        simd: S,
        planes: &[Stored<u16, 2>; 4],
        actions: &[usize],
        boards: &mut [u8],
        rewards: &mut [f64],
    ) {
        let (games, sides) = (SmallPlane::<S>::GAMES, (self.rows(), self.cols()));
        let length = sides.0 * sides.1;
        let (tiles, mut rows) = (Tiles::repeat(simd, planes), SmallRows::default());
        let links = tiles.links();
        for (first, actions) in (0..).step_by(games).zip(actions.chunks(games)) {
            let mut targets = [[0; 2]; MAX_GAMES];
            for (place, &action) in targets.iter_mut().zip(actions) {
                *place = target(self.spot(action));
            }
            let groups = links.flood(clicked(simd, |game| targets[game]));
            let rest = tiles.remove(groups);
            rows.set(rest, None, self.rows());
            let (mut sizes, mut ends) = ([[0; 2]; MAX_GAMES], [[0; 2]; MAX_GAMES]);
            groups.counts().store(sizes.as_flattened_mut());
            if self.scoring.rates_the_end() {
                rest.links()
                    .any()
                    .empty_games()
                    .store(ends.as_flattened_mut());
            }
            for (game, &action) in actions.iter().enumerate() {
                rewards[first + game] = match ends[game][0] {
                    0 => self.scoring.of_group(sizes[game][0] as u32),
                    _ => self.last_points(action),
                } as f64;
                match boards.get_mut((first + game) * length..) {
                    None | Some([]) => {}
                    Some(cells) if cells.len() >= PADDED_CELLS => rows.join(game, sides, cells),
                    Some(cells) => {
                        let mut padded = [0; PADDED_CELLS];
                        rows.join(game, sides, &mut padded);
                        cells[..length].copy_from_slice(&padded[..length]);
                    }
                }
            }
        }
    }

    #[cold]
    fn last_points(mut self, action: usize) -> i64 {
        SameGameRules::act(&mut self, action).map_or(0, |effect| effect.points)
    }
}
