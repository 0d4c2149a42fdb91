//! What each key means, and how the screen lists the keys.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use gridrules::{AnyGame, Control, Game, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Move(Control),
    Undo,
    Redo,
    Hint,
    Bot,
    Faster,
    Slower,
    Pause,
    New,
    Save,
    Help,
    Quit,
    Interrupt,
}

/// Some keys, and what they are for.
pub type Entry = (&'static str, &'static str);

pub fn meaning(key: KeyEvent, game: &AnyGame) -> Option<Command> {
    let letter = match key.code {
        KeyCode::Left => return Some(Command::Move(Control::Left)),
        KeyCode::Right => return Some(Command::Move(Control::Right)),
        KeyCode::Up => return Some(Command::Move(Control::Up)),
        KeyCode::Down => return Some(Command::Move(Control::Down)),
        KeyCode::Enter if !is_tetris(game) => return Some(Command::Move(Control::Go)),
        KeyCode::Backspace => return Some(Command::Undo),
        KeyCode::F(1) => return Some(Command::Help),
        KeyCode::Char(letter) => letter.to_ascii_lowercase(),
        _ => return None,
    };
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return match letter {
            'c' => Some(Command::Interrupt),
            's' => Some(Command::Save),
            'y' => Some(Command::Redo),
            // Some terminals send Ctrl-H for Backspace.
            'z' | 'h' => Some(Command::Undo),
            _ => None,
        };
    }
    Some(match (letter, is_tetris(game)) {
        ('u', _) => Command::Undo,
        ('r', _) => Command::Redo,
        ('h', _) => Command::Hint,
        ('b', _) => Command::Bot,
        ('+' | '=', _) => Command::Faster,
        ('-', _) => Command::Slower,
        ('p', _) => Command::Pause,
        ('n', _) => Command::New,
        ('?', _) => Command::Help,
        ('q', _) => Command::Quit,
        (' ', _) => Command::Move(Control::Go),
        ('w', false) | ('x', true) => Command::Move(Control::Up),
        ('a', false) => Command::Move(Control::Left),
        ('s', false) => Command::Move(Control::Down),
        ('d', false) => Command::Move(Control::Right),
        ('z', true) => Command::Move(Control::Back),
        ('a', true) => Command::Move(Control::Half),
        ('c', true) => Command::Move(Control::Hold),
        _ => return None,
    })
}

pub fn is_tetris(game: &AnyGame) -> bool {
    game.name() == "tetris"
}

/// The keys that are moves. Those of Tetris are called what its hints call them.
pub fn moves(session: &Session) -> Vec<Entry> {
    if session.cursor().is_some() {
        return vec![
            ("WASD or arrows", "move the cursor"),
            ("space enter", "click, as does the mouse"),
        ];
    }
    if !is_tetris(session.game()) {
        return vec![("WASD or arrows", "slide")];
    }
    let entry = |(control, name)| match control {
        Control::Left => Some(("left right", "move")),
        Control::Up => Some(("up x", name)),
        Control::Back => Some(("z", name)),
        Control::Half => Some(("a", name)),
        Control::Down if session.game().has_clock() => Some(("down", "one row down")),
        Control::Down => Some(("down", "tuck under")),
        Control::Go => Some(("space", name)),
        Control::Hold => Some(("c", name)),
        _ => None,
    };
    session.controls().filter_map(entry).collect()
}

/// The other keys, as the help has them.
pub fn commands(game: &AnyGame) -> [Entry; 10] {
    let new = match game {
        AnyGame::CrossClear(_) => "new game, or next level once this one is over",
        _ => "new game",
    };
    [
        ("u Ctrl-Z", "undo"),
        ("r Ctrl-Y", "redo"),
        ("h", "hint"),
        ("b", "bot on or off"),
        ("+ -", "bot faster or slower"),
        ("p", "pause"),
        ("n", new),
        ("Ctrl-S", "save"),
        ("?", "help"),
        ("q", "quit"),
    ]
}

/// Those that stand beside the board.
pub fn main_commands(with_pause: bool) -> Vec<Entry> {
    let mut entries = vec![("u", "undo"), ("h", "hint"), ("b", "bot")];
    entries.extend(with_pause.then_some(("p", "pause")));
    entries.extend([("n", "new"), ("^S", "save"), ("?", "help"), ("q", "quit")]);
    entries
}
