//! Finds the boards in a text.
//!
//! Lines of cells that have one shape make a block. A line beside it that is nearly such a row joins
//! it, so that a slip is an error and never a lost row. All other lines are notes.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::lines::{Gap, Line, characters, distinct, has_word, is_status};
use super::{Origin, Reader, Table};
use crate::base::{Board, Result};

/// How much a block is like a board. Only the best of a text are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// One row or column of so many cells, which is more often a number or a word.
    Thin(usize),
    /// It follows a label such as `Moves:`, or is narrower than the well, as a preview is.
    Aside,
    Board,
}

impl Reader<'_> {
    /// The tables of a text, in its order.
    pub(super) fn find(&self, text: &str) -> Result<Vec<Table>> {
        let text = self.plain(text);
        let lines = self.lines(&text)?;
        let parts = |block| self.boards_in(block, &lines);
        let mut boards = Vec::from_iter(self.blocks(&lines).into_iter().flat_map(parts));
        let rank = |board: &Range<usize>| self.rank(&lines[board.clone()]);
        let best = boards.iter().filter_map(rank).max();
        if let Some(row) = self
            .lone_row(&boards, &lines)
            .filter(|_| best == Some(Rank::Board))
        {
            return Err(row
                .place
                .error("this row is no whole board: remove it, or the blank line beside it"));
        }
        boards.retain(|board| best.is_some() && rank(board) == best);
        boards.sort_by_key(|board| board.start);

        let note = |line: &Line| (line.place, line.text.to_owned());
        let (mut tables, mut notes) = (Vec::new(), Vec::from_iter(lines.iter().map(note)));
        let paragraphs = runs(0..lines.len(), |at| {
            lines[at].gap == Gap::Blank || lines[at].names_board()
        });
        let paragraph =
            |line: usize| &paragraphs[paragraphs.partition_point(|own| own.end <= line)];
        for (index, &Range { start, end }) in boards.iter().enumerate() {
            if !lines[start].tables.is_empty() {
                tables.extend(lines[start].tables.iter().cloned());
                continue;
            }
            let mut table = self.table(&lines[start..end])?;
            if let Some(status) = lines.get(end).filter(|line| is_status(line.text)) {
                (table.origin, table.notes) = (Origin::Picture, [note(status)].into());
            } else if start > 0 && lines[start - 1].text.trim().parse::<u8>().is_ok() {
                // Solution-finder's files start with the height of the stack.
                table.origin = Origin::Stack;
            }
            (start..end).for_each(|row| notes[row].1 = lines[row].beside.into());
            // Of several boards, each has the notes of a paragraph that it shares with no other.
            let own = paragraph(start).start..paragraph(end - 1).end;
            let is_alone = boards[..index]
                .last()
                .is_none_or(|before| before.end <= own.start)
                && boards
                    .get(index + 1)
                    .is_none_or(|after| after.start >= own.end);
            if boards.len() > 1 && is_alone {
                table.notes = [&notes[own], &table.notes[..]].concat().into();
            }
            tables.push(table);
        }
        if let [table] = &mut tables[..] {
            table.notes = [&notes, &table.notes[..]].concat().into();
        }
        Ok(tables)
    }

    /// A row that a stray blank line has parted from one of several boards.
    fn lone_row<'a, 'b>(
        &self,
        parts: &[Range<usize>],
        lines: &'a [Line<'b>],
    ) -> Option<&'a Line<'b>> {
        let pairs = parts
            .windows(2)
            .filter(|pair| self.takes_several && pair[0].end == pair[1].start);
        let mut both_ways = pairs.flat_map(|pair| [(&pair[0], &pair[1]), (&pair[1], &pair[0])]);
        both_ways.find_map(|(own, other)| {
            let is_thin = matches!(self.rank(&lines[own.clone()]), Some(Rank::Thin(_)));
            let (row, beside) = (&lines[own.start], &lines[other.end - 1]);
            (is_thin && own.len() == 1 && other.len() > 1 && row.shape() == beside.shape())
                .then_some(row)
        })
    }

    /// Grows the largest run of like rows first.
    fn blocks(&self, lines: &[Line]) -> Vec<Range<usize>> {
        let is_row = |at: usize| lines[at].is_clean && !lines[at].is_labelled;
        let goes_on =
            |at| is_row(at - 1) && is_row(at) && lines[at - 1].shape() == lines[at].shape();
        let mut runs = runs(0..lines.len(), |at| !goes_on(at));
        runs.retain(|run| lines[run.start].is_clean || !lines[run.start].tables.is_empty());
        let size = |run: &Range<usize>| Reverse(run.len() * lines[run.start].cells.len());
        runs.sort_by_key(|run| (lines[run.start].is_labelled, size(run)));

        let (mut blocks, mut is_taken) = (Vec::new(), vec![false; lines.len()]);
        for Range { mut start, mut end } in runs {
            let (run, last) = (&lines[start..end], end - 1);
            let seen = distinct(run.iter().flat_map(Line::written));
            let is_lone = |at| !(at > 0 && goes_on(at) || at + 1 < lines.len() && goes_on(at + 1));
            let joins = |at: usize, gap: Gap| {
                let (line, row) = (&lines[at], &run[0]);
                let is_near = is_lone(at) && line.cells.len().abs_diff(row.cells.len()) < 2;
                // A paste may end within a row.
                let is_cut = at > last
                    && gap == Gap::None
                    && is_row(at)
                    && (at + 1 == lines.len() || !self.takes_several)
                    && !self.is_usual(run.len(), row.cells.len())
                    && !line.written().any(|cell| is_new(cell, &seen));
                let stands_alone = row.is_labelled && !row.is_announced || !row.tables.is_empty();
                !(is_taken[at] || stands_alone || !line.tables.is_empty())
                    && (gap == Gap::None || is_near || line.shape() == row.shape())
                    && (is_cut
                        || self.resembles(line, run, &seen)
                        || self.ends_as_row(line, run, &seen))
            };
            while start > 0 && !is_taken[start] && joins(start - 1, lines[start].gap) {
                start -= 1;
            }
            while end < lines.len() && !is_taken[start] && joins(end, lines[end].gap) {
                end += 1;
            }
            blocks.extend((!is_taken[start]).then_some(start..end));
            is_taken[start..end].fill(true);
        }
        blocks
    }

    /// Whether the line is a row like those of the run, which has the cells `seen`, but for a slip.
    fn resembles(&self, line: &Line, run: &[Line], seen: &BTreeSet<&str>) -> bool {
        let ((is_compact, width), count) = (run[0].shape(), line.written().count());
        let is_strange =
            |cell: &&str| !self.is_cell(cell) || self.takes_any_letter() && is_new(cell, seen);
        let slips = Vec::from_iter(line.written().filter(is_strange));
        let (kinds, has_word) = (BTreeSet::from_iter(&slips).len(), has_word(line.text));
        // Split as the rows are, since spaces may have been meant as cells.
        let alike = match is_compact {
            true => characters(line.text),
            false => line.text.split_whitespace().collect(),
        };
        let starts_as_row = alike.len() >= width.max(3) && !alike[..width].iter().any(is_strange);
        let is_header = line.cells.len() == width && count + 1 == width && line.cells[0].is_empty();
        if line.is_labelled || line.shape() != run[0].shape() && is_size(line, run) {
            line.is_labelled && starts_as_row
        } else if starts_as_row
            || is_header
            || self.is_blocks(line.text)
            || !is_compact && !has_word && alike.len() == width
        {
            true
        } else if line.is_compact != is_compact {
            slips.is_empty() && count == width && line.text.trim() != self.name
        } else if line.is_clean {
            line.cells.len() == width || 2 * kinds < count || count < 3
        } else {
            let is_one_slip =
                kinds == 1 && (slips.len() < count && count >= width.max(3) || !has_word);
            line.cells.len().abs_diff(width) < 2 && (is_one_slip || 4 * slips.len() <= count)
        }
    }

    /// Whether a row follows a label or other words, where figures or a queue might.
    fn ends_as_row(&self, line: &Line, run: &[Line], seen: &BTreeSet<&str>) -> bool {
        let (is_compact, width) = run[0].shape();
        let cells = match (line.is_labelled, is_compact) {
            (true, _) => line.cells.clone(),
            (_, true) => characters(line.text.split_whitespace().last().unwrap_or("")),
            (_, false) => line.cells[line.cells.len().saturating_sub(width)..].to_vec(),
        };
        let is_exact = cells.len() == width && self.known(&cells) == width;
        let is_alike = line.is_compact == is_compact;
        if line.is_labelled && (line.is_announced || !line.is_clean || !is_alike) {
            let is_near = cells.len().abs_diff(width) < 2 && self.known(&cells) > 2.max(width / 2);
            return line.is_announced && is_alike && (is_exact || is_near);
        }
        let is_familiar = cells.iter().any(|cell| seen.contains(cell));
        let is_figure = is_compact && cells.concat().parse::<u64>().is_ok() && cells[0] != "0";
        let is_missed = match self.notation.has_floor {
            true => cells.iter().any(|cell| [".", "_", "0"].contains(cell)),
            false => line.is_labelled || self.is_usual(run.len() + 1, width),
        };
        is_exact && is_familiar && is_missed && !is_figure && !self.is_usual(run.len(), width)
    }

    /// Blank lines and rules part whole boards. Within one they are strays, or its grid.
    fn boards_in(&self, block: Range<usize>, lines: &[Line]) -> Vec<Range<usize>> {
        let height =
            |part: &Range<usize>| part.clone().filter(|&at| lines[at].is_written()).count();
        let tall = |parts: &[Range<usize>]| parts.iter().filter(|part| height(part) > 1).count();
        let ruled = |part: Range<usize>| {
            let parts = runs(part.clone(), |at| lines[at].gap == Gap::Rule);
            if tall(&parts) > 1 { parts } else { vec![part] }
        };
        let is_parted = |at: usize| lines[at].gap == Gap::Blank || lines[at].names_board();
        let parts = Vec::from_iter(runs(block.clone(), is_parted).into_iter().flat_map(ruled));
        let width = lines[block.end - 1].cells.len();
        let is_whole = |part: &Range<usize>| self.is_usual(part.len(), width);
        let are_uneven = parts.iter().any(|part| part.len() != parts[0].len());
        let has_stray = tall(&parts) == 1 || are_uneven && !parts.iter().any(is_whole);
        // A stack is a whole board, however few its rows.
        let is_one = is_whole(&block) || has_stray && !self.notation.has_floor;
        match tall(&parts) == 0 || is_one && !self.takes_several {
            true => vec![block],
            false => parts,
        }
    }

    fn rank(&self, board: &[Line]) -> Option<Rank> {
        let (line, width) = (&board[0], board.iter().map(|line| line.cells.len()).max()?);
        let is_whole = !line.tables.is_empty() || self.folded_width(width).is_some();
        let is_aside = line.is_labelled && !line.names_board();
        Some(match self.notation.has_floor {
            _ if is_whole && is_aside && has_word(line.text) => Rank::Aside,
            _ if is_whole => Rank::Board,
            _ if line.is_labelled && !line.is_announced && board.len() == 1 => return None,
            true if width >= self.size.1 => Rank::Board,
            _ if board.len().min(width) == 1 => Rank::Thin(board.len() * width),
            true => Rank::Aside,
            false => Rank::Board,
        })
    }
}

/// Whether the cell has letters, and is none of those `seen`.
fn is_new(cell: &str, seen: &BTreeSet<&str>) -> bool {
    cell.contains(char::is_alphabetic) && !seen.contains(cell)
}

/// Whether the line is the run's size, as `3 x 4` or `15 15 5` may be, or far too short for a row.
fn is_size(line: &Line, run: &[Line]) -> bool {
    // No board is taller, so a long run is not searched again for each line.
    let below = run.iter().take(2 * Board::MAX_SIDE).skip(1);
    let rows = 1 + below.take_while(|row| row.gap < Gap::Blank).count();
    let cols = run[0].cells.len();
    let words = line.text.split([' ', '\t', ',', ';', 'x', '"']);
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let sizes = Vec::from_iter(words.iter().map_while(|word| word.parse().ok()));
    let fits = sizes.starts_with(&[rows, cols]) || sizes.starts_with(&[cols, rows]);
    let is_short = |first: &&str| first.len() < 3 && 2 * first.len().max(words.len()) < cols;
    sizes.len() == words.len() && sizes.len() < 4 && (fits || words.first().is_some_and(is_short))
}

/// Splits the range before each index that `starts` a run.
fn runs(range: Range<usize>, starts: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let indices = Vec::from_iter(range);
    let runs = indices.chunk_by(|_, &at| !starts(at));
    runs.map(|run| run[0]..run[0] + run.len()).collect()
}
