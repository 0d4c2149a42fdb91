//! The oracle is itself held against the worked games, and against the rules where those are silent.

use gridrules_reference::crossclear::{self, CrossClear};
use gridrules_reference::samegame::{self, SameGame};
use gridrules_reference::tetris::basic::{COLS, ROWS, Tetris};
use gridrules_reference::tetris::{guideline, research};
use gridrules_reference::twenty48::{self, Twenty48};
use gridrules_reference::vectors::{self, Input, Snapshot, WorkedGame};
use gridrules_reference::{Batch, Buffers, Game, NoPlayableDeal};

fn assert_file_replays<G: Game>(name: &str, options_of: impl Fn(&WorkedGame) -> G::Options) {
    for worked in vectors::read(name) {
        let vectors::Options { seed, episode, .. } = worked.options;
        let game = match &worked.options.board {
            Some(board) => G::from_board(options_of(&worked), &board.concat(), seed, episode),
            None => G::deal(options_of(&worked), seed, episode),
        };
        worked.assert_replays(game, apply, Snapshot::of);
    }
}

fn apply(game: &mut impl Game, input: Input) {
    let before = Snapshot::of(game);
    assert_eq!(before.is_over, !before.mask.contains(&true));
    let points = input.apply(game);
    let is_legal = !matches!(input, Input::Action(action) if !before.mask[action]);
    assert_eq!(points, is_legal.then(|| game.score() - before.score));
}

#[test]
fn worked_2048_games_replay() {
    assert_file_replays::<Twenty48>("2048", |worked| {
        let (rows, cols) = worked.size();
        let four_percent = worked.options.four_percent.unwrap_or(10);
        twenty48::Options {
            rows,
            cols,
            four_percent,
        }
    });
}

#[test]
fn worked_samegame_games_replay() {
    assert_file_replays::<SameGame>("samegame", |worked| {
        let (rows, cols) = worked.size();
        let defaults = match worked.options.preset.as_deref() {
            Some("standard") => samegame::Options::STANDARD,
            _ => samegame::Options::BASIC,
        };
        let colors = worked.options.colors.unwrap_or(defaults.colors);
        samegame::Options {
            rows,
            cols,
            colors,
            clearable: worked.options.clearable == Some(true),
            ..defaults
        }
    });
}

#[test]
fn worked_cross_clear_games_replay() {
    assert_file_replays::<CrossClear>("crossclear", |worked| {
        let (rows, cols) = worked.size();
        let defaults = crossclear::Options::default();
        let colors = worked.options.colors.unwrap_or(defaults.colors);
        let level = worked.options.level.unwrap_or(defaults.level);
        crossclear::Options {
            rows,
            cols,
            colors,
            level,
            clearable: worked.options.clearable == Some(true),
            ..defaults
        }
    });
}

#[test]
fn worked_basic_tetris_games_replay() {
    assert_file_replays::<Tetris>("tetris-basic", |_| ());
}

#[test]
fn worked_research_tetris_games_replay() {
    assert_file_replays::<research::Tetris>("tetris-research", |worked| {
        let (rows, cols) = worked.size();
        research::Options { rows, cols }
    });
}

#[test]
fn worked_guideline_tetris_games_replay() {
    for file in ["tetris-guideline", "tetris-modern", "tetris-league"] {
        assert_file_replays::<guideline::Tetris>(file, |worked| worked.options.guideline());
    }
    for file in ["tetris-placements", "tetris-league-placements"] {
        assert_file_replays::<guideline::Placing>(file, |worked| worked.options.placing());
    }
}

// Counted by an independent program that agrees with Kixenon's cobra-movegen.
#[test]
fn the_plain_search_gives_the_known_perft_counts() {
    let empty = [0; guideline::ROWS * guideline::COLS];
    let (i, l, t, o) = (0, 1, 3, 6);
    assert_eq!(guideline::perft(&empty, &[i, o, l]), 5266);
    assert_eq!(guideline::perft(&empty, &[t, i, o]), 5578);
}

#[test]
fn cross_clear_goes_up_a_level_only_after_a_win() {
    let first = crossclear::Options {
        rows: 1,
        cols: 30,
        colors: 2,
        level: 1,
        grow: 8,
        clearable: false,
    };
    let mut cells = [0; 30];
    (cells[0], cells[29]) = (1, 1);
    let mut game = CrossClear::from_board(first, &cells, 0, 0);
    assert_eq!((game.winning_score(), game.time_left_ms()), (2, 190_000));
    assert!(!game.next_level());

    game.reseed(7, u64::MAX);
    assert_eq!(game.step(1), Some(2));
    assert!(game.is_won() && game.next_level());
    let second = crossclear::Options {
        rows: 9,
        cols: 32,
        level: 2,
        ..first
    };
    assert_eq!(
        Snapshot::of(&game),
        Snapshot::of(&CrossClear::deal(second, 7, 0))
    );
    assert_eq!(game.time_left_ms(), 180_000);

    game.advance(u64::MAX);
    assert!(game.next_level());
    assert_eq!(game.options(), second);
    assert_eq!(game.board(), CrossClear::deal(second, 7, 1).board());
}

// The rules give the first words of seed 0, which make below(7) 1 and 5: an L, then an S.
#[test]
fn tetris_shows_its_pieces_and_keeps_them_on_reseed() {
    let mut game = Tetris::deal((), 0, 0);
    game.reseed(7, 3);
    assert_eq!((game.falling_piece(), game.next_piece()), (Some(1), 5));
    assert_eq!(game.falling_cells(), Some([(1, 4), (1, 5), (1, 3), (0, 5)]));
    assert_eq!(
        game.landing_cells(),
        Some([(19, 4), (19, 5), (19, 3), (18, 5)])
    );

    let mut observation = [0; ROWS * COLS];
    game.write_observation(&mut observation);
    assert_eq!([5, 13, 14, 15].map(|cell| observation[cell]), [8; 4]);

    game.step(3);
    // Seed 7, episode 3 starts with 2897986910, which makes below(7) 4.
    assert_eq!((game.falling_piece(), game.next_piece()), (Some(5), 4));
}

#[test]
fn a_tetris_cell_that_locks_above_the_board_is_dropped() {
    let mut cells = [0; ROWS * COLS];
    cells[3 * COLS + 4] = 7;
    let mut game = (0..100)
        .map(|seed| Tetris::from_board((), &cells, seed, 0))
        .find(|game| game.falling_piece() == Some(0))
        .expect("some seed starts with an I");
    game.step(2);
    game.step(4);
    for row in 0..3 {
        cells[row * COLS + 4] = 1;
    }
    assert_eq!(game.board(), cells);
    assert!(game.is_over());
}

#[test]
fn a_batch_passes_over_dead_deals_and_resets_on_the_next_step() {
    // Two cells: a deal is either dead, or cleared by one click for 2 points.
    let options = samegame::Options {
        rows: 1,
        cols: 2,
        ..samegame::Options::BASIC
    };
    let playable_episodes = |slot: usize| {
        ((slot as u64) << 32..).filter(move |&episode| {
            let game = SameGame::deal(options, 7, episode);
            game.board()[0] == game.board()[1]
        })
    };
    let mut batch = Batch::<SameGame>::new(options, 7, 3).unwrap();
    let mut out = Buffers {
        observations: &mut [0; 6],
        masks: &mut [false; 6],
        rewards: &mut [1.0; 3],
        terminated: &mut [true; 3],
    };
    batch.observe(&mut out);
    for deal in 0..10 {
        for slot in 0..3 {
            assert_eq!(Some(batch.episode(slot)), playable_episodes(slot).nth(deal));
            assert_eq!(&out.observations[2 * slot..][..2], batch.game(slot).board());
        }
        assert_eq!(out.rewards, [0.0; 3]);
        assert_eq!(out.terminated, [false; 3]);

        batch.step(&[0; 3], &mut out).unwrap();
        assert_eq!(out.observations, [0; 6]);
        assert_eq!(out.masks, [true; 6]);
        assert_eq!(out.rewards, [2.0; 3]);
        assert_eq!(out.terminated, [true; 3]);

        batch.step(&[0; 3], &mut out).unwrap();
    }
}

#[test]
fn a_batch_gives_up_when_no_deal_can_be_played() {
    let options = samegame::Options {
        rows: 1,
        cols: 1,
        ..samegame::Options::BASIC
    };
    assert_eq!(
        Batch::<SameGame>::new(options, 0, 1).err(),
        Some(NoPlayableDeal)
    );
}
