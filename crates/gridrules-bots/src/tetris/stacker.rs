//! Plays every preset but `research`: two pieces deep, with hold where there is one.

use gridrules::Position;
use gridrules::tetris::{
    BasicPlacement, BasicPosition, GuidelinePlacement, GuidelinePosition, HOLD, Piece,
    PlacementPosition,
};
use gridrules::traits::OptionReader;

use super::BCTS;
use crate::plan::after;
use crate::{Result, Values};

/// The features that describe the move come first. The next piece's own replace the rest.
const MOVE_FEATURES: usize = 2;
const LOSS: f32 = -1e6;
/// Too little to choose between locks, and enough to lead to one.
const KEY_COST: f64 = 1e-6;

#[derive(Clone)]
pub(crate) struct Stacker {
    /// How many of a piece's best placements are tried with the next piece.
    width: usize,
}

impl Stacker {
    pub(crate) fn new(options: &mut OptionReader) -> Result<Self> {
        let width = options.number("width", 6, 1..=256)?;
        Ok(Self { width })
    }

    pub(crate) fn place<P: Keyed>(&self, position: &P) -> Option<P::Move> {
        Some(self.best(position, position.moves())?.1)
    }

    /// The keys of the best move.
    pub(crate) fn keys<P: Keyed>(&self, position: &P) -> Option<Vec<usize>> {
        position.keys_for(&self.place(position)?)
    }

    /// Each move with its value. It looks two pieces deep only if `previews` shows all that any
    /// move can be followed by, so that the values compare.
    pub(crate) fn rate_moves<P: Keyed>(
        &self,
        position: &P,
        previews: usize,
    ) -> Vec<(P::Move, f32)> {
        let sees_replies = previews > position.previews_to_hold();
        let rate = |(features, own): ([f32; 8], P::Move)| {
            let value = if sees_replies {
                with_best_reply(position, &features, &own).0
            } else if position.loses(&own) {
                LOSS + BCTS.evaluate(&features)
            } else {
                BCTS.evaluate(&features)
            };
            (own, value)
        };
        (position.known_moves(previews).into_iter().map(rate)).collect()
    }

    pub(crate) fn write_placement_values(&self, position: &PlacementPosition, values: Values) {
        for own in position.guideline().moves() {
            if let Some(action) = own.1.action() {
                let best = self.best(position.guideline(), vec![own]);
                values[action] = best.map_or(LOSS, |(value, _)| value).into();
            }
        }
    }

    /// A key is worth the lock that it makes, or else the best one that is left after it, less a
    /// little for each key that is then still needed.
    pub(crate) fn write_values<P: Keyed>(&self, position: &P, values: Values) {
        for key in position.legal_actions() {
            let next = after(position, key);
            let (board, mut moves) = (next.board(), position.moves());
            let best = if board == position.board() {
                let best = self.best(&next, next.moves());
                best.map(|(value, own)| (value, next.count_keys(&own)))
            } else {
                moves.retain(|(_, own)| position.after(own).board() == board);
                self.best(position, moves).map(|(value, _)| (value, 0))
            };
            let (value, keys) = best.unwrap_or((LOSS, 0));
            values[key] = f64::from(value) - KEY_COST * keys as f64;
        }
    }

    fn best<P: Keyed>(
        &self,
        position: &P,
        moves: Vec<([f32; 8], P::Move)>,
    ) -> Option<(f32, P::Move)> {
        let mut moves: Vec<_> = moves
            .into_iter()
            .map(|(features, own)| (BCTS.evaluate(&features), features, own))
            .collect();
        moves.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut best, mut tried) = (None, 0);
        for (_, features, own) in moves {
            let (value, survives) = with_best_reply(position, &features, &own);
            if best.as_ref().is_none_or(|(most, _)| value > *most) {
                best = Some((value, own));
            }
            // A move that ends the game does not use up the width.
            tried += usize::from(survives);
            if tried == self.width {
                break;
            }
        }
        best
    }
}

/// A move's value with the next piece in its best place, and whether that has any.
fn with_best_reply<P: Keyed>(position: &P, features: &[f32; 8], own: &P::Move) -> (f32, bool) {
    let replies = position.after(own).moves();
    let values = replies.iter().map(|(features, _)| BCTS.evaluate(features));
    let value = BCTS.evaluate(&features[..MOVE_FEATURES]) + values.fold(LOSS, f32::max);
    (value, !replies.is_empty())
}

/// A preset whose pieces are steered.
pub(crate) trait Keyed: Position {
    type Move;

    /// Each way to lock a piece, with its features.
    fn moves(&self) -> Vec<([f32; 8], Self::Move)>;
    /// Those that play no piece past so many previews.
    fn known_moves(&self, previews: usize) -> Vec<([f32; 8], Self::Move)>;
    /// How many previews a hold would use up.
    fn previews_to_hold(&self) -> usize;
    /// Whether the move ends the game, whichever piece follows.
    fn loses(&self, own: &Self::Move) -> bool;
    /// Previews that are not yet shown get stand-ins, which two moves never reach.
    fn after(&self, own: &Self::Move) -> Self;
    fn keys_for(&self, own: &Self::Move) -> Option<Vec<usize>>;
    /// All the keys up to the lock.
    fn count_keys(&self, own: &Self::Move) -> usize;
}

impl Keyed for BasicPosition {
    type Move = BasicPlacement;

    fn moves(&self) -> Vec<([f32; 8], BasicPlacement)> {
        self.placements()
            .into_iter()
            .map(|placement| (placement.features, placement))
            .collect()
    }

    fn known_moves(&self, _previews: usize) -> Vec<([f32; 8], BasicPlacement)> {
        self.moves()
    }

    fn previews_to_hold(&self) -> usize {
        0
    }

    fn loses(&self, placement: &BasicPlacement) -> bool {
        self.after(placement).is_over()
    }

    fn after(&self, placement: &BasicPlacement) -> Self {
        placement
            .keys
            .iter()
            .fold(*self, |position, &key| after(&position, key))
    }

    fn keys_for(&self, placement: &BasicPlacement) -> Option<Vec<usize>> {
        Some(placement.keys.clone())
    }

    fn count_keys(&self, placement: &BasicPlacement) -> usize {
        placement.keys.len()
    }
}

impl Keyed for GuidelinePosition {
    type Move = GuidelinePlacement;

    fn moves(&self) -> Vec<([f32; 8], GuidelinePlacement)> {
        let mut moves = Vec::new();
        self.visit_features(|placement, _, features| moves.push((features, placement)));
        moves
    }

    fn known_moves(&self, previews: usize) -> Vec<([f32; 8], GuidelinePlacement)> {
        let mut moves = self.moves();
        moves.retain(|(_, placement)| !placement.holds() || previews >= self.previews_to_hold());
        moves
    }

    fn previews_to_hold(&self) -> usize {
        self.held().is_none().into()
    }

    fn loses(&self, placement: &GuidelinePlacement) -> bool {
        placement.is_out_of_sight()
    }

    fn after(&self, placement: &GuidelinePlacement) -> Self {
        self.place(placement, Piece::I)
            .expect("the placement is its own")
            .0
    }

    fn keys_for(&self, placement: &GuidelinePlacement) -> Option<Vec<usize>> {
        // A first hold shows a new preview, so the search starts again after it.
        if placement.holds() && self.held().is_none() {
            Some(vec![HOLD])
        } else {
            self.keys(placement)
        }
    }

    fn count_keys(&self, placement: &GuidelinePlacement) -> usize {
        self.keys(placement).map_or(0, |keys| keys.len())
    }
}
