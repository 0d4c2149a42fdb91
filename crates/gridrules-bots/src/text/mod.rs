//! Games for language models: a position as a [`prompt`], and an [`Env`] of episodes in text.

mod env;
mod goal;

use gridrules::Game;

pub use env::{Env, Reward, Settings, Turn};

/// All that a model needs to move: the rules with the form of an answer, the labelled board and,
/// on request, the legal moves. It shows neither the seed nor anything else of the future.
///
/// ```
/// use gridrules::{Board, Game2048, Options};
///
/// let game = Game2048::new(&Options::new().board(Board::from_rows([[1, 0], [0, 0]])?))?;
/// assert!(gridrules_bots::text::prompt(&game, true).ends_with("Legal moves: right; down"));
/// # Ok::<(), gridrules::Error>(())
/// ```
pub fn prompt(game: &impl Game, legal_moves: bool) -> String {
    let mut text = game.rules_text().trim_end().to_owned() + "\n\n";
    push_position(&mut text, game, legal_moves);
    text
}

fn push_position(text: &mut String, game: &impl Game, legal_moves: bool) {
    text.push_str(game.labelled().trim_end());
    if legal_moves {
        // A move's name can hold a comma.
        let mut lead = "\nLegal moves: ";
        for action in game.legal_actions().iter() {
            let name = game.action_name(action);
            text.extend([lead, &name.expect("a legal action is in range")]);
            lead = "; ";
        }
    }
}
