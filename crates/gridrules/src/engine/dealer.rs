//! Checked options, from which games are dealt.

use std::sync::Arc;

use crate::base::actions::CAPACITY;
use crate::base::error::ensure;
use crate::base::{Board, Generator, OptionReader, OptionRow, Options, Result, Rng};
use crate::traits::Rules;

/// A game can be anybody's, so this is also where it is held to the bounds of [`Rules`].
#[derive(Clone, Debug)]
pub(crate) struct Dealer<R: Rules> {
    pub(crate) rules: R,
    /// Every option with its default filled in, but no seed, episode or board.
    pub(crate) options: Arc<Options>,
    pub(crate) given: Option<R::Position>,
    size: (usize, usize),
}

impl<R: Rules> Dealer<R> {
    pub(crate) fn new(options: &Options) -> Result<Self> {
        Self::read(options, R::NAME, &mut Self::declare)
    }

    /// For an owner whose `declare` reads options of its own beside the game's.
    pub(crate) fn read(
        options: &Options,
        owner: &str,
        declare: &mut dyn FnMut(&mut OptionReader<'_>) -> Result<R>,
    ) -> Result<Self> {
        let ((rules, size, pads_board), resolved) = options.read(owner, |reader| {
            Ok((declare(reader)?, reader.size, reader.pads_board))
        })?;
        let (rows, cols) = match size {
            Some((rows, cols)) => (rows.into(), cols.into()),
            None => R::size(&rules.deal(None, &mut Rng::new(0, 0))),
        };
        let sides = 1..=Board::MAX_SIDE;
        ensure!(
            sides.contains(&rows) && sides.contains(&cols),
            Spec,
            "{} has a {rows} x {cols} board, but a game has 1 to {} rows and columns",
            R::NAME,
            sides.end()
        );
        let mut dealer = Self {
            rules,
            options: Arc::new(resolved),
            given: None,
            size: (rows, cols),
        };
        if let Some(board) = &options.board {
            let board = &if pads_board {
                board.padded(rows)
            } else {
                board.clone()
            };
            dealer.check_board(board)?;
            dealer.given = Some(rules.read_board(board)?);
        }
        Ok(dealer)
    }

    pub(crate) fn describe(options: &Options) -> Result<Vec<OptionRow>> {
        options.describe(R::NAME, Self::declare)
    }

    /// The game's own options, and then those that every game has.
    pub(crate) fn declare(options: &mut OptionReader<'_>) -> Result<R> {
        let rules = R::configure(options)?;
        options.seed_and_episode()?;
        options
            .about("The board to start from, in place of a deal.")
            .beside("board", "an array")?;
        Ok(rules)
    }

    pub(crate) fn deal(&self, rng: &mut impl Generator) -> Result<R::Position> {
        let position = self.rules.deal(self.given.as_ref(), rng);
        self.check_position(&position)?;
        Ok(position)
    }

    /// Refuses a board of another size, which the game is never shown.
    pub(crate) fn check_board(&self, board: &Board) -> Result<()> {
        let (rows, cols) = self.size;
        for (name, side, given) in [("rows", rows, board.rows()), ("cols", cols, board.cols())] {
            ensure!(
                side == given,
                Board,
                "{name} is {side}, but the board has {given}"
            );
        }
        Ok(())
    }

    pub(crate) fn check_position(&self, position: &R::Position) -> Result<()> {
        let (name, size, actions) = (R::NAME, R::size(position), R::num_actions(position));
        ensure!(
            size == self.size,
            Spec,
            "{name} has a board of size {size:?} where its options give {:?}",
            self.size
        );
        ensure!(
            (1..=CAPACITY).contains(&actions),
            Spec,
            "{name} has {actions} actions, but a game has 1 to {CAPACITY}"
        );
        Ok(())
    }
}
