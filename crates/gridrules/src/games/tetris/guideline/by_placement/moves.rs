//! The placements that the preset's actions play, and the same game in `guideline`.

use super::rules::{PlacementPosition, PlacementRules, Reward};
use crate::base::Result;
use crate::base::error::{bail, ensure};
use crate::engine::Game;
use crate::games::tetris::guideline::GuidelineRules;
use crate::games::tetris::guideline::scoring::LEAST_ROW_POINTS;
use crate::games::tetris::placement::{Rating, rate};
use crate::games::tetris::{Placement, Spin, TetrisPosition};
use crate::traits::Rules;

impl TetrisPosition for PlacementPosition {
    fn list_placements(&self, hold: bool) -> Vec<Placement> {
        let all = PlacementRules::legal_actions(self).into_iter();
        let all = all.filter_map(|action| self.placement(action));
        all.filter(|placement| hold || !placement.hold).collect()
    }

    fn ratings(&self, hold: bool) -> Vec<Rating> {
        rate(&self.keyed.matrix, &self.list_placements(hold))
    }

    fn rating(&self, placement: &Placement) -> Result<Rating> {
        self.keyed.rating(placement)
    }

    fn keys(&self, placement: &Placement) -> Option<Vec<usize>> {
        self.keyed.keys(placement)
    }

    fn action(&self, placement: &Placement) -> Option<usize> {
        placement.action()
    }

    fn actions(&self, placement: &Placement) -> Option<Vec<usize>> {
        let action = placement.action()?;
        (self.placement(action)? == *placement).then(|| vec![action])
    }

    fn find_placement(&self, cells: [(i32, i32); 4], spin: Spin, hold: bool) -> Result<Placement> {
        let placement = self.keyed.find_placement(cells, spin, hold)?;
        let Some(played) = placement.action().and_then(|action| self.placement(action)) else {
            bail!(
                Action,
                "the preset placements has no action for a piece that high"
            );
        };
        ensure!(
            played == placement,
            Action,
            "the preset placements plays only the best spin of a place, which here is {}",
            played.spin.name()
        );
        Ok(placement)
    }
}

impl Game<GuidelineRules> {
    /// The same game in the preset `placements`, with the same pieces to come. The falling piece goes
    /// back to its spawn, and the score is the one that `reward` counts.
    ///
    /// That preset has no state between a hold and its lock, so a game there is an error.
    ///
    /// ```
    /// use gridrules::tetris::{GuidelineOptions, Reward};
    ///
    /// let game = GuidelineOptions::new().seed(7).start()?;
    /// assert_eq!(game.to_placements(Reward::Points)?.to_guideline(), game);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn to_placements(&self, reward: Reward) -> Result<Game<PlacementRules>> {
        let mut keyed = *self.position();
        ensure!(
            !keyed.play.has_held || keyed.play.is_over,
            State,
            "hold has been used, so lock the piece before changing to the preset placements"
        );
        keyed.play.has_held = false;
        keyed.respawn();
        let score = match reward {
            Reward::Points => self.score(),
            Reward::Rows => keyed.lines().into(),
            Reward::Attack => keyed.attack().into(),
        };
        let options = self
            .spec()
            .options
            .without("max_piece_ms")
            .preset("placements");
        self.under(
            &options.set("reward", reward),
            PlacementPosition::new(&keyed, reward),
            score,
        )
    }
}

impl Game<PlacementRules> {
    /// The same game in the preset `guideline`, with the same pieces to come. If it did not count
    /// points, it has the fewest that its rows give.
    pub fn to_guideline(&self) -> Game<GuidelineRules> {
        let PlacementPosition { keyed, reward, .. } = *self.position();
        let score = match reward {
            Reward::Points => self.score(),
            _ => LEAST_ROW_POINTS * i64::from(keyed.lines()),
        };
        let options = self.spec().options.without("reward").preset("guideline");
        self.under(&options, keyed, score)
            .expect("the presets share the other options")
    }
}
