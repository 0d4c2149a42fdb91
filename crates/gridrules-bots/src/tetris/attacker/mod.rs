//! Plays modern Tetris for attack, alone or in a match: a beam search over the falling piece, hold
//! and the previews.

mod line;
mod search;
mod stacks;
mod taste;
mod train;

use gridrules::tetris::{Defence, GuidelinePosition, Placement, Seat};
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Position};

use self::search::{LOSS, Search};
use self::taste::{FEATURES, FIRST_FEATURES, Taste};
pub(crate) use self::train::AttackTraining;
use super::modern::Modern;
use crate::strategy::{Choice, Rated, Strategy, best};
use crate::weights::{Form, Learnt};
use crate::{Result, Values};

const PREVIEWS: usize = 5;
/// The other player's moves are forecast with these previews, and a beam so many times narrower.
const FORECAST_PREVIEWS: usize = 3;
const FORECAST_SHARE: usize = 10;

#[derive(Clone)]
pub(crate) struct Attacker {
    /// Without one, it has the built-in one for the game.
    taste: Option<Taste>,
    width: usize,
    previews: usize,
}

impl Strategy for Attacker {
    const PLAYS: &str = "Tetris with the presets guideline and placements";

    type Position<'a> = Modern<'a>;

    fn new(options: &mut OptionReader, _: u64, weights: Option<&Learnt>) -> Result<Self> {
        Ok(Self {
            taste: weights.map(|learnt| Taste(learnt.numbers())),
            width: read_width(options, 600)?,
            previews: (options.about("How many previews it looks at.")).number(
                "previews",
                PREVIEWS,
                0..=PREVIEWS,
            )?,
        })
    }

    fn recognise(position: &AnyPosition) -> Option<Modern<'_>> {
        Modern::of(position)
    }

    fn choose(&mut self, position: Modern) -> Result<Choice> {
        Ok(position.playing(&self.best(position.guideline())?))
    }

    /// A key is worth the best placement whose shortest keys start with it.
    fn evaluate(&mut self, position: Modern, values: Values) -> Result<()> {
        if let Modern::Keys(own) = position {
            own.legal_actions()
                .iter()
                .for_each(|key| values[key] = LOSS.into());
        }
        for (placement, value) in self.alone(position.guideline(), false)? {
            let action = match position {
                Modern::Keys(own) => own.keys(&placement).map(|keys| keys[0]),
                Modern::Placements(_) => placement.action(),
            };
            if let Some(action) = action {
                values[action] = values[action].max(value.into());
            }
        }
        Ok(())
    }

    fn place(&mut self, position: Modern) -> Result<Option<Placement>> {
        self.best(position.guideline()).map(Some)
    }

    fn place_in(&mut self, seat: Seat) -> Result<Option<Placement>> {
        self.best_in(seat).map(Some)
    }

    fn rate_placements(&mut self, position: Modern, previews: usize) -> Result<Option<Rated>> {
        let previews = self.previews.min(previews);
        Self { previews, ..*self }
            .alone(position.guideline(), false)
            .map(Some)
    }
}

fn read_width(options: &mut OptionReader, default: usize) -> Result<usize> {
    options.about("The boards that the search keeps after each piece.");
    options.number("width", default, 1..=100_000)
}

impl Attacker {
    pub(crate) const FORM: Form = Form::Grown {
        from: FIRST_FEATURES,
        to: FEATURES,
    };

    fn best(&self, position: &GuidelinePosition) -> Result<Placement> {
        self.alone(position, true).map(best)
    }

    fn alone(&self, position: &GuidelinePosition, only_best: bool) -> Result<Rated> {
        let defence = Defence::default();
        Ok(self.search(position, &defence, false).run(only_best)?.moves)
    }

    fn best_in(&self, seat: Seat) -> Result<Placement> {
        let [own, other] =
            [0, 1].map(|at| self.search(seat.positions[at], seat.defences[at], true));
        let forecast = Search {
            width: self.width.div_ceil(FORECAST_SHARE),
            previews: self.previews.min(FORECAST_PREVIEWS),
            ..other
        };
        let rival = match other.position.is_over() {
            true => None,
            false => Some(forecast.run(false)?.course),
        };
        Ok(best(Search { rival, ..own }.run(true)?.moves))
    }

    fn search<'a>(
        &'a self,
        position: &'a GuidelinePosition,
        defence: &'a Defence,
        is_match: bool,
    ) -> Search<'a> {
        Search {
            taste: (self.taste.as_ref()).unwrap_or(Taste::built_in(position.rule_set(), is_match)),
            width: self.width,
            previews: self.previews,
            position,
            defence,
            rival: None,
        }
    }
}
