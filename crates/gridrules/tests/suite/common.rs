//! What several topics share.

use std::fmt::Debug;
use std::path::Path;
use std::{env, fs};

use gridrules::batch::Buffers;
use gridrules::kernel;
use gridrules::{AnyGame, Board, ErrorKind, Game, Input, Result, Rng, Spec, Value};
use gridrules_reference as reference;
use gridrules_reference::vectors::Snapshot;
use proptest::test_runner::{Config, RngSeed};
use serde::de::DeserializeOwned;

pub use crate::boards::{below, rough_board, scattered};

/// Property tests that try the same cases on every run, and write no files.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Reads a file of other people's results from the folder `GRIDRULES_DATA`.
///
/// Mark the test `#[ignore = "needs GRIDRULES_DATA"]`, and have `published` in its name or its
/// module's: `cargo xtask test` runs those when the variable is set.
pub fn published<T: DeserializeOwned>(name: &str) -> T {
    let folder = env::var_os("GRIDRULES_DATA").expect("GRIDRULES_DATA should name a folder");
    let path = Path::new(&folder).join(name);
    let text =
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_str(&text).unwrap()
}

/// Runs a test on each kernel that this processor has. A failure's output ends with the kernel's name.
pub fn on_each_kernel(mut test: impl FnMut()) {
    kernel::for_each(|kernel| {
        println!("on the kernel {kernel}");
        test();
    });
}

pub fn sorted(mut cells: [(i32, i32); 4]) -> [(i32, i32); 4] {
    cells.sort_unstable();
    cells
}

/// A board `rows` high with this picture at its bottom, in which `X` is a filled cell.
pub fn stack(rows: usize, picture: &[&str]) -> Board {
    let cols = picture[0].len();
    let mut cells = vec![0; (rows - picture.len()) * cols];
    cells.extend(picture.concat().bytes().map(|cell| u8::from(cell == b'X')));
    Board::new(rows, cols, &cells).unwrap()
}

pub fn make(spec: &str) -> AnyGame {
    spec.parse().unwrap()
}

pub fn with_seed(spec: &str, seed: u64) -> Spec {
    let mut spec: Spec = spec.parse().unwrap();
    spec.options = spec.options.seed(seed);
    spec
}

pub fn with_board(spec: &str, board: Board) -> Spec {
    let mut spec: Spec = spec.parse().unwrap();
    spec.options = spec.options.board(board);
    spec
}

pub fn given<const COLS: usize>(spec: &str, rows: &[[u8; COLS]]) -> AnyGame {
    AnyGame::new(&with_board(spec, Board::from_rows(rows).unwrap())).unwrap()
}

/// A Tetris game on this board, whose first piece is `piece`.
pub fn tetris_with(piece: gridrules::tetris::Piece, rows: &[[u8; 10]; 20]) -> AnyGame {
    (0..200)
        .map(|seed| given(&format!("tetris(seed={seed})"), rows))
        .find(|game| value(game, "piece") == Value::Number(piece.into()))
        .expect("some seed starts with each piece")
}

pub fn value(game: &impl Game, name: &str) -> Value {
    let mut values = game.values().into_iter();
    values.find(|&(known, _)| known == name).expect(name).1
}

/// Plays actions that must all be legal, and returns their points.
#[track_caller]
pub fn play(game: &mut impl Game, actions: &[usize]) -> i64 {
    let mut points = 0;
    for &action in actions {
        let step = game.step(action).unwrap();
        assert!(step.legal, "action {action} is not legal in\n{game}");
        points += step.reward;
    }
    points
}

pub fn snapshot(game: &impl Game) -> Snapshot {
    let mut mask = vec![false; game.num_actions()];
    game.legal_actions().write_mask(&mut mask);
    Snapshot {
        board: game.board().cells().to_vec(),
        mask,
        score: game.score(),
        moves: game.moves(),
        is_over: game.is_over(),
    }
}

/// Mostly a legal action; else any action, some time or a new seed.
pub fn random_input(game: &impl Game, rng: &mut Rng) -> Input {
    match rng.below(20) {
        0 => Input::Reseed {
            seed: u64::MAX - u64::from(rng.below(100)),
            episode: rng.below(100).into(),
        },
        1..=3 => Input::Advance(rng.below(3000).into()),
        4..=6 => Input::Step(below(rng, game.num_actions())),
        _ => Input::Step(game.legal_actions().choose(rng).unwrap_or(0)),
    }
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let error = result.expect_err(cause);
    assert!(
        error.to_string().contains(cause),
        "\"{error}\" lacks \"{cause}\""
    );
    assert_eq!(error.kind(), kind, "{error}");
}

/// Steps the reference's batch into our buffers. It writes no states or truncations.
pub fn step_plainly<G: reference::Game>(
    batch: &mut reference::Batch<G>,
    actions: &[u32],
    buffers: &mut Buffers,
) {
    let mut output = reference::Buffers {
        observations: &mut buffers.observations,
        masks: &mut buffers.masks,
        rewards: &mut buffers.rewards,
        terminated: &mut buffers.terminated,
    };
    batch.step(actions, &mut output).unwrap();
}
