//! Takes a text apart into lines of cells, without comments, labels, frames and colours.

use std::collections::BTreeSet;

use super::{Mark, Place, Reader, Table};
use crate::base::Result;

const BARS: [char; 4] = ['|', '│', '┃', '║'];
/// What follows the `#` in a spreadsheet's cell whose formula failed.
const FORMULA_ERRORS: [&str; 7] = ["N/A", "REF!", "DIV/0!", "VALUE!", "NAME?", "NUM!", "NULL!"];
/// The last words of labels that stand before a row.
const BOARD_NAMES: &str = "board row grid field stack state observation";

/// What stands between a line and the one above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Rule,
    Blank,
}

#[derive(Clone)]
pub(super) struct Line<'a> {
    pub(super) place: Place,
    pub(super) gap: Gap,
    pub(super) text: &'a str,
    pub(super) cells: Vec<&'a str>,
    /// A note to the right of its row.
    pub(super) beside: &'a str,
    /// The codes and printed values that start in it.
    pub(super) tables: Vec<Table>,
    /// Whether each character is a cell.
    pub(super) is_compact: bool,
    pub(super) is_barred: bool,
    /// Whether it could be a row as it stands.
    pub(super) is_clean: bool,
    /// Whether it follows a label such as `Score:`, or for another reason stands alone.
    pub(super) is_labelled: bool,
    /// Whether that label says that a row follows.
    pub(super) is_announced: bool,
}

impl<'a> Line<'a> {
    /// What the rows of one board have in common.
    pub(super) fn shape(&self) -> (bool, usize) {
        (self.is_compact, self.cells.len())
    }

    pub(super) fn written(&self) -> impl Iterator<Item = &'a str> {
        self.cells.iter().copied().filter(|cell| !cell.is_empty())
    }

    pub(super) fn is_written(&self) -> bool {
        self.written().next().is_some()
    }

    pub(super) fn names_board(&self) -> bool {
        self.text.to_lowercase().contains("board")
    }

    /// The stroke of a line that is drawn with only one, as the top of a frame is.
    fn stroke(&self) -> Option<char> {
        let is_joint = |sign| " \t+:".contains(sign) || BARS.contains(&sign);
        let plain = |sign| {
            if matches!(sign, '─'..='╿') {
                '='
            } else {
                sign
            }
        };
        let mut signs = (self.text.chars().filter(|&sign| !is_joint(sign))).map(plain);
        let first = signs.next()?;
        ("-=_~*#".contains(first) && signs.all(|sign| sign == first)).then_some(first)
    }
}

impl Reader<'_> {
    /// The text with one kind of line end and no colours.
    pub(super) fn plain(&self, text: &str) -> String {
        let mut lines: Vec<String> = Vec::new();
        for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
            if is_status(line) {
                self.bar_picture(&mut lines);
            }
            let mut runs = line.split('\x1b');
            let start = runs.next().unwrap_or("").to_owned();
            let shown = runs.filter_map(|run| run.split_once(char::is_alphabetic));
            lines.push(shown.fold(start, |line, (_, text)| line + text));
        }
        lines.join("\n")
    }

    /// Our picture in colour, which ends the lines, has only spaces for its empty cells.
    fn bar_picture(&self, lines: &mut [String]) {
        let length = lines.last().map_or(0, String::len);
        let is_row = |row: &str| row.len() == length && row.is_ascii() && row.ends_with(' ');
        let above = lines.iter().rposition(|row| !is_row(row) || is_status(row));
        let rows = &mut lines[above.map_or(0, |at| at + 1)..];
        let labels = rows.iter().flat_map(|row| row.split_whitespace());
        let width = (labels.map(|label| label.len() + 1)).fold(self.cell_width, usize::max);
        for row in rows.iter_mut().filter(|_| length.is_multiple_of(width)) {
            let cells = (0..length).step_by(width).map(|at| &row[at..at + width]);
            *row = cells.fold("|".into(), |row, cell| row + cell + "|");
        }
    }

    /// The lines that are not blank, comments or rules.
    pub(super) fn lines<'a>(&self, text: &'a str) -> Result<Vec<Line<'a>>> {
        // Tabs place cells if they are more than an indent, or strays at the ends of lines.
        let tabbed = Vec::from_iter(text.lines().filter(|line| line.contains('\t')));
        let is_sparse = |line: &str| line.ends_with('\t') && line.matches('\t').count() > 1;
        let places = |row: &&str| row.trim().contains('\t') || tabbed.len() > 1 && is_sparse(row);
        let has_tabs = tabbed.iter().any(places);
        let (mut lines, mut gap, mut rest, mut skip) = (Vec::new(), Gap::Blank, text, 0);
        for (written, number) in text.split('\n').zip(1..) {
            let place = Place::Line(number);
            let mut line = self.line(place, gap, written, has_tabs);
            if skip > 0 {
                skip -= 1;
            } else if let Some(picture) = self.labelled(rest, number) {
                (line.tables, skip) = picture.map(|(table, length)| (vec![table], length - 1))?;
                (line.text, line.is_labelled) = ("", true);
                lines.push(line);
                gap = Gap::None;
            } else if !line.cells.is_empty() || line.is_labelled {
                (line.tables, skip) = self.printed(rest, line.text, place)?;
                if line.tables.is_empty()
                    && let Some(code) = (self.notation.code)(rest, place, self.page)
                {
                    (line.tables, skip) = code.map(|(table, length)| (vec![table], length - 1))?;
                }
                if !line.tables.is_empty() {
                    line.text = line.text.split(['[', '(', '{']).next().unwrap_or("");
                    line.is_labelled = true;
                }
                lines.push(line);
                gap = Gap::None;
            } else if self.takes_several || !written.contains('#') {
                gap = Gap::Blank;
            }
            rest = rest.get(written.len() + 1..).unwrap_or("");
        }

        // A line of `_` or `-` is a row, and no rule, where the other rows write empty cells so.
        let is_row = |line: &&Line| line.is_clean && !line.is_labelled && line.stroke().is_none();
        let rows = lines.iter().filter(is_row);
        let uses = |mark| rows.clone().any(|row| row.cells.contains(&mark));
        let [low, dash, dot, zero] = ["_", "-", ".", "0"].map(uses);
        let is_cell = |stroke| stroke == '_' && (low || !dot && !zero) || stroke == '-' && dash;
        let mut gap = Gap::None;
        lines.retain_mut(|line| {
            let is_row = (line.stroke()).is_none_or(|stroke| match stroke {
                '#' => line.text.matches('#').count() < self.size.1,
                _ => line.is_clean && is_cell(stroke),
            });
            line.gap = line.gap.max(std::mem::replace(&mut gap, Gap::None));
            gap = if is_row { gap } else { line.gap.max(Gap::Rule) };
            is_row
        });
        Ok(lines)
    }

    fn line<'a>(&self, place: Place, gap: Gap, text: &'a str, has_tabs: bool) -> Line<'a> {
        let text = self.uncommented(text);
        let (row, beside) = beside(unnumbered(text));
        let labelled = self.label(row);
        let (label, row) = labelled.unwrap_or(("", row));
        let (is_compact, cells) = self.cells(row, has_tabs);
        // Colours are letters of one case.
        let is_mixed = row.contains(char::is_lowercase) && row.contains(char::is_uppercase);
        let is_word = is_mixed && is_compact && self.takes_any_letter();
        let label = label.trim().to_lowercase();
        Line {
            place,
            gap,
            text,
            beside,
            tables: Vec::new(),
            is_compact,
            is_barred: row.contains(BARS),
            is_clean: !is_word && self.known(&cells) == cells.len().max(1),
            is_labelled: labelled.is_some(),
            is_announced: BOARD_NAMES.split(' ').any(|name| label.ends_with(name)),
            cells,
        }
    }

    /// Parts a label such as `Score:` from what follows it.
    pub(super) fn label<'a>(&self, row: &'a str) -> Option<(&'a str, &'a str)> {
        row.split_once([':', '=']).filter(|(label, _)| {
            let is_drawn = self.known(&characters(&row[..=label.len()])) > label.len();
            has_word(label) && !label.contains(BARS) && !is_drawn
        })
    }

    /// Whether the text is only garbage and spaces, which may be holes.
    pub(super) fn is_blocks(&self, text: &str) -> bool {
        self.notation.has_floor
            && text.matches(['#', 'X']).count() > 3
            && text.chars().all(|sign| "#X ".contains(sign))
    }

    /// Whether the text starts as a row of the well does, and is no row that `# ` comments out.
    pub(super) fn is_drawn(&self, text: &str) -> bool {
        let (text, width) = (text.trim_start(), self.size.1);
        let is_row = |signs: &[&str]| signs.len() >= width && self.known(&signs[..width]) == width;
        let words = Vec::from_iter(text.split_whitespace());
        let is_comment = matches!(words[..], ["#", row, ..] if row.len() >= width);
        self.notation.has_floor && !is_comment && (is_row(&characters(text)) || is_row(&words))
    }

    pub(super) fn is_cell(&self, cell: &str) -> bool {
        Mark::read(cell, self.notation).is_some()
    }

    /// How many of these are cells.
    pub(super) fn known(&self, cells: &[impl AsRef<str>]) -> usize {
        let known = cells.iter().filter(|cell| self.is_cell(cell.as_ref()));
        known.count()
    }

    /// Whether any letter is a cell, so that words look like rows.
    pub(super) fn takes_any_letter(&self) -> bool {
        self.is_cell("Q")
    }

    /// Where `#` is a cell, a comment starts after the longest row, which may have a slip in it.
    fn uncommented<'a>(&self, line: &'a str) -> &'a str {
        let is_formula = |rest: &str| FORMULA_ERRORS.iter().any(|error| rest.starts_with(error));
        let Some((before, _)) = line.split_once('#').filter(|(_, rest)| !is_formula(rest)) else {
            return line;
        };
        let row = &line[self.label(before).map_or(0, |(label, _)| label.len() + 1)..];
        let is_drawn = self.is_drawn(unnumbered(row)) || self.is_blocks(row);
        let is_row = |text: &&str| {
            let (is_compact, cells) = self.cells(unnumbered(text), false);
            let slips = usize::from(is_compact) * cells.len().div_ceil(10);
            let least = if is_drawn { self.size.1 } else { 4 };
            self.is_cell("#") && self.known(&cells) >= least.max(cells.len() - slips)
        };
        let cuts = row.rmatch_indices(" #").take(8).map(|(at, _)| &row[..at]);
        match [row].into_iter().chain(cuts).find(is_row) {
            Some(kept) => &line[..line.len() - row.len() + kept.len()],
            None if is_drawn => line,
            None => before.trim_end(),
        }
    }

    /// Whether the row is compact, and its cells. Bars part cells, or else are a frame.
    pub(super) fn cells<'a>(&self, text: &'a str, has_tabs: bool) -> (bool, Vec<&'a str>) {
        let fields: Vec<_> = text.split(BARS).collect();
        let (first, last) = (fields[0].trim(), fields[fields.len() - 1]);
        let is_closed = last.len() < 2 && last.trim().is_empty();
        let is_index = first.chars().all(|letter| letter.is_ascii_digit());
        let is_well = |row: &str| self.notation.has_floor && row.chars().count() == self.size.1;
        match fields[..] {
            [_] => self.unbarred(text, has_tabs),
            // Between the walls of a well, a space is a cell.
            [_, row, _] if is_well(row) => (true, characters(row)),
            [_, row, _] if is_index && (is_closed || has_word(last)) => self.unbarred(row, false),
            [_, row] if is_index && !self.is_cell(row.trim()) => self.unbarred(row, false),
            _ => {
                let is_open = fields[0].is_empty() || is_closed && first.is_empty();
                let inner = &fields[is_open.into()..fields.len() - usize::from(is_closed)];
                (false, inner.iter().copied().map(bare).collect())
            }
        }
    }

    fn unbarred<'a>(&self, text: &'a str, has_tabs: bool) -> (bool, Vec<&'a str>) {
        let unended = text.trim().strip_suffix([',', ';']).unwrap_or(text);
        // After a short number or another delimiter, a last comma opens a blank cell.
        let is_table = unended.contains([',', ';']) && !unended.ends_with([']', ')']);
        let keeps_end = is_table || unended.len() < 3;
        let row = if keeps_end { text } else { unended };
        let is_spaced =
            row.split('\t').any(|cell| cell.trim().contains(' ')) || row.contains(",\t");
        // Beside a semicolon or a tab, a comma is a decimal point.
        let parts = |&sign: &char| row.contains(sign) && (sign != '\t' || has_tabs && !is_spaced);
        let words = row.split_whitespace().map(bare);
        let words = words.filter(|word| !["", "/"].contains(word));
        match [';', '\t', ','].into_iter().find(parts) {
            Some(delimiter) => (false, row.split(delimiter).map(bare).collect()),
            None if !bare(row).contains(char::is_whitespace) => (true, characters(bare(row))),
            None => (false, words.collect()),
        }
    }
}

/// Parts a row from a field such as `Next: T` that stands two spaces or more to its right.
fn beside(line: &str) -> (&str, &str) {
    let label = line.rsplit_once(':').map_or("", |(label, _)| label);
    let (row, name) = label.rsplit_once("  ").unwrap_or_default();
    match has_word(name) && !row.trim().is_empty() {
        true => (row.trim_end(), &line[row.len()..]),
        false => (line, "."),
    }
}

/// Takes off `Row 3:`, `3: `, or the `3. ` of a list, unless the cells are written `2.` too.
fn unnumbered(line: &str) -> &str {
    let label = line.trim_start_matches([' ', '|', '*']);
    let named = label.strip_prefix("Row").or(label.strip_prefix("row"));
    let number = named.unwrap_or(label).trim_start();
    let rest = number.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let has_point = |word: &str| word.ends_with('.') && word.parse::<f64>().is_ok();
    let item = rest.strip_prefix(". ").or(rest.strip_prefix(") "));
    match item {
        _ if rest.len() == number.len() => line,
        Some(item) if !item.split_whitespace().next().is_none_or(has_point) => item,
        _ if named.is_some() || rest.starts_with(": ") => rest.trim_start_matches([':', '*', ' ']),
        _ => line,
    }
}

/// A cell without the quotes, brackets or emphasis around it.
fn bare(cell: &str) -> &str {
    if cell.bytes().all(|sign| sign.is_ascii_alphanumeric()) {
        return cell;
    }
    let cell = cell.trim_matches(|sign: char| sign.is_whitespace() || "\"'`[]()".contains(sign));
    let number = cell.trim_matches([' ', '<', '>', '*']);
    number.parse::<u64>().map_or(cell, |_| number)
}

/// The different cells. Most are one byte, and are told apart without comparing texts.
pub(super) fn distinct<'a>(cells: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let mut is_met = [false; 256];
    let is_new = |cell: &&str| match *cell.as_bytes() {
        [byte] => !std::mem::replace(&mut is_met[usize::from(byte)], true),
        _ => true,
    };
    cells.filter(is_new).collect()
}

pub(super) fn characters(text: &str) -> Vec<&str> {
    text.split_inclusive(|_| true).collect()
}

/// Whether these are the figures under our own picture.
pub(super) fn is_status(line: &str) -> bool {
    line.trim_start().starts_with("score ") && line.contains(", moves ")
}

/// Whether two letters stand together.
pub(super) fn has_word(text: &str) -> bool {
    (text.split(|letter: char| !letter.is_alphabetic())).any(|word| word.len() > 1)
}
