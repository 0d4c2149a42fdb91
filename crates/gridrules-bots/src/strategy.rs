//! What a bot implements, and the same for whichever bot a spec names.

use dyn_clone::DynClone;
use gridrules::tetris::{Placement, Seat};
use gridrules::traits::OptionReader;
use gridrules::{AnyPosition, Rng, bail, ensure};

use crate::grade::{Appraisal, Scale};
use crate::weights::Learnt;
use crate::{Result, Solution, Values};

/// A way of playing one kind of position. It is asked only about those that are not over.
pub(crate) trait Strategy: Clone + Send + Sync + 'static {
    /// The games that it plays, for a refusal.
    const PLAYS: &str;

    type Position<'a>: Copy;

    /// Declares its options. Any weights have the form that its row names.
    fn new(options: &mut OptionReader, seed: u64, weights: Option<&Learnt>) -> Result<Self>;

    fn recognise(position: &AnyPosition) -> Option<Self::Position<'_>>;

    fn choose(&mut self, position: Self::Position<'_>) -> Result<Choice>;

    /// Sets the value of each legal action.
    fn evaluate(&mut self, position: Self::Position<'_>, values: Values) -> Result<()>;

    /// Its placement, in the presets of Tetris that have keys. In the others, that is its action's.
    fn place(&mut self, _: Self::Position<'_>) -> Result<Option<Placement>> {
        Ok(None)
    }

    /// Its placement in a match, if it looks at more than its own position.
    fn place_in(&mut self, _: Seat) -> Result<Option<Placement>> {
        Ok(None)
    }

    /// Each placement with its value, judged by no more than so many previews. `None` has them judged
    /// by their actions.
    fn rate_placements(
        &mut self,
        _: Self::Position<'_>,
        _previews: usize,
    ) -> Result<Option<Rated>> {
        Ok(None)
    }

    /// How its regrets are counted, unless it cannot grade.
    fn scale(&self, _: Self::Position<'_>) -> Option<Scale> {
        Some(Scale::OWN)
    }

    /// One of its values, in the unit of its scale.
    fn worth(&self, _: Self::Position<'_>, value: f64) -> f64 {
        value
    }

    /// Searches these legal actions as fully as its own. `None` says that its values already do.
    fn appraise(&mut self, _: Self::Position<'_>, _: &[usize]) -> Result<Option<Appraisal<usize>>> {
        Ok(None)
    }

    /// The same for placements. `None` has them judged by their actions.
    fn appraise_placements(
        &mut self,
        _: Self::Position<'_>,
        _: Knowledge,
        _: &[Placement],
    ) -> Result<Option<Appraisal<Placement>>> {
        Ok(None)
    }

    fn solve(&mut self, _: Self::Position<'_>) -> Result<Solution> {
        bail!(
            Game,
            "only beam and hint solve a game, and only SameGame and Cross Clear"
        )
    }

    /// The generator that it draws from as it plays.
    fn rng(&mut self) -> Option<&mut Rng> {
        None
    }
}

/// What a strategy decides.
pub(crate) enum Choice {
    Action(usize),
    /// Actions to follow for as long as the game does.
    Line(Vec<usize>),
}

/// What a Tetris player knows, beside the board.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'a> {
    /// The most previews.
    pub(crate) previews: usize,
    pub(crate) seat: Option<Seat<'a>>,
}

impl Knowledge<'_> {
    /// All that a game shows, outside a match.
    pub(crate) const ALONE: Self = Self {
        previews: usize::MAX,
        seat: None,
    };

    /// That of a player who was given so many pieces, counting the falling one.
    pub(crate) fn of_pieces(known_pieces: Option<usize>) -> Result<Self> {
        ensure!(
            known_pieces != Some(0),
            Game,
            "Tetris advice needs the pieces: give a queue, with the falling piece first"
        );
        Ok(Self {
            previews: known_pieces.map_or(usize::MAX, |known| known - 1),
            seat: None,
        })
    }
}

pub(crate) type Rated = Vec<(Placement, f32)>;

/// A [`Strategy`] of any kind. All but `plays` need a position that it plays.
pub(crate) trait AnyStrategy: DynClone + Send + Sync {
    /// Fails with the games that it does play.
    fn plays(&self, position: &AnyPosition) -> Result<(), &'static str>;
    fn choose(&mut self, position: &AnyPosition) -> Result<Choice>;
    fn evaluate(&mut self, position: &AnyPosition, values: Values) -> Result<()>;
    fn place(&mut self, position: &AnyPosition) -> Result<Option<Placement>>;
    fn place_in(&mut self, seat: Seat) -> Result<Option<Placement>>;
    fn rate_placements(&mut self, position: &AnyPosition, previews: usize)
    -> Result<Option<Rated>>;
    fn scale(&self, position: &AnyPosition) -> Option<Scale>;
    fn worth(&self, position: &AnyPosition, value: f64) -> f64;
    fn appraise(&mut self, position: &AnyPosition, asked: &[usize]) -> Result<Appraisal<usize>>;
    fn appraise_placements(
        &mut self,
        position: &AnyPosition,
        knowledge: Knowledge,
        asked: &[Placement],
    ) -> Result<Option<Appraisal<Placement>>>;
    fn solve(&mut self, position: &AnyPosition) -> Result<Solution>;
    fn rng(&mut self) -> Option<&mut Rng>;
}

dyn_clone::clone_trait_object!(AnyStrategy);

fn own<S: Strategy>(position: &AnyPosition) -> S::Position<'_> {
    S::recognise(position).expect("the strategy plays the position")
}

impl<S: Strategy> AnyStrategy for S {
    fn plays(&self, position: &AnyPosition) -> Result<(), &'static str> {
        S::recognise(position).map(drop).ok_or(S::PLAYS)
    }

    fn choose(&mut self, position: &AnyPosition) -> Result<Choice> {
        Strategy::choose(self, own::<S>(position))
    }

    fn evaluate(&mut self, position: &AnyPosition, values: Values) -> Result<()> {
        Strategy::evaluate(self, own::<S>(position), values)
    }

    fn place(&mut self, position: &AnyPosition) -> Result<Option<Placement>> {
        Strategy::place(self, own::<S>(position))
    }

    fn place_in(&mut self, seat: Seat) -> Result<Option<Placement>> {
        Strategy::place_in(self, seat)
    }

    fn rate_placements(
        &mut self,
        position: &AnyPosition,
        previews: usize,
    ) -> Result<Option<Rated>> {
        Strategy::rate_placements(self, own::<S>(position), previews)
    }

    fn scale(&self, position: &AnyPosition) -> Option<Scale> {
        Strategy::scale(self, own::<S>(position))
    }

    fn worth(&self, position: &AnyPosition, value: f64) -> f64 {
        Strategy::worth(self, own::<S>(position), value)
    }

    fn appraise(&mut self, position: &AnyPosition, asked: &[usize]) -> Result<Appraisal<usize>> {
        let own = own::<S>(position);
        if let Some(found) = Strategy::appraise(self, own, asked)? {
            return Ok(found);
        }
        let mut values = vec![f64::NEG_INFINITY; position.num_actions()];
        Strategy::evaluate(self, own, &mut values)?;
        let worth = |value| Strategy::worth(self, own, value);
        Ok(Appraisal::of_values(&values, asked, worth))
    }

    fn appraise_placements(
        &mut self,
        position: &AnyPosition,
        knowledge: Knowledge,
        asked: &[Placement],
    ) -> Result<Option<Appraisal<Placement>>> {
        Strategy::appraise_placements(self, own::<S>(position), knowledge, asked)
    }

    fn solve(&mut self, position: &AnyPosition) -> Result<Solution> {
        Strategy::solve(self, own::<S>(position))
    }

    fn rng(&mut self) -> Option<&mut Rng> {
        Strategy::rng(self)
    }
}

/// The first of the items with the highest value.
pub(crate) fn best<T, V: PartialOrd>(rated: impl IntoIterator<Item = (T, V)>) -> T {
    let better = |best: (T, V), other: (T, V)| if other.1 > best.1 { other } else { best };
    rated
        .into_iter()
        .reduce(better)
        .expect("the game is not over")
        .0
}
