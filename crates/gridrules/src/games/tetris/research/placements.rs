//! Every legal action, with its features.

use std::ops::Deref;

use super::{ResearchPosition, ResearchRules};
use crate::base::bits::ones;
use crate::base::{Afterstate, Result};
use crate::games::tetris::placement::{Rating, rate};
use crate::games::tetris::{Placement, TetrisPosition};
use crate::traits::Rules;

/// A legal action of [`ResearchTetris`](crate::tetris::ResearchTetris), with what it leads to. It
/// is the quickest way to rate a move there, since it does not work out the cells.
#[derive(Clone, Copy, Debug)]
pub struct ResearchPlacement<'a> {
    /// Where the afterstate comes from, whatever a caller does to `action`.
    origin: (&'a ResearchPosition, u8),
    /// The action.
    pub action: usize,
    /// How many rows it clears.
    pub rows_cleared: u8,
    /// See [`FEATURE_NAMES`](crate::tetris::FEATURE_NAMES). All but the first two are taken after rows clear.
    pub features: [f32; 8],
}

impl ResearchPlacement<'_> {
    /// Where its piece locks.
    pub fn placement(&self) -> Placement {
        self.origin.0.placement_of(self.origin.1.into())
    }

    /// The afterstate, which is built only when asked for.
    #[inline]
    pub fn afterstate(&self) -> Afterstate<ResearchPosition> {
        let (&(mut position), action) = self.origin;
        let effect = ResearchRules::act(&mut position, action.into());
        let reward = effect.expect("a placement's action is legal").points;
        Afterstate { position, reward }
    }

    /// The empty rows above each column of the afterstate, and 0 past the last column. It is quicker
    /// than building that.
    ///
    /// ```
    /// use gridrules::{Game, Options, tetris::ResearchTetris};
    ///
    /// let game = ResearchTetris::new(&Options::new())?;
    /// assert_eq!(game.position().placements()[0].headroom()[9..11], [20, 0]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    #[inline]
    pub fn headroom(&self) -> [u8; 16] {
        let (position, action) = self.origin;
        let mut skyline = position.skyline;
        match self.rows_cleared {
            0 => _ = position.land(&mut skyline, action.into()),
            _ => skyline = self.afterstate().position.skyline,
        }
        skyline.0.as_chunks().0[0]
    }
}

/// A slice of placements, with no heap.
#[derive(Clone, Debug)]
pub struct ResearchPlacements<'a> {
    count: usize,
    // A piece has at most 15 + 15 + 14 + 14 placements.
    all: [ResearchPlacement<'a>; 58],
}

impl<'a> Deref for ResearchPlacements<'a> {
    type Target = [ResearchPlacement<'a>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.all[..self.count]
    }
}

impl TetrisPosition for ResearchPosition {
    fn list_placements(&self, _hold: bool) -> Vec<Placement> {
        ones(self.legal)
            .map(|action| self.placement_of(action))
            .collect()
    }

    fn ratings(&self, _hold: bool) -> Vec<Rating> {
        let rating = |own: &ResearchPlacement| Rating {
            placement: own.placement(),
            rows_cleared: own.rows_cleared,
            features: own.features,
        };
        self.placements().iter().map(rating).collect()
    }

    fn rating(&self, placement: &Placement) -> Result<Rating> {
        self.action(placement).ok_or_else(|| placement.refusal())?;
        Ok(rate(&self.matrix, &[*placement])[0])
    }

    fn keys(&self, placement: &Placement) -> Option<Vec<usize>> {
        Some(vec![self.action(placement)?])
    }

    fn action(&self, placement: &Placement) -> Option<usize> {
        ones(self.legal).find(|&action| self.placement_of(action) == *placement)
    }
}

impl ResearchPosition {
    /// Where an action locks the piece, if it is legal.
    pub fn placement(&self, action: usize) -> Option<Placement> {
        (action < 64 && self.legal >> action & 1 == 1).then(|| self.placement_of(action))
    }

    fn placement_of(&self, action: usize) -> Placement {
        Placement::covering(self.piece, self.resting(action))
    }

    /// Every legal action, in ascending order, with its rows cleared, features and afterstate.
    pub fn placements(&self) -> ResearchPlacements<'_> {
        let blank = ResearchPlacement {
            origin: (self, 0),
            action: 0,
            rows_cleared: 0,
            features: [0.0; 8],
        };
        let mut placements = ResearchPlacements {
            count: 0,
            all: [blank; 58],
        };
        let (mut features, mut rows_cleared) = ([[0.0; 8]; 64], [0; 64]);
        let count = ResearchRules::num_actions(self);
        self.write_features(&mut features[..count], &mut rows_cleared[..count]);
        for (placement, action) in placements.all.iter_mut().zip(ones(self.legal)) {
            placement.rows_cleared = rows_cleared[action] as u8;
            placement.features = features[action];
            (placement.action, placement.origin.1) = (action, action as u8);
            placements.count += 1;
        }
        placements
    }
}
