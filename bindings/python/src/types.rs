//! What Python's types are, where a Rust type says too little.
//!
//! `cargo xtask generate` writes the stub from the signatures, and spells each of these as its doc line
//! does. Two lines make two overloads.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyTuple};

// Arguments

/// `str`
pub type Str<'py> = Bound<'py, PyAny>;
/// `SupportsIndex`
pub type Index<'py> = Bound<'py, PyAny>;
/// `bool`
pub type Flag<'py> = Bound<'py, PyAny>;
/// `ArrayLike`
pub type ArrayLike<'py> = Bound<'py, PyAny>;
/// `Game`
pub type Game<'py> = Bound<'py, PyAny>;
/// `Outcome`
pub type Outcome<'py> = Bound<'py, PyAny>;
/// `Game | Replay`
pub type GameOrReplay<'py> = Bound<'py, PyAny>;
/// `Replay | Versus | str`
pub type Reviewable<'py> = Bound<'py, PyAny>;
/// `Game | Session`
pub type GameOrSession<'py> = Bound<'py, PyAny>;
/// `Game | Position`
pub type GameOrPosition<'py> = Bound<'py, PyAny>;
/// `Game | Position | Versus`
pub type GameOrMatch<'py> = Bound<'py, PyAny>;
/// `Game | Position`
/// `_Envs`
pub type OneOrMany<'py> = Bound<'py, PyAny>;
/// `Placement | tuple[Sequence[tuple[int, int]], str, bool]`
pub type Placed<'py> = Bound<'py, PyAny>;
/// `Placement | tuple[Sequence[tuple[int, int]], str, bool] | SupportsIndex`
pub type Move<'py> = Bound<'py, PyAny>;
/// `Game | Position | Versus`
/// `_Envs`
pub type Graded<'py> = Bound<'py, PyAny>;
/// `Placement | tuple[Sequence[tuple[int, int]], str, bool] | SupportsIndex`
/// `ArrayLike`
pub type Moves<'py> = Bound<'py, PyAny>;
/// `Sequence[str]`
pub type Players<'py> = Bound<'py, PyAny>;
/// `int | list[int | None] | None`
pub type Seeds<'py> = Bound<'py, PyAny>;
/// `list[tuple[float, int, bool]]`
pub type Stats<'py> = Bound<'py, PyAny>;

// Each value of `**options`

/// `object`
pub type Options<'py> = Bound<'py, PyDict>;
/// `SupportsIndex | SupportsFloat | str | None`
pub type TrainerOptions<'py> = Bound<'py, PyDict>;

// Records

/// `Step`
pub type Step = Py<PyAny>;
/// `Option`
pub type OptionRecord<'py> = Bound<'py, PyAny>;
/// `Advice`
pub type Advice<'py> = Bound<'py, PyAny>;
/// `Afterstates`
pub type Afterstates<'py> = Bound<'py, PyAny>;
/// `Audit`
pub type Audit<'py> = Bound<'py, PyAny>;
/// `BatchAfterstates`
pub type BatchAfterstates<'py> = Bound<'py, PyAny>;
/// `Chance`
pub type Chance<'py> = Bound<'py, PyAny>;
/// `Children`
pub type Children<'py> = Bound<'py, PyAny>;
/// `Grade`
/// `Grades`
pub type Grades<'py> = Bound<'py, PyAny>;
/// `Group`
pub type Group<'py> = Bound<'py, PyAny>;
/// `Hint`
pub type Hint<'py> = Bound<'py, PyAny>;
/// `LastStep`
pub type LastStep<'py> = Bound<'py, PyAny>;
/// `Lock`
pub type Lock<'py> = Bound<'py, PyAny>;
/// `Positions`
pub type Positions<'py> = Bound<'py, PyAny>;
/// `Review`
pub type Review<'py> = Bound<'py, PyAny>;
/// `Solution`
pub type Solution<'py> = Bound<'py, PyAny>;
/// `Tile`
pub type Tile<'py> = Bound<'py, PyAny>;
/// `Transitions`
pub type Transitions<'py> = Bound<'py, PyAny>;
/// `VersusChildren`
pub type VersusChildren<'py> = Bound<'py, PyAny>;

// Other results

/// `NDArray[np.bool_]`
pub type Bools<'py> = Bound<'py, PyAny>;
/// `NDArray[np.float64]`
pub type Floats<'py> = Bound<'py, PyAny>;
/// `NDArray[np.int64]`
pub type Integers<'py> = Bound<'py, PyAny>;
/// `int`
/// `NDArray[np.int64]`
pub type Chosen<'py> = Bound<'py, PyAny>;
/// `list[int]`
pub type Actions<'py> = Bound<'py, PyAny>;
/// `NDArray[np.uint8]`
pub type Pixels<'py> = Bound<'py, PyAny>;
/// `bytes`
pub type Bytes<'py> = Bound<'py, PyBytes>;
/// `Game | Replay | Versus`
pub type Document<'py> = Bound<'py, PyAny>;
/// `tuple[Any, dict[str, Any]]`
pub type Observed<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);
/// `tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]`
pub type Stepped<'py> = Bound<'py, PyTuple>;
/// `tuple[Any, float, bool, bool, dict[str, Any]]`
pub type SteppedAlone<'py> = Bound<'py, PyTuple>;
/// `tuple[str, ...]`
pub type Names<'py> = Bound<'py, PyTuple>;
/// `tuple[float, ...]`
pub type Numbers<'py> = Bound<'py, PyTuple>;
/// `list[CurvePoint]`
pub type Curve<'py> = Bound<'py, PyList>;
/// `list[dict[str, Any]]`
pub type Infos<'py> = Bound<'py, PyList>;
/// `list[Game]`
pub type Games<'py> = Bound<'py, PyList>;
/// `list[tuple[str, Unpack[tuple[Any, ...]]]]`
pub type Inputs<'py> = Bound<'py, PyList>;
/// `list[tuple[tuple[list[tuple[int, int]], _Spin, bool], tuple[list[tuple[int, int]], _Spin, bool]]]`
pub type Turns<'py> = Bound<'py, PyList>;
/// `dict[str, int | list[int] | list[tuple[int, int]] | None]`
pub type Values<'py> = Bound<'py, PyDict>;
/// `dict[str, str]`
pub type Controls<'py> = Bound<'py, PyDict>;
/// `Tetris`
pub type Tetris<'py> = Bound<'py, crate::game::Game>;
/// `_Spin`
pub type Spin = &'static str;
