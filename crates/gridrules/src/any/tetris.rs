//! Tetris: steer falling pieces, and full rows vanish.
//!
//! A locked cell holds its [`Piece`]'s number plus 1, or [`GARBAGE`]. The board is the locked cells
//! only. Each preset has its own type: [`Tetris`] for `basic`, [`ResearchTetris`], [`GuidelineTetris`]
//! and [`PlacementTetris`]. [`Versus`] is a match of two. All have [placements](TetrisPosition).
//!
//! ```
//! use gridrules::{Game, Options, Tetris, tetris};
//!
//! let mut game = Tetris::new(&Options::new().seed(7))?;
//! let next = game.position().next_piece();
//! game.step(tetris::DROP)?;
//! assert_eq!(game.position().falling().unwrap().piece, next);
//! # Ok::<(), gridrules::Error>(())
//! ```

use super::actions::named_actions;
pub use super::builders::{BasicOptions, GuidelineOptions, PlacementOptions, ResearchOptions};
pub use super::versus::batch::{Opponent, VersusBatch, VersusChildren};
pub use super::versus::{Versus, VersusView};
use super::{AnyGame, AnyPosition, Game as _};
use crate::base::error::{bail, ensure};
use crate::base::{Board, Error, Options, Result, Spec};
use crate::engine::position::dealt_on;
use crate::engine::{Game, Input, Position, Step};
use crate::games::tetris::basic::ROW_POINTS;
pub use crate::games::tetris::basic::{BasicPosition, BasicRules};
pub use crate::games::tetris::guideline::by_placement::{
    PlacementPosition, PlacementRules, Reward,
};
pub use crate::games::tetris::guideline::{
    Bitboard, Clear, Defence, Garbage, GuidelinePlacements, GuidelinePosition, GuidelineRules,
    Kicks, Lock, Rotation, RuleSet, Seat, Streak,
};
pub use crate::games::tetris::research::{
    ResearchPlacement, ResearchPlacements, ResearchPosition, ResearchRules,
};
pub use crate::games::tetris::{
    DROP, FEATURE_NAMES, Falling, GARBAGE, HALF_TURN, HOLD, LEFT, Piece, Placement, RIGHT, ROTATE,
    ROTATE_CLOCKWISE, Rating, SOFT_DROP, Spin, TICK, TetrisInput, TetrisPosition,
};
use crate::traits::Rules;

/// A game of Tetris with the preset `basic`.
///
/// Its [values](crate::Game::values) are `piece`, `piece_cells`, `landing_cells`, `next_piece` and
/// `next_piece_cells`, which is that piece's shape with its top left corner at (0, 0). A
/// batch's state is the piece (7 once the game is over), its turns, its pivot's row and column,
/// and the next piece.
pub type Tetris = Game<BasicRules>;

/// A game of Tetris with the preset `research`. An action is `turns * cols + col`.
///
/// Its [values](crate::Game::values) are `piece` and `piece_shape`, and a batch's state is the piece.
///
/// ```
/// use gridrules::tetris::ResearchTetris;
/// use gridrules::{Game, Options};
///
/// let dellacherie = [-1.0, 1.0, -1.0, -1.0, -4.0, -1.0];
/// let rating = |features: [f32; 8]| features.iter().zip(dellacherie).map(|(f, w)| f * w).sum::<f32>();
///
/// let mut game = ResearchTetris::new(&Options::new().seed(7))?;
/// for _ in 0..1000 {
///     let placements = game.position().placements();
///     let best = placements.iter().max_by(|a, b| rating(a.features).total_cmp(&rating(b.features)));
///     let action = best.unwrap().action;
///     game.step(action)?;
/// }
/// assert!(game.score() > 380);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub type ResearchTetris = Game<ResearchRules>;

/// A game of Tetris with the preset `guideline`. [`GuidelineOptions`] has its options.
///
/// Its [values](crate::Game::values) are those of [`Tetris`], with `piece_queue`,
/// `held_piece`, `can_hold`, `lines`, `level`, `combo`, `back_to_back`, `attack`, and each field of the
/// last [`Lock`], as in `last_lock_rows`.
///
/// A batch's state has 17 entries: the piece (7 once the game is over); its clockwise turns; the row
/// and the column of its box, each plus 2; 1 if it is a T that last rotated, or 2 if that took the
/// fifth kick; the five previews; the held piece (7 for none); whether hold is allowed; one bit for
/// each piece left in the bag; the combo; whether the last clear was difficult; the level; and the
/// lines modulo 10. The rules `league` add the chain, there and as a value. The combo, the level and the chain stop
/// at 255.
///
/// ```
/// use gridrules::tetris::GuidelineTetris;
/// use gridrules::{Game, Options};
///
/// let mut game = GuidelineTetris::new(&Options::new().seed(7))?;
/// let position = *game.position();
/// let placement = position.placements().iter().min_by_key(|placement| placement.cells()).unwrap();
/// for key in position.keys(&placement).unwrap() {
///     game.step(key)?;
/// }
/// let (placed, _points) = position.place(&placement, game.position().queue()[4])?;
/// assert_eq!(gridrules::Position::board(&placed), game.board());
/// # Ok::<(), gridrules::Error>(())
/// ```
pub type GuidelineTetris = Game<GuidelineRules>;

/// A game of Tetris with the preset `placements`: `guideline` without its keys and clock, in which
/// an [action](Placement::action) places a piece. Its values and a batch's state are those
/// of [`GuidelineTetris`].
///
/// ```
/// use gridrules::Game;
/// use gridrules::tetris::{Piece, PlacementOptions, Reward};
///
/// let mut game = PlacementOptions::new().queue(&[Piece::O; 5]).reward(Reward::Rows).start()?;
/// for col in [0, 2, 4, 6, 8] {
///     game.step((38 - 16) * 10 + col)?;
/// }
/// assert_eq!(game.score(), 2);
/// # Ok::<(), gridrules::Error>(())
/// ```
pub type PlacementTetris = Game<PlacementRules>;

/// Gives each builder the setters that take two options at once.
macro_rules! modern_options {
    ($($options:ident),*) => {$(
        impl $options {
            /// The combo and the chain to start with.
            pub fn streak(self, Streak { combo, chain }: Streak) -> Self {
                Self(self.0.set("combo", combo).set("chain", chain))
            }

            /// The kicks, and whether there are half turns.
            pub fn rotation(self, Rotation { kicks, half_turns }: Rotation) -> Self {
                Self(self.0.set("kicks", kicks).set("half_turns", half_turns))
            }
        }
    )*};
}

modern_options!(GuidelineOptions, PlacementOptions);

named_actions! {
    /// An action of the presets `basic`, which has the first five, and `guideline`.
    #[non_exhaustive]
    Key {
        /// Shifts the piece left.
        Left = LEFT,
        /// Shifts the piece right.
        Right = RIGHT,
        /// Turns the piece anticlockwise.
        Rotate = ROTATE,
        /// Drops the piece as far as it goes, and locks it.
        Drop = DROP,
        /// Moves the piece down a row, or else locks it.
        Tick = TICK,
        /// Turns the piece clockwise.
        RotateClockwise = ROTATE_CLOCKWISE,
        /// Swaps the piece with the held one.
        Hold = HOLD,
        /// Moves the piece down a row, for a point.
        SoftDrop = SOFT_DROP,
        /// Turns the piece by half, under the option `half_turns`.
        HalfTurn = HALF_TURN,
    }
}

/// An action of the preset `research`: how the piece is turned, and where it is dropped.
///
/// ```
/// use gridrules::tetris::{Aim, ResearchOptions};
///
/// let mut game = ResearchOptions::new().cols(6).start()?;
/// assert_eq!(Aim { turns: 1, col: 2 }.action(game.position())?, 8);
/// assert!(game.drop_piece(Aim { turns: 0, col: 2 })?.legal);
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Aim {
    /// The piece's quarter turns, from 0 to 3.
    pub turns: usize,
    /// The column of its leftmost cell.
    pub col: usize,
}

impl Aim {
    /// What an action means in this position. One out of range is an error.
    pub fn from_action(action: usize, position: &ResearchPosition) -> Result<Self> {
        Error::check_action(action, position.num_actions())?;
        let cols = Position::cols(position);
        Ok(Self {
            turns: action / cols,
            col: action % cols,
        })
    }

    /// Its action, `turns * cols + col`. Turns or a column out of range are an error.
    pub fn action(self, position: &ResearchPosition) -> Result<usize> {
        let (Self { turns, col }, cols) = (self, Position::cols(position));
        ensure!(turns < 4, Action, "turns must be from 0 to 3, not {turns}");
        ensure!(
            col < cols,
            Action,
            "col must be from 0 to {}, not {col}",
            cols - 1
        );
        Ok(turns * cols + col)
    }
}

impl Tetris {
    /// Presses a key. If the piece is blocked, nothing changes. A key that only `guideline` has is
    /// an error.
    #[inline]
    pub fn press(&mut self, key: Key) -> Result<Step> {
        ensure!(
            usize::from(key) < self.num_actions(),
            Action,
            "the preset basic has no key {key}"
        );
        self.step(key.into())
    }
}

impl ResearchTetris {
    /// Drops the piece. If that is not legal, nothing changes. An aim out of range is an error.
    #[inline]
    pub fn drop_piece(&mut self, aim: Aim) -> Result<Step> {
        self.step(aim.action(self.position())?)
    }
}

impl GuidelineTetris {
    /// Presses a key. If that is not legal, nothing changes. A half turn without its option is an
    /// error.
    #[inline]
    pub fn press(&mut self, key: Key) -> Result<Step> {
        self.step(key.into())
    }

    /// Where the [last step](Game::last_step) locked a piece, if it did.
    pub fn last_placement(&self) -> Option<Placement> {
        let (action, before) = self.last.as_ref()?;
        before.locked_by(*action)
    }
}

impl<R: Rules<Position: TetrisPosition>> Game<R> {
    /// [`TetrisPosition::list_placements`] of its position.
    pub fn placements(&self, hold: bool) -> Vec<Placement> {
        self.position().list_placements(hold)
    }

    /// Plays a placement as one move, with no points for its drop. One that the position does not
    /// have is an error. The [last step](Game::last_step) is then a drop, or the action that plays it.
    ///
    /// ```
    /// use gridrules::tetris::{GuidelineOptions, Piece};
    /// use gridrules::Board;
    ///
    /// let well = Board::from_rows([[0, 9, 9, 9, 9, 9, 9, 9, 9, 9]; 5])?;
    /// let mut game = GuidelineOptions::new().board(well).hold(Piece::I).start()?;
    /// let held = game.position().hold_placements();
    /// let deepest = held.iter().max_by_key(|placement| placement.cells()[3]).unwrap();
    /// assert_eq!(game.place(&deepest)?.reward, 800);
    /// assert_eq!((game.moves(), game.position().attack()), (1, 4));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn place(&mut self, placement: &Placement) -> Result<Step> {
        let reward = self.play((*placement).into())?;
        Ok(Step::played(reward, self.is_over()))
    }

    /// Raises the stack by up to 40 rows of garbage, which leave the column `hole` empty. The falling
    /// piece is lifted as far as it must be. The game ends if that or the stack passes the top.
    ///
    /// In `placements` the piece then spawns again. `basic` and `research` take no garbage.
    ///
    /// ```
    /// let mut game = gridrules::tetris::GuidelineOptions::new().start()?;
    /// game.add_garbage(1, 2)?;
    /// assert_eq!(game.board().cells()[390..], [9, 9, 0, 9, 9, 9, 9, 9, 9, 9]);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn add_garbage(&mut self, rows: usize, hole: usize) -> Result<()> {
        self.play(TetrisInput::Garbage { rows, hole }.into())
            .map(drop)
    }

    /// [`Self::add_garbage`], after which the falling piece spawns again, as in a [match](Versus).
    pub fn rise(&mut self, rows: usize, hole: usize) -> Result<()> {
        self.play(TetrisInput::Rise { rows, hole }.into()).map(drop)
    }
}

impl AnyPosition {
    /// Its placements, in any preset. Another game's position is an error.
    pub fn tetris(&self) -> Result<&dyn TetrisPosition> {
        Ok(match self {
            Self::Tetris(own) => own,
            Self::ResearchTetris(own) => own,
            Self::GuidelineTetris(own) => own,
            Self::PlacementTetris(own) => own,
            other => bail!(
                Action,
                "placements are for tetris, not {}",
                other.model_spec().name
            ),
        })
    }

    /// The position of `guideline` that it is, in that preset or in `placements`.
    pub fn guideline(&self) -> Option<&GuidelinePosition> {
        match self {
            Self::GuidelineTetris(own) => Some(own),
            Self::PlacementTetris(own) => Some(own.guideline()),
            _ => None,
        }
    }
}

impl AnyGame {
    /// See [`Game::place`]. Any game but Tetris is an error.
    pub fn place(&mut self, placement: &Placement) -> Result<Step> {
        let reward = self.play(Input::from(*placement))?;
        Ok(Step::played(reward, self.is_over()))
    }

    /// The rows that a game of Tetris has cleared, in any preset.
    pub fn rows_cleared(&self) -> Option<u64> {
        match self {
            Self::Tetris(game) => Some((game.score() / ROW_POINTS).cast_unsigned()),
            Self::ResearchTetris(game) => Some(game.score().cast_unsigned()),
            _ => Some(self.any_position().guideline()?.lines().into()),
        }
    }

    /// A game of `guideline` or `placements` Tetris in either of those presets. See
    /// [`GuidelineTetris::to_placements`], which counts points unless the preset is written as
    /// `placements(reward=rows)`.
    ///
    /// ```
    /// use gridrules::{AnyGame, Game};
    ///
    /// let game: AnyGame = "tetris(preset=guideline)".parse()?;
    /// assert_eq!(game.to_preset("placements")?.num_actions(), 1920);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn to_preset(&self, preset: &str) -> Result<Self> {
        let Spec { name, options } = preset.parse()?;
        let wanted =
            (Options::new().preset(&name)).choice("preset", &["guideline", "placements"])?;
        let (reward, _) = options.read(wanted, |own| match wanted {
            "placements" => Reward::read(own).map(Some),
            _ => Ok(None),
        })?;
        let is_given = options.get("reward").is_some();
        Ok(match (self, reward) {
            (Self::GuidelineTetris(game), Some(reward)) => game.to_placements(reward)?.into(),
            (Self::PlacementTetris(game), Some(reward)) if is_given => {
                game.to_guideline().to_placements(reward)?.into()
            }
            (Self::PlacementTetris(game), None) => game.to_guideline().into(),
            (Self::GuidelineTetris(_) | Self::PlacementTetris(_), _) => self.clone(),
            _ => bail!(
                State,
                "only guideline and placements convert, not {}",
                self.spec()
            ),
        })
    }
}

impl BasicPosition {
    /// The position with these locked cells, in which `piece` has just spawned.
    pub fn from_board(board: &Board, piece: Piece, next: Piece) -> Result<Self> {
        dealt_on(board, BasicOptions::new().queue(&[piece, next]).into())
    }
}

impl ResearchPosition {
    /// The position with these locked cells, and this piece to place.
    ///
    /// ```
    /// use gridrules::tetris::{Piece, ResearchPosition};
    /// use gridrules::{Board, Position};
    ///
    /// let board = Board::from_rows([[0; 4], [0; 4], [1, 1, 0, 0], [1, 1, 0, 0]])?;
    /// let position = ResearchPosition::from_board(&board, Piece::O)?;
    /// assert_eq!(position.afterstate(2).unwrap().reward(), 2);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn from_board(board: &Board, piece: Piece) -> Result<Self> {
        dealt_on(board, ResearchOptions::new().queue(&[piece]).into())
    }
}

impl GuidelinePosition {
    /// The position at the start of a game on these locked cells, at this level. The first of
    /// `pieces` has just spawned, the rest are the previews, and nothing is held.
    ///
    /// They come from one bag, so no two may be the same. [`Self::with_queue`] sets any others.
    ///
    /// ```
    /// use gridrules::Board;
    /// use gridrules::tetris::GuidelinePosition;
    /// use gridrules::tetris::Piece::*;
    ///
    /// let position = GuidelinePosition::from_board(&Board::new(40, 10, &[0; 400])?, [T, I, O, L, J, S], 1)?;
    /// assert_eq!((position.falling().unwrap().piece, position.queue()), (T, [I, O, L, J, S]));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn from_board(board: &Board, pieces: [Piece; 6], level: usize) -> Result<Self> {
        let mut bag = Piece::ALL.to_vec();
        for piece in pieces {
            ensure!(
                bag.contains(&piece),
                Action,
                "a bag has only one {}",
                piece.letter()
            );
            bag.retain(|&left| left != piece);
        }
        let options = GuidelineOptions::new()
            .level(level)
            .queue(&pieces)
            .bag(&bag);
        dealt_on(board, options.into())
    }
}
