//! Draws boards and pieces. Whatever a colour tells, a character tells too.

use gridrules::tetris::{Piece, Placement, Versus};
use gridrules::{AnyGame, Game, Hint, Session, Tile};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};

use super::text::{Block, framed, gap};

pub const POINTING_CELL_WIDTH: usize = 3;

type Rgb = [u8; 3];

const WHITE: Rgb = [0xff; 3];
const BLACK: Rgb = [0; 3];
const EMPTY_INK: Rgb = [0x5c, 0x63, 0x70];
const LANDING_LABEL: &str = ":";

pub fn sliding_board(game: &AnyGame, is_roomy: bool) -> Block {
    let tiles = game.tiles();
    let least = if is_roomy { 8 } else { 6 };
    let size = tiles
        .iter()
        .map(|tile| tile.label.len())
        .fold(least, usize::max);
    let strip = |row: &[Tile], text: fn(&Tile) -> &str| -> Line<'static> {
        let cell = |tile| {
            [
                Span::styled(format!("{:^size$}", text(tile)), style(tile)).bold(),
                gap(1),
            ]
        };
        [gap(1)]
            .into_iter()
            .chain(row.iter().flat_map(cell))
            .collect()
    };
    let rows = tiles.chunks(game.cols()).map(|row| match is_roomy {
        true => vec![strip(row, |_| ""), strip(row, label), strip(row, |_| "")],
        false => vec![strip(row, label)],
    });
    framed(Vec::from_iter(rows).join(&Line::from(gap((size + 1) * game.cols() + 1))))
}

pub fn pointing_board(session: &Session, with_cursor: bool) -> Block {
    let (game, cursor) = (session.game(), session.cursor().filter(|_| with_cursor));
    let doomed = cursor
        .and_then(|cell| game.would_remove(cell).ok())
        .unwrap_or_default();
    let hinted = session.hint().map(|hint| hint.actions[0]);
    let span = |(cell, tile): (usize, &Tile)| {
        let is_cursor = cursor == Some(cell);
        let (left, right, style) = match () {
            () if hinted == Some(cell) => ('>', '<', lit(tile, if is_cursor { 65 } else { 45 })),
            () if is_cursor => ('[', ']', lit(tile, 65)),
            () if doomed.contains(&cell) => ('(', ')', lit(tile, 45)),
            () => (' ', ' ', style(tile)),
        };
        Span::styled(format!("{left}{}{right}", label(tile)), style)
    };
    framed(rows(
        game,
        &Vec::from_iter(game.tiles().iter().enumerate().map(span)),
    ))
}

/// A Tetris board, which is open at the top.
pub fn well(game: &impl Game, hint: Option<&Hint>, aimed: Option<Placement>) -> Block {
    let tiles = game.tiles();
    let mut spans = Vec::from_iter(tiles.iter().map(mino));
    let hinted = hint.map_or(&[][..], |hint| &hint.cells);
    for &cell in hinted {
        spans[cell] = Span::styled("<>", lit(&tiles[cell], 25));
    }
    if let Some(aimed) = aimed {
        let shown = aimed.cells().into_iter().filter(|&(row, _)| row >= 0);
        let cells =
            Vec::from_iter(shown.map(|(row, col)| row as usize * game.cols() + col as usize));
        let marks = if cells == hinted { "<>" } else { "@@" };
        for cell in cells {
            spans[cell] = Span::styled(marks, lit(&aimed.piece().tile(), 35));
        }
    }
    framed(rows(game, &spans[game.hidden_rows() * game.cols()..])).split_off(1)
}

/// A [`well`] whose left wall is the meter of the garbage that waits.
pub fn with_meter(mut well: Block, waiting_rows: u32) -> Block {
    let tile = Versus::meter_tile();
    for line in well.iter_mut().rev().skip(1).take(waiting_rows as usize) {
        line.spans[0] = Span::styled(tile.label.clone(), style(&tile));
    }
    well
}

/// A piece as it spawns, on two lines.
pub fn piece(piece: Option<Piece>) -> [Line<'static>; 2] {
    let cell = |row, col| match piece {
        Some(piece) if piece.shape().contains(&(row, col)) => mino(&piece.tile()),
        _ => gap(2),
    };
    [0, 1].map(|row| (0..4).map(|col| cell(row, col)).collect())
}

fn mino(tile: &Tile) -> Span<'static> {
    match tile.label.as_str() {
        "" => Span::styled(" .", style(tile)),
        LANDING_LABEL => Span::styled(LANDING_LABEL.repeat(2), style(tile)),
        // A stack of letters is hard to read, so where there is colour they are only a texture.
        label => Span::styled(
            label.repeat(2),
            colors(mixed(tile.fill, BLACK, 12), tile.fill),
        ),
    }
}

fn label(tile: &Tile) -> &str {
    if tile.label.is_empty() {
        "."
    } else {
        &tile.label
    }
}

fn style(tile: &Tile) -> Style {
    colors(
        if tile.label.is_empty() {
            EMPTY_INK
        } else {
            tile.ink
        },
        tile.fill,
    )
}

/// A highlight. A tile keeps its hue, and a cell with none stays dark, so that neither looks like the other.
fn lit(tile: &Tile, percent: u16) -> Style {
    match tile.label.as_str() {
        "" | LANDING_LABEL => colors(WHITE, mixed(tile.fill, WHITE, percent / 3)).bold(),
        _ => colors(BLACK, mixed(tile.fill, WHITE, percent)).bold(),
    }
}

fn mixed(own: Rgb, other: Rgb, percent: u16) -> Rgb {
    [0, 1, 2].map(|at| {
        ((u16::from(own[at]) * (100 - percent) + u16::from(other[at]) * percent) / 100) as u8
    })
}

fn colors(ink: Rgb, fill: Rgb) -> Style {
    Style::new().fg(Color::from(ink)).bg(Color::from(fill))
}

fn rows(game: &impl Game, cells: &[Span<'static>]) -> Block {
    cells
        .chunks(game.cols())
        .map(|row| row.to_vec().into())
        .collect()
}
