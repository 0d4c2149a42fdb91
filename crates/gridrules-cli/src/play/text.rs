//! Blocks of styled text, and ways to put them together.

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span};

pub type Block = Vec<Line<'static>>;

const FAINT: Style = Style::new().fg(Color::Rgb(0x8a, 0x8f, 0x9c));

pub fn faint(text: impl Into<String>) -> Span<'static> {
    Span::styled(text.into(), FAINT)
}

pub fn strong(text: impl Into<String>) -> Span<'static> {
    Span::styled(text.into(), Modifier::BOLD)
}

pub fn gap(columns: usize) -> Span<'static> {
    " ".repeat(columns).into()
}

pub fn width(block: &Block) -> usize {
    block.iter().map(Line::width).max().unwrap_or(0)
}

pub fn side_by_side(blocks: impl IntoIterator<Item = Block>, between: usize) -> Block {
    let (mut rows, mut left) = (Block::new(), 0);
    for block in blocks {
        rows.resize(rows.len().max(block.len()), Line::default());
        let next = left + width(&block) + between;
        for (row, line) in rows.iter_mut().zip(block) {
            row.push_span(gap(left - row.width()));
            row.spans.extend(line);
        }
        left = next;
    }
    rows
}

pub fn framed(block: Block) -> Block {
    let rule = "─".repeat(width(&block));
    let sides = |line: Line<'static>| {
        [faint("│")]
            .into_iter()
            .chain(line)
            .chain([faint("│")])
            .collect()
    };
    let (top, bottom) = (faint(format!("┌{rule}┐")), faint(format!("└{rule}┘")));
    [top.into()]
        .into_iter()
        .chain(block.into_iter().map(sides))
        .chain([bottom.into()])
        .collect()
}

/// ASCII words in bold, on lines of at most so many columns.
pub fn wrapped(text: &str, columns: usize) -> Block {
    let (mut rest, mut lines) = (text, Block::new());
    while rest.len() > columns {
        let (line, after) = rest.split_at(rest[..=columns].rfind(' ').unwrap_or(columns));
        lines.push(strong(line).into());
        rest = after.trim_start();
    }
    lines.push(strong(rest).into());
    lines
}
