//! Plays every preset but `research`: two pieces deep, with hold where there is one.

use std::cell::{LazyCell, OnceCell};
use std::slice;

use gridrules::tetris::{
    BasicPosition, GuidelinePosition, LEFT, Piece, Placement, RIGHT, Rating, TetrisPosition,
};
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Board, Position};

use super::BCTS;
use super::modern::{Modern, is_known};
use crate::plan::after;
use crate::strategy::{Choice, Rated, Strategy};
use crate::weights::Learnt;
use crate::{Result, Values};

/// The features that describe the move come first. The next piece's own replace the rest.
const MOVE_FEATURES: usize = 2;
const LOSS: f32 = -1e6;
/// Too little to choose between locks, and enough to lead to one.
const KEY_COST: f64 = 1e-6;

#[derive(Clone)]
pub(crate) struct Stacker {
    width: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Steered<'a> {
    Basic(&'a BasicPosition),
    Modern(Modern<'a>),
}

impl Strategy for Stacker {
    const PLAYS: &str = "Tetris with the presets basic, guideline and placements";

    type Position<'a> = Steered<'a>;

    fn new(options: &mut OptionReader, _: u64, _: Option<&Learnt>) -> Result<Self> {
        options.about("How many of a piece's best placements are tried with the next piece.");
        Ok(Self {
            width: options.number("width", 6, 1..=256)?,
        })
    }

    fn recognise(position: &AnyPosition) -> Option<Steered<'_>> {
        match position {
            AnyPosition::Tetris(own) => Some(Steered::Basic(own)),
            other => Modern::of(other).map(Steered::Modern),
        }
    }

    fn choose(&mut self, position: Steered) -> Result<Choice> {
        let placement = self.place(position)?.expect("the game is not over");
        Ok(match position {
            Steered::Basic(own) => {
                Choice::Line(own.keys(&placement).expect("the placement is its own"))
            }
            Steered::Modern(own) => own.playing(&placement),
        })
    }

    fn evaluate(&mut self, position: Steered, values: Values) -> Result<()> {
        match position {
            Steered::Basic(own) => self.write_key_values(own, values),
            Steered::Modern(Modern::Keys(own)) => self.write_key_values(own, values),
            Steered::Modern(Modern::Placements(own)) => {
                for rating in own.guideline().ratings(true) {
                    if let Some(action) = rating.placement.action() {
                        values[action] = with_best_reply(own.guideline(), &rating).into();
                    }
                }
            }
        }
        Ok(())
    }

    fn place(&mut self, position: Steered) -> Result<Option<Placement>> {
        Ok(match position {
            Steered::Basic(own) => self.best_placement(own),
            Steered::Modern(Modern::Placements(own)) if !own.guideline().rule_set().locks_out() => {
                let mut ratings = own.guideline().ratings(true);
                ratings.retain(|rating| rating.placement.action().is_some());
                let best = self.best(own.guideline(), &ranked(&ratings), &mut Replies::new());
                best.map(|(_, placement)| placement)
            }
            Steered::Modern(own) => self.best_placement(own.guideline()),
        })
    }

    /// It looks two pieces deep only if `previews` shows all that any move can be followed by, so that
    /// the values compare.
    fn rate_placements(&mut self, position: Steered, previews: usize) -> Result<Option<Rated>> {
        Ok(Some(match position {
            Steered::Basic(own) => rate(own, previews > 0),
            Steered::Modern(own) => {
                let own = own.guideline();
                let mut rated = rate(own, previews > own.held().is_none().into());
                rated.retain(|(placement, _)| is_known(own, placement, previews));
                rated
            }
        }))
    }
}

impl Stacker {
    /// A key is worth the lock that it makes, or else the best one that is left after it, less a
    /// little for each key that is then still needed.
    fn write_key_values<P: Keyed>(&self, position: &P, values: Values) {
        // Most keys leave the same few placements to be tried.
        let (own_board, replies) = (position.board(), &mut Replies::new());
        let ratings = position.unordered_ratings();
        let moves = ranked(&ratings);
        for key in position.legal_actions() {
            let next = after(position, key);
            let board = next.board();
            let best = if board == own_board {
                let best = if P::KEYS_ADD_PLACEMENTS {
                    self.best(&next, &ranked(&next.ratings(true)), replies)
                } else {
                    // A shift can be undone, so it loses no placement.
                    let has_all = matches!(key, LEFT | RIGHT);
                    let list = LazyCell::new(|| next.list_placements(true));
                    self.best(&next, among(&moves, &list, has_all), replies)
                };
                best.map(|(value, own)| (value, next.keys(&own).map_or(0, |keys| keys.len())))
            } else {
                let locks = |own: &&Ranked| leads_to(position, own.rating, &board);
                let best = self.best(position, moves.iter().filter(locks), replies);
                best.map(|(value, _)| (value, 0))
            };
            let (value, keys) = best.unwrap_or((LOSS, 0));
            values[key] = f64::from(value) - KEY_COST * keys as f64;
        }
    }

    fn best_placement(&self, position: &impl Keyed) -> Option<Placement> {
        let best = self.best(
            position,
            &ranked(&position.ratings(true)),
            &mut Replies::new(),
        );
        best.map(|(_, placement)| placement)
    }

    fn best<'a, P: Keyed>(
        &self,
        position: &P,
        moves: impl IntoIterator<Item = &'a Ranked<'a>>,
        replies: &mut Replies<P>,
    ) -> Option<(f32, Placement)> {
        let (mut best, mut tried) = (None, 0);
        for Ranked {
            rating: own, reply, ..
        } in moves
        {
            let reply = *reply.get_or_init(|| replies.best(position.after(&own.placement)));
            let value = with_reply(own, reply);
            if best.is_none_or(|(most, _)| value > most) {
                best = Some((value, own.placement));
            }
            // A move that ends the game does not use up the width.
            tried += usize::from(reply.is_some());
            if tried == self.width {
                break;
            }
        }
        best
    }
}

/// A move, with its value before any reply.
struct Ranked<'a> {
    value: f32,
    rating: &'a Rating,
    reply: OnceCell<Option<f32>>,
}

/// The best first. Equals keep their order.
fn ranked(ratings: &[Rating]) -> Vec<Ranked<'_>> {
    let value = |rating| Ranked {
        rating,
        value: BCTS.value(&rating.features),
        reply: OnceCell::new(),
    };
    let mut moves: Vec<_> = ratings.iter().map(value).collect();
    moves.sort_by(|a, b| b.value.total_cmp(&a.value));
    moves
}

/// The moves that a list has, with equals in its order. One that `has_all` is needed only for equals.
fn among<'a>(
    moves: &'a [Ranked],
    list: &'a LazyCell<Vec<Placement>, impl FnOnce() -> Vec<Placement>>,
    has_all: bool,
) -> impl Iterator<Item = &'a Ranked<'a>> {
    let groups = moves.chunk_by(|a, b| a.value == b.value);
    groups.flat_map(move |equals| {
        let list = match equals {
            [only] if has_all => slice::from_ref(&only.rating.placement),
            _ => list.as_slice(),
        };
        let find = |listed| equals.iter().find(|own| own.rating.placement == listed);
        list.iter().copied().filter_map(find).take(equals.len())
    })
}

/// The [best reply](best_reply) in each position that has been tried.
struct Replies<P>(Vec<(P, Option<f32>)>);

impl<P: Keyed> Replies<P> {
    fn new() -> Self {
        Self(Vec::with_capacity(8))
    }

    fn best(&mut self, position: P) -> Option<f32> {
        if let Some(&(_, reply)) = self.0.iter().find(|(known, _)| *known == position) {
            return reply;
        }
        let reply = best_reply(&position);
        self.0.push((position, reply));
        reply
    }
}

fn leads_to(position: &impl Keyed, own: &Rating, board: &Board) -> bool {
    let is_empty = |(row, col): (i32, i32)| {
        row >= 0 && board.cells()[row as usize * board.cols() + col as usize] == 0
    };
    (own.rows_cleared > 0 || !own.placement.cells().into_iter().any(is_empty))
        && position.after(&own.placement).board() == *board
}

fn rate(position: &impl Keyed, sees_replies: bool) -> Rated {
    let value = |own: &Rating| match sees_replies {
        true => with_best_reply(position, own),
        false if position.loses(&own.placement) => LOSS + BCTS.value(&own.features),
        false => BCTS.value(&own.features),
    };
    position
        .ratings(true)
        .iter()
        .map(|own| (own.placement, value(own)))
        .collect()
}

/// A move's value with the next piece in its best place.
fn with_best_reply(position: &impl Keyed, own: &Rating) -> f32 {
    with_reply(own, best_reply(&position.after(&own.placement)))
}

fn with_reply(own: &Rating, reply: Option<f32>) -> f32 {
    BCTS.value(&own.features[..MOVE_FEATURES]) + reply.unwrap_or(LOSS)
}

/// The value of the piece's best place, if it has any.
fn best_reply(position: &impl Keyed) -> Option<f32> {
    let replies = position.unordered_ratings();
    let values = replies.iter().map(|reply| BCTS.value(&reply.features));
    values.reduce(f32::max)
}

/// A preset whose pieces are steered.
trait Keyed: Position + TetrisPosition {
    /// Whether a key that locks nothing can bring a placement that the position lacked.
    const KEYS_ADD_PLACEMENTS: bool;

    fn unordered_ratings(&self) -> Vec<Rating> {
        self.ratings(true)
    }

    /// Previews that are not yet shown get stand-ins, which two moves never reach.
    fn after(&self, placement: &Placement) -> Self;
    /// Whether the move ends the game, whichever piece follows.
    fn loses(&self, placement: &Placement) -> bool;
}

impl Keyed for BasicPosition {
    const KEYS_ADD_PLACEMENTS: bool = false;

    fn unordered_ratings(&self) -> Vec<Rating> {
        BasicPosition::unordered_ratings(self)
    }

    fn after(&self, placement: &Placement) -> Self {
        self.place(placement, Piece::I)
            .expect("the placement is its own")
            .0
    }

    fn loses(&self, placement: &Placement) -> bool {
        self.after(placement).is_over()
    }
}

impl Keyed for GuidelinePosition {
    const KEYS_ADD_PLACEMENTS: bool = true;

    fn after(&self, placement: &Placement) -> Self {
        self.place(placement, Piece::I)
            .expect("the placement is its own")
            .0
    }

    fn loses(&self, placement: &Placement) -> bool {
        self.rule_set().locks_out() && placement.is_out_of_sight()
    }
}
