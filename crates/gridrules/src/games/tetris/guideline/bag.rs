//! The 7-bag.

use crate::base::Generator;
use crate::games::tetris::Piece;

/// One bit for each piece left. It is refilled as soon as it is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bag(pub(super) u8);

/// The pieces of each bag in order, and how many they are.
static CONTENTS: [([Piece; 7], u8); 128] = {
    let mut contents = [(Piece::ALL, 0); 128];
    let mut bag = 0;
    while bag < 128 {
        let ((pieces, count), mut left) = (&mut contents[bag], bag);
        while left != 0 {
            pieces[*count as usize] = Piece::ALL[left.trailing_zeros() as usize];
            (*count, left) = (*count + 1, left & (left - 1));
        }
        bag += 1;
    }
    contents
};

impl Bag {
    pub(super) const FULL: Self = Self(0x7f);

    #[inline]
    pub(super) fn pieces(self) -> &'static [Piece] {
        let (pieces, count) = &CONTENTS[usize::from(self.0 & Self::FULL.0)];
        &pieces[..usize::from(*count)]
    }

    /// Any piece that is left, all equally likely.
    #[inline]
    pub(super) fn sample(self, rng: &mut impl Generator) -> Piece {
        let pieces = self.pieces();
        pieces[rng.below(pieces.len() as u32) as usize]
    }

    #[inline]
    pub(super) fn without(self, piece: Piece) -> Self {
        match self.0 & !(1 << piece as u8) {
            0 => Self::FULL,
            left => Self(left),
        }
    }
}
