//! Users' text in messages: cut short, and unable to drive a terminal.

use std::fmt::Display;
use std::path::Path;

const TEXT_LETTERS: usize = 40;
const PATH_LETTERS: usize = 200;

/// The one place where users' text is made fit to show: its first and last letters, escaped.
fn abridged(text: &str, first: usize, last: usize) -> String {
    // The bindings ask for an option's name before they know whether they need it.
    if text.len() <= first + last && text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.to_owned();
    }
    let letters = text.char_indices().map(|(at, _)| at);
    let pieces = if letters.clone().nth(first + last).is_none() {
        vec![text]
    } else {
        let head = letters.clone().nth(first).unwrap_or(0);
        let tail = letters.rev().take(last).last().unwrap_or(text.len());
        vec![&text[..head], &text[tail..]]
    };
    // Backslashes and quotes are harmless, and a Windows path is unreadable with them doubled.
    let harmless = ['\\', '\'', '"'];
    let escape = |run: &str| {
        let rest = run.trim_end_matches(harmless);
        format!("{}{}", rest.escape_debug(), &run[rest.len()..])
    };
    let escaped = |piece: &str| piece.split_inclusive(harmless).map(escape).collect();
    let pieces: Vec<String> = pieces.into_iter().map(escaped).collect();
    pieces.join("...")
}

/// The start of a text.
pub fn excerpt(text: &str) -> String {
    abridged(text, TEXT_LETTERS, 0)
}

/// The start of a text, in double quotes.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text))
}

/// The end of a path, which has the file's name.
pub fn path(path: &Path) -> String {
    abridged(&path.to_string_lossy(), 0, PATH_LETTERS)
}

/// Another library's message, which may repeat a user's text whole. What it expected comes last.
pub fn message(error: &impl Display) -> String {
    abridged(&error.to_string(), 2 * TEXT_LETTERS, PATH_LETTERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_keeps_its_start_and_a_path_its_end() {
        assert_eq!(quoted(&"é".repeat(40)), format!("\"{}\"", "é".repeat(40)));
        assert_eq!(excerpt(&"é".repeat(41)), "é".repeat(40) + "...");
        let long = format!("{}/a.weights", "x".repeat(300));
        assert_eq!(path(long.as_ref()), format!("...{}", &long[110..]));
    }

    #[test]
    fn only_what_a_terminal_would_act_on_is_escaped() {
        assert_eq!(
            excerpt("\x1b[2J\n\u{202e}\u{9b}"),
            r"\u{1b}[2J\n\u{202e}\u{9b}"
        );
        for plain in [r"C:\Jo's\été.json", "e\u{301}te\u{301}", "得点"] {
            assert_eq!(path(plain.as_ref()), plain);
        }
    }
}
