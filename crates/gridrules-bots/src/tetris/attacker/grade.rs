//! Gives a move that fell out of the beam a beam of its own.

use std::slice;

use gridrules::Position;
use gridrules::tetris::{HOLD, Placement, TetrisPosition};

use super::search::{Found, LOSS, Search};
use super::write_values;
use crate::Result;
use crate::grade::{Appraisal, key_cost, legal};
use crate::plan::after;
use crate::tetris::modern::Modern;

/// The value that an ordinary slip loses: about that of four rows of attack.
const SLIP: f64 = 8.0;

pub(super) fn placements(search: Search, asked: &[Placement]) -> Result<Appraisal<Placement>> {
    let found = search.run(false)?;
    let shortfall = |placement| Ok(deepened(search, &found, slice::from_ref(placement))?.0);
    Ok(Appraisal {
        best: found.choice,
        aim: None,
        shortfalls: asked.iter().map(shortfall).collect::<Result<_>>()?,
        quick: (found.moves.iter().map(|&(own, value)| (own, value.into()))).collect(),
    })
}

/// A key is worth the lock that it makes, or else the best one that is left after it.
pub(super) fn keys(search: Search, asked: &[usize]) -> Result<Appraisal<usize>> {
    let (position, found) = (search.position, search.run(false)?);
    let own_keys = (position.keys(&found.choice)).expect("the placement is its own");
    let is_dropped = |own: &Placement| position.keys(own).is_some_and(|keys| keys.len() == 1);
    let shortfall = |&key: &usize| {
        if key == own_keys[0] {
            return Ok(0.0);
        }
        let next = after(position, key);
        let steers = key != HOLD && next.board() == position.board();
        let left = match key {
            _ if steers => next.list_placements(true),
            HOLD => position.hold_placements().iter().collect(),
            _ => (position.placements().iter().find(is_dropped).into_iter()).collect(),
        };
        let (shortfall, best) = deepened(search, &found, &left)?;
        let later_keys = next
            .keys(&best)
            .filter(|_| steers)
            .map_or(0, |keys| keys.len());
        Ok(shortfall + key_cost(1 + later_keys, own_keys.len()))
    };
    let mut values = vec![f64::NEG_INFINITY; position.num_actions()];
    write_values(Modern::Keys(position), &found.moves, &mut values);
    Ok(Appraisal {
        best: own_keys[0],
        aim: Some(found.choice),
        shortfalls: asked.iter().map(shortfall).collect::<Result<_>>()?,
        quick: legal(&values),
    })
}

/// How far the best of these first moves falls short of the search's own, and which that is.
fn deepened(search: Search, found: &Found, among: &[Placement]) -> Result<(f64, Placement)> {
    let listed = || found.moves.iter().filter(|(own, _)| among.contains(own));
    if among.contains(&found.choice) {
        return Ok((0.0, found.choice));
    }
    if listed().next().is_none() {
        // Hold brings a piece that the bot does not look at.
        return Ok((f64::INFINITY, found.choice));
    }
    let among = Some(among);
    let alone = Search { among, ..search }.run(false)?;
    let value = listed().map(|&(_, value)| value).fold(LOSS, f32::max);
    let shortfall = found.most() - value.max(alone.most());
    Ok((f64::from(shortfall) / SLIP, alone.choice))
}
