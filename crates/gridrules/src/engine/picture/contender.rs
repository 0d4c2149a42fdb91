//! One side of the picture of a match.

use super::lettering::Lettering;
use super::{Color, MARGIN, Picture, Scene, cell_side};

const NAME: Lettering = Lettering::new(26, [240, 243, 250]);
const WINNER: Lettering = Lettering::new(26, [61, 187, 108]);
const NO_WINNER: Lettering = Lettering::new(26, [139, 148, 168]);
const TRACK: Color = [37, 42, 54];

const BANNER_HEIGHT: usize = 40;
const BASELINE: usize = 32;
const VERDICT_WIDTH: usize = 64;
const METER_WIDTH: usize = 8;

/// A board under its player's name and figures, with a meter beside it.
pub(crate) struct Contender<'a> {
    pub(crate) scene: Scene,
    pub(crate) name: &'a str,
    /// Empty until the end.
    pub(crate) verdict: &'a str,
    pub(crate) has_won: bool,
    pub(crate) figures: &'a [(&'a str, String)],
    /// How many rows of the meter are filled, and with what.
    pub(crate) meter: (usize, Color),
}

impl Contender<'_> {
    pub(crate) fn draw(&self) -> Picture {
        let mut board = Picture::framing(&self.scene, self.figures, false);
        let (side, (filled, fill)) = (cell_side(&self.scene), self.meter);
        for row in 0..self.scene.size().0 {
            let mut mark = Picture::blank(side - 2, METER_WIDTH);
            mark.pixels.fill(if row < filled { fill } else { TRACK });
            let top = board.height() - MARGIN - (row + 1) * side + 1;
            board.paste(&mark, top, MARGIN - METER_WIDTH - 2);
        }

        // A picture of its own keeps any name off the board.
        let mut banner = Picture::blank(BANNER_HEIGHT, board.width);
        let verdict_left = board.width - MARGIN - VERDICT_WIDTH;
        let room = verdict_left - MARGIN - 10;
        NAME.write(&mut banner, self.name, (BASELINE, MARGIN + 2), room);
        let lettering = if self.has_won { WINNER } else { NO_WINNER };
        let (verdict, at) = (self.verdict.to_uppercase(), (BASELINE, verdict_left));
        lettering.write(&mut banner, &verdict, at, VERDICT_WIDTH);

        let mut whole = Picture::blank(BANNER_HEIGHT + board.height(), board.width);
        whole.paste(&banner, 0, 0);
        whole.paste(&board, BANNER_HEIGHT, 0);
        whole
    }
}
