//! Other people's results. They are not ours to ship, so `GRIDRULES_DATA` names their folder.

use gridrules::{Board, Game, Options, SameGame};
use serde::Deserialize;

use crate::common::{play, published};

#[derive(Deserialize)]
struct Positions {
    /// Rows of digits, from the top.
    positions: Vec<Vec<String>>,
}

#[derive(Deserialize)]
struct Solutions {
    solutions: Vec<Solution>,
}

#[derive(Deserialize)]
struct Solution {
    /// From 1.
    position: usize,
    score: i64,
    /// The column, the row from the bottom and the group's size.
    moves: Vec<[usize; 3]>,
}

#[test]
#[ignore = "needs GRIDRULES_DATA"]
fn samegame_solutions_replay_to_their_scores() {
    let Positions { positions } = published("samegame-standard.json");
    let Solutions { solutions } = published("samegame-solutions.json");
    assert_eq!(solutions.len(), 40);
    for solution in solutions {
        let digits = positions[solution.position - 1].concat();
        let cells: Vec<u8> = digits.bytes().map(|digit| digit - b'0').collect();
        let options = Options::new()
            .preset("standard")
            .board(Board::new(15, 15, &cells).unwrap());
        let mut game = SameGame::new(&options).unwrap();
        for [col, height, size] in solution.moves {
            let action = (14 - height) * 15 + col;
            assert_eq!(game.would_remove(action).unwrap().len(), size);
            play(&mut game, &[action]);
        }
        assert!(game.is_over());
        assert_eq!(
            game.score(),
            solution.score,
            "position {}",
            solution.position
        );
    }
}

#[derive(Deserialize)]
struct Written {
    about: String,
    game: String,
    text: String,
    page: Option<usize>,
    /// In Tetris, its lowest rows. A text with none must be refused.
    board: Option<Board>,
    queue: Option<String>,
    hold: Option<String>,
}

#[test]
#[ignore = "needs GRIDRULES_DATA"]
fn texts_give_their_positions() {
    let files: [Vec<Written>; 2] = ["boards.json", "positions.json"].map(published);
    for case in files.iter().flatten() {
        let (about, spec) = (&case.about, case.game.parse().unwrap());
        let read = gridrules::notation::read_game(&case.text, &spec, None, case.page);
        let Some(expected) = &case.board else {
            assert!(read.is_err(), "{about}");
            continue;
        };
        let game = read.unwrap_or_else(|error| panic!("{about}: {error}"));
        let board = game.board();
        let (above, lowest) =
            (board.cells()).split_at(board.cells().len() - expected.cells().len());
        assert_eq!(lowest, expected.cells(), "{about}");
        assert!(above.iter().all(|&cell| cell == 0), "{about}");
        for (name, letters) in [("queue", &case.queue), ("hold", &case.hold)] {
            let named = game.spec().options.get(name).map(str::to_uppercase);
            assert_eq!(&named, letters, "{about}");
        }
    }
}
