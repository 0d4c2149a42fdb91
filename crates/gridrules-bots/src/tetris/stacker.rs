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
use crate::grade::{Appraisal, key_cost};
use crate::plan::after;
use crate::strategy::{Choice, Knowledge, Rated, Strategy, best};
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
        if let Steered::Modern(Modern::Placements(own)) = position {
            for rating in own.guideline().ratings(true) {
                if let Some(action) = rating.placement.action() {
                    values[action] = with_best_reply(own.guideline(), &rating).into();
                }
            }
        } else {
            (self.prospects(position).1.iter()).for_each(|own| values[own.key] = own.value());
        }
        Ok(())
    }

    fn appraise(&mut self, position: Steered, asked: &[usize]) -> Result<Option<Appraisal<usize>>> {
        let (aim, prospects) = self.prospects(position);
        let (most, placement) = aim.expect("the game is not over");
        let keys = match position {
            Steered::Basic(own) => own.keys(&placement),
            Steered::Modern(own) => own.guideline().keys(&placement),
        };
        let keys = keys.expect("the placement is its own");
        let shortfall = |&key: &usize| {
            let given = prospects.iter().find(|own| own.key == key);
            let given = given.expect("the key is legal");
            f64::from(most - given.lock) / BCTS.slip() + key_cost(given.keys + 1, keys.len())
        };
        Ok(Some(Appraisal {
            best: keys[0],
            aim: Some(placement),
            shortfalls: asked.iter().map(shortfall).collect(),
            quick: prospects.iter().map(|own| (own.key, own.value())).collect(),
        }))
    }

    fn appraise_placements(
        &mut self,
        position: Steered,
        Knowledge { previews, .. }: Knowledge,
        asked: &[Placement],
    ) -> Result<Option<Appraisal<Placement>>> {
        let (ratings, sees_replies) = (position.ratings(previews), position.sees_replies(previews));
        Ok(Some(match position {
            Steered::Basic(own) => self.appraisal(own, &ratings, sees_replies, asked)?,
            Steered::Modern(own) => {
                self.appraisal(own.guideline(), &ratings, sees_replies, asked)?
            }
        }))
    }

    fn place(&mut self, position: Steered) -> Result<Option<Placement>> {
        let ratings = position.ratings(usize::MAX);
        let best = match position {
            Steered::Basic(own) => self.best(own, &ranked(&ratings), &mut Replies::new()),
            Steered::Modern(own) => {
                self.best(own.guideline(), &ranked(&ratings), &mut Replies::new())
            }
        };
        Ok(best.map(|(_, placement)| placement))
    }

    fn rate_placements(&mut self, position: Steered, previews: usize) -> Result<Option<Rated>> {
        let sees_replies = position.sees_replies(previews);
        let value = |rating: &Rating| match position {
            Steered::Basic(own) => full_value(own, rating, sees_replies),
            Steered::Modern(own) => full_value(own.guideline(), rating, sees_replies),
        };
        let ratings = position.ratings(previews);
        Ok(Some(
            ratings
                .iter()
                .map(|own| (own.placement, value(own)))
                .collect(),
        ))
    }
}

impl Steered<'_> {
    /// Those that the preset can play, with no piece past so many previews.
    fn ratings(self, previews: usize) -> Vec<Rating> {
        let modern = match self {
            Self::Basic(own) => return own.ratings(true),
            Self::Modern(modern) => modern,
        };
        let own = modern.guideline();
        let needs_action = matches!(modern, Modern::Placements(_)) && !own.rule_set().locks_out();
        let mut ratings = own.ratings(true);
        ratings.retain(|Rating { placement, .. }| {
            is_known(own, placement, previews) && (!needs_action || placement.action().is_some())
        });
        ratings
    }

    /// Whether so many previews show all that any move can be followed by, so that the values compare.
    fn sees_replies(self, previews: usize) -> bool {
        previews > matches!(self, Self::Modern(own) if own.guideline().held().is_none()).into()
    }
}

/// What a key leads to: the lock that it makes, or else the best one that is left after it.
struct Prospect {
    key: usize,
    lock: f32,
    /// Those that are then still needed.
    keys: usize,
}

impl Prospect {
    fn value(&self) -> f64 {
        f64::from(self.lock) - KEY_COST * self.keys as f64
    }
}

/// A placement with its value, unless the game is over.
type Best = Option<(f32, Placement)>;

impl Stacker {
    fn appraisal(
        &self,
        position: &impl Keyed,
        ratings: &[Rating],
        sees_replies: bool,
        asked: &[Placement],
    ) -> Result<Appraisal<Placement>> {
        let (moves, value) = (ranked(ratings), |own: &Rating| {
            full_value(position, own, sees_replies)
        });
        let (most, best) = match sees_replies {
            true => {
                (self.best(position, &moves, &mut Replies::new())).expect("the game is not over")
            }
            false => best(
                ratings
                    .iter()
                    .map(|own| (value(own), own.placement))
                    .map(|rated| (rated, rated.0)),
            ),
        };
        let shortfall =
            |placement| Ok(f64::from(most - value(&position.rating(placement)?)) / BCTS.slip());
        Ok(Appraisal {
            best,
            aim: None,
            shortfalls: asked.iter().map(shortfall).collect::<Result<_>>()?,
            quick: (moves
                .iter()
                .map(|own| (own.rating.placement, own.value.into())))
            .collect(),
        })
    }

    /// Its own placement, and each legal key's prospect.
    fn prospects(&self, position: Steered) -> (Best, Vec<Prospect>) {
        match position {
            Steered::Basic(own) => self.prospects_in(own),
            Steered::Modern(own) => self.prospects_in(own.guideline()),
        }
    }

    fn prospects_in<P: Keyed>(&self, position: &P) -> (Best, Vec<Prospect>) {
        // Most keys leave the same few placements to be tried.
        let (own_board, replies) = (position.board(), &mut Replies::new());
        let ratings = position.unordered_ratings();
        let moves = ranked(&ratings);
        let list = LazyCell::new(|| position.list_placements(true));
        let aim = self.best(position, among(&moves, &list, true), replies);
        let prospect = |key| {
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
            let (lock, keys) = best.unwrap_or((LOSS, 0));
            Prospect { key, lock, keys }
        };
        (aim, position.legal_actions().iter().map(prospect).collect())
    }

    fn best<'a, P: Keyed>(
        &self,
        position: &P,
        moves: impl IntoIterator<Item = &'a Ranked<'a>>,
        replies: &mut Replies<P>,
    ) -> Best {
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

fn full_value(position: &impl Keyed, own: &Rating, sees_replies: bool) -> f32 {
    match sees_replies {
        true => with_best_reply(position, own),
        false if position.loses(&own.placement) => LOSS + BCTS.value(&own.features),
        false => BCTS.value(&own.features),
    }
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
