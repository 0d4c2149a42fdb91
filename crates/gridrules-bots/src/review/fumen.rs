//! Makes a position and a move of each page of a fumen.

use gridrules::notation::FumenPage;
use gridrules::tetris::{Piece, Streak};
use gridrules::{AnyGame, Board, Game, Spec, bail, ensure};

use super::report::{Counting, Moment};
use super::turn::{Found, Played, Turn};
use crate::Result;

/// The falling piece and the most previews that a preset shows.
const SHOWN_PIECES: usize = 6;
const EDITED: &str = "its field was edited, and that change has no grade";

/// The game that a fumen is taken to be played in.
pub(super) fn spec(given: Option<&Spec>) -> Result<Spec> {
    let mut spec = given.map_or_else(|| "tetris".parse(), |own| Ok(own.clone()))?;
    if spec.name == "tetris" && spec.options.get("preset").is_none() {
        spec.options = spec.options.preset("guideline");
    }
    let game = AnyGame::new(&spec)?;
    ensure!(
        game.rows_cleared().is_some() && game.cols() == 10,
        Spec,
        "a fumen is for tetris with 10 columns, not {spec}"
    );
    Ok(spec)
}

pub(super) struct Follower {
    spec: Spec,
    /// What the last move left, which a fumen does not store.
    streak: Option<Streak>,
}

impl Follower {
    pub(super) fn new(spec: Spec) -> Self {
        Self { spec, streak: None }
    }

    pub(super) fn take(&mut self, index: usize, pages: &[FumenPage]) -> Vec<Found> {
        let (at, page) = (Moment::of(Counting::Pages, index), &pages[index]);
        let mut found = Vec::from_iter(page.is_edited.then(|| Found::skipped(at, EDITED)));
        if let Some(piece) = page.piece.filter(|_| page.locks) {
            found.push(match self.turn(at, piece, &pages[index..]) {
                Ok(turn) => Found::Turn(turn),
                Err(error) => {
                    self.streak = Some(Streak::default());
                    Found::skipped(at, error)
                }
            });
        }
        found
    }

    /// The move on the first of these pages.
    fn turn(
        &mut self,
        at: Moment,
        (piece, cells): (Piece, [(i32, i32); 4]),
        pages: &[FumenPage],
    ) -> Result<Turn> {
        let (page, dealt) = (&pages[0], AnyGame::new(&self.spec)?);
        let has_hold = dealt.any_position().guideline().is_some();
        let (queue, hold) = pieces(piece, pages, has_hold);
        let letters = |pieces: &[Piece]| String::from_iter(pieces.iter().map(|own| own.letter()));
        let mut options = self.spec.options.clone().set("queue", letters(&queue));
        options = match hold {
            Some(hold) => options.set("hold", hold.letter()),
            None => options.without("hold"),
        };
        if let Some(Streak { combo, chain }) = self.streak.filter(|_| has_hold) {
            options = options.without("back_to_back");
            options = options.set("combo", combo).set("chain", chain);
        }
        let board = on_floor(&page.board, dealt.rows())?;
        let game = AnyGame::new(&Spec::new(&self.spec.name, options.board(board)))?;

        let lowered = game.rows() as i32 - page.board.rows() as i32;
        let (position, cells) = (game.any_position(), cells.map(|(r, c)| (r + lowered, c)));
        let there = (position.tetris()?.list_placements(has_hold).into_iter())
            .filter(|own| own.cells() == cells && own.holds() == (piece != queue[0]));
        // A fumen does not say how a piece arrived, so it gets the best spin.
        let Some(placement) = there.max_by_key(|own| own.spin()) else {
            bail!(Action, "its {} cannot get there", piece.letter());
        };
        if let Some(own) = position.guideline() {
            self.streak = Some(own.place(&placement, piece)?.0.streak());
        }
        let played = Played::Piece(placement, Some(queue.len()));
        Ok(Turn { at, game, played })
    }
}

/// The queue and the hold: those of a quiz that offers the piece, or else the pieces of these pages.
fn pieces(piece: Piece, pages: &[FumenPage], has_hold: bool) -> (Vec<Piece>, Option<Piece>) {
    let FumenPage { queue, hold, .. } = &pages[0];
    let from_hold = hold.or(queue.get(1).copied()).filter(|_| has_hold);
    if (queue.first()).is_some_and(|&first| first == piece || from_hold == Some(piece)) {
        return (queue.clone(), hold.filter(|_| has_hold));
    }
    let later = pages[1..].iter().filter(|page| page.locks);
    let later = later.filter_map(|page| Some(page.piece?.0));
    let queue = [piece].into_iter().chain(later).take(SHOWN_PIECES);
    (queue.collect(), None)
}

/// A page's stack, on a board of so many rows.
fn on_floor(field: &Board, rows: usize) -> Result<Board> {
    let size = rows * field.cols();
    let (above, kept) = (field.cells()).split_at(field.cells().len().saturating_sub(size));
    ensure!(
        above.iter().all(|&cell| cell == 0),
        Board,
        "its stack is higher than the game's {rows} rows"
    );
    let cells = [&vec![0; size - kept.len()], kept].concat();
    Board::new(rows, field.cols(), &cells)
}
