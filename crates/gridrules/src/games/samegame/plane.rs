//! Sets of cells as bitboards, with a word for each column and bit 0 at the floor.

use std::ops::{BitAnd, BitOr, BitXor};

use crate::base::vector::{Lane, Simd, U8s, U16s, U64s, Vector};

/// A game's lanes in each vector of a plane.
pub(super) const LANES: usize = 8;

/// A cell, counted from the bottom left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot {
    pub(super) col: usize,
    pub(super) height: usize,
}

/// One game's [`Plane`] in memory.
pub(super) type Stored<T, const N: usize> = [[T; LANES]; N];

/// Up to 16 × 16 cells in two vectors of `u16`, or 32 × 32 in four of `u32`. Wider vectors hold
/// several games of the smaller size side by side.
///
/// The columns are dealt out to the vectors in turn, so a step sideways shifts only one of them.
/// A lone small game can also be *folded*, with its two vectors as the blocks of one.
#[derive(Clone, Copy)]
pub(super) struct Plane<S: Simd, T, const N: usize>(pub(super) [Vector<S, T>; N]);

/// A plane with a game in each block of its vectors.
pub(super) type SmallPlane<S> = Plane<S, u16, 2>;

/// Overwrites a plane vector by vector. A loop or a closure here would be far slower to compile.
macro_rules! each {
    ($plane:expr, $part:ident => $vector:expr) => {
        each!($plane, $part => $vector; 0 1 2 3)
    };
    ($plane:expr, $part:ident => $vector:expr; $($number:literal)*) => {{
        let mut plane = $plane;
        $(if const { $number < N } {
            let $part: usize = const { $number % N };
            plane.0[$part] = $vector;
        })*
        plane
    }};
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd, T: Lane, const N: usize> $trait for Plane<S, T, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!(self, part => self.0[part].$method(other.0[part]))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd, T: Lane, const N: usize> Plane<S, T, N> {
    /// The most rows and columns.
    pub(super) const SIDE: usize = 8 * size_of::<T>();
    pub(super) const GAMES: usize = S::BYTES * N / size_of::<T>() / Self::SIDE;

    /// One game's cells, as those of every game.
    #[inline(always)]
    pub(super) fn repeat(simd: S, stored: &Stored<T, N>) -> Self {
        each!(Self([Vector::zero(simd); N]), part => Self::repeat_part(simd, &stored[part]))
    }

    #[inline(always)]
    fn repeat_part(simd: S, lanes: &[T; LANES]) -> Vector<S, T> {
        if const { Self::GAMES == 1 } {
            Vector::load(simd, lanes)
        } else {
            Vector::repeat(simd, bytemuck::cast(*lanes))
        }
    }

    /// The number of the column in each lane of the first vector.
    #[inline(always)]
    fn first_columns(simd: S) -> Vector<S, T> {
        if const { N == 1 } {
            return U16s::load(
                simd,
                &[0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15],
            )
            .cast();
        }
        let numbers = [0, 1, 2, 3, 4, 5, 6, 7].map(|lane| T::wrap(lane * N as u64));
        Self::repeat_part(simd, &numbers)
    }

    /// Every cell of a board.
    #[inline(always)]
    pub(super) fn whole(simd: S, rows: usize, cols: usize) -> Self {
        let left = Vector::splat(simd, T::wrap(cols as u64)) - Self::first_columns(simd);
        each!(Self([left; N]), part => {
            left.greater(Vector::splat(simd, T::wrap(part as u64))) & T::wrap((1 << rows) - 1)
        })
    }

    /// Cells in one column of each game. All of a game's lanes have its number, and its bits.
    #[inline(always)]
    pub(super) fn in_column(col: Vector<S, T>, bits: Vector<S, T>) -> Self {
        let first = Self::first_columns(col.simd());
        each!(Self([col; N]), part => (first + T::wrap(part as u64)).equal(col) & bits)
    }

    #[inline(always)]
    pub(super) fn and_not(self, other: Self) -> Self {
        each!(self, part => self.0[part].and_not(other.0[part]))
    }

    #[inline(always)]
    pub(super) fn up(self) -> Self {
        each!(self, part => self.0[part] << 1)
    }

    #[inline(always)]
    pub(super) fn down(self) -> Self {
        each!(self, part => self.0[part] >> 1)
    }

    #[inline(always)]
    pub(super) fn left(self) -> Self {
        let mut moved = each!(self, part => self.0[(part + 1) % N]);
        moved.0[N - 1] = if const { N == 1 } {
            self.crossed(const { &block_moves([0, -2]) })
        } else if const { N == 2 } {
            self.0[0].moved_in_blocks(-2)
        } else {
            self.0[0].lanes_down(1)
        };
        moved
    }

    #[inline(always)]
    pub(super) fn right(self) -> Self {
        let mut moved = each!(self, part => self.0[(part + N - 1) % N]);
        moved.0[0] = if const { N == 1 } {
            self.crossed(const { &block_moves([2, 0]) })
        } else {
            Self::lanes_up(self.0[N - 1], 1)
        };
        moved
    }

    /// Swaps the blocks of a folded plane, and then shuffles each.
    #[inline(always)]
    fn crossed(self, indices: &[u8; 32]) -> Vector<S, T> {
        let swapped = self.0[0].swap_blocks();
        swapped
            .cast()
            .shuffle(U8s::load(swapped.simd(), indices))
            .cast()
    }

    /// Moves lanes up within each game.
    #[inline(always)]
    fn lanes_up(lanes: Vector<S, T>, places: usize) -> Vector<S, T> {
        if const { Self::SIDE == 16 } {
            lanes.moved_in_blocks(2 * places as i8)
        } else {
            lanes.lanes_up(places)
        }
    }

    /// Subtracts column from column, as numbers that wrap.
    #[inline(always)]
    pub(super) fn minus(self, other: Self) -> Self {
        each!(self, part => self.0[part] - other.0[part])
    }

    #[inline(always)]
    pub(super) fn minus_one(self) -> Self {
        each!(self, part => self.0[part] - T::wrap(1))
    }

    /// The vectors laid over each other.
    #[inline(always)]
    fn union(self) -> Vector<S, T> {
        self.0[0] | self.0[1 % N] | (self.0[2 % N] | self.0[3 % N])
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.union().is_zero()
    }

    #[inline(always)]
    fn empty_columns(self) -> Self {
        each!(self, part => self.0[part].zeros())
    }

    /// Every cell of the columns that have any.
    #[inline(always)]
    pub(super) fn whole_columns(self) -> Self {
        self.empty_columns().empty_columns()
    }

    /// The cells, with all that are under them.
    #[inline(always)]
    pub(super) fn down_to_floor(self) -> Self {
        each!(self, part => {
            let mut cells = self.0[part];
            for step in 0..Self::SIDE.ilog2() {
                cells |= cells >> (1 << step);
            }
            cells
        })
    }

    /// The whole columns from each game's first empty one on, if a filled one is among them. A game
    /// without a gap gives only empty columns, which it does no harm to move.
    #[inline(always)]
    pub(super) fn beyond_gap(self) -> Option<Self> {
        let mut empty = self.empty_columns();
        if (empty & self.left()).is_empty() {
            return None;
        }
        let mut beyond = empty.union();
        if const { N == 1 } {
            empty.0[0] |= beyond.lanes_up(LANES);
            beyond |= beyond.swap_blocks();
        }
        beyond = Self::lanes_up(beyond, 1);
        beyond |= Self::lanes_up(beyond, 1);
        beyond |= Self::lanes_up(beyond, 2);
        beyond |= Self::lanes_up(beyond, 4);
        Some(each!(empty, part => {
            beyond |= empty.0[part];
            beyond
        }))
    }

    /// Turns columns into *strips*, or back. A strip has eight rows, as a byte for each column in
    /// order, and the first is at the floor.
    #[inline(always)]
    pub(super) fn strips(self) -> Self {
        let (mut parts, bytes) = (self.0, T::wrap(0x00ff_00ff));
        [parts[0], parts[1]] = swap_bits(parts[0], parts[1], 8, bytes);
        if const { N == 4 } {
            let halves = T::wrap(0xffff);
            let [c, d] = swap_bits(parts[N - 2], parts[N - 1], 8, bytes);
            [parts[0], parts[N - 2]] = swap_bits(parts[0], c, 16, halves);
            [parts[1], parts[N - 1]] = swap_bits(parts[1], d, 16, halves);
        }
        Self(parts)
    }
}

/// These take a plane of one game.
impl<S: Simd, T: Lane, const N: usize> Plane<S, T, N> {
    /// `M` is `N`, or 2 for a folded plane.
    #[inline(always)]
    pub(super) fn store<const M: usize>(self) -> Stored<T, M> {
        let mut stored = [[T::wrap(0); LANES]; M];
        for part in 0..N {
            self.0[part].store(stored[part..].as_flattened_mut());
        }
        stored
    }

    /// The plane of one cell, in the same kind of vectors as this one.
    #[inline(always)]
    pub(super) fn only(self, Spot { col, height }: Spot) -> Self {
        let simd = self.0[0].simd();
        Self::in_column(
            Vector::splat(simd, T::wrap(col as u64)),
            Vector::splat(simd, T::wrap(1 << height)),
        )
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        let mut count = 0;
        for part in self.0 {
            for lane in 0..U64s::<S>::LANES {
                count += part.cast::<u64>().lane(lane).count_ones();
            }
        }
        count
    }

    /// A bit for each column with any cell.
    #[inline(always)]
    pub(super) fn columns(self) -> u32 {
        let empty = self.empty_columns();
        if const { N == 1 } {
            // Each column has two bits, and the odd columns are in the upper half.
            let filled = !empty.0[0].cast().high_bits() as u32;
            return filled & 0x5555 | filled >> 16 & 0xaaaa;
        }
        let bytes = each!(empty, part => empty.0[part] & T::wrap(0xff << (8 * part)));
        (bytes.union().cast().high_bits() ^ ((1 << Self::SIDE) - 1)) as u32
    }

    /// The lowest cell of the leftmost column.
    #[inline(always)]
    pub(super) fn first(self) -> Option<Spot> {
        let col = self.columns().trailing_zeros() as usize;
        let column: u64 = if const { N == 1 } {
            (*self.store::<2>()[col % 2].get(col / 2)?).into()
        } else {
            (*self.store::<N>()[col % N].get(col / N)?).into()
        };
        let height = column.trailing_zeros() as usize;
        Some(Spot { col, height })
    }
}

impl<S: Simd> SmallPlane<S> {
    /// How many cells each game has, in both lanes of its block.
    #[inline(always)]
    pub(super) fn counts(self) -> U64s<S> {
        let (even, odd) = (self.0[0].cast::<u8>(), self.0[1].cast::<u8>());
        let halves = (even.count_ones() + odd.count_ones()).sum_bytes();
        halves + other_half(halves)
    }

    /// The mask of the blocks whose game has no cell.
    #[inline(always)]
    pub(super) fn empty_games(self) -> U64s<S> {
        let halves = self.union().cast();
        (halves | other_half(halves)).zeros()
    }
}

/// A shuffle that moves each of two blocks up by so many bytes, and fills with 0.
const fn block_moves(bytes: [i8; 2]) -> [u8; 32] {
    let (mut indices, mut place) = ([0x80; 32], 0);
    while place < 32 {
        if let from @ 0..16 = (place % 16) as i8 - bytes[place / 16] {
            indices[place] = from as u8;
        }
        place += 1;
    }
    indices
}

#[inline(always)]
fn other_half<S: Simd>(halves: U64s<S>) -> U64s<S> {
    const INDICES: [u8; 16] = [8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7];
    let indices = U8s::repeat(halves.simd(), INDICES);
    halves.cast().shuffle(indices).cast()
}

/// Swaps the bits of `low` that are `shift` above `mask` with those of `high` in `mask`.
#[inline(always)]
pub(super) fn swap_bits<S: Simd, T: Lane>(
    low: Vector<S, T>,
    high: Vector<S, T>,
    shift: u32,
    mask: T,
) -> [Vector<S, T>; 2] {
    let difference = ((low >> shift) ^ high) & mask;
    [low ^ (difference << shift), high ^ difference]
}
