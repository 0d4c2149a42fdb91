//! The worked games of `vectors/`.

use gridrules::tetris::Spin;
use gridrules::{AnyGame, Board, Game, Options, Spec, Value};
use gridrules_reference::vectors::{self, Input, WorkedGame};

use crate::common::{on_each_kernel, snapshot, value};

fn spec(worked: &WorkedGame) -> Spec {
    let given = &worked.options;
    let mut options = Options::new();
    for (name, value) in serde_json::to_value(given).unwrap().as_object().unwrap() {
        if !value.is_null() && name != "board" {
            options = options.set(name, value.to_string().trim_matches('"'));
        }
    }
    if let Some(rows) = &given.board {
        options = options.board(Board::from_rows(rows).unwrap());
    }
    Spec::new(&worked.game, options)
}

fn replay(file: &str) {
    let apply = |game: &mut AnyGame, input| {
        let before = game.score();
        let points = match input {
            Input::Action(action) => game.step(action).unwrap().reward,
            Input::Advance(ms) => game.advance(ms),
            Input::Garbage(rows, hole) => {
                gridrules::Input::from(gridrules::tetris::TetrisInput::Garbage { rows, hole })
                    .apply(game)
                    .unwrap()
            }
            Input::Place([cells @ .., spin, hold]) => {
                let place = gridrules::Input::from(gridrules::tetris::TetrisInput::Place {
                    cells: cells.map(|cell| ((cell / 10) as i8, (cell % 10) as i8)),
                    spin: [Spin::None, Spin::Mini, Spin::Full][spin],
                    hold: hold == 1,
                });
                place.apply(game).unwrap()
            }
        };
        assert_eq!(points, game.score() - before);
    };
    for worked in vectors::read(file) {
        on_each_kernel(|| {
            let game = AnyGame::new(&spec(&worked)).unwrap();
            let game = worked.assert_replays(game, apply, snapshot);
            if let Some(attack) = worked.attack {
                assert_eq!(value(&game, "attack"), Value::Number(attack));
            }
        });
    }
}

#[test]
fn twenty48() {
    replay("2048");
}

#[test]
fn samegame() {
    replay("samegame");
}

#[test]
fn crossclear() {
    replay("crossclear");
}

#[test]
fn tetris_basic() {
    replay("tetris-basic");
}

#[test]
fn tetris_research() {
    replay("tetris-research");
}

#[test]
fn tetris_guideline() {
    replay("tetris-guideline");
    replay("tetris-modern");
}

#[test]
fn tetris_placements() {
    replay("tetris-placements");
}
