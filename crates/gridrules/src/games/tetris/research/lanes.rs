//! Many games in arrays. The boards lie as their observations do, and a vector's lanes hold one
//! game's columns.

use super::outline::{Outline, SLACK};
use super::position::{ResearchMatrix, ResearchPosition};
use super::rules::{ResearchRules, SHOWN, can_restore_board};
use crate::base::bits::pick_bits;
use crate::base::masks::{write_bits, write_long_mask};
use crate::base::rng::scale;
use crate::base::vector::{Kernel, Simd, U8s, dispatch_narrow, prefetch};
use crate::base::{Generators, Rng};
use crate::games::tetris::Piece;
use crate::games::tetris::queue::Given;
use crate::traits::{Plan, Slots, Turn};

const MAX_SLOTS: usize = Plan::<ResearchRules>::MAX_SLOTS;
/// How many slots ahead a large batch asks for its boards.
const AHEAD: usize = 16;
/// The bytes of each that it asks for. A fixed number needs no loop.
const FETCHED: usize = 256;

impl Outline {
    fn new(position: &ResearchPosition) -> Self {
        Self {
            skyline: position.skyline,
            piece: position.piece,
            legal: position.legal,
        }
    }

    /// The flags of its mask, which are all set once the game is over.
    #[inline(always)]
    fn shown_legal(&self) -> u64 {
        if self.legal == 0 { !0 } else { self.legal }
    }
}

#[derive(Clone)]
pub(super) struct ResearchSlots {
    rules: ResearchRules,
    kernel: Kernel,
    exceeds_cache: bool,
    cells: Vec<u8>,
    outlines: Vec<Outline>,
    /// What each deal starts from.
    start: Outline,
    start_cells: Vec<u8>,
}

impl ResearchSlots {
    pub(super) fn new(rules: &ResearchRules, plan: &Plan<'_, ResearchRules>) -> Option<Self> {
        plan.kernel.level()?;
        // A slot has no room for pieces that it does not show.
        if can_restore_board(rules.cols.into()) || rules.queue.outlasts(SHOWN) {
            return None;
        }
        let start = plan.given.copied().unwrap_or_else(|| rules.empty());
        let mut start_cells = vec![0; usize::from(rules.rows) * usize::from(rules.cols)];
        start.matrix.write(&mut start_cells);
        Some(Self {
            rules: *rules,
            kernel: plan.kernel,
            exceeds_cache: plan.exceeds_cache,
            cells: vec![0; plan.count * start_cells.len() + SLACK],
            outlines: vec![Outline::new(&start); plan.count],
            start: Outline::new(&start),
            start_cells,
        })
    }

    #[inline(always)]
    fn board(&self, slot: usize) -> std::ops::Range<usize> {
        let length = self.start_cells.len();
        slot * length..(slot + 1) * length
    }

    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, turn: &mut Turn<'_>) {
        let size @ (rows, cols) = (self.rules.rows.into(), self.rules.cols.into());
        let (length, mut points, mut moves) = (rows * cols, [0; MAX_SLOTS], [0; MAX_SLOTS]);
        if self.exceeds_cache {
            prefetch(&self.outlines, 0, AHEAD);
            prefetch(&self.cells, 0, AHEAD * length);
        }
        let slots = self.outlines.iter_mut().zip(turn.actions).enumerate();
        for ((slot, (outline, &action)), moved) in slots.zip(&mut *turn.moved) {
            let cells = &mut self.cells[slot * length..];
            if self.exceeds_cache {
                prefetch(cells, AHEAD * length, FETCHED);
                prefetch(turn.output.observations, slot * length, FETCHED);
                prefetch(std::slice::from_ref(outline), AHEAD, 1);
                prefetch(turn.scores, slot, 1);
                turn.generators.prefetch(slot..slot + 1);
            }
            *moved = action < 64 && outline.legal >> action & 1 != 0;
            if *moved {
                points[slot] = outline.place(simd, cells, size, action.into()) as i32;
                moves[slot] = !0;
            }
        }
        // The draws come last, since their words have been fetched by now.
        for (slot, (outline, moved)) in self.outlines.iter_mut().zip(moves).enumerate() {
            if moved != 0 {
                let drawn = scale(turn.generators.peek(slot), Piece::ALL.len() as u32);
                outline.piece = Piece::numbered(drawn).unwrap_or(Piece::O);
            }
        }
        for first in (0..MAX_SLOTS).step_by(S::BYTES) {
            turn.generators
                .skip(first, U8s::load(simd, &moves[first..]));
        }
        turn.changed.copy_from_slice(turn.moved);
        turn.score(points.iter().copied());

        // A pass of its own reads no skyline until the writes to it have landed.
        let output = &mut turn.output;
        let entries = output.states.iter_mut().zip(&mut *output.terminated);
        let views = entries.zip(output.masks.chunks_exact_mut(4 * cols));
        for (outline, ((state, terminated), mask)) in self.outlines.iter_mut().zip(views) {
            outline.find_legal(simd, cols);
            (*state, *terminated) = (outline.piece as u8, outline.legal == 0);
            write_long_mask(simd.x32(), &[outline.shown_legal()], mask);
        }
        let boards = &self.cells[..output.observations.len()];
        output.observations.copy_from_slice(boards);
    }
}

impl Slots<ResearchRules> for ResearchSlots {
    #[inline]
    fn get(&self, slot: usize) -> (ResearchPosition, ()) {
        let (outline, size) = (&self.outlines[slot], (self.rules.rows, self.rules.cols));
        let cells = &self.cells[self.board(slot).start..];
        let position = ResearchPosition {
            legal: outline.legal,
            skyline: outline.skyline,
            piece: outline.piece,
            awaits_piece: false,
            matrix: ResearchMatrix::from_cells(self.kernel, size, cells),
            given: Given::NONE,
            had_given: false,
        };
        (position, ())
    }

    fn set(&mut self, slot: usize, position: &ResearchPosition, (): &()) {
        let board = self.board(slot);
        position.matrix.write(&mut self.cells[board]);
        self.outlines[slot] = Outline::new(position);
    }

    fn step(&mut self, mut turn: Turn<'_>) {
        dispatch_narrow!(self.kernel, |simd| self.play(simd, &mut turn), else unreachable!());
    }

    fn boxed_clone(&self) -> Box<dyn Slots<ResearchRules>> {
        Box::new(self.clone())
    }

    fn deal(
        &mut self,
        slot: usize,
        rules: &ResearchRules,
        _: Option<&ResearchPosition>,
        generators: &mut Generators,
    ) -> bool {
        let piece = { rules.queue }.draw(&mut generators.of(slot));
        let (skyline, cols) = (&self.start.skyline, rules.cols.into());
        let legal = dispatch_narrow!(self.kernel, |simd| skyline.legal_actions(simd, piece, cols));
        if legal != 0 {
            let board = self.board(slot);
            self.cells[board].copy_from_slice(&self.start_cells);
            self.outlines[slot] = Outline {
                piece,
                legal,
                ..self.start
            };
        }
        legal != 0
    }

    fn observe(&self, slot: usize, cells: &mut [u8], state: &mut [u8]) {
        cells.copy_from_slice(&self.cells[self.board(slot)]);
        state[0] = self.outlines[slot].piece as u8;
    }

    fn write_mask(&self, slot: usize, mask: &mut [bool]) {
        write_bits(self.outlines[slot].shown_legal(), mask);
    }

    fn write_positions(&self, _: usize, boards: &mut [u8], states: &mut [u32]) {
        boards.copy_from_slice(&self.cells[..boards.len()]);
        for (state, outline) in states.iter_mut().zip(&self.outlines) {
            *state = outline.piece as u32;
        }
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        self.kernel.vectorise(
            #[inline(always)]
            || {
                pick_bits(
                    rng,
                    actions,
                    |slot| [self.outlines[slot].legal],
                    |place| place,
                )
            },
        );
    }
}
