//! Measures a bot over many games.

mod report;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use gridrules::words::grouped;
use gridrules::{AnyGame, Board, Game, Input, Replay, Spec, ensure, interrupt};

pub use self::report::{Played, Report, Spread};
use crate::{Bot, Player, Result, parallel};

/// Games that a bot plays, with no game time passing.
///
/// Game `i` of each board, from 0, adds `i` to the spec's episode and to a fresh bot's seed, so the results
/// do not depend on the threads.
///
/// ```
/// use gridrules_bots::run::Run;
///
/// let mut run = Run::new(&"2048(seed=7)".parse()?, "random".parse()?);
/// (run.games, run.threads, run.records_best) = (20, 2, true);
/// let report = run.play(|_| ())?;
/// assert_eq!(report.results.len(), 20);
/// assert_eq!(gridrules::Game::score(run.best_replay(&report)?.game()), report.score.max);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The first game.
    pub spec: Spec,
    /// Its bot.
    pub bot: Bot,
    /// The boards to start from, in place of the spec's own start.
    pub boards: Vec<Board>,
    /// How many games are played from each start.
    pub games: usize,
    /// The most that are played at once.
    pub threads: usize,
    /// Stops a game after so many moves. With neither limit, 2048 on over 16 cells stops at 10,000.
    pub max_moves: Option<u64>,
    /// Stops Tetris at so many cleared rows. With neither limit, that is 10,000 on over 120 cells.
    pub max_rows: Option<u64>,
    /// Whether to keep what [`Self::best_replay`] needs. Only then does a long game take more memory.
    pub records_best: bool,
}

/// The first game with the highest score so far.
#[derive(Clone, Debug, Default, PartialEq)]
struct Best {
    /// Its score and index.
    game: Option<(i64, usize)>,
    actions: Vec<u16>,
}

#[derive(Clone, Copy)]
struct Limits {
    moves: Option<u64>,
    rows: Option<u64>,
}

impl Run {
    /// The most games in all.
    pub const MAX_GAMES: usize = 1_000_000;

    /// One game, on one thread.
    pub fn new(spec: &Spec, bot: Bot) -> Self {
        Self {
            spec: spec.clone(),
            bot,
            boards: Vec::new(),
            games: 1,
            threads: 1,
            max_moves: None,
            max_rows: None,
            records_best: false,
        }
    }

    /// The games from all starts.
    pub fn total(&self) -> usize {
        self.games.saturating_mul(self.boards.len().max(1))
    }

    /// Plays them, and tells `on_progress` how many are done after each.
    pub fn play(&self, on_progress: impl Fn(usize) + Sync) -> Result<Report> {
        let (total, most) = (self.total(), grouped(Self::MAX_GAMES));
        ensure!(
            (1..=Self::MAX_GAMES).contains(&total),
            Spec,
            "a run has 1 to {most} games, not {}",
            grouped(total)
        );
        let threads = parallel::checked(self.threads)?;
        let first = AnyGame::new(&self.start(0, None))?;
        self.bot.check(&first)?;
        let limits = self.limits(&first)?;
        let (start, done, best) = (
            Instant::now(),
            AtomicUsize::new(0),
            Mutex::new(Best::default()),
        );
        let results = parallel::map(total, threads, |index| {
            let (played, actions) = self.play_one(index, first.episode(), limits)?;
            if self.records_best {
                let mut best = best.lock().expect("no holder panics");
                if best
                    .game
                    .is_none_or(|(score, other)| (played.score, other) > (score, index))
                {
                    *best = Best {
                        game: Some((played.score, index)),
                        actions,
                    };
                }
            }
            on_progress(done.fetch_add(1, Relaxed) + 1);
            Ok(played)
        })?;
        let (seconds, best) = (
            start.elapsed().as_secs_f64(),
            best.into_inner().expect("no holder panics"),
        );
        Ok(Report::new(
            self,
            &first,
            limits.rows,
            results,
            seconds,
            best,
        ))
    }

    /// The first game with the highest score in a report of this run, if it was [recorded](Self::records_best).
    pub fn best_replay(&self, report: &Report) -> Result<Replay> {
        let Best {
            game: Some((_, index)),
            actions,
        } = &report.best
        else {
            gridrules::bail!(State, "the run did not record its best game");
        };
        ensure!(
            actions.len() <= Replay::MAX_INPUTS,
            Save,
            "the best game is longer than the {} moves that a replay holds: limit its moves",
            grouped(Replay::MAX_INPUTS)
        );
        let mut replay = Replay::new(&self.start(*index, Some(report.results[*index].episode)))?;
        for &action in actions {
            replay.play(Input::Step(action.into()))?;
        }
        Ok(replay)
    }

    fn start(&self, index: usize, episode: Option<u64>) -> Spec {
        let mut options = self.spec.options.clone();
        if let Some(board) = self.boards.get(index / self.games) {
            options = options.board(board.clone());
        }
        Spec::new(
            &self.spec.name,
            episode
                .into_iter()
                .fold(options, gridrules::Options::episode),
        )
    }

    /// Those that were given, or else a default for a game that can last for hours.
    fn limits(&self, first: &AnyGame) -> Result<Limits> {
        const DEFAULT: Option<u64> = Some(10_000);

        let (is_tetris, name) = (first.rows_cleared().is_some(), first.name());
        ensure!(
            is_tetris || self.max_rows.is_none(),
            Spec,
            "a limit on rows is for tetris, not {name}"
        );
        let sizes = self.boards.iter().map(|board| board.cells().len());
        let cells = sizes.fold(first.rows() * first.cols(), usize::max);
        let (moves, rows) = match (self.max_moves, self.max_rows) {
            (None, None) if name == "2048" && cells > 16 => (DEFAULT, None),
            (None, None) if is_tetris && cells > 120 => (None, DEFAULT),
            given => given,
        };
        Ok(Limits { moves, rows })
    }

    fn play_one(
        &self,
        index: usize,
        first_episode: u64,
        limits: Limits,
    ) -> Result<(Played, Vec<u16>)> {
        let number = (index % self.games) as u64;
        let mut game = AnyGame::new(&self.start(index, Some(first_episode.wrapping_add(number))))?;
        let mut bot = self.bot.with_seed(self.bot.seed().wrapping_add(number));
        bot.check(&game)?;
        let (start, mut actions) = (Instant::now(), Vec::new());
        while !game.is_over()
            && limits.moves != Some(game.moves())
            && limits
                .rows
                .is_none_or(|most| game.rows_cleared() < Some(most))
        {
            interrupt::check()?;
            let action = bot.choose(&game.any_position())?;
            game.step(action)?;
            if self.records_best && actions.len() <= Replay::MAX_INPUTS {
                actions.push(action as u16);
            }
        }
        Ok((Played::new(&game, start.elapsed().as_secs_f64()), actions))
    }
}
