//! A match as a batch keeps it: played by the actions of the preset `placements`, with no clock or score.

use super::exchange::{Exchange, Garbage, Locked, Seat};
use super::field::{COLS, ROWS};
use super::{GuidelinePosition, GuidelineRules};
use crate::base::vector::Kernel;
use crate::base::{ActionSet, Layout, Rng};
use crate::games::tetris::placement::{NUM_PLACEMENTS, Rating, rate};
use crate::games::tetris::shown::NO_PIECE;
use crate::games::tetris::{GARBAGE, Piece, Placement, Spin};
use crate::traits::Rules;

pub(crate) const CELLS: usize = ROWS as usize * COLS as usize;

/// The piece, the previews, the held piece, the combo, back-to-back and the waiting rows.
const STATE_MAX: [u8; 10] = [NO_PIECE, 6, 6, 6, 6, 6, NO_PIECE, 255, 1, 255];
/// The same, and then the pieces placed, the rows sent and the chain.
const CHAINED_STATE_MAX: [u8; 13] = [
    NO_PIECE, 6, 6, 6, 6, 6, NO_PIECE, 255, 1, 255, 255, 255, 255,
];

#[derive(Clone)]
struct Side {
    position: GuidelinePosition,
    /// A player with none has lost.
    legal: ActionSet,
    pieces: Rng,
}

impl Side {
    #[inline(always)]
    fn lock(&mut self, action: u16) -> Locked {
        let position = &mut self.position;
        let before = position.streak();
        position.lock(&position.placement_of(action.into()));
        while GuidelineRules::awaits_chance(position) {
            GuidelineRules::sample(position, &mut self.pieces);
        }
        Locked::of(before, position)
    }
}

/// What a legal action does, before any garbage rises.
pub(crate) struct Child {
    pub(crate) action: usize,
    pub(crate) rating: Rating,
    pub(crate) points: i64,
    pub(crate) attack: u32,
}

#[derive(Clone)]
pub(crate) struct Duel {
    sides: [Side; 2],
    exchange: Exchange,
}

impl Duel {
    /// From the position that `pieces` has just dealt.
    pub(crate) fn new(position: &GuidelinePosition, pieces: Rng) -> Self {
        let exchange = Exchange::new(pieces.seed(), pieces.episode());
        let mut side = Side {
            position: *position,
            legal: ActionSet::EMPTY,
            pieces,
        };
        position.find_actions(&mut side.legal);
        Self {
            sides: [side.clone(), side],
            exchange,
        }
    }

    /// What a player sees: two boards, one under the other, and two states.
    pub(crate) fn layout(&self) -> Layout {
        Layout {
            rows: 2 * usize::from(ROWS),
            cols: COLS.into(),
            max_cell: GARBAGE,
            state_max: match self.sides[0].position.rule_set().counts_chain() {
                true => const { [CHAINED_STATE_MAX; 2].as_flattened() },
                false => const { [STATE_MAX; 2].as_flattened() },
            },
            num_actions: NUM_PLACEMENTS,
        }
    }

    /// The seed and episode.
    pub(crate) fn deal(&self) -> (u64, u64) {
        self.sides[0].pieces.bookmark().deal()
    }

    #[inline(always)]
    pub(crate) fn legal(&self, player: usize) -> &ActionSet {
        &self.sides[player].legal
    }

    pub(crate) fn seat(&self, player: usize) -> Seat<'_> {
        let order = [player, 1 - player];
        Seat {
            positions: order.map(|player| &self.sides[player].position),
            defences: order.map(|player| &self.exchange.defences[player]),
        }
    }

    /// What a legal action plays.
    pub(crate) fn placement(&self, player: usize, action: u16) -> Placement {
        self.sides[player].position.placement_of(action.into())
    }

    /// Plays two legal actions, and tells who has lost.
    #[inline(always)]
    pub(crate) fn play(&mut self, actions: [u16; 2]) -> [bool; 2] {
        let sides = &mut self.sides;
        let locks = [sides[0].lock(actions[0]), sides[1].lock(actions[1])];
        let rules = sides[0].position.rule_set();
        let rise = |player: usize, Garbage { rows, hole }, is_last| {
            let position = &mut sides[player].position;
            let risen = position.add_garbage(rows as usize, hole as usize);
            if is_last {
                position.respawn();
            }
            risen.is_ok() && !position.play.is_over
        };
        self.exchange.settle(rules, locks, rise);
        sides.each_mut().map(|side| {
            side.position.find_actions(&mut side.legal);
            side.legal.is_empty()
        })
    }

    /// Writes one player's board and state.
    #[inline(always)]
    pub(crate) fn observe(&self, player: usize, cells: &mut [u8], state: &mut [u8]) {
        let (position, defence) = (
            &self.sides[player].position,
            &self.exchange.defences[player],
        );
        let (play, byte) = (&position.play, |count: u32| count.min(255) as u8);
        position.matrix.write(cells);
        let (state, more) = state.split_at_mut(STATE_MAX.len());
        state[0] = Piece::number_or_none(play.falling().map(|pose| pose.piece));
        state[1..6].copy_from_slice(&play.queue.map(|piece| piece as u8));
        state[6..].copy_from_slice(&[
            Piece::number_or_none(play.held),
            byte(position.combo()),
            position.back_to_back().into(),
            byte(defence.waiting_rows()),
        ]);
        if let [placed, sent, chain] = more {
            [*placed, *sent, *chain] = [defence.placed, defence.sent, position.chain()].map(byte);
        }
    }

    #[inline(always)]
    pub(crate) fn write_mask(&self, player: usize, kernel: Kernel, mask: &mut [bool]) {
        self.legal(player).write_mask_with(kernel, mask);
    }

    /// One for each of a player's legal actions, in order.
    pub(crate) fn children(&self, player: usize) -> impl Iterator<Item = Child> {
        let Side {
            position, legal, ..
        } = &self.sides[player];
        let mut placements = Vec::with_capacity(legal.len());
        placements.extend(legal.iter().map(|action| position.placement_of(action)));
        let ratings = rate(&position.matrix, &placements);
        legal.iter().zip(ratings).map(move |(action, rating)| {
            let (mut points, mut attack) = (0, 0);
            // Only a clear or a spin scores.
            if rating.rows_cleared > 0 || rating.placement.spin != Spin::None {
                let mut after = *position;
                points = after.lock(&rating.placement);
                attack = after.last_lock().map_or(0, |lock| lock.attack);
            }
            Child {
                action,
                rating,
                points,
                attack,
            }
        })
    }

    /// Writes a player's board as one of their placements leaves it.
    pub(crate) fn write_locked(&self, player: usize, placement: &Placement, cells: &mut [u8]) {
        let mut after = self.sides[player].position;
        after.lock(placement);
        after.matrix.write(cells);
    }
}
