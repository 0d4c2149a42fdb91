//! Boards as people and other programs write them. `docs/boards.md` lists the notations.
//!
//! ```
//! use gridrules::notation::read_board;
//! use gridrules::{AnyGame, Game, Spec};
//!
//! let mut spec: Spec = "2048".parse()?;
//! let reading = read_board("My game\n0 0 4\n2 64 64", &spec, None)?;
//! assert_eq!(reading.board.cells(), [0, 0, 2, 1, 6, 6]);
//! spec.options = spec.options.board(reading.board);
//! assert_eq!(AnyGame::new(&spec)?.step(0)?.reward, 128);
//! # Ok::<(), gridrules::Error>(())
//! ```

use super::list::Entry;
use super::{AnyGame, Game, Replay};
use crate::base::error::ensure;
use crate::base::notation::Reader;
pub use crate::base::notation::{Cells, Reading};
use crate::base::{Board, Result, Spec, Value, interrupt};
use crate::engine::replay::Input;
use crate::games::colors;
use crate::games::tetris::{Piece, fumen::Pages};

/// Reads one board, which the game of the spec accepts. Two are an error.
///
/// Without `cells`, numbers get the one meaning that is valid. If two are, they mean what they do
/// in the option `board`, and a warning names the other.
///
/// ```
/// use gridrules::notation::{Cells, read_board};
///
/// let (text, spec) = ("2 4\n8 16", "2048".parse()?);
/// assert_eq!(read_board(text, &spec, None)?.warnings.len(), 1);
/// assert_eq!(read_board(text, &spec, Some(Cells::Tiles))?.board.cells(), [1, 2, 3, 4]);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn read_board(text: &str, spec: &Spec, cells: Option<Cells>) -> Result<Reading> {
    with_reader(spec, |reader| reader.board(text, cells))
}

/// Reads one board or more, whose numbers all have the same meaning.
///
/// ```
/// let boards = gridrules::notation::read_boards("1 2\n2 2\n\n1 0\n0 1", &"samegame".parse()?, None)?;
/// assert_eq!(boards[0].board.cells(), [2, 3, 3, 3]);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn read_boards(text: &str, spec: &Spec, cells: Option<Cells>) -> Result<Vec<Reading>> {
    with_reader(spec, |reader| reader.boards(text, cells))
}

fn with_reader<T>(spec: &Spec, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
    let (entry, dealt) = (Entry::find(spec)?, AnyGame::new(spec)?);
    let start = |board: Board| {
        let spec = Spec::new(&spec.name, spec.options.clone().board(board));
        Ok(AnyGame::new(&spec)?.board())
    };
    read(&Reader {
        notation: entry.notation,
        name: dealt.name(),
        cell_width: entry.cell_width,
        size: (dealt.rows(), dealt.cols()),
        has_rows: spec.options.get("rows").is_some(),
        start: &start,
    })
}

/// The board of a SameGame as a game ID of Simon Tatham's Same Game.
///
/// ```
/// use gridrules::{Options, SameGame, notation};
///
/// let game = SameGame::new(&Options::new().board("1.\n12".parse()?))?;
/// assert_eq!(notation::game_id(&game)?, "2x2c3s2:1,0,1,2");
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn game_id(game: &impl Game) -> Result<String> {
    check_name(game, "samegame", "a game ID")?;
    colors::game_id(&game.board())
}

/// A Tetris position as a fumen, with its pieces as a quiz. The board must have 10 columns, and a
/// stack of 23 rows or fewer.
///
/// ```
/// use gridrules::{AnyGame, Game, notation};
///
/// let mut game: AnyGame = "tetris".parse()?;
/// game.step(gridrules::tetris::DROP)?;
/// let fumen = notation::fumen(&game)?;
/// assert_eq!(notation::read_board(&fumen, &game.spec(), None)?.board, game.board());
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn fumen(game: &impl Game) -> Result<String> {
    check_name(game, "tetris", "a fumen")?;
    let values = game.values();
    let letters = |name| {
        let letter = |&number: &i64| Piece::ALL[number as usize].letter();
        match &values.iter().find(|(known, _)| *known == name)?.1 {
            Value::Number(number) => Some(letter(number).to_string()),
            Value::List(numbers) => Some(numbers.iter().map(letter).collect()),
            _ => None,
        }
    };
    let held = letters("held_piece").unwrap_or_default();
    let next = letters("piece_queue").or_else(|| letters("next_piece"));
    let quiz =
        letters("piece").map(|piece| format!("#Q=[{held}]({piece}){}", next.unwrap_or_default()));
    Pages::new().finish(&game.board(), &quiz.unwrap_or_default())
}

/// A Tetris replay as a fumen of up to 1 MiB, with a page for each lock and one for the end.
///
/// ```
/// use gridrules::{Input, Replay, notation};
///
/// let mut replay = Replay::new(&"tetris".parse()?)?;
/// replay.play(Input::Advance(60_000))?;
/// assert!(notation::replay_fumen(&replay)?.starts_with("v115@"));
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn replay_fumen(replay: &Replay) -> Result<String> {
    let mut game = AnyGame::new(replay.spec())?;
    check_name(&game, "tetris", "a fumen")?;
    let mut pages = Pages::new();
    for (index, &input) in replay.inputs().iter().enumerate() {
        interrupt::poll(index)?;
        add_locks(&mut pages, &mut game, input)?;
    }
    pages.finish(&game.board(), "")
}

fn add_locks(pages: &mut Pages, game: &mut AnyGame, input: Input) -> Result<()> {
    let before = game.clone();
    input.apply(game)?;
    if game.board() == before.board() {
        return Ok(());
    }
    match (input, game.last_step()) {
        // Only the last lock is described, so the time is halved until it holds one.
        (Input::Advance(ms @ 2..), _) => {
            *game = before;
            add_locks(pages, game, Input::Advance(ms / 2))?;
            add_locks(pages, game, Input::Advance(ms - ms / 2))
        }
        (_, Some(step)) => pages.add_lock(&before.board(), &step.locked, &game.board()),
        (_, None) => Ok(()),
    }
}

fn check_name(game: &impl Game, wanted: &str, what: &str) -> Result<()> {
    let name = game.name();
    ensure!(name == wanted, State, "{what} is for {wanted}, not {name}");
    Ok(())
}
