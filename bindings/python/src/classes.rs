//! Each game's own class: its constructor, its actions' names and its values.
//!
//! The stub is generated from the call of `classes!`, which is why that states each constant's number
//! and each value's type.

use gridrules::{Game as _, Value, notation, tetris, twenty48};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::error;
use crate::game::Game;
use crate::placements::{self, Placement};
use crate::search::Position;
use crate::{afterstates, convert, output, types};

macro_rules! classes {
    ($(
        $(#[doc = $doc:tt])*
        $class:ident($name:literal) {
            constants: [$($module:ident::$constant:ident = $number:literal),*],
            values: [$(#[doc = $value_doc:tt] $value:ident: $type:ty,)*],
            $(methods: { $($methods:tt)* },)?
        }
    )*) => {
        $(
            $(#[doc = $doc])*
            #[pyclass(module = "gridrules", extends = Game, frozen)]
            struct $class;

            #[pymethods]
            impl $class {
                $(
                    #[classattr]
                    const $constant: usize = {
                        assert!($module::$constant as usize == $number);
                        $number
                    };
                )*

                #[new]
                #[pyo3(signature = (**options))]
                fn new(options: Option<&Bound<PyDict>>) -> PyResult<PyClassInitializer<Self>> {
                    Ok(PyClassInitializer::from(Game::new($name, options)?).add_subclass(Self))
                }

                // CPython takes its fast path only for a method of the object's exact class.
                /// Plays an action. One that is not legal changes nothing; one out of range is a
                /// ValueError.
                fn step(slf: &Bound<Self>, action: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
                    slf.as_super().get().step(action)
                }

                $(
                    #[doc = $value_doc]
                    #[getter]
                    fn $value(slf: &Bound<Self>) -> PyResult<Py<PyAny>> {
                        output::value(slf.py(), value(slf.as_super().get(), stringify!($value))?)
                    }
                )*

                $($($methods)*)?
            }
        )*

        /// Gives a game its own class, or `Game` if it has none.
        pub fn wrap(py: Python<'_>, game: Game) -> PyResult<Bound<'_, Game>> {
            let name = game.0.with(|game| game.name());
            let base = PyClassInitializer::from(game);
            match name {
                $($name => Bound::new(py, base.add_subclass($class)).map(Bound::into_super),)*
                _ => Bound::new(py, base),
            }
        }

        pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
            $(module.add_class::<$class>()?;)*
            Ok(())
        }
    };
}

/// The value of that name, or an `AttributeError` where the game's preset lacks it.
fn value(game: &Game, name: &str) -> PyResult<Value> {
    let mut values = game.0.with(|game| game.values()).into_iter();
    let found = values.find(|&(known, _)| known == name);
    let (_, value) = found.ok_or_else(|| output::not_in_preset(&game.snapshot(), name))?;
    Ok(value)
}

/// A value that is 0 or 1.
fn flag(game: &Game, name: &str) -> PyResult<bool> {
    Ok(value(game, name)? == Value::Number(1))
}

classes! {
    /// 2048: slide the tiles, and equal neighbours merge.
    ///
    /// A cell holds an exponent: 1 is the tile 2, and 11 is 2048. The actions are LEFT, UP, RIGHT
    /// and DOWN.
    /// `gridrules.options("2048")` lists the options.
    ///
    /// >>> game = gridrules.Game2048(board=[[15, 15], [0, 0]])
    /// >>> game.step(game.LEFT).reward
    /// 65536
    Game2048("2048") {
        constants: [twenty48::LEFT = 0, twenty48::UP = 1, twenty48::RIGHT = 2, twenty48::DOWN = 3],
        values: [],
    }

    /// SameGame: remove groups of one colour, and the rest fall and close up.
    ///
    /// An action is a cell, `row * cols + col`.
    /// `gridrules.options("samegame")` lists the options.
    ///
    /// >>> game = gridrules.SameGame(board=[[1, 2], [1, 1]])
    /// >>> game.step(0).reward, game.board.tolist()
    /// (4, [[0, 0], [2, 0]])
    SameGame("samegame") {
        constants: [],
        values: [],
        methods: {
            /// The board as a game ID of Simon Tatham's Same Game.
            ///
            /// >>> gridrules.SameGame(board=[[1, 0], [1, 2]]).game_id()
            /// '2x2c3s2:1,0,1,2'
            fn game_id(slf: &Bound<Self>) -> PyResult<String> {
                notation::game_id(&slf.as_super().get().snapshot()).map_err(error)
            }

            /// Every group, in the order of their actions.
            ///
            /// >>> gridrules.SameGame(board=[[1, 2], [1, 1]]).groups()
            /// [Group(action=2, color=1, size=3)]
            fn groups<'py>(slf: &Bound<'py, Self>) -> PyResult<Vec<types::Group<'py>>> {
                let position = slf.as_super().get().0.with(|game| game.any_position());
                Position::from(position).groups(slf.py())
            }
        },
    }

    /// Tetris: steer falling pieces, and full rows vanish.
    ///
    /// The pieces are 0 to 6 in the order I, L, J, T, Z, S, O, and a locked cell holds its piece's
    /// number plus 1, or GARBAGE.
    /// `gridrules.options("tetris", preset=...)` lists each preset's options.
    ///
    /// - "basic", the default. The actions are LEFT, RIGHT, ROTATE (anticlockwise), DROP and TICK.
    /// - "guideline", the modern game. It adds the actions ROTATE_CLOCKWISE, HOLD, SOFT_DROP and
    ///   perhaps HALF_TURN.
    /// - "placements", which is "guideline" without keys or a clock. An action is a `Placement.action`.
    /// - "research". An action places a piece: it is `turns * cols + col`. `afterstates()` describes
    ///   them all.
    ///
    /// A property that the preset lacks raises AttributeError. Of this class's own, "research" has
    /// only `piece` and `piece_shape`.
    ///
    /// >>> game = gridrules.Tetris(seed=7)
    /// >>> coming = game.next_piece
    /// >>> _ = game.step(game.DROP)
    /// >>> game.piece == coming
    /// True
    Tetris("tetris") {
        constants: [
            tetris::LEFT = 0, tetris::RIGHT = 1, tetris::ROTATE = 2, tetris::DROP = 3,
            tetris::TICK = 4, tetris::ROTATE_CLOCKWISE = 5, tetris::HOLD = 6, tetris::SOFT_DROP = 7,
            tetris::HALF_TURN = 8, tetris::GARBAGE = 9
        ],
        values: [
            /// The current piece's number. Once the game is over it is None, except in "research".
            piece: Option<i64>,
            /// The falling piece's cells as (row, col). A row above the board is negative.
            piece_cells: Vec<(i32, i32)>,
            /// Where a drop would lock the falling piece, as (row, col).
            landing_cells: Vec<(i32, i32)>,
            /// The next piece's shape as (row, col), with its top left corner at (0, 0).
            next_piece_cells: Vec<(i32, i32)>,
            /// The number of the piece that comes next.
            next_piece: i64,
            /// "research": the piece's shape as (row, col), with its top left corner at (0, 0).
            piece_shape: Vec<(i32, i32)>,
            /// "guideline": the numbers of the five previews, the next piece first.
            piece_queue: Vec<i64>,
            /// "guideline": the number of the piece in hold, or None.
            held_piece: Option<i64>,
            /// "guideline": the rows cleared so far.
            lines: i64,
            /// "guideline": the option level, plus one for each ten lines.
            level: i64,
            /// "guideline": how many locks in a row, up to the last, have cleared a row.
            combo: i64,
            /// "guideline": the sum of all locks' attacks.
            attack: i64,
        ],
        methods: {
            /// The position as a fumen, whose quiz has the hold and the first `pieces`, or all that show.
            ///
            /// A board without 10 columns, or a stack of over 23 rows, is a ValueError.
            #[pyo3(signature = (pieces = None))]
            fn fumen(slf: &Bound<Self>, pieces: Option<&types::Index>) -> PyResult<String> {
                let pieces = pieces.map_or(Ok(usize::MAX), |count| convert::unsigned("pieces", count))?;
                notation::fumen_with_pieces(&slf.as_super().get().snapshot(), pieces).map_err(error)
            }

            /// "guideline": the numbers of the pieces left in the bag.
            #[getter]
            fn bag(slf: &Bound<Self>) -> PyResult<Vec<usize>> {
                let game = slf.as_super().get().snapshot();
                let position = game.any_position();
                let position = position.guideline().ok_or_else(|| output::not_in_preset(&game, "bag"))?;
                Ok(position.bag().iter().map(|&piece| piece as usize).collect())
            }

            /// "guideline": whether HOLD is legal.
            #[getter]
            fn can_hold(slf: &Bound<Self>) -> PyResult<bool> {
                flag(slf.as_super().get(), "can_hold")
            }

            /// "guideline": whether the last clear was difficult, so that another is back-to-back.
            #[getter]
            fn back_to_back(slf: &Bound<Self>) -> PyResult<bool> {
                flag(slf.as_super().get(), "back_to_back")
            }

            /// "guideline" under rules="league": the difficult or perfect clears in a row.
            #[getter]
            fn chain(slf: &Bound<Self>) -> PyResult<u32> {
                let game = slf.as_super().get().snapshot();
                let position = game.any_position();
                let counted = position.guideline().filter(|own| own.rule_set().counts_chain());
                counted.map(|own| own.chain()).ok_or_else(|| output::not_in_preset(&game, "chain"))
            }

            /// "guideline": the kind of the last lock, or None before the first.
            #[getter]
            fn last_lock<'py>(slf: &Bound<'py, Self>) -> PyResult<Option<types::Lock<'py>>> {
                placements::last_lock(slf.py(), &slf.as_super().get().snapshot())
            }

            /// Every place where the falling piece can lock.
            ///
            /// With `hold`, it adds those of the piece that hold would bring.
            /// Their order may change between releases.
            ///
            /// >>> game = gridrules.Tetris(preset="guideline", seed=7)
            /// >>> placement = game.placements()[0]
            /// >>> for key in placement.keys:
            /// ...     _ = game.step(key)
            /// >>> [divmod(cell, 10) for cell in game.last_step.locked] == placement.cells
            /// True
            #[pyo3(signature = (*, hold = false))]
            fn placements(slf: &Bound<Self>, hold: bool) -> PyResult<Vec<Placement>> {
                placements::of_position(slf.as_super().get().0.with(|game| game.any_position()), hold)
            }

            /// Plays a placement as one move, with no points for its drop.
            ///
            /// It takes a `Placement`, or the tuple (cells, spin, hold). One that the position does
            /// not have is a ValueError.
            ///
            /// >>> game = gridrules.Tetris(preset="guideline", queue="I", board=[[0] * 4 + [9] * 6])
            /// >>> game.place(([(39, col) for col in range(4)], "none", False))
            /// Step(reward=900, legal=True, is_over=False)
            /// >>> game.attack
            /// 10
            fn place(slf: &Bound<Self>, placement: &types::Placed) -> PyResult<types::Step> {
                let input = placements::read(placement)?.into();
                let step = slf.as_super().get().0.with(|game| Ok((game.play(input)?, game.is_over())));
                let (reward, is_over) = step.map_err(error)?;
                output::step(slf.py(), reward, true, is_over)
            }

            /// A copy of a game of "guideline" or "placements", under either of these presets.
            ///
            /// >>> gridrules.Tetris(preset="guideline").to_preset("placements").num_actions
            /// 1920
            fn to_preset<'py>(slf: &Bound<'py, Self>, preset: &types::Str) -> PyResult<Bound<'py, Self>> {
                let preset = convert::text("preset", preset)?;
                let game = slf.as_super().get().0.with(|game| game.to_preset(preset));
                Ok(wrap(slf.py(), game.map_err(error)?.into())?.into_any().cast_into()?)
            }

            /// "guideline": raises the stack by up to 40 rows, which leave the column `hole` empty.
            ///
            /// The falling piece is lifted as far as it must be. If that or the stack passes the
            /// top, the game ends. In "placements" the piece then spawns again.
            fn add_garbage(slf: &Bound<Self>, rows: &types::Index, hole: &types::Index) -> PyResult<()> {
                let input = placements::garbage(rows, hole)?;
                let added = slf.as_super().get().0.with(|game| game.play(input));
                added.map(drop).map_err(error)
            }

            /// `add_garbage`, after which the falling piece spawns again, as in a match.
            ///
            /// If it does not fit there, the game ends.
            fn rise(slf: &Bound<Self>, rows: &types::Index, hole: &types::Index) -> PyResult<()> {
                let input = placements::rise(rows, hole)?;
                let risen = slf.as_super().get().0.with(|game| game.play(input));
                risen.map(drop).map_err(error)
            }

            /// "research": the board, rows cleared and features after each legal action.
            ///
            /// Another preset raises ValueError.
            ///
            /// >>> after = gridrules.Tetris(preset="research").afterstates()
            /// >>> after.actions.shape, after.boards.shape, after.features.shape
            /// ((34,), (34, 20, 10), (34, 8))
            fn afterstates<'py>(slf: &Bound<'py, Self>) -> PyResult<types::Afterstates<'py>> {
                afterstates::of_game(slf.py(), &slf.as_super().get().snapshot())
            }
        },
    }

    /// Cross Clear: click an empty cell, and the nearest tiles each way go if their colours match.
    ///
    /// An action is a cell, `row * cols + col`.
    /// `gridrules.options("crossclear")` lists the options.
    ///
    /// >>> game = gridrules.CrossClear(board=[[5, 0, 0, 5]])
    /// >>> game.step(1).reward, game.is_won
    /// (2, True)
    /// >>> game.next_level()
    /// >>> game.level, game.time_left_ms
    /// (2, 180000)
    CrossClear("crossclear") {
        constants: [],
        values: [
            /// The level, from 1.
            level: i64,
            /// The milliseconds left on the clock.
            time_left_ms: i64,
            /// The milliseconds with which this level's clock started.
            time_limit_ms: i64,
            /// The score that wins this level.
            winning_score: i64,
        ],
    }
}
