//! The play loop, for any way of choosing an action.

use gridrules::{AnyPosition, Game, ensure, interrupt};

use crate::{Error, ErrorKind, Result};

/// A way of choosing actions: a [`Bot`](crate::Bot), or your own.
///
/// A player is shown only the position, so it cannot see the future. It needs only
/// [`choose`](Self::choose). One for a single game, which can be your own, is a `Player<ItsPosition>`.
///
/// ```
/// use gridrules::{AnyGame, AnyPosition, Game};
/// use gridrules_bots::{Bot, Player, Result};
///
/// /// Takes the most points that one move gives.
/// struct Greedy;
///
/// impl Player for Greedy {
///     fn choose(&mut self, position: &AnyPosition) -> Result<usize> {
///         let points = |&action: &usize| position.afterstate(action).map(|after| after.reward());
///         Ok(position.distinct_actions().iter().max_by_key(points).expect("the game is not over"))
///     }
/// }
///
/// let players: [Box<dyn Player>; 2] = [Box::new(Greedy), Box::new("random".parse::<Bot>()?)];
/// for mut player in players {
///     let mut game: AnyGame = "samegame(seed=7)".parse()?;
///     player.play(&mut game, None)?;
///     assert!(game.is_over());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Player<P = AnyPosition> {
    /// A legal action. The other methods ask for one only in a game that is not over. A long search
    /// calls [`interrupt::check`] now and then.
    fn choose(&mut self, position: &P) -> Result<usize>;

    /// Chooses an action in a game. One that is over is an error, as is a choice that is not legal.
    fn act(&mut self, game: &impl Game<P>) -> Result<usize>
    where
        Self: Sized,
    {
        check_not_over(game.is_over())?;
        let action = self.choose(&game.any_position())?;
        check_legal(game.legal_actions().contains(action), action)
    }

    /// [`Self::act`] [under](interrupt::unless_stopped) `keep_going`, with `None` once that says no.
    fn act_while(
        &mut self,
        game: &impl Game<P>,
        keep_going: impl FnMut() -> bool,
    ) -> Result<Option<usize>>
    where
        Self: Sized,
    {
        interrupt::unless_stopped(keep_going, || self.act(game))
    }

    /// Plays until the game is over or `max_moves` are made, and returns the actions. No time passes.
    ///
    /// A choice that is not legal is an error, and the moves before it stay made. If it is
    /// [stopped](interrupt), it returns those so far.
    fn play(&mut self, game: &mut impl Game<P>, max_moves: Option<u64>) -> Result<Vec<usize>>
    where
        Self: Sized,
    {
        let mut actions = Vec::new();
        while !game.is_over() && max_moves != Some(actions.len() as u64) {
            let action = match interrupt::check().and_then(|()| self.choose(&game.any_position())) {
                Err(error) if error.kind() == ErrorKind::Interrupted => break,
                chosen => chosen?,
            };
            actions
                .try_reserve(1)
                .map_err(|_| Error::out_of_memory(ErrorKind::Game, "the list of actions"))?;
            actions.push(check_legal(
                game.step(action).is_ok_and(|step| step.legal),
                action,
            )?);
        }
        Ok(actions)
    }

    /// [`Self::play`] [under](interrupt::during) `keep_going`, which is asked before each move and
    /// during a search.
    fn play_while(
        &mut self,
        game: &mut impl Game<P>,
        max_moves: Option<u64>,
        keep_going: impl FnMut() -> bool,
    ) -> Result<Vec<usize>>
    where
        Self: Sized,
    {
        interrupt::during(keep_going, || self.play(game, max_moves))
    }
}

impl<P, T: Player<P> + ?Sized> Player<P> for Box<T> {
    fn choose(&mut self, position: &P) -> Result<usize> {
        T::choose(self, position)
    }
}

impl<P, T: Player<P> + ?Sized> Player<P> for &mut T {
    fn choose(&mut self, position: &P) -> Result<usize> {
        T::choose(self, position)
    }
}

pub(crate) fn over() -> Error {
    Error::new(
        ErrorKind::Game,
        "the game is over, so there is no action to choose",
    )
}

pub(crate) fn check_not_over(is_over: bool) -> Result<()> {
    if is_over { Err(over()) } else { Ok(()) }
}

/// An action that is not legal changes nothing, so the player would choose it again for ever.
fn check_legal(is_legal: bool, action: usize) -> Result<usize> {
    ensure!(
        is_legal,
        Game,
        "the player chose action {action}, which is not legal"
    );
    Ok(action)
}
