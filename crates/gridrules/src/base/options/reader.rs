//! Where an option is declared, and so parsed, checked and described.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use arrayvec::ArrayVec;

use super::{OptionRow, OptionType, Options};
use crate::base::error::{bail, ensure};
use crate::base::quote::quoted;
use crate::base::{Board, Detail, Error, ErrorKind, Result};

/// More than a save holds.
const MAX_OPTIONS: usize = 40;

/// Hands out options, and notes each with the default filled in, for specs and saves. Each call
/// declares one: its name, its values and its default, with the help that [`Self::about`] gave.
///
/// An option that is given but never read is an error.
#[derive(Debug)]
pub struct OptionReader<'a> {
    given: &'a Options,
    resolved: Options,
    names: ArrayVec<&'static str, MAX_OPTIONS>,
    /// Kept only for a description.
    rows: Option<Vec<OptionRow>>,
    /// These two are for the next option.
    help: &'static str,
    noting: Noting,
    /// What [`Self::size`] gave.
    pub(crate) size: Option<(u8, u8)>,
    /// Whether a board with too few rows stands on the floor.
    pub(crate) pads_board: bool,
}

/// When specs and saves have an option.
#[derive(Clone, Copy, Debug, Default)]
enum Noting {
    #[default]
    Always,
    IfGiven,
    Never,
}

impl<'a> OptionReader<'a> {
    pub(super) fn new(given: &'a Options, describes: bool) -> Self {
        Self {
            given,
            resolved: Options::new(),
            names: ArrayVec::new(),
            rows: describes.then(Vec::new),
            help: "",
            noting: Noting::Always,
            size: None,
            pads_board: false,
        }
    }

    /// Gives the next option its line of help.
    pub fn about(&mut self, help: &'static str) -> &mut Self {
        self.help = help;
        self
    }

    /// Keeps the next option out of specs and saves unless it is given. A game that has been released
    /// adds its options so, since scores are stored by spec.
    pub fn only_if_given(&mut self) -> &mut Self {
        self.noting = Noting::IfGiven;
        self
    }

    pub(crate) fn unnoted(&mut self) -> &mut Self {
        self.noting = Noting::Never;
        self
    }

    /// A whole number within the range.
    pub fn number<T>(
        &mut self,
        name: &'static str,
        default: T,
        range: RangeInclusive<T>,
    ) -> Result<T>
    where
        T: Copy + FromStr + Display + Ord + TryInto<i128>,
    {
        Ok(self.whole(name, Some(default), range)?.unwrap_or(default))
    }

    /// Such a number, with no default.
    pub fn optional<T>(&mut self, name: &'static str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: Copy + FromStr + Display + Ord + TryInto<i128>,
    {
        self.whole(name, None, range)
    }

    /// A number within the range, which may have a fraction.
    pub fn real(
        &mut self,
        name: &'static str,
        default: f32,
        range: RangeInclusive<f32>,
    ) -> Result<f32> {
        let values = || OptionType::Real(*range.start(), *range.end());
        let parse = |text: &str| text.parse().ok().filter(|value| range.contains(value));
        Ok(self
            .declare(name, Some(default), &values, parse)?
            .unwrap_or(default))
    }

    /// `true` or `false`, if it is given. Otherwise it counts as false.
    pub fn flag(&mut self, name: &'static str) -> Result<Option<bool>> {
        self.given_flag(name, false)
    }

    /// The same, with a default.
    pub fn flag_or(&mut self, name: &'static str, default: bool) -> Result<bool> {
        Ok(self.given_flag(name, default)?.unwrap_or(default))
    }

    fn given_flag(&mut self, name: &'static str, default: bool) -> Result<Option<bool>> {
        let parse = |text: &str| match text {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        };
        if matches!(self.noting, Noting::Always) {
            self.only_if_given();
        }
        self.declare(name, Some(default), &|| OptionType::Flag, parse)
    }

    /// One of these words, of which the first is the default.
    pub fn choice(&mut self, name: &'static str, words: &[&'static str]) -> Result<&'static str> {
        let Some(&default) = words.first() else {
            bail!(Spec, "the game lists no values for its option {name}");
        };
        let parse = |text: &str| {
            words
                .iter()
                .copied()
                .find(|word| word.eq_ignore_ascii_case(text))
        };
        let values = || OptionType::Choice(words.into());
        Ok(self
            .declare(name, Some(default), &values, parse)?
            .unwrap_or(default))
    }

    /// The [choice](Self::choice) that is named `preset`.
    pub fn preset(&mut self, presets: &[&'static str]) -> Result<&'static str> {
        self.about("The variant of the rules.")
            .choice("preset", presets)
    }

    /// From one to `most` letters of an alphabet in upper case, as their places in it. It has no default.
    pub fn letters(
        &mut self,
        name: &'static str,
        most: usize,
        alphabet: &'static str,
    ) -> Result<Option<Vec<usize>>> {
        let place = |letter: char| alphabet.find(letter.to_ascii_uppercase());
        let parse = |text: &str| {
            let letters: String = text.split_whitespace().collect();
            let is_valid = letters.chars().all(|letter| place(letter).is_some());
            (is_valid && (1..=most).contains(&letters.len())).then_some(letters)
        };
        let letters = self.declare(name, None, &|| OptionType::Letters(most, alphabet), parse)?;
        Ok(letters.map(|letters| letters.chars().filter_map(place).collect()))
    }

    /// Declares what is given beside a spec's text, and never in it. `what` is such as "an array".
    pub fn beside(&mut self, name: &'static str, what: &'static str) -> Result<()> {
        ensure!(
            self.given.find(name).is_none(),
            Spec,
            "{name} must be given beside the spec, as {what}, not in its text"
        );
        self.declare(name, None::<bool>, &|| OptionType::Beside(what), |_| None)
            .map(drop)
    }

    /// The options `rows` and `cols`, which are the board's size. A given board decides them.
    pub fn size(
        &mut self,
        default: (u8, u8),
        rows: RangeInclusive<u8>,
        cols: RangeInclusive<u8>,
    ) -> Result<(u8, u8)> {
        let board = self.given.board.as_ref();
        let rows = self
            .about(ROWS)
            .side("rows", default.0, rows, board.map(Board::rows))?;
        let cols = self
            .about(COLS)
            .side("cols", default.1, cols, board.map(Board::cols))?;
        Ok(*self.size.insert((rows, cols)))
    }

    /// [`Self::size`], where there is one size, and a board with fewer rows stands on the floor.
    pub(crate) fn fixed_size(&mut self, rows: u8, cols: u8) -> Result<()> {
        let board = self.given.board.as_ref();
        let given_rows = board.map_or(0, Board::rows);
        ensure!(
            given_rows <= rows.into(),
            Board,
            "the board's rows must be {rows} or fewer, not {given_rows}"
        );
        self.about(ROWS).side("rows", rows, rows..=rows, None)?;
        self.about(COLS)
            .side("cols", cols, cols..=cols, board.map(Board::cols))?;
        (self.size, self.pads_board) = (Some((rows, cols)), true);
        Ok(())
    }

    /// They are the generator's, and so no part of the rules.
    pub(crate) fn seed_and_episode(&mut self) -> Result<(u64, u64)> {
        let mut read = |name, help| self.about(help).unnoted().number(name, 0, 0..=u64::MAX);
        Ok((
            read("seed", "The generator's key.")?,
            read("episode", "Which of the seed's games to deal.")?,
        ))
    }

    /// Has specs and saves hold an option that was read in this, its usual form.
    pub(crate) fn respell(&mut self, name: &str, value: impl Display) {
        self.resolved = std::mem::take(&mut self.resolved).set(name, value);
    }

    fn side(
        &mut self,
        name: &'static str,
        default: u8,
        range: RangeInclusive<u8>,
        of_board: Option<usize>,
    ) -> Result<u8> {
        let Some(of_board) = of_board.map(|side| side as u8) else {
            return self.number(name, default, range);
        };
        ensure!(
            range.contains(&of_board),
            Board,
            "the board's {name} must be {}, not {of_board}",
            OptionType::whole(&range)
        );
        let side = self.number(name, of_board, range)?;
        ensure!(
            side == of_board,
            Board,
            "{name} is {side}, but the board has {of_board}"
        );
        Ok(side)
    }

    fn whole<T>(
        &mut self,
        name: &'static str,
        default: Option<T>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>>
    where
        T: Copy + FromStr + Display + Ord + TryInto<i128>,
    {
        let parse = |text: &str| text.parse().ok().filter(|value| range.contains(value));
        self.declare(name, default, &|| OptionType::whole(&range), parse)
    }

    /// Gives the option if it is given.
    fn declare<T: Display>(
        &mut self,
        name: &'static str,
        default: Option<T>,
        values: &dyn Fn() -> OptionType,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let parsed = |text| parse(text).ok_or_else(|| refusal(name, &values(), text));
        let value = self.given.find(name).map(parsed).transpose()?;
        let noted = match std::mem::take(&mut self.noting) {
            Noting::Always => value.as_ref().or(default.as_ref()),
            Noting::IfGiven => value.as_ref(),
            Noting::Never => None,
        };
        self.note(
            name,
            noted.map(T::to_string),
            default.as_ref().map(|it| it as _),
            values,
        )?;
        Ok(value)
    }

    fn note(
        &mut self,
        name: &'static str,
        noted: Option<String>,
        default: Option<&dyn Display>,
        values: &dyn Fn() -> OptionType,
    ) -> Result<()> {
        let help = std::mem::take(&mut self.help);
        if self.names.contains(&name) {
            return Ok(());
        }
        ensure!(
            self.names.try_push(name).is_ok(),
            Spec,
            "{name} is one option too many"
        );
        (self.resolved.values).extend(noted.map(|value| (name.into(), value)));
        if let Some(rows) = &mut self.rows {
            let (values, default) = (values(), default.map(ToString::to_string));
            rows.push(OptionRow {
                name,
                values,
                default,
                help,
            });
        }
        Ok(())
    }

    pub(super) fn finish(&mut self, owner: &str) -> Result<(Options, Vec<OptionRow>)> {
        let is_unknown = |name: &&str| !self.names.contains(name);
        let Some(name) = self.given.iter().map(|(name, _)| name).find(is_unknown) else {
            return Ok((
                std::mem::take(&mut self.resolved),
                self.rows.take().unwrap_or_default(),
            ));
        };
        let (shown, known) = (quoted(name), self.names.join(", "));
        let preset = self.resolved.get("preset");
        let within = preset.map_or(String::new(), |preset| format!(" in the preset {preset}"));
        let message =
            format_args!("{owner} has no option {shown}{within}: its options are {known}");
        Err(Error::new(ErrorKind::Spec, message).with(Detail::UnknownOption(name.into())))
    }
}

const ROWS: &str = "The board's height.";
const COLS: &str = "The board's width.";

#[cold]
fn refusal(name: &str, values: &OptionType, text: &str) -> Error {
    let text = quoted(text);
    let message = format_args!("{name} must be {values}, not {text}");
    Error::new(ErrorKind::Spec, message).with(Detail::BadOption(name.into()))
}

impl OptionType {
    pub(crate) fn whole<T: Copy + TryInto<i128>>(range: &RangeInclusive<T>) -> Self {
        let wide = |bound: &T| (*bound).try_into().unwrap_or(i128::MAX);
        Self::Whole(wide(range.start()), wide(range.end()))
    }
}
