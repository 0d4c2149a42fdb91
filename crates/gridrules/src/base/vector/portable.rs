//! The operations on plain arrays: their definition, and the kernel of any other processor.

use std::array::from_fn;

use super::pair::Pair;
use super::{Lane, Simd};

/// The token of every processor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

type Block = [u8; 16];

#[inline(always)]
fn get<T: Lane>(block: &Block, lane: usize) -> u64 {
    let bytes = &block[lane * size_of::<T>()..][..size_of::<T>()];
    bytemuck::pod_read_unaligned::<T>(bytes).into()
}

#[inline(always)]
fn build<T: Lane>(value: impl Fn(usize) -> u64) -> Block {
    let mut block = [0; 16];
    for (lane, bytes) in block.chunks_exact_mut(size_of::<T>()).enumerate() {
        bytes.copy_from_slice(bytemuck::bytes_of(&T::wrap(value(lane))));
    }
    block
}

#[inline(always)]
fn signed<T: Lane>(lane: u64) -> i64 {
    (lane << (64 - T::BITS)).cast_signed() >> (64 - T::BITS)
}

fn mask(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// Defines methods by what they do to one lane.
macro_rules! lanewise {
    ($($name:ident$(<$generic:ident>)?($a:ident $(, $b:ident)*): $lane:ty = $body:expr;)*) => {$(
        #[inline]
        fn $name$(<$generic: Lane>)?(self, $a: Block $(, $b: Block)*) -> Block {
            build::<$lane>(|lane| {
                let $a = get::<$lane>(&$a, lane);
                $(let $b = get::<$lane>(&$b, lane);)*
                $body
            })
        }
    )*};
}

/// Defines methods by what they do to a whole block. The commonest need no loop over its lanes.
macro_rules! blockwise {
    ($($name:ident$(<$generic:ident>)?($($block:ident),* $(; $bits:ident)?) = $body:expr;)*) => {$(
        #[inline]
        fn $name$(<$generic: Lane>)?(self, $($block: Block),* $(, $bits: u32)?) -> Block {
            $(let $block = u128::from_ne_bytes($block);)*
            u128::to_ne_bytes($body)
        }
    )*};
}

/// A block with the low bits of this value in each lane.
#[inline(always)]
fn each<T: Lane>(value: u64) -> u128 {
    let lowest_bits = const { u64::MAX / (u64::MAX >> (64 - T::BITS)) };
    let half = u128::from(T::wrap(value).into() * lowest_bits);
    half << 64 | half
}

// SAFETY: the register is plain integers.
unsafe impl Simd for Portable {
    const NAME: &'static str = "portable";

    type Register = Block;
    type X16 = Self;
    type X32 = Pair<Self>;

    fn x16(self) -> Self {
        self
    }

    fn x32(self) -> Pair<Self> {
        Pair(self)
    }

    /// Out of line, so that its many arrays stay off the stack of a caller that has a better kernel.
    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline]
    fn splat<T: Lane>(self, value: T) -> Block {
        each::<T>(value.into()).to_ne_bytes()
    }

    #[inline]
    fn load_blocks(self, mut load: impl FnMut(usize) -> Block) -> Block {
        load(0)
    }

    blockwise! {
        and(a, b) = a & b;
        or(a, b) = a | b;
        xor(a, b) = a ^ b;
        and_not(a, b) = a & !b;
        select(mask, yes, no) = mask & yes | !mask & no;
        add<T>(a, b) = {
            let tops = each::<T>(1 << (T::BITS - 1));
            ((a & !tops) + (b & !tops)) ^ (a ^ b) & tops
        };
        sub<T>(a, b) = {
            let tops = each::<T>(1 << (T::BITS - 1));
            ((a | tops) - (b & !tops)) ^ (a ^ !b) & tops
        };
        equal<T>(a, b) = {
            let tops = each::<T>(1 << (T::BITS - 1));
            let alike = !((((a ^ b) & !tops) + !tops) | (a ^ b)) & tops;
            alike | (alike - (alike >> (T::BITS - 1)))
        };
        shl<T>(a; bits) = a << bits & each::<T>(u64::MAX << bits);
        shr<T>(a; bits) = (a & each::<T>(u64::MAX << bits)) >> bits;
    }

    lanewise! {
        saturating_sub<T>(a, b): T = a.saturating_sub(b);
        min<T>(a, b): T = a.min(b);
        max<T>(a, b): T = a.max(b);
        mul<T>(a, b): T = a.wrapping_mul(b);
        mul_wide(a, b): u64 = u64::from(a as u32) * u64::from(b as u32);
        greater<T>(a, b): T = mask(signed::<T>(a) > signed::<T>(b));
        sum_bytes(a): u64 = a.to_le_bytes().into_iter().map(u64::from).sum();
    }

    #[inline]
    fn shuffle(self, table: Block, indices: Block) -> Block {
        indices.map(|index| table.get(usize::from(index)).copied().unwrap_or(0))
    }

    #[inline]
    fn moved_in_blocks(self, a: Block, bytes: i8) -> Block {
        let (a, bits) = (u128::from_le_bytes(a), 8 * u32::from(bytes.unsigned_abs()));
        let moved = if bytes < 0 {
            a.unbounded_shr(bits)
        } else {
            a.unbounded_shl(bits)
        };
        moved.to_le_bytes()
    }

    #[inline]
    fn interleave<T: Lane>(self, a: Block, b: Block) -> [Block; 2] {
        let half = 8 / size_of::<T>();
        from_fn(|high| build::<T>(|lane| get::<T>([&a, &b][lane % 2], high * half + lane / 2)))
    }

    #[inline]
    fn pack<T: Lane>(self, a: Block, b: Block) -> Block {
        let (count, most) = (16 / size_of::<T>(), (1 << (T::BITS / 2 - 1)) - 1);
        let clamped = |lane: usize| {
            let wide = signed::<T>(get::<T>([&a, &b][lane / count], lane % count));
            wide.clamp(-most - 1, most).cast_unsigned()
        };
        if T::BITS == 16 {
            build::<u8>(clamped)
        } else {
            build::<u16>(clamped)
        }
    }

    #[inline]
    fn blocks_up(self, _: Block) -> Block {
        [0; 16]
    }

    #[inline]
    fn blocks_down(self, _: Block) -> Block {
        [0; 16]
    }

    #[inline]
    fn high_bits(self, a: Block) -> u64 {
        // The product has the eight bits side by side in its highest byte.
        let gather =
            |half: u64| (half & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56;
        let a = u128::from_le_bytes(a);
        gather(a as u64) | gather((a >> 64) as u64) << 8
    }

    #[inline]
    fn is_zero(self, a: Block) -> bool {
        a == [0; 16]
    }
}
