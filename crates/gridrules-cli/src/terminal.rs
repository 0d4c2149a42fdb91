//! Tables, progress bars and moving pictures. What is not a terminal gets plain text.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::Result;
use crossterm::cursor::{Hide, MoveToPreviousLine, Show};
use crossterm::execute;
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use gridrules::Board;
use gridrules::tetris::Piece;
use gridrules::words::grouped;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{signals, streams};

/// Names and their values, in two columns.
#[derive(Default)]
pub struct Table(Vec<(String, String)>);

impl Table {
    pub fn add(&mut self, name: impl Display, value: impl Display) -> &mut Self {
        self.0.push((name.to_string(), value.to_string()));
        self
    }
}

impl<N: Display, V: Display> FromIterator<(N, V)> for Table {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(lines: I) -> Self {
        Self(
            lines
                .into_iter()
                .map(|(name, value)| (name.to_string(), value.to_string()))
                .collect(),
        )
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let width = self
            .0
            .iter()
            .map(|(name, _)| name.len())
            .fold(0, usize::max);
        let lines = self
            .0
            .iter()
            .map(|(name, value)| format!("{name:<width$}  {value}"));
        f.write_str(&Vec::from_iter(lines).join("\n"))
    }
}

/// A number such as 1,234.5.
pub fn tenths(number: f64) -> String {
    grouped(format_args!("{number:.1}"))
}

/// A number to three digits or so, such as 1,235, 12, 12.3 or 0.0123.
pub fn figure(number: f64) -> String {
    let decimals = match number.fract() == 0.0 {
        true => 0,
        false => (2.0 - number.abs().log10().floor()).clamp(0.0, 6.0) as usize,
    };
    grouped(format_args!("{number:.decimals$}"))
}

/// A bar on stderr if that is a terminal, which vanishes when it is dropped. `units` is a plural.
pub fn progress_bar(total: u64, units: &str) -> ProgressBar {
    let template =
        format!("{{wide_bar}} {{human_pos}} of {{human_len}} {units}, {{eta}} left {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is well formed");
    ProgressBar::new(total)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

pub fn has_color() -> bool {
    io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A game or a match as text for stdout, in colour where that shows.
pub fn picture(game: &impl Display) -> String {
    if has_color() {
        format!("{game:#}")
    } else {
        game.to_string()
    }
}

/// A Tetris stack with its rows' numbers, and a star in each of the `marked` cells.
pub fn stack(board: &Board, marked: &[(i32, i32)]) -> String {
    let line = |(cells, row): (&[u8], i32)| {
        let label = |(&cell, col): (&u8, i32)| match usize::from(cell).checked_sub(1) {
            _ if marked.contains(&(row, col)) => " *".into(),
            Some(number) => format!(
                " {}",
                Piece::ALL.get(number).map_or('X', |piece| piece.letter())
            ),
            None => " .".into(),
        };
        let labels: String = cells.iter().zip(0..).map(label).collect();
        (board.rows() as i32 - row, labels)
    };
    let lines = board.iter_rows().zip(0..).map(line);
    let lines = lines.skip_while(|(_, labels)| labels.chars().all(|label| " .".contains(label)));
    Vec::from_iter(lines.map(|(height, labels)| format!("{height:>2} |{labels}"))).join("\n")
}

/// Draws each frame over the one before, on a terminal. The last one stays.
pub fn animate(mut frames: impl Iterator<Item = Result<String>>, per_second: f64) -> Result<()> {
    let (mut last, mut back) = (String::new(), String::new());
    let below = Clear(ClearType::FromCursorDown);
    signals::deferred(|| {
        // A line that wrapped would spoil the count of lines to go back over.
        _ = execute!(io::stdout(), Hide, DisableLineWrap);
        let shown = frames.try_for_each(|frame| {
            last = frame?;
            let (_, rows) = terminal::size()
                .ok()
                .filter(|size| size.1 > 1)
                .unwrap_or((80, 24));
            let lines = last.lines().take(usize::from(rows) - 1);
            let lines = Vec::from_iter(
                lines.map(|line| format!("{}{line}\n", Clear(ClearType::UntilNewLine))),
            );
            streams::write(format!("{back}{}{below}", lines.concat()).as_bytes())?;
            back = MoveToPreviousLine(lines.len() as u16).to_string();
            pause(Duration::from_secs_f64(1.0 / per_second))
        });
        _ = execute!(io::stdout(), Show, EnableLineWrap);
        shown.and(streams::say(format_args!("{back}{below}{last}")))
    })
}

/// Sleeps, but fails soon after a signal.
pub fn pause(time: Duration) -> Result<()> {
    let end = Instant::now() + time;
    loop {
        signals::check()?;
        match end.checked_duration_since(Instant::now()) {
            Some(left) => thread::sleep(left.min(Duration::from_millis(20))),
            None => return Ok(()),
        }
    }
}
