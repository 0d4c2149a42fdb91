//! A register with its token and the type of its lanes.

use std::marker::PhantomData;
use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Deref,
    DerefMut, Mul, Not, Shl, Shr, Sub, SubAssign,
};

use super::{Lane, Simd};

/// As many lanes of `T` as a register of `S` holds. [`Simd`] says what each operation does.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Simd, T> {
    register: S::Register,
    simd: S,
    lanes: PhantomData<T>,
}

pub(crate) type U8s<S> = Vector<S, u8>;
pub(crate) type U16s<S> = Vector<S, u16>;
pub(crate) type U32s<S> = Vector<S, u32>;
pub(crate) type U64s<S> = Vector<S, u64>;

/// Repeats code for each number. Vectors stay in registers only where a loop over them is unrolled,
/// and the compiler will not unroll shuffles of 64 bytes.
macro_rules! unroll {
    ($index:ident in [$($number:literal),*] $body:expr) => {$({
        let $index: usize = $number;
        $body
    })*};
}

/// Defines methods that hand two vectors to the [`Simd`] method of the same name.
macro_rules! binary {
    ($($name:ident$(<$lane:ident>)?),*) => {$(
        #[inline(always)]
        pub(crate) fn $name(self, other: Self) -> Self {
            self.with(self.simd.$name$(::<$lane>)?(self.register, other.register))
        }
    )*};
}

impl<S: Simd, T: Lane> Vector<S, T> {
    pub(crate) const LANES: usize = S::BYTES / size_of::<T>();
    pub(crate) const BLOCKS: usize = S::BYTES / 16;

    #[inline(always)]
    fn new(simd: S, register: S::Register) -> Self {
        let lanes = PhantomData;
        Self {
            register,
            simd,
            lanes,
        }
    }

    #[inline(always)]
    fn with<U: Lane>(self, register: S::Register) -> Vector<S, U> {
        Vector::new(self.simd, register)
    }

    #[inline(always)]
    pub(crate) fn simd(self) -> S {
        self.simd
    }

    #[inline(always)]
    pub(crate) fn splat(simd: S, value: T) -> Self {
        Self::new(simd, simd.splat(value))
    }

    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self::splat(simd, T::wrap(0))
    }

    /// The first lanes of a slice.
    #[inline(always)]
    pub(crate) fn load(simd: S, lanes: &[T]) -> Self {
        let start = lanes[..Self::LANES].as_ptr().cast::<S::Register>();
        // SAFETY: the slice has the bytes of a register, for which any bits are valid.
        Self::new(simd, unsafe { start.read_unaligned() })
    }

    /// Overwrites the first lanes of a slice.
    #[inline(always)]
    pub(crate) fn store(self, lanes: &mut [T]) {
        let start = lanes[..Self::LANES].as_mut_ptr().cast::<S::Register>();
        // SAFETY: the slice has room for a register, and any bits are valid lanes.
        unsafe { start.write_unaligned(self.register) }
    }

    #[inline(always)]
    pub(crate) fn from_fn(simd: S, mut value: impl FnMut(usize) -> T) -> Self {
        let mut lanes = [0_u64; 8];
        let lanes = &mut bytemuck::cast_slice_mut(&mut lanes)[..Self::LANES];
        for (lane, slot) in lanes.iter_mut().enumerate() {
            *slot = value(lane);
        }
        Self::load(simd, lanes)
    }

    #[inline(always)]
    pub(crate) fn lane(self, lane: usize) -> T {
        let mut lanes = [0_u64; 8];
        let lanes = bytemuck::cast_slice_mut(&mut lanes);
        self.store(lanes);
        lanes[lane]
    }

    /// Combines the lanes, starting from 0.
    #[inline(always)]
    pub(crate) fn fold(self, combine: impl Fn(T, T) -> T) -> T {
        let mut lanes = [0_u64; 8];
        let lanes = &mut bytemuck::cast_slice_mut(&mut lanes)[..Self::LANES];
        self.store(lanes);
        lanes.iter().copied().fold(T::wrap(0), combine)
    }

    #[inline(always)]
    pub(crate) fn from_blocks(simd: S, block: impl FnMut(usize) -> [u8; 16]) -> Self {
        Self::new(simd, simd.load_blocks(block))
    }

    /// The same 16 bytes in every block, such as a table to [shuffle](U8s::shuffle).
    #[inline(always)]
    pub(crate) fn repeat(simd: S, block: [u8; 16]) -> Self {
        Self::from_blocks(simd, |_| block)
    }

    #[inline(always)]
    pub(crate) fn block(self, index: usize) -> [u8; 16] {
        let mut blocks = [[0; 16]; 4];
        self.cast().store(blocks.as_flattened_mut());
        blocks[index]
    }

    /// The same bits as lanes of another type.
    #[inline(always)]
    pub(crate) fn cast<U: Lane>(self) -> Vector<S, U> {
        self.with(self.register)
    }

    binary!(
        and_not,
        saturating_sub<T>,
        min<T>,
        max<T>,
        equal<T>,
        greater<T>,
        pack<T>
    );

    /// The mask of the lanes that are 0.
    #[inline(always)]
    pub(crate) fn zeros(self) -> Self {
        self.equal(Self::zero(self.simd))
    }

    /// Whether every lane is 0.
    #[inline(always)]
    pub(crate) fn is_zero(self) -> bool {
        self.simd.is_zero(self.register)
    }

    /// `yes` where this mask is set, and `no` elsewhere.
    #[inline(always)]
    pub(crate) fn select(self, yes: Self, no: Self) -> Self {
        self.with(self.simd.select(self.register, yes.register, no.register))
    }

    #[inline(always)]
    pub(crate) fn interleave(self, other: Self) -> [Self; 2] {
        let [low, high] = self.simd.interleave::<T>(self.register, other.register);
        [self.with(low), self.with(high)]
    }

    /// Moves each lane up by at most a block's worth of places, across blocks, and fills with 0.
    #[inline(always)]
    pub(crate) fn lanes_up(self, places: usize) -> Self {
        let carried: Self = self.with(self.simd.blocks_up(self.register));
        let bytes = (places * size_of::<T>()) as i8;
        self.moved_in_blocks(bytes) | carried.moved_in_blocks(bytes - 16)
    }

    /// The mirror image of [`Self::lanes_up`].
    #[inline(always)]
    pub(crate) fn lanes_down(self, places: usize) -> Self {
        let carried: Self = self.with(self.simd.blocks_down(self.register));
        let bytes = (places * size_of::<T>()) as i8;
        self.moved_in_blocks(-bytes) | carried.moved_in_blocks(16 - bytes)
    }

    /// Swaps the blocks of a vector that has two.
    #[inline(always)]
    pub(crate) fn swap_blocks(self) -> Self {
        let up: Self = self.with(self.simd.blocks_up(self.register));
        up | self.with::<T>(self.simd.blocks_down(self.register))
    }

    /// Moves each byte up its block, or down for a negative count, and fills with 0.
    #[inline(always)]
    pub(crate) fn moved_in_blocks(self, bytes: i8) -> Self {
        self.with(self.simd.moved_in_blocks(self.register, bytes))
    }

    /// Within each block, swaps lane `i` of row `j` with lane `j` of row `i`. There are as many rows
    /// as a block has lanes.
    #[inline(always)]
    pub(crate) fn transpose<const N: usize>(mut rows: [Self; N]) -> [Self; N] {
        const { assert!(N * size_of::<T>() == 16) };
        unroll!(round in [0, 1, 2, 3] if 1 << round < N {
            let before = rows;
            unroll!(row in [0, 1, 2, 3, 4, 5, 6, 7] if row < N / 2 {
                [rows[2 * row], rows[2 * row + 1]] = before[row].interleave(before[row + N / 2]);
            });
        });
        rows
    }
}

impl<S: Simd> U8s<S> {
    binary!(shuffle);

    #[inline(always)]
    pub(crate) fn high_bits(self) -> u64 {
        self.simd.high_bits(self.register)
    }

    #[inline(always)]
    pub(crate) fn sum_bytes(self) -> U64s<S> {
        self.with(self.simd.sum_bytes(self.register))
    }

    /// How many bits each lane has set.
    #[inline(always)]
    pub(crate) fn count_ones(self) -> Self {
        let counts = Self::repeat(self.simd, [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);
        counts.shuffle(self & 15) + counts.shuffle((self.cast::<u16>() >> 4).cast() & 15)
    }

    /// The mask of a word's set bits, the lowest in the first lane.
    #[inline(always)]
    pub(crate) fn from_bits(simd: S, bits: u64) -> Self {
        let byte_of_bit = Self::from_fn(simd, |lane| lane as u8 / 8);
        let places = U64s::splat(simd, 0x8040_2010_0804_0201).cast();
        let bytes = U64s::splat(simd, bits).cast().shuffle(byte_of_bit);
        (bytes & places).equal(places)
    }

    /// Sets the first flags to whether each lane is not 0.
    #[inline(always)]
    pub(crate) fn store_flags(self, flags: &mut [bool]) {
        let ones = self.min(Self::splat(self.simd, 1));
        let start = flags[..Self::LANES].as_mut_ptr().cast::<S::Register>();
        // SAFETY: the slice has room for a register, each of whose bytes is 0 or 1.
        unsafe { start.write_unaligned(ones.register) }
    }

    /// [`Self::store_flags`] into a slice that may be shorter than a vector.
    #[inline(always)]
    pub(crate) fn store_first_flags(self, flags: &mut [bool]) {
        if flags.len() >= Self::LANES {
            return self.store_flags(flags);
        }
        let mut all = [false; 64];
        self.store_flags(&mut all);
        flags.copy_from_slice(&all[..flags.len()]);
    }
}

impl<S: Simd> U32s<S> {
    /// The sum of each lane's bytes, which must be below 256.
    #[inline(always)]
    pub(crate) fn sum_bytes(self) -> Self {
        let halves = self + (self << 16);
        (halves + (halves << 8)) >> 24
    }

    /// How many bits each lane has set.
    #[inline(always)]
    pub(crate) fn count_ones(self) -> Self {
        self.cast::<u8>().count_ones().cast::<u32>().sum_bytes()
    }
}

impl<S: Simd> U64s<S> {
    binary!(mul_wide);
}

macro_rules! operators {
    ($($trait:ident $method:ident $assign:ident $assign_method:ident = $name:ident$(<$lane:ident>)?;)*) => {$(
        impl<S: Simd, T: Lane> $trait for Vector<S, T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(self.simd.$name$(::<$lane>)?(self.register, other.register))
            }
        }

        /// The number stands in every lane.
        impl<S: Simd, T: Lane> $trait<T> for Vector<S, T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                self.$method(Self::splat(self.simd, other))
            }
        }

        impl<S: Simd, T: Lane> $assign for Vector<S, T> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = (*self).$method(other);
            }
        }
    )*};
}

operators! {
    BitAnd bitand BitAndAssign bitand_assign = and;
    BitOr bitor BitOrAssign bitor_assign = or;
    BitXor bitxor BitXorAssign bitxor_assign = xor;
    Add add AddAssign add_assign = add<T>;
    Sub sub SubAssign sub_assign = sub<T>;
}

impl<S: Simd, T: Lane> Mul for Vector<S, T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.with(self.simd.mul::<T>(self.register, other.register))
    }
}

impl<S: Simd, T: Lane> Not for Vector<S, T> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ T::wrap(u64::MAX)
    }
}

impl<S: Simd, T: Lane> Shl<u32> for Vector<S, T> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self.with(self.simd.shl::<T>(self.register, bits))
    }
}

impl<S: Simd, T: Lane> Shr<u32> for Vector<S, T> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self.with(self.simd.shr::<T>(self.register, bits))
    }
}

/// A value that starts a cache line, so that no vector in it straddles two.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub(crate) T);

impl<T> Deref for Aligned<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
