//! Which queues have a piece at hand.

use gridrules::tetris::Piece;

use super::set::Set;
use super::tiling::Counts;

/// Whatever was played before, a queue can play a piece if it has brought more of them than that.
pub(super) struct Hands<const WORDS: usize>(
    /// By turn, piece and how many of it were played.
    Vec<[Vec<Set<WORDS>>; 7]>,
);

impl<const WORDS: usize> Hands<WORDS> {
    /// With `hold`, a turn can play any piece up to the next, and a held one starts the queue.
    pub(super) fn new(
        queues: impl Iterator<Item = impl Iterator<Item = Piece>>,
        turns: usize,
        hold: bool,
    ) -> Self {
        let mut hands = vec![<[Vec<Set<WORDS>>; 7]>::default(); turns];
        for (member, queue) in queues.enumerate() {
            let mut seen = Counts::default();
            for (place, piece) in queue.take(turns + usize::from(hold)).enumerate() {
                let sets = &mut hands[place.saturating_sub(hold.into())][piece as usize];
                sets.resize(sets.len().max(seen.get(piece) + 1), Set::NONE);
                sets[seen.get(piece)].insert(member);
                seen = seen.with(piece);
            }
        }
        for turn in 1..turns {
            let (earlier, later) = hands.split_at_mut(turn);
            for (sets, before) in later[0].iter_mut().zip(&earlier[turn - 1]) {
                sets.resize(sets.len().max(before.len()), Set::NONE);
                sets.iter_mut()
                    .zip(before)
                    .for_each(|(own, before)| *own |= before);
            }
        }
        Self(hands)
    }

    /// Those of some queues that can play a piece after these, if any can.
    #[inline]
    pub(super) fn with(
        &self,
        piece: Piece,
        played: Counts,
        among: &Set<WORDS>,
    ) -> Option<Set<WORDS>> {
        let mut able = *self.0[played.total()][piece as usize].get(played.get(piece))?;
        able &= among;
        (!able.is_empty()).then_some(able)
    }
}
