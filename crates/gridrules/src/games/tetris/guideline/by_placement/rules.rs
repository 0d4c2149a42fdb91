//! The rules of the preset `placements`.

use std::hash::{Hash, Hasher};

use crate::base::{
    ActionSet, Board, Generator, InputKind, OptionReader, Outcome, OwnInput, Result,
};
use crate::games::tetris::guideline::{GuidelinePosition, GuidelineRules};
use crate::games::tetris::input;
use crate::games::tetris::placement::NUM_PLACEMENTS;
use crate::games::tetris::{self, Piece, Placement};
use crate::traits::{Effect, Rules};

/// What a step of the preset `placements` scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reward {
    /// The lock's points in `guideline`.
    #[default]
    Points,
    /// The rows that it clears.
    Rows,
    /// The rows that it sends.
    Attack,
}

impl Reward {
    const ALL: [Self; 3] = [Self::Points, Self::Rows, Self::Attack];
    const NAMES: [&str; 3] = ["points", "rows", "attack"];

    pub(crate) fn read(options: &mut OptionReader<'_>) -> Result<Self> {
        let name = options
            .about("What a step scores.")
            .choice("reward", &Self::NAMES)?;
        let is_named = |reward: &Self| Self::NAMES[*reward as usize] == name;
        Ok(Self::ALL.into_iter().find(is_named).unwrap_or_default())
    }
}

/// Writes the value of the option `reward`.
impl std::fmt::Display for Reward {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(Self::NAMES[*self as usize])
    }
}

/// A [`Position`](crate::Position) of Tetris with the preset `placements`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacementPosition {
    pub(super) keyed: GuidelinePosition,
    pub(super) reward: Reward,
    /// None in an afterstate.
    legal: ActionSet,
}

impl Hash for PlacementPosition {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.keyed.hash(hasher);
    }
}

impl PlacementPosition {
    /// The position whose actions are the placements of one in `guideline`.
    pub fn new(position: &GuidelinePosition, reward: Reward) -> Self {
        let mut new = Self {
            keyed: *position,
            reward,
            legal: ActionSet::EMPTY,
        };
        new.find_legal();
        new
    }

    /// The same board, pieces and totals in `guideline`.
    #[inline]
    pub fn guideline(&self) -> &GuidelinePosition {
        &self.keyed
    }

    /// What a legal action plays: its cells, with the best spin that can be reached there.
    #[inline]
    pub fn placement(&self, action: usize) -> Option<Placement> {
        let is_legal = self.legal.contains(action);
        is_legal.then(|| self.keyed.placement_of(action))
    }

    pub(super) fn find_legal(&mut self) {
        match GuidelineRules::awaits_chance(&self.keyed) {
            true => self.legal = ActionSet::EMPTY,
            false => {
                self.keyed.find_actions(&mut self.legal);
                if self.keyed.play.pose.is_above_spawn() && !self.keyed.can_go_on() {
                    self.keyed.play.end();
                }
            }
        }
    }
}

/// The checked options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacementRules {
    pub(super) keyed: GuidelineRules,
    pub(super) reward: Reward,
}

impl Rules for PlacementRules {
    const NAME: &'static str = tetris::NAME;
    const PRESETS: &'static [&'static str] = &["placements"];
    const HAS_CHANCE: bool = true;
    const OWN_INPUTS: &'static [&'static InputKind] = &[input::PLACE, input::GARBAGE, input::RISE];
    const MOVES_ARE_ACTIONS: bool = true;

    type Position = PlacementPosition;
    type Clock = ();

    fn configure(options: &mut OptionReader<'_>) -> Result<Self> {
        options.preset(Self::PRESETS)?;
        let keyed = GuidelineRules::untimed(options)?;
        let reward = Reward::read(options)?;
        Ok(Self { keyed, reward })
    }

    fn read_board(&self, board: &Board) -> Result<PlacementPosition> {
        Ok(PlacementPosition {
            keyed: self.keyed.read_board(board)?,
            reward: self.reward,
            legal: ActionSet::EMPTY,
        })
    }

    fn deal(
        &self,
        given: Option<&PlacementPosition>,
        rng: &mut impl Generator,
    ) -> PlacementPosition {
        let keyed = self.keyed.deal(given.map(|given| &given.keyed), rng);
        PlacementPosition::new(&keyed, self.reward)
    }

    #[inline]
    fn size(position: &PlacementPosition) -> (usize, usize) {
        GuidelineRules::size(&position.keyed)
    }

    #[inline]
    fn write_board(position: &PlacementPosition, cells: &mut [u8]) {
        GuidelineRules::write_board(&position.keyed, cells);
    }

    #[inline]
    fn num_actions(_: &PlacementPosition) -> usize {
        NUM_PLACEMENTS
    }

    #[inline]
    fn legal_actions(position: &PlacementPosition) -> ActionSet {
        position.legal
    }

    #[inline]
    fn is_legal(position: &PlacementPosition, action: usize) -> bool {
        position.legal.contains(action)
    }

    #[inline]
    fn is_over(position: &PlacementPosition) -> bool {
        GuidelineRules::is_over(&position.keyed)
    }

    fn act(position: &mut PlacementPosition, action: usize) -> Option<Effect> {
        let placement = position.placement(action)?;
        let points = position.keyed.lock(&placement);
        let lock = position.keyed.last_lock()?;
        position.legal = ActionSet::EMPTY;
        Some(Effect::on_board(match position.reward {
            Reward::Points => points,
            Reward::Rows => lock.rows.into(),
            Reward::Attack => lock.attack.into(),
        }))
    }

    #[inline]
    fn awaits_chance(position: &PlacementPosition) -> bool {
        GuidelineRules::awaits_chance(&position.keyed)
    }

    /// A game's first hold draws a piece, and so does its lock. `cell` then has the first of the two.
    fn outcomes(position: &PlacementPosition) -> impl Iterator<Item = Outcome> {
        let firsts = GuidelineRules::outcomes(&position.keyed);
        firsts
            .filter(|_| Self::awaits_chance(position))
            .flat_map(|first| {
                let mut next = position.keyed;
                GuidelineRules::resolve(&mut next, first);
                let is_only = !GuidelineRules::awaits_chance(&next);
                let seconds = if is_only { &[] } else { next.possible_draws() };
                let pair = move |&second: &Piece| {
                    let probability = first.probability / seconds.len() as f64;
                    Outcome::new(
                        first.value.map(usize::from),
                        Some(second as u8),
                        probability,
                    )
                };
                is_only
                    .then_some(first)
                    .into_iter()
                    .chain(seconds.iter().map(pair))
            })
    }

    #[inline]
    fn sample(position: &mut PlacementPosition, rng: &mut impl Generator) {
        while Self::awaits_chance(position) {
            GuidelineRules::sample(&mut position.keyed, rng);
        }
        position.find_legal();
    }

    fn take_input(
        position: &mut Self::Position,
        _: &mut impl Generator,
        input: OwnInput,
    ) -> Result<Option<usize>> {
        let Some((rows, hole)) = input::garbage(input) else {
            return Ok(input::placement(position, input)?.action());
        };
        position.keyed.add_garbage(rows, hole)?;
        position.keyed.respawn();
        position.find_legal();
        Ok(None)
    }

    fn resolve(position: &mut PlacementPosition, outcome: Outcome) -> bool {
        let mut keyed = position.keyed;
        let numbers = [outcome.cell, outcome.value.map(usize::from)];
        let is_possible = numbers.into_iter().flatten().all(|number| {
            let piece = Piece::ALL.get(number);
            GuidelineRules::awaits_chance(&keyed)
                && piece.is_some_and(|piece| GuidelineRules::resolve(&mut keyed, piece.outcome(1)))
        });
        if !is_possible || outcome.value.is_none() || GuidelineRules::awaits_chance(&keyed) {
            return false;
        }
        position.keyed = keyed;
        position.find_legal();
        true
    }
}
