//! A match of two players.

use super::{Options, Tetris};
use crate::Game;
use crate::rng::Rng;

/// Two games that send each other garbage.
#[derive(Clone, Debug)]
pub struct Versus {
    /// Each player's game.
    pub games: [Tetris; 2],
    /// The hole of each row that waits for each player, the oldest first.
    pub waiting: [Vec<usize>; 2],
    /// The rows that each player has sent.
    pub sent: [usize; 2],
    holes: Rng,
}

impl Versus {
    /// Deals both games alike.
    pub fn from_board(options: Options, cells: &[u8], seed: u64, episode: u64) -> Self {
        let game = Tetris::from_board(options, cells, seed, episode);
        Self {
            games: [game.clone(), game],
            waiting: [Vec::new(), Vec::new()],
            sent: [0; 2],
            holes: Rng::with_owner(2, seed, episode),
        }
    }

    /// Whether each player has lost.
    pub fn losers(&self) -> [bool; 2] {
        (self.games.each_ref())
            .map(|game| game.is_over() || (game.is_league() && game.low_placements().is_empty()))
    }

    /// Plays a turn, and gives the rows that each player sent.
    pub fn play(&mut self, placements: [[usize; 6]; 2]) -> [usize; 2] {
        let mut sent = [Vec::new(), Vec::new()];
        for player in 0..2 {
            let (game, waiting) = (&mut self.games[player], &mut self.waiting[player]);
            game.place(placements[player])
                .expect("the placement is the player's");
            let lock = game.last_lock.expect("a piece has locked");
            let is_opening = game.is_league() && game.moves() <= 14;
            for &attack in &game.last_attacks {
                let doubles = is_opening && waiting.len() >= self.sent[player];
                let cancelled = waiting.len().min(if doubles { 2 * attack } else { attack });
                waiting.drain(..cancelled);
                if attack > cancelled {
                    sent[player].push(attack - cancelled);
                    self.sent[player] += attack - cancelled;
                }
            }
            if lock.rows == 0 && !game.is_over() {
                let rising: Vec<usize> = waiting.drain(..waiting.len().min(8)).collect();
                for attack in rising.chunk_by(|a, b| a == b) {
                    if !game.is_over() {
                        game.add_garbage(attack.len(), attack[0]);
                    }
                }
                if let Some(piece) = game.falling.filter(|_| !rising.is_empty()) {
                    game.spawn(piece.number);
                }
            }
        }
        for (player, attacks) in sent.iter().enumerate() {
            for &rows in attacks {
                let hole = self.holes.below(10);
                self.waiting[1 - player].extend(vec![hole; rows]);
            }
        }
        sent.map(|attacks| attacks.iter().sum())
    }
}
