//! Plays any legal action.

use std::marker::PhantomData;

use gridrules::tetris::Placement;
use gridrules::traits::OptionReader;
use gridrules::{ActionSet, AnyPosition, Position, Rng};

use crate::grade::Scale;
use crate::player::over;
use crate::strategy::{Choice, Rated, Strategy};
use crate::tetris::is_known;
use crate::weights::Learnt;
use crate::{Player, Result, Values};

/// The bot `random`, for the positions `P` of any game, your own included.
///
/// ```
/// use gridrules::twenty48::Position2048;
/// use gridrules::{Game2048, Options};
/// use gridrules_bots::{Player, Random};
///
/// let mut game = Game2048::new(&Options::new())?;
/// Random::<Position2048>::new(7).play(&mut game, None)?;
/// assert!(game.is_over());
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Random<P>(Rng, PhantomData<P>);

impl<P> Random<P> {
    /// It draws from [`Rng::new(seed, 0)`](Rng::new).
    pub fn new(seed: u64) -> Self {
        Self(Rng::new(seed, 0), PhantomData)
    }

    fn draw(&mut self, legal: ActionSet) -> Result<usize> {
        legal.choose(&mut self.0).ok_or_else(over)
    }
}

impl<P: Position> Player<P> for Random<P> {
    fn choose(&mut self, position: &P) -> Result<usize> {
        self.draw(position.legal_actions())
    }
}

impl Strategy for Random<AnyPosition> {
    const PLAYS: &str = "any game";

    type Position<'a> = &'a AnyPosition;

    fn new(_: &mut OptionReader, seed: u64, _: Option<&Learnt>) -> Result<Self> {
        Ok(Self::new(seed))
    }

    fn recognise(position: &AnyPosition) -> Option<&AnyPosition> {
        Some(position)
    }

    fn choose(&mut self, position: &AnyPosition) -> Result<Choice> {
        self.draw(position.legal_actions()).map(Choice::Action)
    }

    fn evaluate(&mut self, position: &AnyPosition, values: Values) -> Result<()> {
        position
            .legal_actions()
            .iter()
            .for_each(|action| values[action] = 0.0);
        Ok(())
    }

    fn place(&mut self, position: &AnyPosition) -> Result<Option<Placement>> {
        let all = position.tetris()?.list_placements(true);
        Ok(all.get(self.0.below(all.len() as u32) as usize).copied())
    }

    fn rate_placements(
        &mut self,
        position: &AnyPosition,
        previews: usize,
    ) -> Result<Option<Rated>> {
        let is_known = |placement: &Placement| {
            position
                .guideline()
                .is_none_or(|own| is_known(own, placement, previews))
        };
        let all = position.tetris()?.list_placements(true).into_iter();
        let mut rated: Rated = all.filter(is_known).map(|own| (own, 0.0)).collect();
        // Ties keep their order, so this is what makes the best one random.
        for last in (1..rated.len()).rev() {
            rated.swap(last, self.0.below(last as u32 + 1) as usize);
        }
        Ok(Some(rated))
    }

    fn scale(&self, _: &AnyPosition) -> Option<Scale> {
        None
    }

    fn rng(&mut self) -> Option<&mut Rng> {
        Some(&mut self.0)
    }
}
