//! Positions as people and other programs write them. `docs/boards.md` lists the notations.
//!
//! ```
//! use gridrules::Game;
//! use gridrules::notation::read_game;
//!
//! let mut game = read_game("My game\n0 0 4\n2 64 64", &"2048".parse()?, None, None)?;
//! assert_eq!(game.board().cells(), [0, 0, 2, 1, 6, 6]);
//! assert_eq!(game.step(0)?.reward, 128);
//! # Ok::<(), gridrules::Error>(())
//! ```

use super::list::Entry;
use super::{AnyGame, Game, Replay};
use crate::base::error::ensure;
pub use crate::base::notation::Cells;
use crate::base::notation::{Reader, Table};
use crate::base::{Board, Result, Spec, Value, interrupt};
use crate::engine::replay::Input;
use crate::games::colors;
pub use crate::games::tetris::fumen::{FumenPage, fumen_pages};
use crate::games::tetris::{Piece, fumen::Pages};

/// A board that was read from text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The board, as a game that starts from it has it.
    pub board: Board,
    /// Always empty: a text that has two likely readings is an error.
    pub warnings: Vec<String>,
}

impl From<Board> for Reading {
    fn from(board: Board) -> Self {
        let warnings = Vec::new();
        Self { board, warnings }
    }
}

/// Reads a position: the board, with any pieces, hold and scoring that the text names.
///
/// Without `cells`, numbers get their likely meaning. A fumen with several pages needs a `page`,
/// from 1. [`read_spec`] says how the text and the spec combine.
///
/// ```
/// use gridrules::{Game, notation};
///
/// let game = notation::read_game("XXXX..XXXX\nNext: O, T", &"tetris".parse()?, None, None)?;
/// assert_eq!(game.spec().options.get("queue"), Some("ot"));
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn read_game(
    text: &str,
    spec: &Spec,
    cells: Option<Cells>,
    page: Option<usize>,
) -> Result<AnyGame> {
    AnyGame::new(&read_spec(text, spec, cells, page)?)
}

/// The spec of [`read_game`]'s game, with its board, from which a [`Replay`] can start.
///
/// The text supplies the options that `spec` leaves out and its preset has. Where `spec` names no
/// preset, a text with a hold or a game ID chooses one.
///
/// ```
/// use gridrules::{Replay, notation};
///
/// let spec = notation::read_spec("2x1c3s1:1,1", &"samegame".parse()?, None, None)?;
/// assert_eq!(spec.to_string(), "samegame(preset=tatham,subtract=1)");
/// Replay::new(&spec)?;
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn read_spec(
    text: &str,
    spec: &Spec,
    cells: Option<Cells>,
    page: Option<usize>,
) -> Result<Spec> {
    let tables = with_reader(spec, |reader| Reader { page, ..reader }.tables(text))?;
    let spec = completed(spec, &tables[0]);
    let board = with_reader(&spec, |reader| reader.boards(&tables, cells))?.swap_remove(0);
    Ok(Spec::new(&spec.name, spec.options.board(board)))
}

/// [`read_game`], for a text with one position or more, whose numbers all have the same meaning.
///
/// ```
/// use gridrules::{Game, notation};
///
/// let text = "XXXX..XXXX\nNext: O\n\nXXXXXXXXX.\nNext: I";
/// let games = notation::read_games(text, &"tetris".parse()?, None)?;
/// assert_eq!(games[1].spec().options.get("queue"), Some("i"));
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn read_games(text: &str, spec: &Spec, cells: Option<Cells>) -> Result<Vec<AnyGame>> {
    let tables = with_reader(spec, |mut reader| {
        reader.takes_several = true;
        reader.tables(text)
    })?;
    // One preset serves all, since it decides a board's size.
    let mut presets = tables
        .iter()
        .filter_map(|table| table.options.get("preset"));
    let spec = presets
        .next()
        .map_or(spec.clone(), |preset| supplied(spec, "preset", preset));
    let boards = with_reader(&spec, |reader| reader.boards(&tables, cells))?;
    let start = |(table, board)| {
        let Spec { name, options } = completed(&spec, table);
        AnyGame::new(&Spec::new(&name, options.board(board)))
    };
    tables.iter().zip(boards).map(start).collect()
}

/// The spec with the options that a text names.
fn completed(spec: &Spec, table: &Table) -> Spec {
    let mut named: Vec<_> = table.options.iter().collect();
    // These two decide what the others may be.
    named.sort_by_key(|&(name, _)| (name != "preset", name != "rules"));
    (named.into_iter()).fold(spec.clone(), |spec, (name, value)| {
        supplied(&spec, name, value)
    })
}

/// The spec with an option, if it leaves that out and its game takes it.
fn supplied(spec: &Spec, name: &str, value: &str) -> Spec {
    let fuller = Spec::new(&spec.name, spec.options.clone().set(name, value));
    match spec.options.get(name).is_none() && AnyGame::new(&fuller).is_ok() {
        true => fuller,
        false => spec.clone(),
    }
}

/// Reads only the board, which the game of the spec accepts as it is. Two are an error.
///
/// ```
/// use gridrules::notation::{Cells, read_board};
///
/// let (text, spec) = ("2 4\n8 16", "2048".parse()?);
/// assert_eq!(read_board(text, &spec, None)?.board.cells(), [1, 2, 3, 4]);
/// assert_eq!(read_board(text, &spec, Some(Cells::Exponents))?.board.cells(), [2, 4, 8, 16]);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn read_board(text: &str, spec: &Spec, cells: Option<Cells>) -> Result<Reading> {
    read_page(text, spec, cells, None).map(Reading::from)
}

/// [`read_board`], with the page of a fumen, from 1.
///
/// ```
/// let board = gridrules::notation::read_page("v115@vhBxOJAAA", &"tetris".parse()?, None, Some(2))?;
/// assert_eq!(board.cells()[190..], [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn read_page(
    text: &str,
    spec: &Spec,
    cells: Option<Cells>,
    page: Option<usize>,
) -> Result<Board> {
    with_reader(spec, |reader| {
        let tables = Reader { page, ..reader }.tables(text)?;
        Ok(reader.boards(&tables, cells)?.swap_remove(0))
    })
}

/// Reads one board or more, whose numbers all have the same meaning.
///
/// ```
/// let boards = gridrules::notation::read_boards("1 2\n2 2\n\n1 0\n0 1", &"samegame".parse()?, None)?;
/// assert_eq!(boards[0].board.cells(), [2, 3, 3, 3]);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn read_boards(text: &str, spec: &Spec, cells: Option<Cells>) -> Result<Vec<Reading>> {
    with_reader(spec, |mut reader| {
        reader.takes_several = true;
        let boards = reader.boards(&reader.tables(text)?, cells)?;
        Ok(boards.into_iter().map(Reading::from).collect())
    })
}

fn with_reader<T>(spec: &Spec, read: impl FnOnce(Reader) -> Result<T>) -> Result<T> {
    let (entry, dealt) = (Entry::find(spec)?, AnyGame::new(spec)?);
    let start = |board: Board| {
        let spec = Spec::new(&spec.name, spec.options.clone().board(board));
        Ok(AnyGame::new(&spec)?.board())
    };
    read(Reader {
        notation: Entry::notation(spec)?,
        name: dealt.name(),
        cell_width: entry.cell_width,
        size: (dealt.rows(), dealt.cols()),
        has_rows: spec.options.get("rows").is_some(),
        takes_several: false,
        page: None,
        start: &start,
    })
}

/// The board of a SameGame as a game ID of Simon Tatham's Same Game, with the game's `subtract`
/// or else 2.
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
    let options = game.spec().options;
    colors::game_id(&game.board(), options.get("subtract").unwrap_or("2"))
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
    fumen_with_pieces(game, usize::MAX)
}

/// [`fumen`], whose quiz has the hold and at most so many `pieces`, the falling one first.
///
/// ```
/// use gridrules::{AnyGame, Game, notation};
///
/// let game: AnyGame = "tetris(preset=guideline,queue=tio)".parse()?;
/// let fumen = notation::fumen_with_pieces(&game, 3)?;
/// let again = notation::read_spec(&fumen, &"tetris".parse()?, None, None)?;
/// assert_eq!(again.options.get("queue"), Some("tio"));
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn fumen_with_pieces(game: &impl Game, pieces: usize) -> Result<String> {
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
    let mut queue =
        letters("piece").map_or(String::new(), |piece| piece + &next.unwrap_or_default());
    queue.truncate(pieces);
    let (falling, next) = queue.split_at(queue.len().min(1));
    let quiz =
        (!(queue.is_empty() && held.is_empty())).then(|| format!("#Q=[{held}]({falling}){next}"));
    Pages::single(&game.board(), &quiz.unwrap_or_default())
}

/// A Tetris replay as a fumen of up to 1 MiB, with a page for each lock and one for the end.
/// A page has the lowest 23 rows, so it can lack the top of a stack that garbage has raised.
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
    let before = game.board();
    let earlier = matches!(input, Input::Advance(2..)).then(|| game.clone());
    input.apply(game)?;
    let after = game.board();
    if after == before {
        return Ok(());
    }
    match (input, earlier, game.last_step()) {
        // Only the last lock is described, so the time is halved until it holds one.
        (Input::Advance(ms), Some(earlier), _) => {
            *game = earlier;
            add_locks(pages, game, Input::Advance(ms / 2))?;
            add_locks(pages, game, Input::Advance(ms - ms / 2))
        }
        (.., Some(step)) => pages.add_lock(&before, &step.locked, &after),
        (.., None) => Ok(()),
    }
}

fn check_name(game: &impl Game, wanted: &str, what: &str) -> Result<()> {
    let name = game.name();
    ensure!(name == wanted, State, "{what} is for {wanted}, not {name}");
    Ok(())
}
