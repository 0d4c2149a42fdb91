//! Grades and reviews, for `src/bots.ts` and `src/review.ts`.

use gridrules::tetris::TetrisPosition;
use gridrules::{Hint, Spec};
use gridrules_bots::Grade;
use gridrules_bots::review::{Record, Reviewed, Side};
use request::Result;
use request::answer::{self, json};
use wasm_bindgen::prelude::*;

use crate::Bot;

#[wasm_bindgen]
pub struct Reviewer(gridrules_bots::review::Reviewer);

#[wasm_bindgen]
impl Reviewer {
    pub fn make(bot: &Bot, text: &str, game: Option<String>) -> Result<Self> {
        let game: Option<Spec> = game.map(|spec| spec.parse()).transpose()?;
        let record = Record::open(text, game.as_ref())?;
        Ok(Self(gridrules_bots::review::Reviewer::new(&bot.0, record)?))
    }

    pub fn total(&self) -> usize {
        self.0.total()
    }

    pub fn graded(&self) -> usize {
        self.0.graded()
    }

    pub fn grade(&mut self, count: usize) -> Result<()> {
        Ok(self.0.grade(count, 1, || ())?)
    }

    pub fn review(&self, worst: usize) -> String {
        let review = self.0.review();
        let side = |side: &Side| records::Side {
            mean_quality: side.mean_quality(),
            best_share: side.best_share(),
            worst: side.worst(worst).into_iter().map(reviewed).collect(),
            moves: side.moves.iter().map(reviewed).collect(),
        };
        let skipped = review.skipped.iter().map(|own| records::Skipped {
            number: own.at.number,
            label: own.at.to_string(),
            reason: own.reason.clone(),
        });
        json(&records::Review {
            game: review.game.to_string(),
            bot: review.bot.to_string(),
            players: review.players.iter().map(side).collect(),
            skipped: skipped.collect(),
        })
    }
}

fn reviewed(own: &Reviewed) -> records::Reviewed {
    let shown = |hint: &Hint| records::ShownMove {
        actions: hint.actions.clone(),
        words: hint.words.clone(),
        cells: hint.cells.clone(),
    };
    records::Reviewed {
        number: own.at.number,
        label: own.at.to_string(),
        input: own.at.input,
        wait_ms: own.at.wait_ms,
        played: shown(&own.played),
        best: shown(&own.best),
        rank: own.grade.rank,
        regret: own.grade.regret,
        unit: own.grade.unit.name(),
        quality: own.grade.quality,
    }
}

pub fn grade(grade: Grade, tetris: Option<&dyn TetrisPosition>) -> Result<String> {
    let best = tetris.zip(grade.best_placement);
    Ok(json(&records::Grade {
        best: grade.best,
        best_placement: (best.map(|(tetris, own)| answer::routed(tetris, &own))).transpose()?,
        rank: grade.rank,
        regret: grade.regret,
        quality: grade.quality,
        unit: grade.unit.name(),
    }))
}
