//! Tetris's placement searches.

use std::hint::black_box;

use gridrules::tetris::{Bitboard, GuidelineTetris, Piece, ResearchPosition, ResearchTetris};
use gridrules::{Options, Position};
use gridrules_reference::tetris::{guideline, research};

use crate::contest::{Contests, Work};

/// Every placement of a piece with its afterstate and features, in games of Dellacherie's player.
pub fn features(contests: &mut Contests) {
    let worth = |features: [f32; 8]| {
        features
            .iter()
            .zip([-1.0, 1.0, -1.0, -1.0, -4.0, -1.0])
            .map(|(f, w)| f * w)
            .sum::<f32>()
    };
    let mut game = ResearchTetris::new(&Options::new()).unwrap();
    let play = |_| {
        let position = *game.position();
        let placements = position.placements();
        let best = placements
            .iter()
            .max_by(|a, b| worth(a.features).total_cmp(&worth(b.features)));
        game.step(best.unwrap().action).unwrap();
        position
    };
    let positions: Vec<ResearchPosition> = (0..1024).map(play).collect();
    let boards: Vec<_> = positions
        .iter()
        .map(|position| {
            (
                research::Board::from_cells(20, 10, position.board().cells()),
                position.piece() as u8,
            )
        })
        .collect();

    let plain = |(board, piece): &(research::Board, u8)| {
        let placements = (0..40).filter_map(|action| research::placement(board, *piece, action));
        placements
            .map(|placement| worth(black_box(&placement).features))
            .sum::<f32>()
    };
    for (case, builds_afterstates) in [("20x10", false), ("20x10 with afterstates", true)] {
        let tuned = |position: &ResearchPosition| {
            let placements = position.placements();
            if builds_afterstates {
                placements
                    .iter()
                    .for_each(|placement| _ = black_box(&placement.afterstate()));
            }
            placements
                .iter()
                .map(|placement| worth(placement.features))
                .sum::<f32>()
        };
        contests.run(
            Work {
                group: "features",
                case,
                unit: "piece",
                count: positions.len(),
            },
            || boards.iter().map(plain).sum::<f32>(),
            || positions.iter().map(tuned).sum(),
        );
    }
}

/// The perft of IOLJSZ. The plain search takes minutes, so each side runs once, in 17 alternating parts.
pub fn perft(contests: &mut Contests) {
    const QUEUE: [Piece; 6] = [Piece::I, Piece::O, Piece::L, Piece::J, Piece::S, Piece::Z];
    let start = GuidelineTetris::new(&Options::new())
        .unwrap()
        .position()
        .with_queue(&QUEUE)
        .unwrap();
    let parts: Vec<_> = start
        .placements()
        .iter()
        .map(|first| start.place(&first, Piece::I).unwrap().0)
        .collect();
    let numbers = QUEUE.map(|piece| piece as u8);
    contests.run_once(
        Work {
            group: "perft",
            case: "IOLJSZ",
            unit: "leaf",
            count: 67_002_200,
        },
        &parts,
        |part| guideline::perft(part.board().cells().try_into().unwrap(), &numbers[1..]),
        |part| leaves(&part.bitboard(), &QUEUE[1..]),
    );
}

fn leaves(board: &Bitboard, queue: &[Piece]) -> u64 {
    let placements = board.placements_ignoring_spin(queue[0]);
    if queue.len() == 1 {
        return placements.len() as u64;
    }
    let later = placements.iter().map(|placement| {
        let mut next = *board;
        next.place(&placement);
        leaves(&next, &queue[1..])
    });
    later.sum()
}
