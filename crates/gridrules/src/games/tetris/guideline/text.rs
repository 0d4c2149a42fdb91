//! The rules in words, for this preset and `placements`.

use super::by_placement::Reward;
use super::field::{COLS, ROWS};
use super::kicks::Kicks;
use super::{GuidelinePosition, GuidelineRules, RuleSet};
use crate::games::tetris::text::{FALLING_TEXT, board_text};

impl GuidelineRules {
    pub(super) fn keyed_text(&self) -> String {
        let half_turn = match self.rotation.half_turns {
            true => ", and \"half turn\" two at once",
            false => "",
        };
        let limit = self.max_piece_ms.map_or(String::new(), |ms| {
            format!(" A piece is dropped {ms} ms after the last lock at the latest.")
        });
        format!(
            "{}\n\
            {FALLING_TEXT} The moves \"left\" and \"right\" shift it by a column. \"rotate clockwise\" and \
            \"rotate anticlockwise\" give it a quarter turn{half_turn}, with {}. \"soft drop\" moves it down a row, \
            for 1 point. Each is legal only if the piece fits. \"tick\" moves it down a row, or locks it if it \
            cannot move down. \"drop\" moves it all the way down, for 2 points a row, and locks it. \"hold\" sets \
            it aside and brings the held piece, or else the first of the queue, once between locks. While the \
            clock runs, the piece falls by itself, faster at each level, and locks after resting for 500 ms.{limit}\n\
            {}\n\
            {}",
            self.pieces_text(),
            self.kicks_text(),
            self.score_text(Reward::Points),
            self.end_text()
        )
    }

    pub(super) fn placing_text(&self, reward: Reward) -> String {
        format!(
            "{}\n\
            A move places the whole piece. It names the piece's quarter turns, and where it then rests: the row \
            of its highest cell, and the column of its leftmost cell. With \"hold\" first, the piece is set aside, \
            and the held piece is placed, or else the first of the queue. The different shapes of both are drawn \
            under the board, and only those turns are legal. The piece must rest on the floor or a filled cell, in \
            a place that it can reach from the top by shifts, moves down and {}turns, with {}.\n\
            {}\n\
            {} It is also over when no move is legal.",
            self.pieces_text(),
            if self.rotation.half_turns {
                "quarter or half "
            } else {
                "quarter "
            },
            self.kicks_text(),
            self.score_text(reward),
            self.end_text()
        )
    }

    fn pieces_text(&self) -> String {
        board_text((ROWS.into(), COLS.into()), self.queue)
            + " New pieces come from shuffled bags of all seven, and the queue shows the next five. Empty \
            rows above row 22 are not drawn."
    }

    fn kicks_text(&self) -> &'static str {
        match self.rotation.kicks {
            Kicks::Srs => "the wall kicks of SRS",
            Kicks::SrsPlus => "the wall kicks of SRS+",
        }
    }

    fn score_text(&self, reward: Reward) -> String {
        let other_spins = match self.rule_set {
            RuleSet::Guideline => "",
            RuleSet::League => {
                " Any other piece that locks where it cannot move in any direction makes a mini spin."
            }
        };
        let spins = format!(
            "A T that locks straight after a turn, with three of the four corners around its centre blocked, makes \
            a spin. As a rule it is full if both corners on the side that it points to are blocked, and else \
            mini.{other_spins} A clear of four rows or by a spin is difficult, and is back-to-back if the clear \
            before it was too. The combo counts the clearing locks just before a lock."
        );
        match (reward, self.rule_set) {
            (Reward::Rows, _) => "Each cleared row scores 1.".into(),
            (Reward::Points, rules) => format!(
                "{spins}{} Clearing 1, 2, 3 or 4 rows scores 100, 300, 500 or 800. A full T spin with 0 to 3 rows scores \
                400, 800, 1200 or 1600, and a mini T spin with 0 to 2 rows 100, 200 or 400. Back-to-back multiplies that \
                by 1.5, a clear adds 50 times the combo, and emptying the board adds 800, 1200, 1800 or 2000 (3200 for \
                four rows back-to-back). The sum is multiplied by the level, which starts at {} and rises every ten rows.",
                if rules.counts_chain() {
                    " A clear that empties the board counts for back-to-back too."
                } else {
                    ""
                },
                self.first_level
            ),
            (Reward::Attack, RuleSet::Guideline) => format!(
                "{spins} The score is the attack. Clearing 1, 2, 3 or 4 rows sends 0, 1, 2 or 4, a mini spin with 2 rows 1, \
                and a full spin 2 for each row. Back-to-back adds 1. A combo of 2, 4, 6, 8 or 11 and up adds 1, 2, 3, 4 \
                or 5. A clear that empties the board sends 10 in all."
            ),
            (Reward::Attack, RuleSet::League) => format!(
                "{spins} The chain counts the clears in a row that were difficult or emptied the board. The score is the \
                attack. Clearing 1, 2, 3 or 4 rows sends 0, 1, 2 or 4 (10 for four with a mini spin), and a full spin 2 for \
                each row. A chain that is now over 1 adds 1. That is multiplied by (4 + combo) / 4 and rounded down, but is \
                at least 1, 2 or 3 from a combo of 2, 6 or 16. A difficult clear of a row with a garbage X adds 1, emptying \
                the board adds 5, and breaking a chain of 5 or more adds its length less 1."
            ),
        }
    }

    fn end_text(&self) -> &'static str {
        match self.rule_set.locks_out() {
            true => {
                "The game is over when a new piece has no room to appear, in the middle of rows 21 and 22, or a \
                piece locks wholly above row 20."
            }
            false => {
                "The game is over when a new piece has no room to appear, in the middle of rows 21 and 22 or, just \
                after a clear, anywhere above."
            }
        }
    }
}

/// Writes what decides the next move or its points, and the line of figures leaves out.
pub(super) fn write_state(position: &GuidelinePosition, lines: &mut String) {
    if position.play.has_held && !position.play.is_over {
        *lines += "hold is used until this piece locks\n";
    }
    if position.back_to_back() {
        *lines += "back-to-back: yes\n";
    }
}
