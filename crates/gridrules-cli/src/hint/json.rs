//! Answers as JSON, which counts from 0 and from the top.

use gridrules::tetris::Spin;
use gridrules::{AnyGame, Game};
use gridrules_bots::Unit;
use serde::Serialize;

use super::{has_plain_names, is_clicked};

#[derive(Serialize)]
pub struct Positions {
    positions: Vec<Answer>,
}

#[derive(Serialize)]
pub struct Answer {
    game: String,
    board: Vec<Vec<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fumen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game_id: Option<String>,
    bot: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'static str>,
    best: Option<Move>,
    moves: Vec<Move>,
    #[serde(flatten)]
    line: Option<Line>,
}

#[derive(Serialize)]
struct Line {
    line: Vec<Move>,
    score: i64,
    won: bool,
    proved: bool,
}

#[derive(Clone, Serialize)]
struct Move {
    action: usize,
    #[serde(flatten)]
    cell: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regret: Option<f64>,
    #[serde(flatten)]
    landing: Option<Landing>,
}

#[derive(Clone, Serialize)]
struct Cell {
    row: usize,
    col: usize,
}

#[derive(Clone, Serialize)]
struct Landing {
    piece: char,
    cells: [(i32, i32); 4],
    keys: Vec<usize>,
    spin: Spin,
    hold: bool,
}

impl Positions {
    pub(super) fn of(answers: &[super::Answer]) -> Self {
        Self {
            positions: answers.iter().map(Answer::of).collect(),
        }
    }
}

impl Answer {
    pub(super) fn of(answer: &super::Answer) -> Self {
        let game = &answer.game;
        let list =
            |moves: &[super::Move]| Vec::from_iter(moves.iter().map(|own| Move::of(game, own)));
        let moves = list(&answer.moves);
        Self {
            game: game.spec().to_string(),
            board: game.board().iter_rows().map(Into::into).collect(),
            fumen: answer.fumen(),
            game_id: answer.game_id(),
            bot: answer.bot.to_string(),
            unit: answer.unit.map(Unit::name),
            best: moves.first().cloned(),
            moves,
            line: answer.line.as_ref().map(|line| Line {
                line: list(&line.moves),
                score: line.end.score(),
                won: line.end.is_won(),
                proved: line.is_proved,
            }),
        }
    }
}

impl Move {
    fn of(game: &AnyGame, own: &super::Move) -> Self {
        let (action, cols) = (own.action, game.cols());
        Self {
            action,
            cell: is_clicked(game).then_some(Cell {
                row: action / cols,
                col: action % cols,
            }),
            name: game
                .action_name(action)
                .ok()
                .filter(|_| has_plain_names(game)),
            value: own.value,
            regret: own.regret,
            landing: own.landing.as_ref().map(|landing| Landing {
                piece: landing.piece.letter(),
                cells: landing.cells,
                keys: landing.keys.clone(),
                spin: landing.spin,
                hold: landing.hold,
            }),
        }
    }
}
