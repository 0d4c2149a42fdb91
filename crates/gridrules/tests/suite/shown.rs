//! What the worked games leave out: the values beside the board, levels and reseeding.

use std::collections::HashSet;

use gridrules::tetris::{DROP, LEFT, Piece, ROTATE, TICK};
use gridrules::{AnyGame, ErrorKind, Game, Game2048, Options, Position, Rng, Value, twenty48};

use crate::common::{assert_refused, given, make, play, tetris_with, value};

const EMPTY: [[u8; 10]; 20] = [[0; 10]; 20];

fn flat_i(row: i32, left: i32) -> Value {
    Value::Cells((left..left + 4).map(|col| (row, col)).collect())
}

#[test]
fn the_falling_piece_its_landing_and_the_preview() {
    let mut game = tetris_with(Piece::I, &EMPTY);
    assert_eq!(value(&game, "piece_cells"), flat_i(1, 3));
    assert_eq!(value(&game, "landing_cells"), flat_i(19, 3));
    assert_eq!(game.board().cells(), EMPTY.as_flattened());
    assert_eq!(game.picture().cells()[12..18], [0, 8, 8, 8, 8, 0]);
    while !game.is_over() {
        let next = value(&game, "next_piece");
        play(&mut game, &[DROP]);
        assert_eq!(
            value(&game, "piece"),
            if game.is_over() { Value::None } else { next }
        );
    }
    assert_eq!(value(&game, "piece_cells"), Value::Cells(vec![]));
}

#[test]
fn gravity_gathers_time_which_a_tick_resets_and_a_shift_keeps() {
    let mut game = tetris_with(Piece::I, &EMPTY);
    game.advance(499);
    play(&mut game, &[LEFT]);
    assert_eq!(value(&game, "piece_cells"), flat_i(1, 2));
    game.advance(1);
    assert_eq!(value(&game, "piece_cells"), flat_i(2, 2));
    game.advance(499);
    play(&mut game, &[TICK]);
    game.advance(499);
    assert_eq!(value(&game, "piece_cells"), flat_i(3, 2));
    assert_eq!(game.moves(), 2);
}

#[test]
fn a_lock_by_the_clock_scores_and_is_the_last_step() {
    let mut rows = EMPTY;
    rows[19] = [2, 2, 2, 0, 0, 0, 0, 2, 2, 2];
    let mut game = tetris_with(Piece::I, &rows);
    assert_eq!(game.advance(19 * 500 - 1), 0);
    assert_eq!(game.last_step(), None);
    assert_eq!(game.advance(1001), 100);
    let last = game.last_step().unwrap();
    assert_eq!((last.action, last.points, game.moves()), (TICK, 100, 0));
    assert_eq!(
        (last.locked, last.cleared_rows),
        (vec![193, 194, 195, 196], vec![19])
    );
    assert_eq!(last.cleared_cells, Vec::from_iter(190..200));
}

#[test]
fn cells_that_lock_above_row_0_are_dropped() {
    let mut rows = EMPTY;
    rows[3][4] = 2;
    let mut game = tetris_with(Piece::I, &rows);
    play(&mut game, &[ROTATE, TICK]);
    rows[..3].iter_mut().for_each(|row| row[4] = 1);
    assert_eq!(game.board().cells(), rows.as_flattened());
    assert_eq!(game.last_step().unwrap().locked, [4, 14, 24]);
    assert!(game.is_over());
    assert_eq!(AnyGame::load(&game.save()).unwrap(), game);
}

#[test]
fn reaching_2048_wins_and_play_goes_on() {
    let mut game = given("2048", &[[10, 10], [0, 0]]);
    assert!(!game.is_won());
    play(&mut game, &[twenty48::LEFT]);
    assert!(game.is_won() && !game.is_over());
}

#[test]
fn a_spawn_is_a_4_one_time_in_ten_in_any_empty_cell() {
    let game = given("2048", &[[0, 5], [6, 0]]);
    let outcomes = game
        .any_position()
        .afterstate(twenty48::LEFT)
        .unwrap()
        .outcomes();
    let listed = outcomes.iter().map(|outcome| {
        (
            outcome.cell.unwrap(),
            outcome.value.unwrap(),
            outcome.probability,
        )
    });
    assert_eq!(
        Vec::from_iter(listed),
        [(1, 1, 0.45), (1, 2, 0.05), (3, 1, 0.45), (3, 2, 0.05)]
    );
}

#[test]
fn sampling_reaches_each_outcome_and_no_other() {
    let position = *Game2048::new(&Options::new()).unwrap().position();
    let after = position
        .afterstate(position.legal_actions().first().unwrap())
        .unwrap();
    let rng = &mut Rng::new(0, 0);
    let sampled: HashSet<_> = (0..5000).map(|_| after.sample(rng)).collect();
    assert_eq!(
        sampled,
        after
            .outcomes()
            .map(|outcome| after.apply(outcome).unwrap())
            .collect()
    );
}

#[test]
fn only_a_cleared_samegame_board_is_a_win() {
    for (row, points, is_won) in [([1, 1, 1, 1], 4 + 1000, true), ([1, 1, 1, 2], 1, false)] {
        let mut game = given("samegame(preset=standard)", &[row]);
        assert_eq!(play(&mut game, &[0]), points);
        assert_eq!((game.is_over(), game.is_won()), (true, is_won));
    }
    let dead = given("samegame(preset=standard)", &[[1, 2, 1, 2, 1, 2]]);
    assert_eq!((dead.is_over(), dead.score()), (true, 0));
}

#[test]
fn the_crossclear_clock_starts_by_level_and_ends_the_game() {
    for (level, seconds) in [(1, 190), (18, 20), (19, 10), (20, 10), (1000, 10)] {
        let mut game = make(&format!("crossclear(level={level})"));
        assert_eq!(value(&game, "time_limit_ms"), Value::Number(seconds * 1000));
        game.advance(seconds as u64 * 1000 - 1);
        assert_eq!(
            (value(&game, "time_left_ms"), game.is_over()),
            (Value::Number(1), false)
        );
        game.advance(2);
        assert_eq!(
            (value(&game, "time_left_ms"), game.is_over()),
            (Value::Number(0), true)
        );
    }
}

#[test]
fn nine_tenths_of_the_tiles_win_a_level() {
    let mut row = [0; 30];
    for (pair, cells) in row.chunks_mut(3).enumerate() {
        (cells[0], cells[2]) = (pair as u8 + 1, pair as u8 + 1);
    }
    let mut game = given("crossclear", &[row]);
    assert_eq!(value(&game, "winning_score"), Value::Number(18));
    for pair in 0..9 {
        assert!(!game.is_won());
        play(&mut game, &[3 * pair + 1]);
    }
    assert!(game.is_won() && game.is_over());
    assert!(given("crossclear", &[[0, 0]]).is_won());
}

#[test]
fn the_next_level_rises_and_grows_only_after_a_win_and_within_limits() {
    let mut won = given("crossclear(seed=3,level=5,grow=2,colors=4)", &[[0; 3]]);
    won.next_level().unwrap();
    assert_eq!(
        won,
        make("crossclear(seed=3,episode=1,level=6,grow=2,colors=4,rows=3,cols=5)")
    );

    let mut lost = given("crossclear(seed=3,level=5,grow=2)", &[[1, 0, 2]]);
    lost.next_level().unwrap();
    assert_eq!(
        lost,
        make("crossclear(seed=3,episode=1,level=5,grow=2,rows=1,cols=3)")
    );

    let mut last = given("crossclear(level=1000,grow=8)", &[[0; 30]]);
    last.reseed(9, u64::MAX);
    last.next_level().unwrap();
    assert_eq!(
        last,
        make("crossclear(seed=9,level=1000,grow=8,rows=9,cols=32)")
    );
}

#[test]
fn the_next_level_needs_an_ended_game_with_levels() {
    for (spec, cause) in [
        ("crossclear", "only once the game is over"),
        ("tetris", "tetris has no next level"),
    ] {
        let mut game = make(spec);
        assert_refused(game.next_level(), ErrorKind::State, cause);
        assert_eq!(game, make(spec));
    }
}

#[test]
fn reseeding_keeps_the_shown_pieces_and_draws_the_new_stream_from_its_start() {
    let (mut game, fresh) = (make("tetris(seed=1)"), make("tetris(seed=7,episode=3)"));
    let shown = value(&game, "next_piece");
    game.reseed(7, 3);
    play(&mut game, &[DROP]);
    assert_eq!(value(&game, "piece"), shown);
    assert_eq!(value(&game, "next_piece"), value(&fresh, "piece"));
    play(&mut game, &[DROP]);
    assert_eq!(value(&game, "next_piece"), value(&fresh, "next_piece"));
}

#[test]
fn the_preview_has_the_shape_in_which_the_piece_spawns() {
    let mut game = gridrules::Tetris::new(&gridrules::Options::new().seed(7)).unwrap();
    for _ in 0..6 {
        let (_, preview) = game
            .values()
            .into_iter()
            .find(|(name, _)| *name == "next_piece_cells")
            .unwrap();
        game.step(gridrules::tetris::DROP).unwrap();
        let cells = game.position().falling().unwrap().cells;
        // Every piece spawns with its leftmost cell in column 3.
        let expected = cells.map(|(row, col)| (row - cells[0].0, col - 3));
        assert_eq!(preview, gridrules::Value::Cells(expected.into()));
    }
}
