//! Every move of a position with counts of what it leaves, in one pass that copies no position.

use super::MAX_COLORS;
use super::plane::Plane;
use super::position::{Group, SameGamePosition};
use super::spread::Spread;
use super::stored_planes::StoredPlanes;
use super::tiles::Tiles;
use crate::base::vector::{Lane, Portable, Simd, dispatch_narrow};

/// Counts over a set of tiles, from which a search can estimate a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The tiles whose neighbour above has their colour.
    pub vertical_pairs: u32,
    /// The tiles whose neighbour to the right has their colour.
    pub horizontal_pairs: u32,
    /// The blocks of 2 × 2 in one colour.
    pub squares: u32,
    /// The tiles that are in no group.
    pub isolated: u32,
    /// Those of them whose colour is also diagonally next to them, or two cells above or below.
    pub nearly_paired: u32,
    /// The columns that hold any of the tiles.
    pub columns: u32,
}

/// A move, and the board that it leaves. See [`SameGamePosition::for_each_successor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Successor {
    /// The group that goes.
    pub group: Group,
    /// The move's points, with those for the end if it is the last.
    pub reward: i64,
    /// Whether it is the last.
    pub is_over: bool,
    /// How many tiles are left of each colour, from colour 1.
    pub color_counts: [u16; MAX_COLORS as usize],
    /// Counts over all the tiles.
    pub all: Census,
    /// Counts over the tiles of the commonest colour; of several, the highest.
    pub commonest: Census,
    /// A hash of the three lowest rows, the same on every platform but not across releases. Boards
    /// that share those rows tend to end alike.
    pub floor_hash: u64,
}

impl SameGamePosition {
    /// Calls `visit` for each group, from the left. It is quicker than building each afterstate.
    ///
    /// ```
    /// use gridrules::{Board, Options, SameGame};
    ///
    /// let game = SameGame::new(&Options::new().board(Board::from_rows([[1, 2, 2], [1, 1, 3]])?))?;
    /// let mut isolated = Vec::new();
    /// game.position().for_each_successor(|next| isolated.push((next.group.color, next.all.isolated)));
    /// assert_eq!(isolated, [(1, 3), (2, 1)]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    #[inline]
    pub fn for_each_successor(&self, mut visit: impl FnMut(&Successor)) {
        self.visit_each(
            false,
            #[inline(always)]
            |next, _| visit(next),
        );
    }

    /// [`Self::for_each_successor`], with how each board's commonest colour is spread.
    ///
    /// ```
    /// use gridrules::{Board, Options, SameGame};
    ///
    /// let rows = [[1, 1, 3], [2, 1, 3], [1, 2, 4]];
    /// let game = SameGame::new(&Options::new().board(Board::from_rows(rows)?))?;
    /// let mut in_the_way = Vec::new();
    /// game.position().for_each_spread(|next, spread| in_the_way.push((next.group.color, spread.between.tiles)));
    /// assert_eq!(in_the_way, [(1, 0), (3, 1)]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    #[inline]
    pub fn for_each_spread(&self, visit: impl FnMut(&Successor, &Spread)) {
        self.visit_each(true, visit);
    }

    #[inline(always)]
    fn visit_each(&self, with_spread: bool, mut visit: impl FnMut(&Successor, &Spread)) {
        let StoredPlanes::Small(planes) = &self.planes else {
            return self.visit_apart(with_spread, &mut visit);
        };
        dispatch_narrow!(
            self.kernel,
            |simd| self.visit_successors(Tiles::folded(simd.x32(), planes), with_spread, &mut visit),
            else self.visit_apart(with_spread, &mut visit)
        );
    }

    /// Not generic, so that no caller's crate compiles these long bodies again.
    #[inline(never)]
    fn visit_apart(&self, with_spread: bool, visit: &mut dyn FnMut(&Successor, &Spread)) {
        match &self.planes {
            StoredPlanes::Small(planes) => {
                self.visit_successors(Tiles::repeat(Portable, planes), with_spread, visit)
            }
            StoredPlanes::Large(planes) => dispatch_narrow!(self.kernel.settled(), |simd| {
                self.visit_successors(Tiles::repeat(simd.x32(), planes), with_spread, visit);
            }),
        }
    }

    #[inline(always)]
    fn visit_successors<S: Simd, T: Lane, const N: usize>(
        &self,
        tiles: Tiles<Plane<S, T, N>>,
        with_spread: bool,
        visit: &mut (impl FnMut(&Successor, &Spread) + ?Sized),
    ) {
        let color_counts = self.color_counts();
        let links = tiles.links();
        let mut rest = links.cells();
        while let Some(spot) = rest.first() {
            let cells = links.flood(rest.only(spot));
            rest = rest.and_not(cells);
            let group = self.summary(spot, cells.count());
            let (next, spread) =
                self.successor(group, tiles.remove(cells), color_counts, with_spread);
            visit(&next, &spread);
        }
    }

    #[inline(always)]
    fn successor<S: Simd, T: Lane, const N: usize>(
        &self,
        group: Group,
        tiles: Tiles<Plane<S, T, N>>,
        counts_before: [u16; MAX_COLORS as usize],
        with_spread: bool,
    ) -> (Successor, Spread) {
        let (mut color_counts, mut most) = (counts_before, 0);
        for (color, count) in (1..).zip(&mut color_counts) {
            *count -= u16::from(color == group.color) * group.size as u16;
            most = most.max(*count << 4 | u16::from(color));
        }
        let patterns = Patterns::new(tiles);
        let is_over = (patterns.vertical | patterns.horizontal).is_empty();
        let at_end = if is_over {
            self.scoring.at_end(color_counts)
        } else {
            0
        };
        let commonest = tiles.of_color(most as u8 & 15);
        let spread = match with_spread {
            true => Spread::new(tiles, commonest, patterns.isolated, &color_counts),
            false => Spread::default(),
        };
        let next = Successor {
            group,
            reward: self.scoring.of_group(group.size as u32) + at_end,
            is_over,
            color_counts,
            all: patterns.census(tiles.filled()),
            commonest: patterns.census(commonest),
            floor_hash: floor_hash(tiles),
        };
        (next, spread)
    }
}

/// The cells behind each count of a [`Census`].
struct Patterns<P> {
    vertical: P,
    horizontal: P,
    squares: P,
    isolated: P,
    nearly_paired: P,
}

impl<S: Simd, T: Lane, const N: usize> Patterns<Plane<S, T, N>> {
    #[inline(always)]
    fn new(tiles: Tiles<Plane<S, T, N>>) -> Self {
        let links = tiles.links();
        let isolated = tiles.filled().and_not(links.cells());
        let rising = tiles.equal_to(
            #[inline(always)]
            |plane| plane.left().down(),
        );
        let falling = tiles.equal_to(
            #[inline(always)]
            |plane| plane.left().up(),
        );
        let above = tiles.equal_to(
            #[inline(always)]
            |plane| plane.down().down(),
        );
        let near =
            rising | falling | (rising.up() | falling.down()).right() | above | above.up().up();
        Self {
            vertical: links.up,
            horizontal: links.right,
            squares: links.up & links.right & rising,
            isolated,
            nearly_paired: isolated & near,
        }
    }

    #[inline(always)]
    fn census(&self, among: Plane<S, T, N>) -> Census {
        Census {
            vertical_pairs: (self.vertical & among).count(),
            horizontal_pairs: (self.horizontal & among).count(),
            squares: (self.squares & among).count(),
            isolated: (self.isolated & among).count(),
            nearly_paired: (self.nearly_paired & among).count(),
            columns: among.columns().count_ones(),
        }
    }
}

#[inline(always)]
fn floor_hash<S: Simd, T: Lane, const N: usize>(tiles: Tiles<Plane<S, T, N>>) -> u64 {
    let ([a, b, c, d], low) = (tiles.0, T::wrap(7));
    let mut hash = 0_u64;
    for part in 0..N {
        let [a, b, c, d] = [a.0[part], b.0[part], c.0[part], d.0[part]];
        let words = (a & low | (b & low) << 3 | (c & low) << 6 | (d & low) << 9).cast::<u64>();
        for lane in 0..S::BYTES / 8 {
            hash = (hash ^ words.lane(lane)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            hash ^= hash >> 32;
        }
    }
    hash
}
