//! Plays modern Tetris for attack, alone or in a match: a beam search over the falling piece, hold
//! and the previews.

mod grade;
mod line;
mod search;
mod stacks;
mod taste;
mod train;

use std::sync::LazyLock;

use gridrules::tetris::{Defence, GuidelinePosition, Placement, Seat};
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Position};

use self::search::{LOSS, Search};
use self::taste::{FEATURES, FIRST_FEATURES, Taste};
pub(crate) use self::train::AttackTraining;
use super::modern::Modern;
use crate::grade::Appraisal;
use crate::strategy::{Choice, Knowledge, Rated, Strategy};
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

    fn evaluate(&mut self, position: Modern, values: Values) -> Result<()> {
        let found = self.alone(position.guideline()).run(false)?;
        write_values(position, &found.moves, values);
        Ok(())
    }

    fn appraise(&mut self, position: Modern, asked: &[usize]) -> Result<Option<Appraisal<usize>>> {
        grade::keys(self.alone(position.guideline()), asked).map(Some)
    }

    fn appraise_placements(
        &mut self,
        position: Modern,
        Knowledge { previews, seat }: Knowledge,
        asked: &[Placement],
    ) -> Result<Option<Appraisal<Placement>>> {
        let search = match seat {
            Some(seat) => self.in_match(seat)?,
            None => self.alone(position.guideline()),
        };
        grade::placements(search.seeing(previews), asked).map(Some)
    }

    fn place(&mut self, position: Modern) -> Result<Option<Placement>> {
        self.best(position.guideline()).map(Some)
    }

    fn place_in(&mut self, seat: Seat) -> Result<Option<Placement>> {
        self.best_in(seat).map(Some)
    }

    fn rate_placements(&mut self, position: Modern, previews: usize) -> Result<Option<Rated>> {
        let search = self.alone(position.guideline()).seeing(previews);
        Ok(Some(search.run(false)?.moves))
    }
}

/// A key is worth the best placement whose shortest keys start with it.
fn write_values(position: Modern, moves: &Rated, values: Values) {
    if let Modern::Keys(own) = position {
        own.legal_actions()
            .iter()
            .for_each(|key| values[key] = LOSS.into());
    }
    for &(placement, value) in moves {
        let action = match position {
            Modern::Keys(own) => own.keys(&placement).map(|keys| keys[0]),
            Modern::Placements(_) => placement.action(),
        };
        if let Some(action) = action {
            values[action] = values[action].max(value.into());
        }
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
        Ok(self.alone(position).run(true)?.choice)
    }

    fn best_in(&self, seat: Seat) -> Result<Placement> {
        Ok(self.in_match(seat)?.run(true)?.choice)
    }

    fn alone<'a>(&'a self, position: &'a GuidelinePosition) -> Search<'a> {
        static NONE: LazyLock<Defence> = LazyLock::new(Defence::default);
        self.search(position, &NONE, false)
    }

    fn in_match<'a>(&'a self, seat: Seat<'a>) -> Result<Search<'a>> {
        let [own, other] =
            [0, 1].map(|at| self.search(seat.positions[at], seat.defences[at], true));
        let forecast = Search {
            width: self.width.div_ceil(FORECAST_SHARE),
            ..other.seeing(FORECAST_PREVIEWS)
        };
        let rival = match other.position.is_over() {
            true => None,
            false => Some(forecast.run(false)?.course),
        };
        Ok(Search { rival, ..own })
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
            among: None,
        }
    }
}
