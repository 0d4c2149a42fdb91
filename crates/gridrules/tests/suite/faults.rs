//! Faults that other libraries have shipped.

use gridrules::batch::Settings;
use gridrules::tetris::{self, Piece};
use gridrules::twenty48::{LEFT, RIGHT, UP};
use gridrules::{AnyGame, Batch, Board, Game, Value};

use crate::common::{given, make, play, snapshot, tetris_with, value, with_board, with_seed};
use crate::specs::SPECS;

#[test]
fn no_spawn_after_a_move_that_changed_nothing() {
    let start = given("2048", &[[1, 2, 0, 0], [0; 4], [0; 4], [0; 4]]);
    let mut game = start.clone();
    for action in [LEFT, UP] {
        assert!(!game.step(action).unwrap().legal);
    }
    assert_eq!(game, start);
}

#[test]
fn a_spawn_follows_a_merge_on_a_full_board() {
    let mut game = given(
        "2048",
        &[[3, 3, 5, 6], [7, 8, 9, 10], [3, 4, 5, 6], [7, 8, 9, 10]],
    );
    assert_eq!(play(&mut game, &[LEFT]), 16);
    assert!(matches!(game.board().cells()[..4], [4, 5, 6, 1 | 2]));
}

#[test]
fn no_stale_mask_after_a_reset() {
    let mut settings = Settings::default();
    settings.max_episode_steps = Some(1);
    for spec in SPECS {
        let mut batch = Batch::new(&with_seed(spec, 0), 1, &settings).unwrap();
        let mut buffers = batch.buffers();
        for round in 0..20 {
            batch.step(&[0], buffers.output()).unwrap();
            buffers.masks.iter_mut().for_each(|legal| *legal = !*legal);
            if round % 2 == 0 {
                batch.step(&[0], buffers.output()).unwrap();
            } else {
                batch.reset(&[true], buffers.output()).unwrap();
            }
            let game = batch.game(0).unwrap();
            assert_eq!(
                buffers.masks,
                snapshot(&AnyGame::new(&game.spec()).unwrap()).mask
            );
        }
    }
}

#[test]
fn rewards_do_not_overflow() {
    for side in [4, 8] {
        let spec = with_board(
            "2048",
            Board::new(side, side, &vec![40; side * side]).unwrap(),
        );
        let points = (side * side / 2) as i64 * (1 << 41);
        assert_eq!(play(&mut AnyGame::new(&spec).unwrap(), &[RIGHT]), points);
        let mut batch = Batch::new(&spec, 3, &Settings::default()).unwrap();
        let mut buffers = batch.buffers();
        batch.step(&[RIGHT; 3], buffers.output()).unwrap();
        assert_eq!(buffers.rewards, [points as f64; 3]);
    }
    for (preset, points) in [("basic", 1024 * 1024 / 2), ("standard", 1022 * 1022 + 1000)] {
        let mut game = make(&format!(
            "samegame(preset={preset},rows=32,cols=32,colors=1)"
        ));
        assert_eq!(play(&mut game, &[0]), points);
    }
}

#[test]
fn two_32768s_make_65536() {
    let mut game = given("2048", &[[15, 15, 0, 0], [0; 4], [0; 4], [0; 4]]);
    assert_eq!(play(&mut game, &[LEFT]), 65536);
    assert_eq!(game.board().cells()[0], 16);
    assert_eq!(game.tiles()[0].label, "65536");
}

#[test]
fn an_i_piece_reaches_each_wall_and_turns_there() {
    for (shift, count, wall, flat) in [(tetris::LEFT, 4, 0, 0..4), (tetris::RIGHT, 5, 9, 6..10)] {
        let mut game = tetris_with(Piece::I, &[[0; 10]; 20]);
        play(&mut game, &[tetris::ROTATE]);
        play(&mut game, &vec![shift; count]);
        assert_eq!(
            value(&game, "piece_cells"),
            Value::Cells((-1..3).map(|row| (row, wall)).collect())
        );
        assert!(!game.legal_actions().contains(shift));
        play(&mut game, &[tetris::ROTATE]);
        assert_eq!(
            value(&game, "piece_cells"),
            Value::Cells(flat.map(|col| (1, col)).collect())
        );
    }
}

#[test]
fn seed_0_repeats() {
    for spec in SPECS {
        let deal = |seed| AnyGame::new(&with_seed(spec, seed)).unwrap();
        assert_eq!(deal(0), deal(0));
        assert_eq!(deal(0), make(spec));
        // Given pieces make the start the same for every seed.
        let positions = |seed| {
            let mut game = deal(seed);
            let next = |_| {
                let position = game.any_position();
                game.step(game.legal_actions().iter().last()?).ok()?;
                Some(position)
            };
            (0..100).map_while(next).collect::<Vec<_>>()
        };
        assert!((1..5).any(|seed| positions(seed) != positions(0)));
    }
}

#[test]
fn a_piece_under_an_overhang_passes_through_nothing() {
    let mut rows = [[0; 10]; 20];
    rows[10][..3].fill(1);
    rows[16][0] = 1;
    let mut game = tetris_with(Piece::O, &rows);
    play(&mut game, &[tetris::TICK; 10]);
    assert!(
        !game.legal_actions().contains(tetris::LEFT),
        "the roof is in the way"
    );
    play(
        &mut game,
        &[
            tetris::TICK,
            tetris::LEFT,
            tetris::LEFT,
            tetris::LEFT,
            tetris::DROP,
        ],
    );
    rows[14][..2].fill(7);
    rows[15][..2].fill(7);
    assert_eq!(game.board().cells(), rows.as_flattened());
}
