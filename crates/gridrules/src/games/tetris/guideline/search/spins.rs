//! The spins with which a piece can lock at each of its resting poses.

use super::bands::{BANDS, Spot, first_row_of};
use super::flood::{Flood, Found, fits, square_fits};
use super::poses::{self, Empty, OWN_ROWS, Poses, STRIDE, Sets, sideways};
use super::sets::{GuidelinePlacements, Layers};
use super::turns::{Moving, common_kicks, each_turns};
use crate::base::vector::{Simd, dispatch_narrow};
use crate::games::tetris::Piece;
use crate::games::tetris::guideline::srs::{Arrival, CORNERS};

/// The poses whose box has three corners blocked.
#[inline(always)]
pub(super) fn cornered<S: Simd>(empty: &Empty<S>) -> Poses<S> {
    let [a, b, c, d] = open_corners(empty);
    !(a & b | c & d | (a | b) & (c | d))
}

#[inline(always)]
fn open_corners<S: Simd>(empty: &Empty<S>) -> [Poses<S>; 4] {
    let [a, b, c, d] = CORNERS;
    [empty.at(a), empty.at(b), empty.at(c), empty.at(d)]
}

/// Those of a band's own resting poses that can move neither up nor sideways.
#[inline(always)]
pub(super) fn stuck<S: Simd>(resting: Poses<S>, fits: Poses<S>) -> Poses<S> {
    (resting & OWN_ROWS).and_not(fits << 1 | sideways(fits, -1) | sideways(fits, 1))
}

/// The placements of a piece other than T, of which those that are stuck are minis.
pub(super) fn tell_stuck(flood: &Flood<'_>, bands: &[Found; BANDS]) -> GuidelinePlacements {
    let mut layers = [Sets::default(); 3 * BANDS];
    dispatch_narrow!(flood.board.kernel.settled(), |simd| {
        let simd = simd.x32();
        for band in 0..BANDS {
            if bands[band].count == 0 {
                continue;
            }
            let empty = Empty::new(
                simd,
                &flood.board.columns,
                first_row_of(band, flood.first_row),
            );
            let fits = match flood.piece {
                Piece::O => [square_fits(&empty); 4],
                piece => fits(piece, &empty),
            };
            for (turns, fits) in fits.into_iter().enumerate() {
                let resting = Poses::load(simd, &bands[band].resting[turns]);
                let stuck = stuck(resting, fits);
                resting.and_not(stuck).store(&mut layers[band][turns]);
                stuck.store(&mut layers[BANDS + band][turns]);
            }
        }
    });
    let count = bands.iter().map(|band| band.count).sum();
    GuidelinePlacements::new(flood.piece, flood.first_row, count, Layers::Spins(layers))
}

/// The placements of a thorough search for a T, which began at `start` unless that was in open air.
pub(super) fn tell(
    flood: &Flood<'_>,
    bands: &[Found; BANDS],
    start: Option<Spot>,
) -> GuidelinePlacements {
    // By kind of `Arrival`, and then by band, with a spare one at each end.
    let mut arrivals = [[Sets::default(); BANDS + 2]; 3];
    if let Some(spot) = start {
        spot.add_to(&mut arrivals[spot.pose.arrival as usize][spot.band + 1]);
    }
    let (mut layers, mut count) = ([Sets::default(); 3 * BANDS], 0);
    dispatch_narrow!(flood.board.kernel.settled(), |simd| {
        let simd = simd.x32();
        let mut corners = [(
            Poses::zero(simd),
            [Poses::zero(simd); 4],
            [Poses::zero(simd); 4],
        ); BANDS];
        for band in 0..BANDS {
            if poses::owns_any(&bands[band].reached) {
                let first_row = first_row_of(band, flood.first_row);
                let empty = Empty::new(simd, &flood.board.columns, first_row);
                corners[band] = (
                    cornered(&empty),
                    open_corners(&empty),
                    fits(Piece::T, &empty),
                );
                arrive(flood, &empty, &bands[band].reached, &mut arrivals, band + 1);
            }
        }
        for band in 0..BANDS {
            if bands[band].count == 0 {
                continue;
            }
            let (cornered, open, fits) = corners[band];
            for turns in 0..4 {
                let by = |arrival: Arrival| &arrivals[arrival as usize][band + 1][turns];
                let resting = Poses::load(simd, &bands[band].resting[turns]);
                let reached = Poses::load(simd, &bands[band].reached[turns]);
                let moved = Poses::load(simd, by(Arrival::Moved))
                    | reached << 1
                    | sideways(reached, -1)
                    | sideways(reached, 1);
                let mut rotated = Poses::load(simd, by(Arrival::Rotated));
                let mut fifth = Poses::load(simd, by(Arrival::FifthKick));
                if !flood.board.rules.counts_fifth_kick(turns) {
                    (rotated, fifth) = (rotated | fifth, Poses::zero(simd));
                }
                let (spun, is_mini) = (resting & cornered, open[turns] | open[(turns + 1) % 4]);
                let plain = resting.and_not(spun.and_not(moved));
                let stuck = stuck(plain, fits[turns]) & if flood.tells_stuck { !0 } else { 0 };
                let by_spin = [
                    plain.and_not(stuck),
                    spun & rotated & is_mini | stuck,
                    spun & (rotated.and_not(is_mini) | fifth),
                ];
                for (spin, poses) in by_spin.into_iter().enumerate() {
                    poses.store(&mut layers[spin * BANDS + band][turns]);
                }
            }
            for spin in 0..3 {
                count += poses::count(poses::load(simd, &layers[spin * BANDS + band]));
            }
        }
    });
    GuidelinePlacements::new(Piece::T, flood.first_row, count, Layers::Spins(layers))
}

/// Adds where each rotation takes the poses of a band, to it and to its neighbours.
#[inline(always)]
fn arrive<S: Simd>(
    flood: &Flood<'_>,
    empty: &Empty<S>,
    reached: &Sets,
    arrivals: &mut [[Sets; BANDS + 2]; 3],
    band: usize,
) {
    let (fits, rotation) = (fits(Piece::T, empty), flood.board.rotation);
    let (simd, reached) = (fits[0].simd(), poses::load(fits[0].simd(), reached));
    let (mut rotated, mut fifth) = (reached, reached);
    each_turns!(TO => {
        let mut moving = [Moving::<S, 3>::none(fits[TO]); 2];
        let (behind, ahead) = const { (&common_kicks(TO + 3, true), &common_kicks(TO + 1, false)) };
        let blocked = moving[0].kick(reached[(TO + 3) % 4], &behind[..4]);
        moving[1].kick(blocked, &behind[4..]);
        let blocked = moving[0].kick(reached[(TO + 1) % 4], &ahead[..4]);
        moving[1].kick(blocked, &ahead[4..]);
        if rotation.half_turns {
            moving[0].half_turn::<{ (TO + 2) % 4 }>(reached[(TO + 2) % 4], rotation.kicks);
        }
        (rotated[TO], fifth[TO]) = (moving[0].arrived(), moving[1].arrived());
    });
    for (arrival, by_turns) in [(Arrival::Rotated, rotated), (Arrival::FifthKick, fifth)] {
        let three = &mut arrivals[arrival as usize][band - 1..][..3];
        for (turns, poses) in by_turns.into_iter().enumerate() {
            for (sets, poses) in three
                .iter_mut()
                .zip([poses << STRIDE, poses, poses >> STRIDE])
            {
                (Poses::load(simd, &sets[turns]) | poses).store(&mut sets[turns]);
            }
        }
    }
}
