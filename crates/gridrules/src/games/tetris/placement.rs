//! Where a piece locks, in any preset.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::features::Stack;
use super::matrix::Matrix;
use super::piece::{Piece, Placed, SHAPES, ascending};
use super::spin::Spin;
use crate::base::error::{bail, ensure};
use crate::base::{Error, ErrorKind, Result};

/// The board of the preset `placements`, whose actions number the places. A piece whose top is higher
/// than the first row locks out of sight, and has no action.
pub(super) const FIRST_ACTION_ROW: usize = 16;
pub(super) const ACTION_ROWS: usize = 24;
const ACTION_COLS: usize = 10;
pub(super) const NUM_PLACEMENTS: usize = 2 * 4 * ACTION_ROWS * ACTION_COLS;

/// Whether an action holds, its turns, and the row of its topmost cell and column of its leftmost.
#[inline]
pub(super) fn parts_of_action(action: usize) -> (bool, usize, (usize, usize)) {
    let (rows, col) = (action / ACTION_COLS, action % ACTION_COLS);
    let (plane, row) = (rows / ACTION_ROWS, rows % ACTION_ROWS);
    (plane >= 4, plane % 4, (FIRST_ACTION_ROW + row, col))
}

/// Where a piece locks, and with what spin. Two are equal when their piece, cells, spin and hold are.
///
/// [`TetrisPosition`] lists a position's, with their keys and features.
#[derive(Clone, Copy)]
pub struct Placement {
    pub(super) piece: Piece,
    /// Clockwise, in [`SHAPES`].
    pub(super) turns: u8,
    /// The row of its lowest cell, and the column of its leftmost.
    pub(super) bottom: i8,
    pub(super) left: i8,
    pub(super) spin: Spin,
    pub(super) hold: bool,
}

impl Placement {
    #[inline(always)]
    pub(super) fn at(
        piece: Piece,
        turns: usize,
        (bottom, left): (usize, usize),
        hold: bool,
    ) -> Self {
        Self {
            piece,
            turns: turns as u8,
            bottom: bottom as i8,
            left: left as i8,
            spin: Spin::None,
            hold,
        }
    }

    /// With no spin or hold, on the cells of a piece in any preset's pose.
    #[inline]
    pub(super) fn covering(piece: Piece, at: Placed) -> Self {
        let mut masks = SHAPES[piece as usize].iter().map(|shape| shape.mask);
        let turns = masks.position(|mask| mask == at.shape.mask);
        let place = (at.bottom() as usize, at.left() as usize);
        Self::at(
            piece,
            turns.expect("the shape is the piece's"),
            place,
            false,
        )
    }

    /// Undoes [`Self::action`], but for the spin. `piece` is told whether the action holds.
    #[inline]
    pub(super) fn of_action(action: usize, piece: impl FnOnce(bool) -> Piece) -> Self {
        let (hold, turns, (top, left)) = parts_of_action(action);
        let piece = piece(hold);
        let shape = &SHAPES[piece as usize][turns];
        let bottom = top + (shape.bottom - shape.top) as usize;
        Self::at(piece, turns, (bottom, left), hold)
    }

    #[inline(always)]
    pub(super) fn placed(&self) -> Placed {
        let shape = &SHAPES[self.piece as usize][usize::from(self.turns % 4)];
        Placed {
            shape,
            row: (self.bottom - shape.bottom).into(),
            col: (self.left - shape.left).into(),
        }
    }

    /// The piece.
    pub fn piece(&self) -> Piece {
        self.piece
    }

    /// Its cells as (row, column), in ascending order and before any row clears. A row above the
    /// board is negative.
    #[inline]
    pub fn cells(&self) -> [(i32, i32); 4] {
        let (at, mut rest) = (self.placed(), self.placed().shape.mask);
        std::array::from_fn(|_| {
            let bit = rest.trailing_zeros() as i32;
            rest &= rest.wrapping_sub(1);
            (at.top() + bit / 16, at.left() + bit % 16)
        })
    }

    /// What the lock counts as.
    pub fn spin(&self) -> Spin {
        self.spin
    }

    /// Whether it places the piece that hold brings.
    pub fn holds(&self) -> bool {
        self.hold
    }

    /// On the board of `guideline`, the action that locks these cells in the preset `placements`:
    /// `((hold * 4 + turns) * 24 + row - 16) * 10 + col`. A piece that reaches above row 16 has none.
    #[inline]
    pub fn action(&self) -> Option<usize> {
        let plane = usize::from(4 * u8::from(self.hold) + self.turns);
        let row = usize::try_from(self.placed().top() - FIRST_ACTION_ROW as i32).ok()?;
        let col = Some(self.left as usize).filter(|&col| col < ACTION_COLS)?;
        Some((plane * ACTION_ROWS + row) * ACTION_COLS + col)
    }

    /// Refuses one of another piece, or one that does not rest on these cells.
    #[inline]
    pub(super) fn check_rests<const ROWS: usize, const COLS: usize>(
        &self,
        piece: Option<Piece>,
        matrix: &Matrix<ROWS, COLS>,
    ) -> Result<()> {
        let at = self.placed();
        let is_inside =
            (at.bottom() as usize) < matrix.rows() && (at.right() as usize) < matrix.cols();
        let below = Placed {
            row: at.row + 1,
            ..at
        };
        match piece == Some(self.piece) && is_inside && matrix.fits(at) && !matrix.fits(below) {
            true => Ok(()),
            false => Err(self.refusal()),
        }
    }

    #[cold]
    pub(super) fn refusal(&self) -> Error {
        let message = format_args!("the falling piece has no such placement: {self:?}");
        Error::new(ErrorKind::Action, message)
    }

    #[inline]
    fn identity(&self) -> (i8, i8, Spin, bool, u64) {
        let mask = self.placed().shape.mask;
        (self.left, self.bottom, self.spin, self.hold, mask)
    }
}

impl PartialEq for Placement {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Placement {}

impl Hash for Placement {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Debug for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Placement")
            .field("piece", &self.piece)
            .field("cells", &self.cells())
            .field("spin", &self.spin)
            .field("hold", &self.hold)
            .finish()
    }
}

/// What a placement does to the board.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The placement.
    pub placement: Placement,
    /// How many rows it clears.
    pub rows_cleared: u8,
    /// See [`FEATURE_NAMES`](super::FEATURE_NAMES). All but the first two are taken after rows clear.
    pub features: [f32; 8],
}

/// Rates placements that rest on these cells.
pub(super) fn rate<const ROWS: usize, const COLS: usize>(
    matrix: &Matrix<ROWS, COLS>,
    placements: &[Placement],
) -> Vec<Rating> {
    let mut ratings: Vec<_> = placements.iter().copied().map(Rating::blank).collect();
    let stack = matrix.kernel().vectorise(
        #[inline(always)]
        || Stack::new(matrix),
    );
    stack.rate(matrix.kernel(), &mut ratings);
    ratings
}

/// [`rate`], for one.
pub(super) fn rate_one<const ROWS: usize, const COLS: usize>(
    matrix: &Matrix<ROWS, COLS>,
    placement: Placement,
) -> Rating {
    let mut rating = [Rating::blank(placement)];
    Stack::new(matrix).rate(matrix.kernel(), &mut rating);
    rating[0]
}

impl Rating {
    #[inline(always)]
    fn blank(placement: Placement) -> Self {
        Self {
            placement,
            rows_cleared: 0,
            features: [0.0; _],
        }
    }
}

/// The placements of a position, in any preset. [`AnyPosition::tetris`](crate::AnyPosition::tetris)
/// gives one for a game that is named at run time.
///
/// ```
/// use gridrules::{AnyGame, Game};
///
/// for preset in ["basic", "research", "guideline", "placements"] {
///     let mut game: AnyGame = format!("tetris(preset={preset},queue=ooooo)").parse()?;
///     for _ in 0..5 {
///         let ratings = game.any_position().tetris()?.ratings(false);
///         let place = |rating: &&gridrules::tetris::Rating| rating.placement.cells()[3];
///         game.place(&ratings.iter().max_by_key(place).unwrap().placement)?;
///     }
///     assert_eq!(game.rows_cleared(), Some(2));
/// }
/// # Ok::<(), gridrules::Error>(())
/// ```
pub trait TetrisPosition {
    /// Every place where the piece can lock, once for each distinct cells and spin that the preset
    /// plays. `hold` adds those of the piece that hold would bring. Their order is not promised across
    /// releases.
    fn list_placements(&self, hold: bool) -> Vec<Placement>;

    /// The same, with their rows and features.
    fn ratings(&self, hold: bool) -> Vec<Rating>;

    /// The rating of one. A placement that does not rest on this board is an error.
    fn rating(&self, placement: &Placement) -> Result<Rating>;

    /// The fewest keys that steer the piece to a placement and lock it, if any do. In `research` that
    /// is its action, and in `placements` the keys are those of `guideline`.
    fn keys(&self, placement: &Placement) -> Option<Vec<usize>>;

    /// The one action that locks a placement's cells: the preset's own, or for `guideline` that of
    /// `placements`. `basic` has none.
    fn action(&self, placement: &Placement) -> Option<usize>;

    /// The preset's own actions that play a placement, if any do.
    fn actions(&self, placement: &Placement) -> Option<Vec<usize>> {
        self.keys(placement)
    }

    /// [`Self::list_placements`], each with its [actions](Self::actions).
    fn routes(&self, hold: bool) -> Vec<(Placement, Vec<usize>)> {
        let all = self.list_placements(hold).into_iter();
        all.filter_map(|placement| Some((placement, self.actions(&placement)?)))
            .collect()
    }

    /// The placement with these cells, in any order, and this spin and hold. One that the position
    /// does not have is an error.
    fn find_placement(&self, cells: [(i32, i32); 4], spin: Spin, hold: bool) -> Result<Placement> {
        ensure!(!hold, Action, "this preset has no hold");
        find(self.list_placements(false).into_iter(), cells, spin)
    }
}

/// [`TetrisPosition::find_placement`], among those of one piece.
pub(super) fn find(
    mut placements: impl Iterator<Item = Placement>,
    cells: [(i32, i32); 4],
    spin: Spin,
) -> Result<Placement> {
    let cells = ascending(cells);
    let left = cells.iter().map(|cell| cell.1).min();
    // Listing a placement's cells takes longer than these.
    let is_near =
        |own: &Placement| (cells[3].0, left) == (own.bottom.into(), Some(own.left.into()));
    let Some(placement) =
        placements.find(|own| is_near(own) && own.spin == spin && own.cells() == cells)
    else {
        let spin = ["no spin", "a mini spin", "a full spin"][spin as usize];
        bail!(
            Action,
            "this position has no such placement: its piece cannot lock on {cells:?} with {spin}"
        );
    };
    Ok(placement)
}
