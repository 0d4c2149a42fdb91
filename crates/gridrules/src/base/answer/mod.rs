//! Finds the move in a written answer. `docs/text.md` has the rules.
//!
//! Each plain mark, from the strongest, narrows the text to what it holds. The moves in what is left
//! must then agree, as far as they have the strongest emphasis.

mod marks;
mod words;

use std::ops::Range;

use self::marks::{Emphasis, Label};
pub use self::words::Words;
pub(crate) use self::words::{NO_ACTION, reader_of};
use self::words::{is_in_word, is_letter, is_one_of};
use crate::base::Result;
use crate::base::error::{bail, ensure};
use crate::base::quote::quoted;

const MAX_BYTES: usize = 1 << 20;
/// What may stand before a name, within its marks.
const VERBS: [&str; 7] = ["move", "slide", "swipe", "shift", "go", "play", "click"];
/// `t` is the end of "don't".
const NEGATIONS: [&str; 5] = ["not", "t", "cannot", "never", "avoid"];
/// In prose, a direction after one of these is none: "all right", "I give up", "five turns left".
const BEFORE_NO_MOVE: [&str; 12] = [
    "all", "give", "gave", "end", "ends", "top", "bottom", "upper", "lower", "turns", "cells",
    "space",
];
/// Nor is one before these.
const AFTER_NO_MOVE: [&str; 5] = ["corner", "column", "side", "edge", "wall"];

/// How one position's moves are written.
pub(crate) struct Grammar<'a> {
    pub(crate) read: &'a dyn Fn(&mut Words<'_>) -> Option<usize>,
    pub(crate) num_actions: usize,
    /// What was expected, for errors.
    pub(crate) form: &'a dyn Fn() -> String,
}

struct Mention {
    action: usize,
    place: Range<usize>,
    emphasis: Emphasis,
    is_denied: bool,
}

impl Grammar<'_> {
    pub(crate) fn parse(&self, answer: &str) -> Result<usize> {
        ensure!(
            answer.len() <= MAX_BYTES,
            Action,
            "an answer has at most 1 MiB"
        );
        let said = marks::without_thoughts(answer);
        let mut marked = marks::tagged(&said, |rest| {
            self.mention(&mut Words::new(rest, true)).is_some()
        });
        marked = marks::boxed(marked.unwrap_or(&said)).or(marked);
        for label in [Label::Final, Label::Key, Label::Plain] {
            marked = label.value(marked.unwrap_or(&said)).or(marked);
        }
        let text = marked.unwrap_or(&said);
        let words = Words::new(text, marked.is_some() || !text.contains(is_letter));
        let quote = |mention: &Mention| quoted(&text[mention.place.clone()]);
        let fault = match self.strongest(words) {
            (Some(one), Some(other)) => bail!(
                Action,
                "the answer names both {} and {}: expected one move, between <move> and </move>",
                quote(&one),
                quote(&other)
            ),
            (Some(one), _) if one.action >= self.num_actions => {
                format!("{} is no move", quote(&one))
            }
            (Some(one), _) if one.is_denied => format!("the answer only rules out {}", quote(&one)),
            (Some(one), _) => return Ok(one.action),
            _ if marked.is_some() => format!("{} is no move", quoted(text.trim())),
            _ if said.len() < answer.len() => {
                "the answer names no move outside its reasoning".into()
            }
            _ => "the answer names no move".into(),
        };
        bail!(Action, "{fault}: expected {}", (self.form)())
    }

    /// The first move with the strongest emphasis, and another such if there is one.
    fn strongest(&self, mut words: Words<'_>) -> (Option<Mention>, Option<Mention>) {
        let (mut best, mut rival) = (None::<Mention>, None);
        let mut weigh = |mention: Mention| match &mut best {
            Some(best) if mention.emphasis < best.emphasis => {}
            Some(best) if mention.emphasis == best.emphasis => {
                match mention.action == best.action {
                    true => best.is_denied &= mention.is_denied,
                    false => rival = rival.take().or(Some(mention)),
                }
            }
            _ => (best, rival) = (Some(mention), None),
        };
        let (mut previous, mut end, mut shared) = ("", 0, Emphasis::None);
        loop {
            words.follows_stop = false;
            let follows_space = &words.text[words.taken..words.start] == " ";
            if let Some(mut mention) = self.mention(&mut words) {
                let is_prose = mention.emphasis == Emphasis::None && !words.is_marked;
                let said = &words.text[mention.place.clone()];
                if is_prose
                    && !said.contains(|sign| !is_letter(sign))
                    && (follows_space && is_one_of(previous, &BEFORE_NO_MOVE)
                        || is_one_of(words.word(), &AFTER_NO_MOVE))
                {
                    previous = "";
                    continue;
                }
                mention.is_denied = is_one_of(previous, &NEGATIONS)
                    || is_prose && is_negated(&words.text[end..mention.place.start]);
                mention.emphasis = mention.emphasis.max(shared);
                // In "**left** or up", the second is as much the answer as the first.
                shared = match words.take(&["or"]) {
                    true => mention.emphasis,
                    false => Emphasis::None,
                };
                (previous, end) = ("", mention.place.end);
                weigh(mention);
            } else {
                (previous, shared) = (words.word(), Emphasis::None);
                let starts_reason = is_one_of(previous, &["because", "since", "as", "which"]);
                if words.is_marked && end > 0 && starts_reason {
                    return (best, rival);
                }
                words.advance();
            }
            if words.start == words.text.len() {
                break;
            }
        }
        if let Some((place, emphasis)) =
            marks::closing_word(words.text).filter(|(at, _)| at.start >= end)
        {
            weigh(Mention {
                action: NO_ACTION,
                place,
                emphasis,
                is_denied: false,
            });
        }
        (best, rival)
    }

    /// Takes the move that comes next, unless it is part of a word such as "top-left".
    fn mention(&self, words: &mut Words<'_>) -> Option<Mention> {
        let mut rest = *words;
        let action = (self.read)(&mut rest).or_else(|| {
            rest = *words;
            rest.take(&VERBS).then(|| (self.read)(&mut rest))?
        })?;
        // A reader that takes no word would be asked for ever.
        let place = Some(words.start..rest.taken).filter(|_| rest.taken > words.taken)?;
        let (before, after) = (&words.text[..place.start], &words.text[place.end..]);
        let is_joined = (before.strip_suffix(['-', '_']).unwrap_or(before)).ends_with(is_in_word)
            || (after.strip_prefix(['-', '_']).unwrap_or(after)).starts_with(is_in_word);
        *words = Some(rest).filter(|_| !is_joined)?;
        Some(Mention {
            action,
            place,
            emphasis: Emphasis::of(before, after),
            is_denied: false,
        })
    }
}

/// Whether the clause that ends a text has a negation, as in "I should not slide the tiles".
fn is_negated(text: &str) -> bool {
    let clause = text
        .rsplit([',', ';', ':', '.', '!', '?', '\n'])
        .next()
        .unwrap_or(text);
    let words = clause.rsplit(|sign| !is_letter(sign));
    (words.take_while(|word| !is_one_of(word, &["but", "so", "and"])))
        .any(|word| is_one_of(word, &NEGATIONS))
}
