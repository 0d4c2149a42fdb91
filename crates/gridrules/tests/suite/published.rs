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
