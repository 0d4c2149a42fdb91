//! Finds the boards among lines of text: their headings, and where one ends and the next begins.

use super::headings::Block;
use super::lines::{Item, Line};
use super::{Count, Reader, Table};
use crate::base::Result;
use crate::base::error::ensure;

/// A board or more.
enum Part<'a> {
    Code(Table),
    /// Blocks with only blank lines between them.
    Blocks(Vec<Block<'a>>),
}

impl Reader<'_> {
    pub(super) fn laid_out(&self, text: &str, count: Count) -> Result<Vec<Table>> {
        let lines = self.plain_lines(text);
        let mut items = self.items(&lines);
        // Only between boards does a comment count as a gap.
        items.retain(|item| count == Count::Any || !matches!(item, Item::Comment));
        let mut tables = Vec::new();
        for part in self.parts(items)?.into_iter().rev() {
            match part {
                Part::Code(table) => tables.push(table),
                Part::Blocks(mut blocks) => {
                    blocks.reverse();
                    blocks.iter_mut().for_each(|block| block.rows.reverse());
                    tables.extend(self.boards_of(blocks, count)?);
                }
            }
        }
        ensure!(
            !tables.is_empty(),
            Board,
            "expected a board, but the text has no row"
        );
        Ok(tables)
    }

    /// From the last to the first, since a heading is told by the rows below it.
    fn parts<'a>(&self, mut items: Vec<Item<'a>>) -> Result<Vec<Part<'a>>> {
        let is_gap = |item: &Item| !matches!(item, Item::Line(_));
        let (mut parts, mut gap_below, mut is_picture) = (Vec::new(), true, false);
        while let Some(item) = items.pop() {
            let gaps = (items.last().is_none_or(is_gap), gap_below);
            gap_below = is_gap(&item);
            match item {
                Item::Blank | Item::Comment => {}
                Item::Status => is_picture = true,
                Item::Code(place, word) => {
                    let table = (self.notation.code)(word, place).transpose()?;
                    parts.extend(table.map(Part::Code));
                }
                Item::Line(line) => {
                    self.add(line, gaps, is_picture, &mut parts);
                    is_picture = false;
                }
            }
        }
        Ok(parts)
    }

    /// `gaps` says whether there is one above the line, and one below it.
    fn add<'a>(
        &self,
        line: Line<'a>,
        gaps: (bool, bool),
        is_picture: bool,
        parts: &mut Vec<Part<'a>>,
    ) {
        let starting = |line| {
            let mut block = Block::default();
            block.is_picture = is_picture;
            block.add_above(line);
            block
        };
        match parts.last_mut().filter(|_| !is_picture) {
            Some(Part::Code(_)) if self.is_caption(line.text) => {}
            Some(Part::Blocks(blocks)) => {
                let below = blocks.last_mut().expect("a part has a block");
                if self.is_size(&line, gaps, below) {
                    (below.has_heading, below.has_height) = (true, line.text.trim().len() <= 2);
                } else if self.is_title(&line, gaps, below) {
                    below.has_heading = true;
                } else if below.has_heading || gaps.1 && below.is_picture {
                    parts.push(Part::Blocks(vec![starting(line)]));
                } else if gaps.1 {
                    blocks.push(starting(line));
                } else {
                    below.add_above(line);
                }
            }
            _ => parts.push(Part::Blocks(vec![starting(line)])),
        }
    }

    /// Blank lines part whole boards. Within one they are strays.
    fn boards_of(&self, blocks: Vec<Block>, count: Count) -> Result<Vec<Table>> {
        let is_double_spaced = blocks.iter().all(|block| block.rows.len() == 1);
        if blocks.len() == 1 || !is_double_spaced && (count == Count::Any || !self.are_one(&blocks))
        {
            return blocks.into_iter().map(|block| self.table(block)).collect();
        }
        let are_alike = have_one_height(&blocks);
        let may_be_boards = blocks.iter().filter(|block| block.rows.len() > 1).count() > 1;
        let joined = blocks.into_iter().reduce(|mut whole, block| {
            whole.rows.extend(block.rows);
            whole.is_picture |= block.is_picture;
            whole
        });
        let mut table = self.table(joined.expect("a part has a block"))?;
        if may_be_boards && (are_alike || !self.is_usual(table.rows.len(), table.cols())) {
            let (place, rows) = (table.place(), table.rows.len());
            let warning = format!("{place}: read {rows} rows as one board, across a blank line");
            table.warnings.push(warning);
        }
        Ok(vec![table])
    }

    fn are_one(&self, blocks: &[Block]) -> bool {
        let heights = || blocks.iter().map(|block| block.rows.len());
        let width = blocks[0].width();
        let is_whole = |rows| self.is_usual(rows, width);
        let is_empty = |line: &Line| {
            line.cells
                .iter()
                .all(|cell| matches!(*cell, "." | "_" | "0"))
        };
        let floats =
            |two: &[Block]| !two[0].rows.last().is_some_and(is_empty) && is_empty(&two[1].rows[0]);
        if self.notation.has_floor {
            if blocks.windows(2).any(floats) {
                return false;
            }
            // The lowest rows are a whole board however few, but digits are not written so.
            if !blocks.iter().any(Block::has_numbers) {
                return is_whole(heights().sum());
            }
        }
        heights().filter(|&rows| rows > 1).count() < 2
            || blocks.iter().all(|block| block.width() == width)
                && (is_whole(heights().sum())
                    || !have_one_height(blocks) && !heights().any(is_whole))
    }

    fn table(&self, block: Block) -> Result<Table> {
        let doubt = self
            .doubt_about_top(&block.rows)
            .filter(|_| !block.is_picture);
        let top = block.rows[0].place;
        let mut table = self.unframed(block.rows)?;
        if table.place() == top {
            table.warnings.extend(doubt);
        }
        if block.is_picture {
            (table.meaning, table.is_lowest_part) = (self.notation.picture, Some(false));
        } else if block.has_height {
            table.is_lowest_part = Some(true);
        } else if let ((rows, cols), height) = (self.size, table.rows.len())
            && (table.cols(), height % rows) == (cols, 0)
            && height > rows
            && !self.notation.has_floor
        {
            table.warnings.push(format!(
                "{top}: read {height} rows as one board; a blank line would part boards of {rows}"
            ));
        }
        Ok(table)
    }
}

fn have_one_height(blocks: &[Block]) -> bool {
    (blocks.iter()).all(|block| block.rows.len() == blocks[0].rows.len())
}
