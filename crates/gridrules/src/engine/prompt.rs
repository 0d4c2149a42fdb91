//! A game for a reader of text, such as a language model: its rules, its board, and its moves in words.

use super::Game;
use crate::base::answer::Grammar;
use crate::base::notation::labelled;
use crate::base::{Error, Result};
use crate::traits::{Clock, Show};

impl<R: Show> Game<R> {
    /// The rules under this game's options, and the form of an answer. They show nothing of the seed
    /// or of the pieces to come.
    ///
    /// ```
    /// use gridrules::{Game2048, Options};
    ///
    /// let rules = Game2048::new(&Options::new().rows(3))?.rules_text();
    /// assert!(rules.contains("3 rows and 4 columns") && rules.contains("<move>left</move>"));
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn rules_text(&self) -> String {
        let (form, example) = R::answer_form(self.position());
        format!(
            "{}\n\nAnswer with one move: {form}. End your answer with it in tags, like this: <move>{}</move>",
            self.rules.rules_text(self.position()),
            R::action_name(self.position(), example)
        )
    }

    /// The text picture with its rows and columns numbered as [moves' names](Self::action_name) count
    /// them, and with the shapes of any piece to place. The board reader reads it back.
    ///
    /// ```
    /// use gridrules::{Options, SameGame};
    ///
    /// let game = SameGame::new(&Options::new().board("1.\n12".parse()?))?;
    /// assert_eq!(game.labelled(), "column | 1 2\nrow 1  | A .\nrow 2  | A B\nscore 0, moves 0");
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn labelled(&self) -> String {
        let cols = self.cols();
        let mut looks = vec![0; self.rows() * cols];
        R::write_looks(self.position(), &mut looks);
        let hidden = looks.chunks(cols).take(R::HIDDEN_ROWS);
        let left_out = hidden
            .take_while(|row| row.iter().all(|&look| look == 0))
            .count();
        let label = |look| R::tile(look).label;
        let mut text = labelled::write(&looks, cols, left_out, R::COUNTS_FROM_FLOOR, &label);
        R::write_legend(self.position(), &mut text);
        self.write_status(&mut text)
            .expect("a string takes any text");
        text
    }

    /// The action that an answer names, which is in range and need not be legal.
    ///
    /// It is the inverse of [`Self::action_name`], and takes a whole answer of up to 1 MiB. A marked
    /// move beats those in the reasoning, and two different unmarked ones are an error.
    ///
    /// ```
    /// use gridrules::{Game2048, Options, twenty48};
    ///
    /// let game = Game2048::new(&Options::new())?;
    /// assert_eq!(game.parse_action("Left merges nothing. <move>Up</move>")?, twenty48::UP);
    /// assert!(game.parse_action("left or up").is_err());
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn parse_action(&self, answer: &str) -> Result<usize> {
        let grammar = Grammar {
            read: &R::action_reader(self.position()),
            num_actions: self.num_actions(),
            form: &|| R::answer_form(self.position()).0,
        };
        grammar.parse(answer)
    }

    /// A sentence on why [`Self::step`] would not play an action, or `None` if it is legal.
    ///
    /// ```
    /// use gridrules::{Options, SameGame};
    ///
    /// let game = SameGame::new(&Options::new().board("1.\n12".parse()?))?;
    /// assert_eq!(game.why_illegal(0), None);
    /// assert_eq!(game.why_illegal(1).unwrap(), "The cell at row 1, column 2 is empty.");
    /// # Ok::<(), gridrules::Error>(())
    /// ```
    pub fn why_illegal(&self, action: usize) -> Option<String> {
        Some(match Error::check_action(action, self.num_actions()) {
            Err(error) => format!("The {error}."),
            _ if self.clock().has_run_out() => "The game is over: time has run out.".into(),
            _ if self.is_over() => "The game is over.".into(),
            _ if R::is_legal(self.position(), action) => return None,
            _ => R::why_illegal(self.position(), action),
        })
    }
}
