//! Other people's results. They are not ours to ship, so `GRIDRULES_DATA` names their folder.

use std::io::Write;
use std::path::Path;
use std::{env, fs, io};

use gridrules::{Board, Game, Options, SameGame};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::common::play;

/// Reads a file of the folder, or says that the test is skipped.
#[expect(clippy::explicit_write, reason = "the harness hides `eprintln!`")]
fn read<T: DeserializeOwned>(name: &str) -> Option<T> {
    let Some(folder) = env::var_os("GRIDRULES_DATA") else {
        writeln!(
            io::stderr(),
            "skipped: set GRIDRULES_DATA to a folder that holds {name}"
        )
        .unwrap();
        return None;
    };
    let path = Path::new(&folder).join(name);
    let text =
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    Some(serde_json::from_str(&text).unwrap())
}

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
fn samegame_solutions_replay_to_their_scores() {
    let (Some(Positions { positions }), Some(Solutions { solutions })) = (
        read("samegame-standard.json"),
        read("samegame-solutions.json"),
    ) else {
        return;
    };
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
