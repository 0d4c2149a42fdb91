//! Distinct positions from all stages of many games.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use gridrules::words::grouped;
use gridrules::{AnyGame, Board, Game, Rng, Spec, ensure, interrupt};
use rustc_hash::FxHashSet;

use super::{Dataset, first_to_play};
use crate::{Bot, Result, parallel};

/// Quick bots, since most of their moves are in no row.
const PLAYERS: [&str; 5] = [
    "expectimax(depth=2)",
    "bcts",
    "stacker",
    "beam(nodes=1000)",
    "random",
];
/// Of a game's moves, one in so many is random. The games take these in turn.
const RANDOM_ONE_IN: [u32; 5] = [100, 30, 10, 5, 2];
/// Good play can go on for hours.
const MAX_MOVES: usize = 2000;
const ROWS_A_GAME: usize = 4;
/// A game offers more, for where most have been seen.
const OFFERS_A_GAME: usize = 32;
/// So many games in a row with nothing new end the search.
const MAX_BARREN_GAMES: usize = 500;
/// What a game's picture has for the falling piece.
const FALLING: u8 = 8;

pub(super) struct Positions<'a> {
    dataset: &'a Dataset,
    player: Bot,
    first: AnyGame,
    /// How many games have been played, and the offers of those that are not yet used.
    played: u64,
    offers: VecDeque<Vec<(u64, AnyGame)>>,
    seen: FxHashSet<u64>,
}

impl<'a> Positions<'a> {
    pub(super) fn new(dataset: &'a Dataset) -> Result<Self> {
        let first = AnyGame::new(&dataset.spec)?;
        Ok(Self {
            dataset,
            player: first_to_play(&PLAYERS, &first)?,
            first,
            played: 0,
            offers: VecDeque::new(),
            seen: FxHashSet::default(),
        })
    }

    /// So many new ones, from games that no other call draws on.
    pub(super) fn take(&mut self, count: usize) -> Result<Vec<AnyGame>> {
        let (mut taken, mut barren) = (Vec::new(), 0);
        while taken.len() < count {
            let (before, wanted) = (taken.len(), ROWS_A_GAME.min(count - taken.len()));
            let offers = self.next_game()?.into_iter();
            let new = offers.filter(|(key, _)| self.seen.insert(*key));
            taken.extend(new.take(wanted).map(|(_, game)| game));
            barren = if taken.len() > before { 0 } else { barren + 1 };
            ensure!(
                barren < MAX_BARREN_GAMES,
                Game,
                "play finds only {} distinct positions with a choice of moves, and {} are wanted: \
                 ask for fewer, or for a larger board",
                grouped(self.seen.len()),
                grouped(self.dataset.train + self.dataset.test)
            );
        }
        Ok(taken)
    }

    fn next_game(&mut self) -> Result<Vec<(u64, AnyGame)>> {
        if self.offers.is_empty() {
            let (threads, count) = (self.dataset.threads, 4 * self.dataset.threads);
            let play = |index| self.play(self.played + index as u64);
            self.offers = parallel::map(count, threads, play)?.into();
            self.played += count as u64;
        }
        Ok(self.offers.pop_front().expect("some were played"))
    }

    /// An even sample of a game's positions, in a random order, each with its key.
    fn play(&self, index: u64) -> Result<Vec<(u64, AnyGame)>> {
        let (spec, episode) = (&self.dataset.spec, self.first.episode().wrapping_add(index));
        let options = spec.options.clone().episode(episode);
        let mut game = AnyGame::new(&Spec::new(&spec.name, options))?;
        // The game's own generator has the plain seed.
        let mut rng = Rng::new(!game.seed(), episode);
        let mut player = self.player.with_seed(episode);
        let one_in = RANDOM_ONE_IN[(index % RANDOM_ONE_IN.len() as u64) as usize];
        let (mut sample, mut met) = (Vec::new(), 0);
        for _ in 0..MAX_MOVES {
            interrupt::check()?;
            let moves = game.any_position().distinct_actions();
            let Some(random) = moves.choose(&mut rng) else {
                break;
            };
            if moves.len() > 1 {
                met += 1;
                // A shuffle that is built as it goes, of which only the start is kept.
                if let place @ ..OFFERS_A_GAME = rng.below(met) as usize {
                    sample.insert(place, game.clone());
                    sample.truncate(OFFERS_A_GAME);
                }
            }
            let action = match rng.below(one_in) {
                0 => random,
                _ => player.act(&game)?,
            };
            game.step(action)?;
        }
        Ok(sample.into_iter().map(|own| (key(&own), own)).collect())
    }
}

/// The same for positions that differ only in what changes no move's worth. It errs towards the
/// same, which only costs a row.
fn key(game: &AnyGame) -> u64 {
    let (board, mut hasher) = (game.picture(), DefaultHasher::new());
    match game {
        AnyGame::Game2048(_) => images(&board).min().hash(&mut hasher),
        AnyGame::CrossClear(_) => images(&board).map(renamed).min().hash(&mut hasher),
        AnyGame::SameGame(_) => renamed(board.cells().into()).hash(&mut hasher),
        _ => {
            let kind = |&cell: &u8| u8::from(cell > 0) + u8::from(cell == FALLING);
            Vec::from_iter(board.cells().iter().map(kind)).hash(&mut hasher);
            game.any_position().state().first().hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// The cells of each rotation and mirror image that has the board's shape.
fn images(board: &Board) -> impl Iterator<Item = Vec<u8>> {
    let (rows, cols) = (board.rows(), board.cols());
    (0..if rows == cols { 8 } else { 4 }).map(move |image| {
        let cell = |index: usize| {
            let (row, col) = (index / cols, index % cols);
            let row = if image & 1 == 0 { row } else { rows - 1 - row };
            let col = if image & 2 == 0 { col } else { cols - 1 - col };
            let (row, col) = if image & 4 == 0 {
                (row, col)
            } else {
                (col, row)
            };
            board.cells()[row * cols + col]
        };
        (0..rows * cols).map(cell).collect()
    })
}

/// With the colours numbered in the order in which they appear.
fn renamed(mut cells: Vec<u8>) -> Vec<u8> {
    let (mut names, mut used) = ([0; 256], 0);
    for cell in cells.iter_mut().filter(|cell| **cell > 0) {
        let name = &mut names[usize::from(*cell)];
        if *name == 0 {
            used += 1;
            *name = used;
        }
        *cell = *name;
    }
    cells
}
