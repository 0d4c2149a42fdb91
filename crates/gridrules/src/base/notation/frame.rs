//! Takes off what spreadsheets and pandas put around a board: blank margins, a header and an index.

use super::lines::Line;
use super::{Mark, Reader, Row, Table};
use crate::base::Result;
use crate::base::board_text::{span, whole_number};
use crate::base::error::bail;

/// So many cells do not count up from 0 by chance.
const LONG_COUNT: usize = 6;
/// So many seldom do.
const SHORT_COUNT: usize = 4;

impl Reader<'_> {
    pub(super) fn unframed(&self, mut lines: Vec<Line>) -> Result<Table> {
        let warnings = self.remove_labels(&mut lines);
        self.remove_margins(&mut lines)?;
        let rows = (lines.iter()).map(|line| Row::read(line.place, &line.cells, self.notation));
        let table = Table::checked(rows.collect::<Result<_>>()?)?;
        Ok(Table { warnings, ..table })
    }

    /// Gives a warning for labels that might have been cells.
    fn remove_labels(&self, lines: &mut Vec<Line>) -> Vec<String> {
        let [header, body @ ..] = &lines[..] else {
            return Vec::new();
        };
        let Some(last) = body.last() else {
            return Vec::new();
        };
        let (rows, cols) = (lines.len(), last.cells.len());
        // Pandas leaves the corner blank, or with spaces out.
        let names = match header.cells.split_first() {
            Some((&"", names)) => Some(names),
            Some((name, names)) if !self.is_cell(name) && counts(names.iter().copied(), 0) => {
                Some(names)
            }
            _ => Some(&header.cells[..]).filter(|names| names.len() + 1 == cols),
        };
        let is_both = names.is_some_and(|names| {
            let is_counted =
                |from| counts(index(body), from) && counts(names.iter().copied(), from);
            let is_indexed = counts(index(body), 0) || counts(index(body), 1);
            is_counted(0) && cols > 2 && names.len() + 1 == cols
                || is_counted(1) && rows.min(cols) > 3 && (rows, cols) != self.size
                || is_indexed && self.are_names(names, body)
        });
        if is_both || self.are_names(&header.cells, body) && header.cells.len() == cols {
            lines.remove(0);
            if is_both {
                remove_index(lines);
            }
            return Vec::new();
        }

        let inner = || body.iter().flat_map(|line| line.cells.iter().skip(1));
        let is_lettered = inner().any(|cell| self.is_symbol(cell)) && !inner().any(is_positive);
        let is_certain = |count: usize| count > self.notation.numbers || is_lettered && count > 2;
        let is_label = |count: usize, (fewer_rows, fewer_cols)| {
            let is_likely = count >= LONG_COUNT || self.is_usual(fewer_rows, fewer_cols);
            last.text.trim().len() > cols
                && (is_certain(count) || is_likely && !self.is_usual(rows, cols))
        };
        let place = header.place;
        let [is_header_certain, is_index_certain] = [cols, rows].map(is_certain);
        let (is_certain, what) = if counts(header.cells.iter().copied(), 0)
            && is_label(cols, (rows - 1, cols))
        {
            lines.remove(0);
            (is_header_certain, "this line for a header")
        } else if counts(index(lines), 0) && cols > 1 && is_label(rows, (rows, cols - 1)) {
            remove_index(lines);
            (is_index_certain, "the first column for an index")
        } else {
            let may_be_label = cols >= SHORT_COUNT && counts(header.cells.iter().copied(), 0)
                || rows >= SHORT_COUNT && counts(index(lines), 0);
            let warning = format!(
                "{place}: read 0, 1, 2, 3 and so on as cells; if they are a header or an index, remove them"
            );
            return Vec::from_iter((may_be_label && !self.is_usual(rows, cols)).then_some(warning));
        };
        let warning =
            format!("{place}: took {what}; to keep it, give the rows and cols in the spec");
        Vec::from_iter((!is_certain).then_some(warning))
    }

    /// Whether these are names of columns, above a body of numbers.
    fn are_names(&self, names: &[&str], body: &[Line]) -> bool {
        let mut cells = body.iter().flat_map(|line| &line.cells);
        let is_name =
            |name: &&str| name.starts_with(char::is_alphabetic) && name.parse::<f64>().is_err();
        let is_parted = body[0].text.trim().len() > body[0].cells.len();
        is_parted
            && names.len() > 1
            && names.iter().all(is_name)
            && names.windows(2).all(|two| two[0] != two[1])
            && !cells.clone().any(|cell| self.is_symbol(cell))
            && cells.any(is_positive)
    }

    fn is_symbol(&self, cell: &str) -> bool {
        matches!(Mark::read(cell, self.notation), Some(Mark::Symbol(_)))
    }

    fn remove_margins(&self, lines: &mut Vec<Line>) -> Result<()> {
        let written = lines.iter().enumerate().flat_map(|(row, line)| {
            let cols = (0..line.cells.len()).filter(|&col| !line.cells[col].is_empty());
            cols.map(move |col| (row, col))
        });
        let rows = span(written.clone().map(|(row, _)| row));
        let cols = span(written.map(|(_, col)| col));
        let inner = |line: &Line| cols.start.min(line.cells.len())..cols.end.min(line.cells.len());
        let cells = (lines[rows.clone()].iter()).flat_map(|line| &line.cells[inner(line)]);
        let has_blank = cells.clone().any(|cell| cell.is_empty());
        let is_empty =
            |cell: &&str| matches!(whole_number(cell), Some(-1 | 0)) || matches!(*cell, "." | "_");
        let writes_empty_cells = !has_blank && cells.clone().any(is_empty);

        let width = lines
            .iter()
            .fold(0, |width, line| line.cells.len().max(width));
        let size = (lines.len(), width);
        if (rows.len(), cols.len()) == size || size == self.size && !writes_empty_cells {
            return Ok(());
        }
        let ends_in_commas = (rows.len(), cols.clone()) == (size.0, 0..width - 1);
        if !(writes_empty_cells
            || ends_in_commas && (!has_blank || (size.0, cols.end) == self.size))
        {
            let place = lines[0].place;
            bail!(
                Board,
                "{place}: a row or column at the board's edge is all blank: remove it with its \
                 delimiters or, if it is part of the board, write 0 in the blank cells"
            );
        }
        lines.truncate(rows.end);
        lines.drain(..rows.start);
        for line in lines {
            line.cells = line.cells[inner(line)].to_vec();
        }
        Ok(())
    }
}

fn is_positive(cell: &&str) -> bool {
    whole_number(cell).is_some_and(|number| number > 0)
}

fn index<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = &'a str> {
    lines.iter().map(|line| line.cells[0])
}

fn remove_index(lines: &mut [Line]) {
    for line in lines {
        line.cells.remove(0);
    }
}

fn counts<'a>(labels: impl Iterator<Item = &'a str>, from: usize) -> bool {
    (labels.zip(from..)).all(|(label, number)| label == number.to_string())
}
