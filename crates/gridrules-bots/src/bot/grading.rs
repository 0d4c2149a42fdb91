//! The calls that grade.

use gridrules::tetris::{Placement, Seat};
use gridrules::{AnyPosition, Batch, Game, Situation, ensure};

use super::{Bot, map_slots, seated};
use crate::strategy::{AnyStrategy, Knowledge};
use crate::tetris::is_known;
use crate::{Advice, Error, ErrorKind, Grade, Result, Unit, advice, grade};

impl Bot {
    /// Searches a legal action as fully as its own, and says how they compare. `docs/bots.md` has each
    /// bot's scale. An action that is not legal is an error, as is the bot `random`.
    ///
    /// A grade depends only on the bot and the position, except that a move which it has planned
    /// there counts as its own.
    ///
    /// ```
    /// use gridrules::{Options, SameGame};
    /// use gridrules_bots::{Bot, Unit};
    ///
    /// // Taking the middle pair joins the other four.
    /// let game = SameGame::new(&Options::new().board("112211".parse()?))?;
    /// let grade = "hint".parse::<Bot>()?.grade(&game, 0)?;
    /// assert_eq!((grade.best, grade.rank, grade.unit), (2, 2, Unit::Points));
    /// assert!(grade.regret > 0.0 && grade.quality < 1.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn grade(&mut self, game: impl Into<Situation>, action: usize) -> Result<Grade> {
        let situation = game.into();
        self.grader(&situation)?;
        match self.grade_in_slot(0, &situation.position, action)? {
            Some(grade) => Ok(grade),
            None => Err(Error::new(
                ErrorKind::Action,
                format_args!("action {action} is not legal, so it has no grade"),
            )),
        }
    }

    /// Each distinct action with its [grade](Self::grade). They share the search of the bot's own.
    ///
    /// ```
    /// let game: gridrules::AnyGame = "2048(seed=7)".parse()?;
    /// let grades = "expectimax(depth=2)".parse::<gridrules_bots::Bot>()?.grade_all(&game)?;
    /// assert!(grades.iter().any(|(action, grade)| *action == grade.best && grade.rank == 1));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn grade_all(&mut self, game: impl Into<Situation>) -> Result<Vec<(usize, Grade)>> {
        let situation = game.into();
        self.grader(&situation)?;
        let actions = Vec::from_iter(situation.position.distinct_actions());
        let grades = self.grades(0, &situation.position, &actions)?;
        Ok(actions.into_iter().zip(grades).collect())
    }

    /// Grades a whole placement, in any preset of Tetris. `known_pieces` is as in [`Self::advise`].
    ///
    /// ```
    /// let game = gridrules::tetris::GuidelineOptions::new().start()?;
    /// let mut bot: gridrules_bots::Bot = "hint".parse()?;
    /// let own = bot.placement(game.position())?;
    /// assert_eq!(bot.grade_placement(game.position(), &own, None)?.quality, 1.0);
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn grade_placement(
        &mut self,
        position: &(impl Copy + Into<AnyPosition>),
        placement: &Placement,
        known_pieces: Option<usize>,
    ) -> Result<Grade> {
        self.grade_knowing(
            &(*position).into(),
            placement,
            Knowledge::of_pieces(known_pieces)?,
        )
    }

    /// Grades a player's placement in a match, seeing what [`Self::placement_in`] does.
    pub fn grade_in(&mut self, seat: Seat<'_>, placement: &Placement) -> Result<Grade> {
        let knowledge = Knowledge {
            seat: Some(seat),
            ..Knowledge::ALONE
        };
        self.grade_knowing(&seated(seat), placement, knowledge)
    }

    /// Grades an action for each slot of a batch. One that is not legal has no grade, and neither has
    /// a game that is over.
    ///
    /// ```
    /// let batch = gridrules::Batch::new(&"tetris(preset=research)".parse()?, 8, &Default::default())?;
    /// let mut bot: gridrules_bots::Bot = "bcts".parse()?;
    /// let actions = bot.act_in_batch(&batch)?;
    /// assert!(bot.grade_in_batch(&batch, &actions)?.iter().all(|it| it.unwrap().rank == 1));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn grade_in_batch(
        &mut self,
        batch: &Batch,
        actions: &[usize],
    ) -> Result<Vec<Option<Grade>>> {
        let (size, count) = (batch.size(), actions.len());
        ensure!(
            count == size,
            Action,
            "a batch of {size} needs as many actions, not {count}"
        );
        map_slots(batch, "the list of grades", |slot, position| {
            self.grade_in_slot(slot, position, actions[slot])
        })
    }

    /// One slot of [`Self::grade_in_batch`], for a caller that holds the positions.
    pub fn grade_in_slot(
        &mut self,
        slot: usize,
        position: &AnyPosition,
        action: usize,
    ) -> Result<Option<Grade>> {
        Error::check_action(action, position.num_actions())?;
        match position.is_legal(action) {
            true => Ok(self.grades(slot, position, &[action])?.pop()),
            false => Ok(None),
        }
    }

    /// Whether it plays a game and can grade its moves, as any bot but `random` can.
    pub fn can_grade(&self, game: &impl Game) -> bool {
        let scale = |member: usize| self.team.0[member].strategy.scale(&game.any_position());
        self.member(game).ok().and_then(scale).is_some()
    }

    /// The regret of each move of its [advice](Self::advise) beside the first, and their unit.
    ///
    /// They are those of [`Self::grade`], except that in `beam` the moves share one search's nodes.
    ///
    /// ```
    /// let game: gridrules::AnyGame = "tetris(preset=guideline)".parse()?;
    /// let mut bot: gridrules_bots::Bot = "stacker".parse()?;
    /// let advice = bot.advise(&game, None)?;
    /// let (regrets, _unit) = bot.regrets(&game, None, &advice)?;
    /// assert_eq!((regrets.len(), regrets[0]), (advice.moves.len(), 0.0));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn regrets(
        &mut self,
        game: &impl Game,
        known_pieces: Option<usize>,
        advice: &Advice,
    ) -> Result<(Vec<f64>, Unit)> {
        let strategy = self.in_charge(&game.any_position())?;
        advice::regrets(strategy, game, known_pieces, &advice.moves)
    }

    fn grader(&mut self, situation: &Situation) -> Result<&mut dyn AnyStrategy> {
        let strategy = self.in_charge(&situation.position)?;
        ensure!(
            !situation.is_over,
            Game,
            "the game is over, so there is no move to grade"
        );
        Ok(strategy)
    }

    /// Those of legal actions. A search from the middle of a plan may choose otherwise than the plan
    /// does, and then both moves are the bot's own.
    fn grades(
        &mut self,
        slot: usize,
        position: &AnyPosition,
        actions: &[usize],
    ) -> Result<Vec<Grade>> {
        let mut grades = grade::of_actions(self.in_charge(position)?, position, actions)?;
        if let Some(best) = self.plans.action(slot, position) {
            for (&action, grade) in actions.iter().zip(&mut grades) {
                grade.best = best;
                if position.afterstate(action) == position.afterstate(best) {
                    *grade = Grade::full(best, grade.best_placement, grade.unit);
                }
            }
        }
        Ok(grades)
    }

    fn grade_knowing(
        &mut self,
        position: &AnyPosition,
        placement: &Placement,
        knowledge: Knowledge,
    ) -> Result<Grade> {
        let strategy = self.grader(&position.into())?;
        let (cells, spin, hold) = (placement.cells(), placement.spin(), placement.holds());
        let placement = position.tetris()?.find_placement(cells, spin, hold)?;
        ensure!(
            (position.guideline()).is_none_or(|own| is_known(own, &placement, knowledge.previews)),
            Action,
            "hold brings a piece that is not known, so this placement has no grade"
        );
        Ok(grade::of_placements(strategy, position, knowledge, &[placement])?[0])
    }
}
