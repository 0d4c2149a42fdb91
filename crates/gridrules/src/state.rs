//! What a single game and a batch's slot have in common.

use std::sync::Arc;

use crate::options::Reader;
use crate::rules::{Effect, Rules};
use crate::{ActionSet, Options, Position, Result, Rng};

/// Checked options, from which games are dealt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dealer<P: Rules> {
    pub(crate) config: P::Config,
    /// Every option with its default filled in, but no seed, episode or board.
    pub(crate) options: Arc<Options>,
    given: Option<P>,
}

impl<P: Position> Dealer<P> {
    pub(crate) fn new(options: &Options) -> Result<Self> {
        let mut reader = Reader::new(options);
        let config = P::configure(&mut reader)?;
        let resolved = reader.finish(P::NAME)?;
        let given = options
            .board
            .as_ref()
            .map(|board| P::from_board(&config, board))
            .transpose()?;
        Ok(Self {
            config,
            options: Arc::new(resolved),
            given,
        })
    }

    #[inline(always)]
    pub(crate) fn deal(&self, seed: u64, episode: u64) -> State<P> {
        let mut rng = Rng::for_game(seed, episode, 0);
        let position = P::deal(&self.config, self.given.as_ref(), &mut rng);
        let clock = position.start_clock(&self.config);
        State {
            rng,
            score: 0,
            moves: 0,
            position,
            clock,
        }
    }
}

/// All that changes in play.
// In this order, a step of 2048 touches one cache line besides the word that it draws.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct State<P: Rules> {
    pub(crate) rng: Rng,
    pub(crate) score: i64,
    pub(crate) moves: u64,
    pub(crate) clock: P::Clock,
    pub(crate) position: P,
}

impl<P: Position> State<P> {
    #[inline(always)]
    pub(crate) fn is_over(&self) -> bool {
        P::is_out_of_time(&self.clock) || self.position.is_over()
    }

    #[inline(always)]
    pub(crate) fn is_legal(&self, action: usize) -> bool {
        !P::is_out_of_time(&self.clock) && self.position.is_legal(action)
    }

    #[inline(always)]
    pub(crate) fn legal_actions(&self) -> ActionSet {
        if P::is_out_of_time(&self.clock) {
            return ActionSet::EMPTY;
        }
        self.position.legal_actions()
    }

    /// Plays the action if it is legal.
    #[inline(always)]
    pub(crate) fn step(&mut self, action: usize) -> Option<Effect> {
        self.step_by(
            #[inline(always)]
            |state| {
                state
                    .position
                    .play(&mut state.clock, &mut state.rng, action)
            },
        )
    }

    /// Counts what `play` does, unless time is up.
    #[inline(always)]
    pub(crate) fn step_by(
        &mut self,
        play: impl FnOnce(&mut Self) -> Option<Effect>,
    ) -> Option<Effect> {
        if P::is_out_of_time(&self.clock) {
            return None;
        }
        let effect = play(self)?;
        self.count(effect.points, 1);
        Some(effect)
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, ms: u64, on_step: impl FnMut(&P, usize)) -> Effect {
        if ms == 0 || self.is_over() {
            return Effect::default();
        }
        let effect = self
            .position
            .advance(&mut self.clock, &mut self.rng, ms, on_step);
        self.count(effect.points, 0);
        effect
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, points: i64, moves: u64) {
        self.score = self.score.saturating_add(points);
        self.moves = self.moves.saturating_add(moves);
    }
}
