//! Prints worked games of clearable deals, each played along its clearing line.
//!
//! `cargo run -p gridrules-reference --example record_clearable -- samegame` or `crossclear`

use gridrules_reference::Game;
use gridrules_reference::crossclear::{self, CrossClear};
use gridrules_reference::samegame::{self, SameGame};
use gridrules_reference::vectors::Snapshot;
use serde_json::json;

/// Rows, columns and colours.
const CASES: [(usize, usize, usize); 6] = [
    (1, 3, 9),
    (9, 1, 4),
    (5, 5, 2),
    (3, 17, 3),
    (12, 12, 7),
    (9, 7, 9),
];
const EPISODE: u64 = 2;

fn main() {
    let name = std::env::args().nth(1).expect("a game is given");
    for (seed, (rows, cols, colors)) in (0..).zip(CASES) {
        let size = format!(r#""rows":{rows},"cols":{cols},"colors":{colors}"#);
        print!(
            r#"{{"game":"{name}","options":{{"seed":{seed},"episode":{EPISODE},{size},"clearable":true}},"#
        );
        if name == "samegame" {
            let options = samegame::Options {
                rows,
                cols,
                colors,
                clearable: true,
                ..samegame::Options::BASIC
            };
            record(
                SameGame::deal(options, seed, EPISODE),
                cols,
                &options.clearing_line(seed, EPISODE),
            );
        } else {
            let options = crossclear::Options {
                rows,
                cols,
                colors,
                clearable: true,
                ..Default::default()
            };
            record(
                CrossClear::deal(options, seed, EPISODE),
                cols,
                &options.clearing_line(seed, EPISODE),
            );
        }
    }
}

fn record<G: Game>(mut game: G, cols: usize, line: &[usize]) {
    let rows = |game: &G| json!(game.board().chunks(cols).collect::<Vec<_>>());
    let (start, mut scores, mut checksums) = (rows(&game), Vec::new(), Vec::new());
    for &action in line {
        game.step(action);
        scores.push(game.score());
        checksums.push(Snapshot::of(&game).checksum());
    }
    let (inputs, scores, checksums) = (json!(line), json!(scores), json!(checksums));
    let (end, moves, is_over) = (rows(&game), game.moves(), game.is_over());
    print!(r#""start":{start},"inputs":{inputs},"scores":{scores},"checksums":{checksums},"#);
    println!(r#""end":{end},"moves":{moves},"is_over":{is_over}}}"#);
}
