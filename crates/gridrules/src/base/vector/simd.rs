//! What each level provides. Kernels use it through the vectors of `typed.rs`.

use std::fmt::Debug;

/// The type of a lane: an unsigned integer, valid for any bits.
pub(crate) trait Lane: bytemuck::Pod + Debug + Into<u64> {
    const BITS: u32 = 8 * size_of::<Self>() as u32;

    /// Keeps the low bits.
    fn wrap(bits: u64) -> Self;
}

macro_rules! lanes {
    ($($type:ty),*) => {$(
        impl Lane for $type {
            #[inline(always)]
            fn wrap(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}

lanes!(u8, u16, u32, u64);

/// A token: proof that the processor has a set of instructions. No vector is made without one.
///
/// A *block* is 16 bytes of a register. A *mask* has all or none of the bits of each lane.
///
/// # Safety
///
/// `Register` is `BYTES` bytes of plain data, valid for any bits. Each operation gives what the
/// portable one does, since flags are stored as `bool`s.
pub(crate) unsafe trait Simd: Copy + Send + Sync + 'static {
    const NAME: &'static str;
    const BYTES: usize = size_of::<Self::Register>();

    type Register: Copy;
    /// The same processor, with registers of 16 bytes.
    type X16: Simd;
    /// The same processor, with registers of 32 bytes.
    type X32: Simd;

    fn x16(self) -> Self::X16;
    fn x32(self) -> Self::X32;
    /// Calls `work` with the instructions enabled.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn splat<T: Lane>(self, value: T) -> Self::Register;
    fn load_blocks(self, block: impl FnMut(usize) -> [u8; 16]) -> Self::Register;

    fn and(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn or(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn xor(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// `a & !b`.
    fn and_not(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn select(
        self,
        mask: Self::Register,
        yes: Self::Register,
        no: Self::Register,
    ) -> Self::Register;

    fn add<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn sub<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// For lanes of up to 16 bits.
    fn saturating_sub<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// For lanes of up to 32 bits, as is `max`.
    fn min<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn max<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// For lanes of 16 or 32 bits.
    fn mul<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// The products of the low halves of 64-bit lanes.
    fn mul_wide(self, a: Self::Register, b: Self::Register) -> Self::Register;

    fn equal<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// Takes the lanes as signed.
    fn greater<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;

    /// For lanes of at least 16 bits, by fewer bits than a lane has, as is `shr`.
    fn shl<T: Lane>(self, a: Self::Register, bits: u32) -> Self::Register;
    fn shr<T: Lane>(self, a: Self::Register, bits: u32) -> Self::Register;

    /// Picks bytes within each block. An index is below 16, or at least 128 for a zero.
    fn shuffle(self, table: Self::Register, indices: Self::Register) -> Self::Register;
    /// Moves each byte up its block, or down for a negative count, and fills with 0.
    #[inline(always)]
    fn moved_in_blocks(self, a: Self::Register, bytes: i8) -> Self::Register {
        // A loop here would be unrolled at each of hundreds of calls, which is slow to compile.
        const SLIDE: [[u8; 16]; 3] = [
            [0x80; 16],
            [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
            [0x80; 16],
        ];
        let indices = SLIDE.as_flattened()[(16 - bytes) as usize..].first_chunk();
        let indices = *indices.expect("they move by at most a block");
        self.shuffle(a, self.load_blocks(|_| indices))
    }
    /// Alternates the lanes of the low halves of each block, and then of the high halves.
    fn interleave<T: Lane>(self, a: Self::Register, b: Self::Register) -> [Self::Register; 2];
    /// In each block, the lanes of `a` and then of `b`, as signed numbers clamped to half the
    /// width. For lanes of 16 or 32 bits.
    fn pack<T: Lane>(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// Moves each block to the next place, and empties the first.
    fn blocks_up(self, a: Self::Register) -> Self::Register;
    /// Moves each block to the place before, and empties the last.
    fn blocks_down(self, a: Self::Register) -> Self::Register;

    /// The sum of the bytes of each 64-bit lane.
    fn sum_bytes(self, a: Self::Register) -> Self::Register;
    /// The highest bit of each byte.
    fn high_bits(self, a: Self::Register) -> u64;
    fn is_zero(self, a: Self::Register) -> bool;
}
