//! Many games in arrays. The boards lie as their observations do, and a vector's lanes hold one
//! game's columns.

use super::position::{ResearchMatrix, ResearchPosition};
use super::profile::Profile;
use super::rules::{ResearchRules, SHOWN, can_restore_board};
use super::skyline::{Skyline, turns_and_column};
use crate::base::actions::write_bits;
use crate::base::vector::{Kernel, Simd, U8s, dispatch_narrow};
use crate::base::{ActionSet, Generators, Rng};
use crate::games::tetris::Piece;
use crate::games::tetris::queue::Given;
use crate::traits::{Plan, Slots, Turn};

/// Room to read any row as 16 cells.
const SLACK: usize = 16;

/// All of a slot but its cells.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Outline {
    skyline: Skyline,
    piece: Piece,
    /// The empty cells of each row, with room to read four from any.
    gaps: [u8; 32 + 3],
    legal: u64,
}

impl Outline {
    fn new(position: &ResearchPosition) -> Self {
        let (matrix, mut gaps) = (&position.matrix, [u8::MAX; _]);
        for (row, gaps) in gaps[..matrix.rows()].iter_mut().enumerate() {
            *gaps = matrix.cols() as u8 - matrix.mask(row).count_ones() as u8;
        }
        Self {
            skyline: position.skyline,
            piece: position.piece,
            gaps,
            legal: position.legal,
        }
    }

    /// Drops the piece of a legal action, and tells whether it fills a row.
    #[inline(always)]
    fn place(&mut self, cells: &mut [u8], cols: usize, action: usize) -> bool {
        let (turns, left) = turns_and_column(action, cols);
        let profile = Profile::of(self.piece, turns);
        let top = self.skyline.land(profile, left);
        for (row, col) in profile.cells {
            cells[(top + usize::from(row)) * cols + left + usize::from(col)] = self.piece.cell();
        }
        let gaps = self.gaps[top % 32..].first_chunk_mut();
        let gaps = gaps.expect("three are spare");
        *gaps = (u32::from_le_bytes(*gaps) - u32::from_le_bytes(profile.lengths)).to_le_bytes();
        gaps.iter().fold(false, |any, &gaps| any | (gaps == 0))
    }

    /// Removes the full rows, and counts them. `cells` has [`SLACK`] after the board.
    #[inline(always)]
    fn clear_full_rows<S: Simd>(&mut self, simd: S, cells: &mut [u8], size: (usize, usize)) -> i32 {
        let ((rows, cols), simd) = (size, simd.x32());
        let mut full = U8s::load(simd, &self.gaps).zeros().high_bits();
        let count = full.count_ones() as i32;
        while full != 0 {
            let row = full.trailing_zeros() as usize;
            cells.copy_within(..row * cols, cols);
            cells[..cols].fill(0);
            self.gaps.copy_within(..row, 1);
            self.gaps[0] = cols as u8;
            full &= full - 1;
        }
        self.skyline = Skyline::of_rows(simd, (0..rows).map(|row| &cells[row * cols..]), cols);
        count
    }

    #[inline(always)]
    fn write_mask(&self, mask: &mut [bool]) {
        write_bits(if self.legal == 0 { !0 } else { self.legal }, mask);
    }
}

#[derive(Clone)]
pub(super) struct ResearchSlots {
    rules: ResearchRules,
    kernel: Kernel,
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
        let mut points = [0; Plan::<ResearchRules>::MAX_SLOTS];
        let slots = self.outlines.iter_mut().zip(turn.actions).enumerate();
        for ((slot, (outline, &action)), moved) in slots.zip(&mut *turn.moved) {
            *moved = action < 64 && outline.legal >> action & 1 != 0;
            if *moved {
                let cells = &mut self.cells[slot * rows * cols..];
                if outline.place(cells, cols, action.into()) {
                    points[slot] = outline.clear_full_rows(simd, cells, size);
                }
                outline.piece = Piece::random(&mut turn.generators.of(slot));
            }
        }
        turn.changed.copy_from_slice(turn.moved);
        turn.score(points.iter().copied());

        // A pass of its own reads no skyline until the writes to it have landed.
        let output = &mut turn.output;
        let entries = output.states.iter_mut().zip(&mut *output.terminated);
        let views = entries.zip(output.masks.chunks_exact_mut(4 * cols));
        for (outline, ((state, terminated), mask)) in self.outlines.iter_mut().zip(views) {
            outline.legal = outline.skyline.legal_actions(simd, outline.piece, cols);
            (*state, *terminated) = (outline.piece as u8, outline.legal == 0);
            outline.write_mask(mask);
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
        self.outlines[slot].write_mask(mask);
    }

    fn choose(&self, rng: &mut Rng, actions: &mut [u32]) {
        self.kernel.vectorise(
            #[inline(always)]
            || {
                for (action, outline) in actions.iter_mut().zip(&self.outlines) {
                    *action = ActionSet::from_bits(outline.legal).pick(rng).unwrap_or(0) as u32;
                }
            },
        );
    }
}
