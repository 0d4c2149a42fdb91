//! A match of `guideline` Tetris between two players.

pub(super) mod stored;

use std::collections::VecDeque;

use super::tetris::{GuidelineRules, GuidelineTetris, Placement};
use crate::base::error::ensure;
use crate::base::{Error, ErrorKind, OptionReader, Options, Result, Rng};
use crate::engine::dealer::Dealer;
#[cfg(feature = "pictures")]
use crate::engine::picture::Picture;

const MOST_RISING_ROWS: u32 = 8;
/// What a spec calls a match.
pub(super) const NAME: &str = "versus";

/// An attack that waits to rise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Garbage {
    /// How many rows are left of it.
    pub rows: u32,
    /// The column that they leave empty.
    pub hole: u32,
}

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
    waiting: [VecDeque<Garbage>; 2],
    holes: Rng,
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
            holes: Rng::for_garbage(game.seed(), game.episode()),
            games: [game.clone(), game],
            waiting: Default::default(),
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
    pub fn waiting(&self) -> &[VecDeque<Garbage>; 2] {
        &self.waiting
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
        [0, 1].map(|player| self.resigned[player] || self.games[player].is_over())
    }

    /// Plays a turn, and gives the rows that each player sent. A placement that its player's position
    /// does not have is an error, and then neither is played.
    pub fn play(&mut self, placements: [Placement; 2]) -> Result<[u32; 2]> {
        self.check_in_play()?;
        self.turns
            .try_reserve(1)
            .map_err(|_| Error::out_of_memory(ErrorKind::State, "the turns"))?;
        let mut games = self.games.clone();
        for (player, game) in games.iter_mut().enumerate() {
            let within =
                |error: Error| error.within(ErrorKind::Action, format_args!("player {player}"));
            game.place(&placements[player]).map_err(within)?;
        }
        self.games = games;
        self.turns.push(placements);

        let sent = [self.defend(0)?, self.defend(1)?];
        for (player, rows) in sent.into_iter().enumerate().filter(|&(_, rows)| rows > 0) {
            let hole = self.holes.below(10);
            self.waiting[1 - player].push_back(Garbage { rows, hole });
        }
        Ok(sent)
    }

    /// Ends the match with a loss for each player who is flagged, such as one who has no move in time.
    pub fn resign(&mut self, players: [bool; 2]) -> Result<()> {
        self.check_in_play()?;
        self.resigned = players;
        Ok(())
    }

    /// Both games, side by side.
    #[cfg(feature = "pictures")]
    pub fn draw(&self) -> Picture {
        Picture::beside(&self.games.each_ref().map(GuidelineTetris::draw))
    }

    fn check_in_play(&self) -> Result<()> {
        ensure!(!self.is_over(), State, "the match is over");
        Ok(())
    }

    /// Sets a player's last lock against their waiting garbage, and gives what is left of its attack.
    fn defend(&mut self, player: usize) -> Result<u32> {
        let (game, waiting) = (&mut self.games[player], &mut self.waiting[player]);
        let lock = game
            .position()
            .last_lock()
            .expect("a piece has just locked");
        let mut attack = lock.attack.into();
        while let Some(cancelled) = take(waiting, attack) {
            attack -= cancelled.rows;
        }
        let mut room = if lock.rows == 0 { MOST_RISING_ROWS } else { 0 };
        while !game.is_over()
            && let Some(Garbage { rows, hole }) = take(waiting, room)
        {
            game.add_garbage(rows as usize, hole as usize)?;
            room -= rows;
        }
        // In other programs garbage rises before the spawn, and no piece is lifted clear of it.
        if lock.rows == 0 && room < MOST_RISING_ROWS {
            game.respawn();
        }
        Ok(attack)
    }
}

/// Takes up to `most` rows of the oldest attack.
fn take(waiting: &mut VecDeque<Garbage>, most: u32) -> Option<Garbage> {
    let oldest = waiting.front_mut().filter(|_| most > 0)?;
    if oldest.rows <= most {
        return waiting.pop_front();
    }
    oldest.rows -= most;
    Some(Garbage {
        rows: most,
        hole: oldest.hole,
    })
}
