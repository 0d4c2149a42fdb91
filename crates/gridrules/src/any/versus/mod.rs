//! A match of `guideline` Tetris between two players.

pub(super) mod batch;
pub(super) mod stored;
mod view;

use std::collections::VecDeque;

pub use self::view::VersusView;
use super::Replay;
use super::tetris::{Defence, GuidelineRules, GuidelineTetris, Placement, Seat, TetrisInput};
use crate::base::error::ensure;
use crate::base::{Error, ErrorKind, OptionReader, Options, Result, interrupt};
use crate::engine::Input;
use crate::engine::dealer::Dealer;
use crate::games::tetris::guideline::exchange::{Exchange, Garbage, Locked};

/// What a spec calls a match.
pub(super) const NAME: &str = "versus";

/// Two games with the same pieces, whose players place one each a turn and send each other garbage.
///
/// Its options are those of [`GuidelineTetris`], and `max_turns`, which is 1,000 unless given.
///
/// ```
/// use gridrules::Options;
/// use gridrules::tetris::Versus;
///
/// let mut versus = Versus::new(&Options::new().seed(7))?;
/// while !versus.is_over() {
///     let [first, second] = versus.games().each_ref().map(|game| game.position().placements());
///     // The second player piles its pieces up.
///     let low = first.iter().max_by_key(|placement| placement.cells()).unwrap();
///     let high = second.iter().min_by_key(|placement| placement.cells()).unwrap();
///     versus.play([low, high])?;
/// }
/// assert_eq!(versus.winner(), Some(0));
/// assert_eq!(Versus::load(&versus.save()?)?, versus);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Versus {
    options: Options,
    max_turns: u32,
    games: [GuidelineTetris; 2],
    exchange: Exchange,
    turns: Vec<[Placement; 2]>,
    resigned: [bool; 2],
}

impl Versus {
    /// The highest value of `max_turns`.
    pub const MAX_TURNS: u32 = 100_000;

    /// Deals both games from these options.
    pub fn new(options: &Options) -> Result<Self> {
        let mut max_turns = 0;
        let dealer = Dealer::read(options, NAME, &mut |reader| {
            let rules;
            (rules, max_turns) = Self::declare(reader)?;
            Ok(rules)
        })?;
        let game = GuidelineTetris::deal(&dealer, options)?;
        let mut resolved = game.spec().options.set("max_turns", max_turns);
        resolved.board.clone_from(&options.board);
        Ok(Self {
            options: resolved,
            max_turns,
            exchange: Exchange::new(game.seed(), game.episode()),
            games: [game.clone(), game],
            turns: Vec::new(),
            resigned: [false; 2],
        })
    }

    /// The options of its games, and its own.
    pub(super) fn declare(options: &mut OptionReader<'_>) -> Result<(GuidelineRules, u32)> {
        let rules = Dealer::declare(options)?;
        // The games' specs must not have it.
        options
            .about("The turns after which the match is a draw.")
            .unnoted();
        Ok((
            rules,
            options.number("max_turns", 1000, 1..=Self::MAX_TURNS)?,
        ))
    }

    /// Its options, with the defaults filled in. They deal the match again.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Each player's game.
    pub fn games(&self) -> &[GuidelineTetris; 2] {
        &self.games
    }

    /// The garbage that waits for each player, the oldest first.
    pub fn waiting(&self) -> [&VecDeque<Garbage>; 2] {
        self.defences().each_ref().map(|defence| &defence.waiting)
    }

    /// The same, with each player's counts.
    pub fn defences(&self) -> &[Defence; 2] {
        &self.exchange.defences
    }

    /// What player 0, or else player 1, sees.
    pub fn seat(&self, player: usize) -> Seat<'_> {
        let order = if player == 0 { [0, 1] } else { [1, 0] };
        Seat {
            positions: order.map(|player| self.games[player].position()),
            defences: order.map(|player| &self.defences()[player]),
        }
    }

    /// Whether the match lets a player make one of their game's placements. Where no lock is too high
    /// for the game, one that the preset `placements` has no action for is too high for a match.
    pub fn allows(&self, placement: &Placement) -> bool {
        self.games[0].position().rule_set().locks_out() || placement.action().is_some()
    }

    /// What was played in each turn so far.
    pub fn turns(&self) -> &[[Placement; 2]] {
        &self.turns
    }

    /// Whether a player has lost, or `max_turns` have been played.
    pub fn is_over(&self) -> bool {
        self.losers() != [false; 2] || self.turns.len() >= self.max_turns as usize
    }

    /// The player, 0 or 1, whose opponent alone has lost. A match that is over without one is a draw.
    pub fn winner(&self) -> Option<usize> {
        let [first, second] = self.losers();
        (first != second).then_some(first.into())
    }

    /// Whether each player has lost or resigned.
    pub fn losers(&self) -> [bool; 2] {
        [0, 1].map(|player| self.resigned[player] || !self.games[player].position().can_go_on())
    }

    /// Plays a turn, and gives the rows that each player sent. A placement that its player's position
    /// does not have is an error, and then neither is played.
    pub fn play(&mut self, placements: [Placement; 2]) -> Result<[u32; 2]> {
        self.play_telling(placements, &mut |_, _| ())
    }

    /// Plays a turn in which a player loses who has no placement, or one that the match does not
    /// allow. Gives the garbage that each player's game then took.
    ///
    /// So a person plays a match: in a [`Session`](crate::Session) of their [replay](Self::replay),
    /// which gets no more keys or time between the end of a move and the turn.
    ///
    /// ```
    /// use gridrules::tetris::Versus;
    /// use gridrules::{Game, Options, Session};
    ///
    /// let mut versus = Versus::new(&Options::new())?;
    /// let mut session = Session::of_replay(&versus.replay(0)?)?;
    /// while !session.advance_move(16) {}
    /// let theirs = versus.games()[1].placements(false).pop();
    /// let [garbage, _] = versus.play_or_lose([session.last_placement(), theirs])?;
    /// for input in garbage {
    ///     session.play(input)?;
    /// }
    /// assert_eq!(session.game().board(), versus.games()[0].board());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn play_or_lose(&mut self, placements: [Option<Placement>; 2]) -> Result<[Vec<Input>; 2]> {
        let allowed = [0, 1].map(|player| {
            let position = self.games[player].position();
            let own = TetrisInput::from(placements[player]?).find(position).ok()?;
            self.allows(&own).then_some(own)
        });
        let mut garbage = [Vec::new(), Vec::new()];
        match allowed {
            [Some(first), Some(second)] => {
                self.play_telling([first, second], &mut |player, input| {
                    garbage[player].push(input)
                })?;
            }
            _ => self.resign(allowed.map(|placement| placement.is_none()))?,
        }
        Ok(garbage)
    }

    /// The match as it was after its first `turns`, before any resignation. More than it has is an error.
    pub fn up_to(&self, turns: usize) -> Result<Self> {
        let all = self.turns.len();
        ensure!(
            turns <= all,
            Action,
            "turns must be from 0 to {all}, not {turns}"
        );
        let mut start = Self::new(&self.options)?;
        for (index, &turn) in self.turns[..turns].iter().enumerate() {
            interrupt::poll(index)?;
            start.play(turn)?;
        }
        Ok(start)
    }

    /// A player's game as an ordinary replay, in which garbage arrives as inputs.
    ///
    /// ```
    /// use gridrules::{Options, tetris::Versus};
    ///
    /// let mut versus = Versus::new(&Options::new())?;
    /// let first = versus.games()[0].placements(false)[0];
    /// versus.play([first; 2])?;
    /// assert_eq!(*versus.replay(1)?.game(), versus.games()[1].clone().into());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn replay(&self, player: usize) -> Result<Replay> {
        ensure!(player < 2, Action, "the players are 0 and 1, not {player}");
        let (mut again, mut inputs) = (Self::new(&self.options)?, Vec::new());
        let mut spec = again.games[player].spec();
        spec.options.board.clone_from(&self.options.board);
        let mut replay = Replay::new(&spec)?;
        for (index, &turn) in self.turns.iter().enumerate() {
            interrupt::poll(index)?;
            inputs.push(turn[player].into());
            again.play_telling(turn, &mut |own, input| {
                inputs.extend((own == player).then_some(input))
            })?;
            inputs
                .drain(..)
                .try_for_each(|input| replay.play(input).map(drop))?;
        }
        Ok(replay)
    }

    /// Tells `on_input` the garbage that each player's game takes.
    fn play_telling(
        &mut self,
        placements: [Placement; 2],
        on_input: &mut dyn FnMut(usize, Input),
    ) -> Result<[u32; 2]> {
        self.check_in_play()?;
        self.turns
            .try_reserve(1)
            .map_err(|_| Error::out_of_memory(ErrorKind::State, "the turns"))?;
        let mut games = self.games.clone();
        for (player, (game, placement)) in games.iter_mut().zip(placements).enumerate() {
            let within =
                |error: Error| error.within(ErrorKind::Action, format_args!("player {player}"));
            game.place(&placement).map_err(within)?;
            ensure!(
                self.allows(&placement),
                Action,
                "player {player}: a piece cannot be placed above row 16"
            );
        }
        let locks = [0, 1].map(|player| {
            Locked::of(
                self.games[player].position().streak(),
                games[player].position(),
            )
        });
        self.games = games;
        self.turns.push(placements);

        let rules = self.games[0].position().rule_set();
        Ok(self
            .exchange
            .settle(rules, locks, |player, Garbage { rows, hole }, is_last| {
                let (game, rows, hole) = (&mut self.games[player], rows as usize, hole as usize);
                // In other programs garbage rises before the spawn, and no piece is lifted clear of it.
                let input = match is_last {
                    true => TetrisInput::Rise { rows, hole },
                    false => TetrisInput::Garbage { rows, hole },
                };
                on_input(player, input.into());
                game.play(input.into()).is_ok() && !game.is_over()
            }))
    }

    /// Ends the match with a loss for each player who is flagged, such as one who has no move in time.
    pub fn resign(&mut self, players: [bool; 2]) -> Result<()> {
        self.check_in_play()?;
        self.resigned = players;
        Ok(())
    }

    fn check_in_play(&self) -> Result<()> {
        ensure!(!self.is_over(), State, "the match is over");
        Ok(())
    }
}
