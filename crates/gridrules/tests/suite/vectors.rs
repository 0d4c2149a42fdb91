//! The worked games of `vectors/`.

use gridrules::tetris::{Spin, TetrisInput, Versus};
use gridrules::{AnyGame, Board, Game, Options, Spec, Value};
use gridrules_reference::vectors::{self, Input};

use crate::common::{on_each_kernel, snapshot, value};

fn options(given: &vectors::Options) -> Options {
    let mut options = Options::new();
    for (name, value) in serde_json::to_value(given).unwrap().as_object().unwrap() {
        if !value.is_null() && name != "board" {
            options = options.set(name, value.to_string().trim_matches('"'));
        }
    }
    if let Some(rows) = &given.board {
        options = options.board(Board::from_rows(rows).unwrap());
    }
    options
}

fn place([cells @ .., spin, hold]: [usize; 6]) -> TetrisInput {
    TetrisInput::Place {
        cells: cells.map(|cell| ((cell / 10) as i8, (cell % 10) as i8)),
        spin: [Spin::None, Spin::Mini, Spin::Full][spin],
        hold: hold == 1,
    }
}

fn replay(file: &str) {
    let apply = |game: &mut AnyGame, input| {
        let before = game.score();
        let points = match input {
            Input::Action(action) => game.step(action).unwrap().reward,
            Input::Advance(ms) => game.advance(ms),
            Input::Garbage(rows, hole) => {
                gridrules::Input::from(TetrisInput::Garbage { rows, hole })
                    .apply(game)
                    .unwrap()
            }
            Input::Place(numbers) => gridrules::Input::from(place(numbers)).apply(game).unwrap(),
        };
        assert_eq!(points, game.score() - before);
    };
    for worked in vectors::read(file) {
        on_each_kernel(|| {
            let game = AnyGame::new(&Spec::new(&worked.game, options(&worked.options))).unwrap();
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

#[test]
fn tetris_league() {
    replay("tetris-league");
    replay("tetris-league-placements");
}

#[test]
fn matches() {
    for name in ["tetris-match", "tetris-league-match"] {
        let worked = vectors::read_match(name);
        let mut versus = Versus::new(&options(&worked.options)).unwrap();
        for (turn, sent) in worked.turns.into_iter().zip(worked.sent) {
            let find = |own: usize| {
                place(turn[own])
                    .find(versus.games()[own].position())
                    .unwrap()
            };
            assert_eq!(versus.play([0, 1].map(find)), Ok(sent), "{name}");
        }
        let ends = versus
            .games()
            .each_ref()
            .map(|game| game.board().cells().to_vec());
        assert_eq!(
            (ends, versus.losers()),
            (worked.ends, worked.lost),
            "{name}"
        );
    }
}
