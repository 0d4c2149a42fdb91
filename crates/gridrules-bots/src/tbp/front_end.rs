//! A game's half.

use gridrules::tetris::{GuidelinePosition, Piece, Placement};
use gridrules::{Board, Position};

use super::{COLS, Move, ROWS, Randomizer, Start, ToBot};

const MOST_MOVES_TRIED: usize = 1000;

/// Keeps a bot in step with a game of `guideline` whose pieces come from the bag.
#[derive(Clone, Debug, Default)]
pub struct FrontEnd {
    is_calculating: bool,
    last: Option<Chosen>,
}

#[derive(Clone, Debug)]
struct Chosen {
    played: Move,
    /// What the move alone leaves.
    board: Board,
    pieces_drawn: usize,
}

impl FrontEnd {
    /// The answer to a bot's [`Info`](super::FromBot::Info).
    pub const RULES: ToBot = ToBot::Rules {
        randomizer: Some("seven_bag"),
    };

    /// Takes the next position as that of another game.
    pub fn new_game(&mut self) {
        self.last = None;
    }

    /// The messages that bring the bot to a position. There is none for garbage, so after that it is
    /// started afresh.
    pub fn show(&mut self, position: &GuidelinePosition) -> Vec<ToBot> {
        let (board, previews) = (position.board(), position.queue());
        if let Some(last) = self.last.take().filter(|last| last.board == board) {
            let drawn = previews[previews.len() - last.pieces_drawn..].iter();
            let (played, drawn) = (last.played, drawn.map(|&piece| ToBot::NewPiece { piece }));
            return [ToBot::Play { played }].into_iter().chain(drawn).collect();
        }
        let falling = position.falling().map(|falling| falling.piece);
        let (rows, _) = board.cells().as_chunks::<COLS>();
        let start = ToBot::Start(Start {
            hold: position.held(),
            queue: falling.into_iter().chain(previews).collect(),
            combo: position.combo().into(),
            back_to_back: position.back_to_back(),
            chain: position.rule_set().counts_chain().then(|| position.chain()),
            board: Box::new(std::array::from_fn(|y| rows[ROWS - 1 - y])),
            randomizer: Some(Randomizer::SevenBag {
                bag_state: position.bag().into(),
            }),
        });
        match std::mem::replace(&mut self.is_calculating, true) {
            true => vec![ToBot::Stop, start],
            false => vec![start],
        }
    }

    /// The first of a bot's moves that [can be played](Move::find), which the caller then plays. One
    /// that a match would not [allow](gridrules::tetris::Versus::allows) is passed over.
    pub fn choose(&mut self, position: &GuidelinePosition, moves: &[Move]) -> Option<Placement> {
        let (played, placement) = (moves.iter().take(MOST_MOVES_TRIED))
            .filter_map(|&played| Some((played, played.find(position)?)))
            .find(|(_, placement)| {
                position.rule_set().locks_out() || placement.action().is_some()
            })?;
        // Only by the spin that counted can the bot follow the chain.
        let played = Move {
            spin: placement.spin(),
            ..played
        };
        let (after, _) = position.place(&placement, Piece::I).ok()?;
        self.last = Some(Chosen {
            played,
            board: after.board(),
            pieces_drawn: 1 + usize::from(placement.holds() && position.held().is_none()),
        });
        Some(placement)
    }
}
