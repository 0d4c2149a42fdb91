//! A cursor over the words of an answer.

use std::collections::BTreeMap;

use super::marks::Emphasis;

/// What a reader gives for words that have the form of a move and are none.
pub(crate) const NO_ACTION: usize = usize::MAX;
/// The starts of LaTeX's commands that only set type.
const TYPESETTING: [&str; 6] = ["text", "math", "left", "right", "quad", "boxed"];

/// The words of an answer from one place on, for [`Show::action_reader`](crate::traits::Show::action_reader).
///
/// A word is a run of letters or of digits. Letter case and the signs between words do not count, but
/// no name goes on past the end of a sentence or a paragraph.
#[derive(Clone, Copy, Debug)]
pub struct Words<'a> {
    pub(super) text: &'a str,
    /// Where the last word that was taken ends.
    pub(super) taken: usize,
    /// Where the next word starts and ends.
    pub(super) start: usize,
    end: usize,
    pub(super) follows_stop: bool,
    /// Whether the text was marked as the answer, and so is no prose.
    pub(crate) is_marked: bool,
}

/// Scripts that put no spaces between words part them from ours as signs do.
pub(super) fn is_letter(sign: char) -> bool {
    sign.is_ascii_alphabetic() || ('\u{c0}'..'\u{800}').contains(&sign)
}

pub(super) fn is_in_word(sign: char) -> bool {
    is_letter(sign) || sign.is_ascii_digit()
}

pub(super) fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|one| one.eq_ignore_ascii_case(word))
}

impl<'a> Words<'a> {
    pub(super) fn new(text: &'a str, is_marked: bool) -> Self {
        let mut words = Self {
            text,
            taken: 0,
            start: 0,
            end: 0,
            follows_stop: false,
            is_marked,
        };
        words.advance();
        words.follows_stop = false;
        words
    }

    pub(super) fn advance(&mut self) {
        let text = self.text;
        let find = |from: usize, is_wanted: fn(char) -> bool| {
            (text[from..].find(is_wanted)).map_or(text.len(), |at| from + at)
        };
        self.taken = self.end;
        loop {
            self.start = find(self.end, is_in_word);
            self.end = match text[self.start..].starts_with(is_letter) {
                true => find(self.start, |sign| !is_letter(sign)),
                false => find(self.start, |sign| !sign.is_ascii_digit()),
            };
            let word = &text[self.start..self.end];
            let starts =
                |name: &str| (word.get(..name.len())).is_some_and(|it| is_one_of(it, &[name]));
            if !(text[..self.start].ends_with('\\') && TYPESETTING.into_iter().any(starts)) {
                break;
            }
        }
        // The range has the letters of Chinese, Japanese and Korean.
        let is_stop = |sign| {
            matches!(sign, '.' | '!' | '?' | '。') || ('\u{3040}'..'\u{d7b0}').contains(&sign)
        };
        let gap = &text[self.taken..self.start];
        self.follows_stop = gap.len() > 1 && gap.contains("\n\n") || gap.contains(is_stop);
    }

    /// The next word, which is empty at the end of a sentence.
    pub(super) fn word(&self) -> &'a str {
        match self.follows_stop {
            true => "",
            false => &self.text[self.start..self.end],
        }
    }

    /// Takes the next word, if it is one of these.
    pub fn take(&mut self, list: &[&str]) -> bool {
        let is_next = is_one_of(self.word(), list);
        if is_next {
            self.advance();
        }
        is_next
    }

    /// Takes the next word, if it is a number. One that is negative, a fraction or one of a choice, as
    /// in `3-4` and `3 or 4`, is `usize::MAX`.
    pub fn number(&mut self) -> Option<usize> {
        let is_number = |word: &str| word.starts_with(|sign: char| sign.is_ascii_digit());
        let word = Some(self.word()).filter(|word| is_number(word))?;
        let unsigned = self.text[..self.start].strip_suffix(['-', '−']);
        let is_negative = unsigned.is_some_and(|before| !before.ends_with(is_in_word));
        let after = self.text[self.end..].strip_prefix(['.', '-', '–', '/']);
        self.advance();
        let mut other = *self;
        let is_choice = other.take(&["or"]) && is_number(other.word());
        let is_plain = !(is_negative || is_choice || after.is_some_and(is_number));
        Some(word.parse().ok().filter(|_| is_plain).unwrap_or(usize::MAX))
    }

    /// Takes the first of these names that comes next, and gives its action. A space parts a name's words.
    pub fn name(&mut self, names: &[(&str, usize)]) -> Option<usize> {
        let first = self.word().bytes().next()?.to_ascii_lowercase();
        let mut likely = names.iter().filter(|(name, _)| {
            (name.bytes().next()).is_some_and(|own| own.to_ascii_lowercase() == first)
        });
        let (rest, action) = likely.find_map(|&(name, action)| {
            let mut rest = *self;
            (name.split(' ').all(|word| rest.take(&[word]))).then_some((rest, action))
        })?;
        *self = rest;
        Some(action)
    }

    /// Takes a cell such as `row 3, column 5` or `(3, 5)`, counted from 1 at the top left, and gives
    /// its index. That of a cell off the board is `usize::MAX`.
    pub fn cell(&mut self, (rows, cols): (usize, usize)) -> Option<usize> {
        let [row, col] = self.pair().or_else(|| {
            let [row, col] = self.parts([Self::row, Self::column]);
            Some([row?, col?])
        })?;
        let is_on_board = (1..=rows).contains(&row) && (1..=cols).contains(&col);
        Some(match is_on_board {
            true => (row - 1) * cols + col - 1,
            false => NO_ACTION,
        })
    }

    /// In prose, two numbers are a cell only with something around them.
    fn pair(&mut self) -> Option<[usize; 2]> {
        let mut rest = *self;
        let pair = [rest.number()?, rest.number()?];
        let (before, after) = (&self.text[..self.start], &self.text[rest.taken..]);
        let is_enclosed = before.trim_end().ends_with('(') && after.trim_start().starts_with(')')
            || Emphasis::between(before, after) > Emphasis::None;
        let has_third = !is_enclosed && { rest }.number().is_some();
        (is_enclosed || self.is_marked).then(|| {
            *self = rest;
            if has_third { [NO_ACTION; 2] } else { pair }
        })
    }

    pub(crate) fn row(&mut self) -> Option<usize> {
        self.take(&["row", "r"]).then(|| self.number())?
    }

    pub(crate) fn column(&mut self) -> Option<usize> {
        self.take(&["column", "col", "c"]).then(|| self.number())?
    }

    /// Takes the parts of a name in any order. One with two values is `usize::MAX`.
    pub(crate) fn parts<const N: usize>(
        &mut self,
        readers: [fn(&mut Self) -> Option<usize>; N],
    ) -> [Option<usize>; N] {
        const JOINTS: [&str; 10] = [
            "and", "then", "at", "in", "with", "the", "piece", "first", "place", "it",
        ];
        let (mut parts, mut next) = ([None; N], *self);
        let read = |next: Self, part: usize| {
            let mut rest = next;
            readers[part](&mut rest).map(|value| (part, value, rest))
        };
        while let Some((part, value, rest)) = (0..N).find_map(|part| read(next, part)) {
            if let Some(earlier) = parts[part] {
                parts[part] = Some(if earlier == value { value } else { NO_ACTION });
                break;
            }
            (parts[part], *self, next) = (Some(value), rest, rest);
            (0..4).take_while(|_| next.take(&JOINTS)).count();
        }
        parts
    }
}

/// A reader of any names, which takes the longest that comes next.
pub(crate) fn reader_of(names: Vec<String>) -> impl Fn(&mut Words<'_>) -> Option<usize> {
    fn extend(key: &mut String, words: &mut Words<'_>) -> bool {
        let word = words.word();
        key.extend(word.chars().flat_map(char::to_lowercase).chain([' ']));
        words.advance();
        !word.is_empty()
    }
    let (mut by_words, mut most) = (BTreeMap::new(), 0);
    for (action, name) in names.iter().enumerate() {
        let (mut words, mut key, mut count) = (Words::new(name, true), String::new(), 0);
        while words.start < name.len() {
            words.follows_stop = false;
            count += usize::from(extend(&mut key, &mut words));
        }
        // Names such as "+1" and "-1" are told apart only when they stand alone.
        let entry = by_words.entry(key).and_modify(|shared| *shared = NO_ACTION);
        entry.or_insert(action);
        most = most.max(count);
    }
    move |words| {
        let whole = (words.taken == 0).then(|| words.text.trim());
        if let Some(action) = whole.and_then(|whole| names.iter().position(|name| name == whole)) {
            let end = words.text.len();
            (words.taken, words.start, words.end) = (end, end, end);
            return Some(action);
        }
        let (mut rest, mut key, mut found) = (*words, String::new(), None);
        for _ in 0..most {
            if !extend(&mut key, &mut rest) {
                break;
            }
            if let Some(&action) = by_words.get(&key) {
                (*words, found) = (rest, Some(action));
            }
        }
        found
    }
}
