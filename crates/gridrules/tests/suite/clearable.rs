//! Clearable deals, their lines, and the share of random games that win.

use gridrules::batch::Settings;
use gridrules::model::Boards;
use gridrules::traits::{Generator, Rules};
use gridrules::{AnyGame, Batch, Board, ErrorKind, Game, Model, Options, Rng, Spec};
use gridrules_reference::crossclear::{self, CrossClear};
use gridrules_reference::samegame::{self, SameGame};
use gridrules_reference::{self as reference, Game as _};

use crate::common::{assert_refused, make, on_each_kernel, step_plainly, with_board, with_seed};

/// Each game's most colours, and the cells that a move needs.
const GAMES: [(&str, usize, usize); 2] = [("samegame", 9, 2), ("crossclear", 16, 3)];

fn spec(name: &str, (rows, cols): (usize, usize), colors: usize) -> String {
    format!("{name}(rows={rows},cols={cols},colors={colors},clearable=true)")
}

fn same((rows, cols): (usize, usize), colors: usize) -> samegame::Options {
    samegame::Options {
        rows,
        cols,
        colors,
        clearable: true,
        ..samegame::Options::BASIC
    }
}

fn cross((rows, cols): (usize, usize), colors: usize) -> crossclear::Options {
    crossclear::Options {
        rows,
        cols,
        colors,
        clearable: true,
        ..Default::default()
    }
}

fn assert_wins(game: &mut impl Game) {
    assert!(!game.is_over(), "{}", game.spec());
    for action in game.clearing_line().unwrap() {
        assert!(game.step(action).unwrap().legal, "{}", game.spec());
    }
    assert!(game.is_won(), "{}", game.spec());
}

#[test]
fn deals_are_the_reference_s_and_their_lines_win() {
    let small = (1..=8).flat_map(|rows| (1..=8).map(move |cols| (rows, cols)));
    let sizes = Vec::from_iter(small.chain([(1, 32), (32, 1), (2, 31), (17, 13), (32, 32)]));
    for (name, most_colors, fewest_cells) in GAMES {
        for &size in sizes.iter().filter(|size| size.0 * size.1 >= fewest_cells) {
            for colors in 1..=most_colors {
                let seed = (1000 * size.0 + 20 * size.1 + colors) as u64;
                let mut game = AnyGame::new(&with_seed(&spec(name, size, colors), seed)).unwrap();
                let cells = game.board().cells().to_vec();
                assert!(cells.iter().all(|&cell| usize::from(cell) <= colors));
                // The reference is slow on the largest.
                if cells.len() < 1024 || colors == 7 {
                    let expected = if name == "samegame" {
                        let options = same(size, colors);
                        (
                            SameGame::deal(options, seed, 0).board().to_vec(),
                            options.clearing_line(seed, 0),
                        )
                    } else {
                        let options = cross(size, colors);
                        (
                            CrossClear::deal(options, seed, 0).board().to_vec(),
                            options.clearing_line(seed, 0),
                        )
                    };
                    assert_eq!(
                        (cells, game.clearing_line().unwrap()),
                        expected,
                        "{}",
                        game.spec()
                    );
                }
                assert_wins(&mut game);
            }
        }
    }
}

#[test]
fn a_size_is_refused_only_if_none_of_its_boards_has_a_move() {
    for (name, ..) in GAMES {
        for (rows, cols) in [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2)] {
            let has_move = (0..3_u8.pow((rows * cols) as u32)).any(|digits| {
                let cells =
                    Vec::from_iter((0..rows * cols).map(|cell| digits / 3_u8.pow(cell as u32) % 3));
                let given = with_board(name, Board::new(rows, cols, &cells).unwrap());
                AnyGame::new(&given).is_ok_and(|game| !game.is_over())
            });
            let game = spec(name, (rows, cols), 2).parse::<AnyGame>();
            if has_move {
                assert_wins(&mut game.unwrap());
            } else {
                assert_refused(game, ErrorKind::Spec, "board is clearable");
            }
        }
    }
}

/// Gives these words over and over.
struct Cycle(Vec<u32>);

impl Generator for Cycle {
    fn word(&mut self) -> u32 {
        self.0.rotate_left(1);
        self.0[0]
    }
}

#[test]
fn a_deal_ends_whatever_is_drawn() {
    fn check<R: Rules>(size: (usize, usize), words: &[u32], expected: &[u8], action: usize) {
        let options = Options::new()
            .rows(size.0)
            .cols(size.1)
            .set("clearable", true);
        let rules = *gridrules::engine::Game::<R>::new(&options).unwrap().rules();
        let mut position = rules.deal(None, &mut Cycle(words.to_vec()));
        let mut cells = vec![0; expected.len()];
        R::write_board(&position, &mut cells);
        assert_eq!(cells, expected);
        assert_eq!(
            rules.clearing_line(&mut Cycle(words.to_vec())),
            Some(vec![action])
        );
        R::act(&mut position, action);
        assert!(R::is_won(&position));
    }
    // Every attempt deals 3 1 1, and takes five words.
    check::<gridrules::samegame::SameGameRules>((1, 3), &[0, u32::MAX, 0, 0, 0], &[1, 1, 1], 0);
    // Every ordinary board is empty.
    check::<gridrules::crossclear::CrossClearRules>((2, 2), &[0], &[0, 1, 1, 0], 0);
    check::<gridrules::crossclear::CrossClearRules>((3, 1), &[0], &[1, 0, 1], 1);
    check::<gridrules::crossclear::CrossClearRules>((2, 3), &[0], &[1, 0, 1, 0, 0, 0], 1);
}

fn check_batch<G: reference::Game>(spec: &str, options: G::Options) {
    on_each_kernel(|| {
        let mut batch = Batch::new(&with_seed(spec, 5), 9, &Settings::default()).unwrap();
        let mut plain = reference::Batch::<G>::new(options, 5, 9).unwrap();
        let (mut buffers, mut expected) = (batch.buffers(), batch.buffers());
        let (rng, mut actions) = (&mut Rng::new(0, 0), [0; 9]);
        for _ in 0..40 {
            batch.random_actions(rng, &mut actions).unwrap();
            step_plainly(&mut plain, &actions, &mut expected);
            batch.step(&actions, buffers.output()).unwrap();
            assert_eq!(buffers, expected, "{spec}");
        }
        let game = batch.game(8).unwrap();
        assert!(game.episode() > 8 << 32, "{spec} dealt again");
        let fresh = AnyGame::new(&game.spec()).unwrap();
        assert_eq!(
            game.clearing_line().unwrap(),
            fresh.clearing_line().unwrap()
        );
    });
}

#[test]
fn batches_deal_as_the_reference() {
    for size in [(5, 6), (2, 17)] {
        check_batch::<SameGame>(&spec("samegame", size, 6), same(size, 6));
    }
    check_batch::<CrossClear>(&spec("crossclear", (5, 6), 9), cross((5, 6), 9));
}

#[test]
fn the_line_outlasts_play_and_a_save_but_not_a_reseed() {
    for name in [
        "samegame(preset=standard,",
        "samegame(preset=tatham,",
        "crossclear(",
    ] {
        let mut game = make(&format!("{name}clearable=true)"));
        let line = game.clearing_line().unwrap();
        game.step(line[0]).unwrap();
        assert_eq!(
            AnyGame::load(&game.save())
                .unwrap()
                .clearing_line()
                .unwrap(),
            line
        );
        game.reseed(1, 0);
        assert_refused(game.clearing_line(), ErrorKind::State, "reseeded");
    }
}

#[test]
fn each_next_level_is_clearable() {
    let mut game = make("crossclear(rows=1,cols=3,colors=16,level=18,grow=7,clearable=true)");
    for _ in 0..6 {
        assert_wins(&mut game);
        game.next_level().unwrap();
    }
    game.advance(u64::MAX);
    game.next_level().unwrap();
    assert_wins(&mut game);
}

#[test]
fn false_is_the_ordinary_deal_and_a_given_board_has_no_promise() {
    for (name, ..) in GAMES {
        let ordinary = make(&format!("{name}(clearable=false)"));
        assert_eq!(ordinary, make(name));
        assert_refused(
            ordinary.clearing_line(),
            ErrorKind::State,
            "option clearable",
        );
        let given: Spec = with_board(&format!("{name}(clearable=true)"), ordinary.board());
        let game = AnyGame::new(&given).unwrap();
        assert_eq!(game.board(), ordinary.board());
        assert_refused(game.clearing_line(), ErrorKind::State, "given board");
    }
}

#[test]
fn win_rates_count_the_rollouts_that_win() {
    // Only a win scores 1,000 on so small a board.
    let model: Model = "samegame(preset=standard,rows=4,cols=4,colors=3,clearable=true)"
        .parse()
        .unwrap();
    let deals = model.deal(&Vec::from_iter(0..20)).unwrap();
    let points = model.rollouts(&deals, 50, 7, None).unwrap();
    let share =
        |games: &[i64]| games.iter().filter(|&&points| points >= 1000).count() as f64 / 50.0;
    let expected = Vec::from_iter(points.chunks(50).map(share));
    assert!(expected.iter().any(|&rate| 0.0 < rate && rate < 1.0));
    assert_eq!(model.win_rates(&deals, 50, 7, None).unwrap(), expected);
    assert_eq!(model.win_rates(&deals, 50, 7, Some(0)).unwrap(), [0.0; 20]);
    assert_refused(
        model.win_rates(Boards::new(&[1; 16]), 0, 7, None),
        ErrorKind::Batch,
        "1 game or more",
    );
}
