//! The resting places of a piece, in one form for every preset of Tetris.

use gridrules::tetris::{GuidelinePlacement, Spin};
use gridrules::{AnyGame, Game};
use serde_json::{Value as Json, json};
use wasm_bindgen::JsError;

use crate::Result;

pub fn of(any: &AnyGame) -> Result<Json> {
    let legal = any.legal_actions();
    Ok(match any {
        AnyGame::Tetris(game) => (game.position().placements().iter())
            .map(|placement| describe(&placement.cells, Spin::None, false, &placement.keys))
            .collect(),
        AnyGame::ResearchTetris(game) => (legal.iter())
            .filter_map(|action| {
                let mut after = game.clone();
                after.step(action).ok()?;
                let cell =
                    |&index: &usize| ((index / game.cols()) as i32, (index % game.cols()) as i32);
                let cells: Vec<_> = after.last_step()?.locked.iter().map(cell).collect();
                Some(describe(&cells, Spin::None, false, &[action]))
            })
            .collect(),
        AnyGame::GuidelineTetris(game) => {
            let position = game.position();
            let (own, held) = (position.placements(), position.hold_placements());
            (own.iter().chain(held.iter()))
                .filter_map(|placement| Some(modern(placement, &position.keys(&placement)?)))
                .collect()
        }
        AnyGame::PlacementTetris(game) => (legal.iter())
            .filter_map(|action| Some(modern(game.position().placement(action)?, &[action])))
            .collect(),
        _ => {
            return Err(JsError::new(&format!(
                "placements are for tetris, not {}",
                any.name()
            )));
        }
    })
}

fn modern(placement: GuidelinePlacement, actions: &[usize]) -> Json {
    describe(
        &placement.cells(),
        placement.spin(),
        placement.holds(),
        actions,
    )
}

fn describe(cells: &[(i32, i32)], spin: Spin, hold: bool, actions: &[usize]) -> Json {
    json!({ "cells": cells, "spin": spin, "hold": hold, "actions": actions })
}
