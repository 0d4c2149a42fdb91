//! Makes the games that a hint is asked for. Their specs have only the pieces that the user gave.

use std::path::Path;

use anyhow::{Result, bail};
use gridrules::notation::{self, Cells};
use gridrules::{AnyGame, Game, Spec};

use super::Args;
use crate::{boards, streams};

const EXPONENTS: &str = "not all numbers can be tiles, so they were read as exponents";

/// The game with the pieces of the flags, which is checked before a board is asked for.
pub fn spec(args: &Args) -> Result<Spec> {
    let mut spec: Spec = args.spec.parse()?;
    let queue = args.queue.as_ref().map(|queue| queue.replace(',', ""));
    for (name, pieces) in [("queue", queue), ("hold", args.hold.clone())] {
        if let Some(pieces) = pieces {
            if spec.name != "tetris" {
                bail!(
                    "--queue and --hold are for tetris, not {}",
                    AnyGame::new(&spec)?.name()
                );
            }
            spec.options = spec.options.set(name, pieces);
        }
    }
    let has = |name| spec.options.get(name).is_some();
    if spec.name == "tetris" && (has("queue") || has("hold")) && !has("preset") {
        spec.options = spec.options.preset("guideline");
    }
    AnyGame::new(&spec)?;
    Ok(spec)
}

pub fn game(args: &Args, spec: &Spec) -> Result<AnyGame> {
    let read = |text: &str| {
        let game = notation::read_game(text, spec, args.reading.cells, args.reading.page)?;
        if args.reading.cells.is_none() && matches!(game, AnyGame::Game2048(_)) {
            mention_other_reading(text, spec, &game);
        }
        Ok(game)
    };
    boards::read_argument(args.board.as_deref(), read)
}

pub fn games(path: &Path, args: &Args, spec: &Spec) -> Result<Vec<AnyGame>> {
    boards::from_file(path, |text| {
        let read = |cells| notation::read_games(text, spec, cells);
        let games = read(args.reading.cells)?;
        if args.reading.cells.is_none() && spec.name == "2048" && read(Some(Cells::Tiles)).is_err()
        {
            streams::complain(EXPONENTS);
        }
        Ok(games)
    })
}

fn mention_other_reading(text: &str, spec: &Spec, game: &AnyGame) {
    let board_as = |cells| notation::read_page(text, spec, Some(cells), None);
    match board_as(Cells::Reversed) {
        Ok(other) if other != game.board() => {
            streams::complain("for the last digit at the top left, add --cells reversed")
        }
        Err(_) if board_as(Cells::Tiles).is_err() => streams::complain(EXPONENTS),
        _ => {}
    }
}
