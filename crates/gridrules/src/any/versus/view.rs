//! A match as text and as pixels.

use std::fmt;

use super::Versus;
use crate::base::words::grouped;
use crate::base::{Tile, quote};
#[cfg(feature = "pictures")]
use crate::engine::picture::{Contender, Picture, Scene};
use crate::engine::text::write_row;
use crate::games::tetris::Piece;

const NAME_LETTERS: usize = 36;
/// A side's letters, of which the meter and the board take the first 21.
const SIDE_WIDTH: usize = 40;
const CELL_WIDTH: usize = 2;
const PANEL_WIDTH: usize = 16;

/// A match with its players' names, to show. `Display` gives text of under 80 columns, in colour with
/// `{:#}`.
///
/// Each side has a name, a board, the [figures](Versus::figures), a meter of the waiting garbage, and
/// at the end "won", "lost" or "draw".
///
/// ```
/// let mut versus = gridrules::tetris::Versus::new(&gridrules::Options::new())?;
/// versus.resign([true, false])?;
/// let text = versus.view(["Ann", "Bo"]).to_string();
/// assert!(text.starts_with("Ann") && text.contains("won"));
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct VersusView<'a> {
    versus: &'a Versus,
    names: [String; 2],
}

impl Versus {
    /// What players are called who have no names of their own.
    pub const NAMES: [&str; 2] = ["Player 1", "Player 2"];

    /// The match under these names. A long one is cut short, and what could drive a terminal is escaped.
    pub fn view(&self, names: [&str; 2]) -> VersusView<'_> {
        let names = names.map(|name| match quote::excerpt(name) {
            name if name.chars().count() <= NAME_LETTERS => name,
            name => format!("{name:.*}...", NAME_LETTERS - 3),
        });
        VersusView {
            versus: self,
            names,
        }
    }

    /// [`VersusView::draw`], of "Player 1" and "Player 2".
    #[cfg(feature = "pictures")]
    pub fn draw(&self) -> Picture {
        self.view(Self::NAMES).draw()
    }

    /// What is watched of each player, with its caption: the attack, the waiting rows, the lines, and
    /// the chain where the rules count one.
    pub fn figures(&self) -> [Vec<(&'static str, String)>; 2] {
        [0, 1].map(|player| {
            let position = self.games[player].position();
            let mut figures = vec![
                ("Attack", grouped(position.attack())),
                ("Waiting", grouped(self.defences()[player].waiting_rows())),
                ("Lines", grouped(position.lines())),
            ];
            let has_chain = position.rule_set().counts_chain();
            figures.extend(has_chain.then(|| ("Chain", grouped(position.chain()))));
            figures
        })
    }

    /// How a row of the meter of waiting garbage looks.
    pub fn meter_tile() -> Tile {
        Tile::new('#', 0xe5484d)
    }
}

impl VersusView<'_> {
    /// The sides as pixels. The picture's sides are even, and the same for every match.
    #[cfg(feature = "pictures")]
    pub fn draw(&self) -> Picture {
        let (versus, figures) = (self.versus, self.versus.figures());
        Picture::beside(&[0, 1].map(|player| {
            Contender {
                scene: Scene::of::<super::GuidelineRules>(versus.games[player].position()),
                name: &self.names[player],
                verdict: self.verdict(player),
                has_won: versus.winner() == Some(player),
                figures: &figures[player],
                meter: (self.waiting_rows(player), Versus::meter_tile().fill),
            }
            .draw()
        }))
    }

    fn verdict(&self, player: usize) -> &'static str {
        match self.versus.winner() {
            Some(winner) if winner == player => "won",
            Some(_) => "lost",
            None if self.versus.is_over() => "draw",
            None => "",
        }
    }

    fn waiting_rows(&self, player: usize) -> usize {
        self.versus.defences()[player].waiting_rows() as usize
    }

    /// The lines beside a board.
    fn panel(&self, player: usize) -> Vec<String> {
        let position = self.versus.games[player].position();
        let figures = &self.versus.figures()[player];
        let line =
            |(caption, figure): &(&str, String)| format!("{} {figure}", caption.to_lowercase());
        let mut lines = Vec::from_iter(figures.iter().map(line));
        lines.extend([
            String::new(),
            format!("hold {}", position.held().map_or('-', Piece::letter)),
            format!(
                "next {}",
                String::from_iter(position.queue().map(Piece::letter))
            ),
            format!("turns {}", grouped(self.versus.turns.len())),
            String::new(),
            self.verdict(player).to_owned(),
        ]);
        lines
    }
}

impl fmt::Display for VersusView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([first, second], games) = (&self.names, &self.versus.games);
        write!(f, "{first:SIDE_WIDTH$}{second}")?;
        let (rows, cols) = (games[0].rows(), games[0].cols());
        let top = games[0].rows_left_out().min(games[1].rows_left_out());
        let sides = [0, 1].map(|player| (games[player].tiles(), self.panel(player)));
        for row in top..rows {
            f.write_str("\n")?;
            for (player, (tiles, panel)) in sides.iter().enumerate() {
                match rows - row <= self.waiting_rows(player) {
                    true => write_row(f, &[Versus::meter_tile()], 1)?,
                    false => f.write_str("|")?,
                }
                write_row(f, &tiles[row * cols..][..cols], CELL_WIDTH)?;
                match panel.get(row - top).map_or("", String::as_str) {
                    line if player == 0 => write!(f, "  {line:PANEL_WIDTH$} ")?,
                    "" => {}
                    line => write!(f, "  {line}")?,
                }
            }
        }
        Ok(())
    }
}

/// Its [view](Versus::view), of "Player 1" and "Player 2".
impl fmt::Display for Versus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view(Self::NAMES).fmt(f)
    }
}
