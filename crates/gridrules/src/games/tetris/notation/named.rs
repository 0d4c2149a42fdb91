//! What the lines around a board say, such as `Next: T, S, L` or `the held piece is I`.
//!
//! A statement is a label and its value. With a colon it is a field, which must be understood and
//! beats prose. Prose counts only where it plainly states a piece.

use std::collections::BTreeMap;

use super::pieces::pieces;
use crate::base::Result;
use crate::base::notation::{Note, Place};
use crate::base::quote::quoted;

const FILLERS: &str = "the my your a an is are in to slot type shape piece pieces block blocks \
    tetromino tetrominoes";
const NOTHING: &str = "none null nil empty nothing no false";

/// Of the topics in one label, the first in this order is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    /// What was, or might be.
    Other,
    Allowed,
    Used,
    BackToBack,
    Chain,
    Combo,
    Level,
    Hold,
    Queue,
    Next,
    Falling,
    /// A piece that comes after the queue, as the Tetris Bot Protocol adds them.
    Added,
    /// A piece with no label, as in "I have a T piece".
    Mentioned,
}

/// The value of each topic, as an option has it. No piece is an empty text.
pub(super) type Named = BTreeMap<Topic, String>;

pub(super) fn read(notes: &[Note]) -> Result<Named> {
    let (mut fields, mut prose, mut added) = (Named::new(), Vec::new(), String::new());
    for (at, (place, line)) in notes.iter().enumerate() {
        if line.replace(' ', "").contains(r#""type":"play""#) {
            return Err(place.error("moves are not played: remove this message"));
        }
        let line = line.replace("N/A", "none") + &below(line, &notes[at + 1..]);
        let (words, is_added) = (words(&line), line.contains("new_piece"));
        let (mut at, mut is_start) = (0, true);
        while at < words.len() {
            let (length, said) = statement(&words[at..], is_start, *place)?;
            if let [letter, noun, ..] = words[at..]
                && letter.len() == 1
                && pieces(letter).is_some()
                && is_one_of(noun, "piece block tetromino")
            {
                fields.insert(Topic::Mentioned, letter.to_uppercase());
            }
            at += length;
            is_start = said.is_some() || is_sign(words[at - 1]);
            match said {
                Some(said) if is_added => added += &said.value,
                Some(said) if said.is_field => said.add_to(&mut fields)?,
                said => prose.extend(said),
            }
        }
    }
    prose.retain(|said| !fields.contains_key(&said.topic));
    for said in prose {
        said.add_to(&mut fields)?;
    }
    fields.insert(Topic::Added, added);
    Ok(fields)
}

struct Statement {
    place: Place,
    topic: Topic,
    value: String,
    is_field: bool,
    /// The number in a label such as `Next 2`.
    number: Option<usize>,
}

impl Statement {
    fn add_to(self, named: &mut Named) -> Result<()> {
        let known = named.entry(self.topic).or_default();
        match self.number.filter(|_| self.value.len() == 1) {
            Some(number) if number == known.len() + 1 => *known += &self.value,
            None if known.is_empty() || *known == self.value => *known = self.value,
            _ => return Err(self.place.error("this disagrees with another line")),
        }
        Ok(())
    }
}

/// How many of the words to pass, and the statement that they start with.
fn statement(words: &[&str], is_start: bool, place: Place) -> Result<(usize, Option<Statement>)> {
    let is_label = |&at: &usize| {
        let is_count = at > 0 && topic(words[at - 1]) == Some(Topic::Next);
        topic(words[at]).is_some() || is_filler(words[at]) || is_count && is_number(words[at])
    };
    // No label is longer, so a long line is not searched again from each word.
    let (label, rest) = words.split_at((0..words.len().min(12)).take_while(is_label).count());
    let has = |list| label.iter().any(|word| is_one_of(word, list));
    let is_about = |wanted| label.iter().any(|word| topic(word) == Some(wanted));
    let unqualified = (is_start && has("piece")).then_some(Topic::Falling);
    let topic = label.iter().filter_map(|word| topic(word)).min();
    let is_field = rest.first() == Some(&":");
    let rest = &rest[is_field.into()..];
    let (first, start) = (rest.first().unwrap_or(&""), words.len() - rest.len());
    let (topic, value, length) = match topic.or(unqualified) {
        Some(topic @ (Topic::Allowed | Topic::Used)) if is_field && has("hold canhold") => {
            if is_one_of(first, "true yes 1") == (topic == Topic::Used) {
                return Err(place.error("a game cannot start with hold used: remove this"));
            }
            (Topic::Allowed, String::new(), 0)
        }
        Some(Topic::BackToBack | Topic::Chain) if is_about(Topic::Chain) && is_number(first) => {
            (Topic::Chain, first.to_string(), 1)
        }
        Some(Topic::BackToBack) if is_one_of(first, "true yes 1") => {
            (Topic::BackToBack, true.to_string(), 1)
        }
        // Some programs count no combo as -1.
        Some(Topic::Combo) if *first == "-1" => (Topic::Combo, 0.to_string(), 1),
        Some(topic @ (Topic::Combo | Topic::Level))
            if is_number(first) && !is_about(Topic::Next) =>
        {
            (topic, first.to_string(), 1)
        }
        Some(topic) if topic >= Topic::Hold => {
            let (value, length) = listed(rest, is_field);
            let after = &rest[length..];
            if is_field && is_start {
                check(topic, &value, after, place)?;
            }
            let is_plain = is_start && after.first().is_none_or(|word| ends_value(word));
            let is_stated = !value.is_empty() && (is_plain || has("is are holding"));
            if !(is_field || is_stated) || value.len() > 1 && !is_list(topic) {
                return Ok((start, None));
            }
            (topic, value, length)
        }
        _ => return Ok((label.len().max(1), None)),
    };
    let statement = Statement {
        place,
        topic,
        value,
        is_field,
        number: label
            .last()
            .and_then(|word| word.trim_start_matches(char::is_alphabetic).parse().ok()),
    };
    Ok((start + length, Some(statement)))
}

/// The letters of the pieces that the words start with, and how many words they take.
fn listed(words: &[&str], is_field: bool) -> (String, usize) {
    let (mut letters, mut length) = (String::new(), 0);
    for (at, word) in words.iter().enumerate() {
        // Small letters are more often prose, unless a field starts with them.
        let is_small = word.contains(char::is_lowercase);
        let fits = !is_small || is_field && !letters.contains(char::is_uppercase);
        if pieces(word).is_some() && fits && words.get(at + 1) != Some(&":") {
            (letters, length) = (letters + word, at + 1);
        } else if !is_between(word) || !is_field && letters.is_empty() {
            break;
        }
    }
    (letters.to_uppercase(), length)
}

/// Refuses a field that has something else where a piece belongs.
fn check(topic: Topic, value: &str, after: &[&str], place: Place) -> Result<()> {
    let rest = &after[after.iter().take_while(|word| is_between(word)).count()..];
    let end = rest
        .iter()
        .take(12)
        .find(|word| [":", "?", "."].contains(word));
    let is_slip = |word: &&&str| match value.is_empty() {
        true if is_sign(word) => **word == "?" && topic == Topic::Falling,
        true => !is_one_of(word, NOTHING) && !ends_value(word),
        // Other words may be the next label, or a question.
        false => {
            let is_letter = word.len() == 1 && rest.get(1) != Some(&":");
            is_list(topic) && !ends_value(word) && (is_letter || end.is_none_or(|&end| end == "."))
        }
    };
    match rest.first().filter(is_slip) {
        Some(word) => Err(place.expected("a piece's letter, one of ILJTZSO", quoted(word))),
        None if value.len() > 1 && !is_list(topic) => {
            Err(place.expected("one piece", quoted(value)))
        }
        None => Ok(()),
    }
}

/// The value of a field that has it in the lines below, as a list or as drawn previews.
fn below(line: &str, notes: &[Note]) -> String {
    let item = |(_, line): &Note| {
        let bare = line.trim_start_matches(|sign| " -*•".contains(sign) || char::is_numeric(sign));
        let words = Vec::from_iter(words(bare).into_iter().filter(|word| !is_sign(word)));
        let is_item = bare.len() < line.trim_start().len() && words.len() == 1
            || words
                .iter()
                .all(|word| pieces(word).is_some() || word.len() == 1);
        (is_item && !words.is_empty() && !line.contains(':')).then(|| words.join(" "))
    };
    let notes = notes.iter().take_while(|_| line.trim_end().ends_with(':'));
    let items = Vec::from_iter(notes.map_while(item)).join(" ");
    let letters = items.replace(' ', "");
    let is_drawn = |cells: &[u8]| cells == [cells[0]; 4];
    match letters.as_bytes().chunks(4).all(is_drawn) {
        true => letters.chars().step_by(4).collect(),
        false => items,
    }
}

/// Words, numbers, and the signs `:`, `,`, `?` and `.` for their kinds. Asides are left out.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (part, depth) in line.split(['(', ')']).zip(0..) {
        let start = words.len();
        for run in part.split_inclusive(|sign: char| !sign.is_alphanumeric()) {
            let word = run.trim_end_matches(|sign: char| !sign.is_alphanumeric());
            match (word, words.last_mut()) {
                ("1", Some(last @ &mut "-")) => *last = "-1",
                _ => words.extend((!word.is_empty()).then_some(word)),
            }
            words.extend(match &run[word.len()..] {
                ":" | "=" => Some(":"),
                "," | ";" => Some(","),
                "." | "!" => Some("."),
                "?" => Some("?"),
                "-" if word.is_empty() => Some("-"),
                _ => None,
            });
        }
        let is_prose = |word: &&str| word.len() > 1 && pieces(word).is_none();
        if depth % 2 == 1 && !part.contains([':', '=']) && words[start..].iter().any(is_prose) {
            words.truncate(start);
        }
    }
    words.retain(|&word| word != "-");
    words
}

fn topic(word: &str) -> Option<Topic> {
    let word = word.to_lowercase();
    let name = word
        .trim_end_matches(char::is_numeric)
        .trim_end_matches("pieces")
        .trim_end_matches("piece");
    Some(match name {
        "previous" | "prev" | "last" | "if" => Topic::Other,
        "can" | "canhold" | "allowed" | "available" => Topic::Allowed,
        "used" | "locked" => Topic::Used,
        "back" | "backtoback" | "b2b" => Topic::BackToBack,
        "chain" => Topic::Chain,
        "combo" => Topic::Combo,
        "level" => Topic::Level,
        "hold" | "held" | "holding" => Topic::Hold,
        "queue" => Topic::Queue,
        "next" | "nexts" | "upcoming" | "preview" | "previews" => Topic::Next,
        "current" | "falling" | "active" => Topic::Falling,
        _ => return None,
    })
}

fn is_list(topic: Topic) -> bool {
    matches!(topic, Topic::Next | Topic::Queue)
}

fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|one| one.eq_ignore_ascii_case(word))
}

/// `IS` and `TO` are pieces.
fn is_filler(word: &str) -> bool {
    is_one_of(word, FILLERS) && (word.contains(char::is_lowercase) || word.len() > 2)
}

fn is_between(word: &str) -> bool {
    is_filler(word) || is_one_of(word, ", and then")
}

fn is_number(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

fn is_sign(word: &str) -> bool {
    is_one_of(word, ": , . ?")
}

fn ends_value(word: &str) -> bool {
    is_one_of(word, ", . and") || topic(word).is_some()
}
