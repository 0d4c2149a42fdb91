//! The ways in which a text sets its answer apart from its reasoning.

use std::borrow::Cow;
use std::ops::Range;

use super::words::{is_in_word, is_letter, is_one_of};

const THOUGHT_TAGS: [&str; 4] = ["think", "thinking", "thought", "reasoning"];
const ANSWER_TAGS: [&str; 4] = ["move", "answer", "action", "final_answer"];
const LABELS: [&str; 4] = ["move", "answer", "action", "direction"];
/// After any other word, a label may be of a move that is not played, as in "Worst move:".
const OF_OWN_MOVE: [&str; 16] = [
    "",
    "my",
    "your",
    "our",
    "so",
    "thus",
    "therefore",
    "final",
    "best",
    "next",
    "chosen",
    "selected",
    "optimal",
    "correct",
    "recommended",
    "suggested",
];
/// A longer paragraph under "Move:" is reasoning under a heading.
const MAX_PARAGRAPH: usize = 80;
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// Each tag with one of these names: whether it closes, and its place.
fn tags<'a>(text: &'a str, names: &'a [&str]) -> impl Iterator<Item = (bool, Range<usize>)> {
    text.match_indices('<').filter_map(move |(start, _)| {
        let inside = &text[start + 1..];
        let inside = &inside[..inside.bytes().take(20).position(|sign| sign == b'>')?];
        let name = inside.trim_start_matches('/').trim();
        is_one_of(name, names).then(|| (inside.starts_with('/'), start..start + inside.len() + 2))
    })
}

/// The text without its reasoning, whose first tag a chat template may have written, and whose last a
/// limit may have cut off.
pub(super) fn without_thoughts(text: &str) -> Cow<'_, str> {
    let (mut kept, mut from) = (String::new(), Some(0));
    for (closes, tag) in tags(text, &THOUGHT_TAGS) {
        match (closes, from) {
            (true, Some(_)) => kept.clear(),
            (false, Some(from)) => kept.extend([&text[from..tag.start], "\n"]),
            (_, None) => {}
        }
        from = closes.then_some(tag.end);
    }
    let rest = from.map_or("", |from| &text[from..]);
    match kept.is_empty() {
        true => rest.into(),
        false => (kept + rest).into(),
    }
}

/// What the last pair of tags holds. A stop sequence may have taken the very last tag.
pub(super) fn tagged(text: &str, is_move: impl Fn(&str) -> bool) -> Option<&str> {
    let (mut open, mut closed) = (None, None);
    for (closes, tag) in tags(text, &ANSWER_TAGS) {
        match closes {
            true => closed = open.take().map(|from| &text[from..tag.start]).or(closed),
            false => open = Some(tag.end),
        }
    }
    let unclosed = open.map(|from| &text[from..]);
    (unclosed.filter(|rest| closed.is_none() || is_move(rest))).or(closed)
}

/// What the last `\boxed{}` holds.
pub(super) fn boxed(text: &str) -> Option<&str> {
    let is_box =
        |&(at, _): &(usize, &str)| is_one_of(last_word(text[..at].trim_end()).1, &["boxed"]);
    let inside = &text[text.rmatch_indices('{').find(is_box)?.0 + 1..];
    let mut depth = 1;
    let closes = |sign| {
        depth += i32::from(sign == '{') - i32::from(sign == '}');
        depth == 0
    };
    inside.split(closes).next()
}

/// A word such as `Answer` before a colon.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Final,
    /// Of JSON.
    Key,
    Plain,
}

impl Label {
    /// What follows the last label of this kind.
    pub(super) fn value(self, text: &str) -> Option<&str> {
        let is_own = |&(at, _): &(usize, &str)| Self::ending(&text[..at]) == Some(self);
        let rest = &text[text.rmatch_indices([':', '=']).find(is_own)?.0 + 1..];
        let value = rest.trim_start();
        if self == Self::Key {
            return match value.chars().next() {
                Some(quote @ ('"' | '\'')) => value[1..].split(quote).next(),
                Some('[' | '(' | '{') => value.split_inclusive([']', ')', '}']).next(),
                _ => value.split(['"', '}', '\n']).next(),
            };
        }
        // It is the rest of the line, or else the paragraph below.
        let (line, below) = rest.split_once('\n').unwrap_or((rest, ""));
        let below = below.trim_start();
        let is_filled = |line: &&str| !line.trim().is_empty();
        let paragraph = below.split_inclusive('\n').take_while(is_filled);
        let value = match line.contains(is_in_word) {
            true => line,
            false => &below[..paragraph.map(str::len).sum()],
        };
        let is_heading =
            self == Self::Plain && !line.contains(is_in_word) && value.len() > MAX_PARAGRAPH;
        value.split(". ").next().filter(|_| !is_heading)
    }

    fn ending(head: &str) -> Option<Self> {
        let is_joint = |sign| " *_`".contains(sign);
        let bare = head.trim_end_matches(|sign| is_joint(sign) || QUOTES.contains(&sign));
        let (is_stated, (before, label)) = match last_word(bare) {
            (before, verb) if is_one_of(verb, &["is"]) => (true, last_word(before.trim_end())),
            ending => (false, ending),
        };
        if !is_one_of(label, &LABELS) {
            return None;
        }
        let (earlier, qualifier) = last_word(before.trim_end_matches(is_joint));
        let is_own = is_one_of(qualifier, &OF_OWN_MOVE)
            || is_one_of(qualifier, &["the"]) && (is_stated || is_one_of(label, &["answer"]));
        let is_quoted = head[bare.len()..].contains(QUOTES) && earlier.ends_with(QUOTES);
        is_own.then(|| match is_quoted {
            true => Self::Key,
            false if is_one_of(qualifier, &["final"]) => Self::Final,
            false => Self::Plain,
        })
    }
}

/// Parts a text from the letters that end it.
fn last_word(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(is_letter).len())
}

/// The marks that prose uses for other things too, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Emphasis {
    None,
    Quotes,
    /// Or italics, or backticks.
    Bold,
    /// Or a code fence.
    Brackets,
    /// Any of them after words such as "I choose".
    Chosen,
}

impl Emphasis {
    /// That of the words between two texts.
    pub(super) fn between(before: &str, after: &str) -> Self {
        let is_sign = |sign: char| !is_in_word(sign) && !sign.is_whitespace();
        let lead = &before[before.trim_end_matches(is_sign).len()..];
        let tail = &after[..after.len() - after.trim_start_matches(is_sign).len()];
        let has = |signs: &[char]| lead.contains(signs) && tail.contains(signs);
        let (above, below) = (before.trim_end(), after.trim_start());
        let is_fenced = last_word(above).0.ends_with("```") && below.starts_with("```");
        let is_bracketed = (lead.contains('[') || above.ends_with('['))
            && (tail.contains(']') || below.starts_with(']'));
        match () {
            // It is a heading or a key.
            () if tail.contains(':') => Self::None,
            () if is_fenced || is_bracketed => Self::Brackets,
            () if has(&['*', '_', '`']) => Self::Bold,
            () if has(&QUOTES) => Self::Quotes,
            () => Self::None,
        }
    }

    /// The same, with the words that lead up to it.
    pub(super) fn of(before: &str, after: &str) -> Self {
        let is_gap = |sign| !is_in_word(sign) && !".!?".contains(sign);
        let (head, gap) = before.split_at(before.trim_end_matches(is_gap).len());
        let (earlier, verb) = last_word(head);
        let is_headed = is_one_of(verb, &["answer"]) && gap.contains('\n');
        let follows = |nouns: &[&str]| is_one_of(last_word(earlier.trim_end()).1, nouns);
        let is_stated = |nouns: &[&str]| is_one_of(verb, &["is"]) && follows(nouns);
        let is_chosen = is_one_of(verb, &["choose", "pick", "select"]) && !follows(&["not", "t"]);
        match Self::between(before, after) {
            _ if is_headed || is_stated(&["answer"]) => Self::Chosen,
            Self::None => Self::None,
            _ if is_chosen || is_stated(&["move", "action", "choice"]) => Self::Chosen,
            emphasis => emphasis,
        }
    }
}

/// The place of a word that ends the text as an answer would: in brackets, or in bold by itself.
pub(super) fn closing_word(text: &str) -> Option<(Range<usize>, Emphasis)> {
    let bare = text.trim_end_matches(|sign| !is_in_word(sign));
    let (before, word) = last_word(bare);
    let emphasis = Emphasis::of(before, &text[bare.len()..]);
    let earlier = before.trim_end_matches([' ', '*', '_', '`']);
    let stands_alone = earlier.ends_with(['\n', '.', '!', '?', ':']);
    let is_answer = emphasis > Emphasis::Bold || emphasis == Emphasis::Bold && stands_alone;
    (is_answer && !word.is_empty()).then_some((before.len()..bare.len(), emphasis))
}
