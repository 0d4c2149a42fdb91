//! Deals that can be won: an ordinary one is played at random, and a tile recoloured whenever play is stuck.

use arrayvec::ArrayVec;

use crate::base::error::ensure;
use crate::base::{Generator, OptionReader, Result};
use crate::traits::Rules;

const MAX_CELLS: usize = 1024;
const MAX_ATTEMPTS: usize = 1000;
/// A mend weighs at most so many.
const MAX_OFFERS: usize = 256;

/// Actions in turn, each of which removes two tiles or more.
type Line = ArrayVec<u16, { MAX_CELLS / 2 }>;

/// A tile, as its cell in the deal.
pub(super) type Tile = u16;
/// What an empty cell holds. Its colour is 0.
pub(super) const NO_TILE: Tile = MAX_CELLS as Tile;

/// A game of removing tiles that match.
pub(super) trait Clearable: Rules {
    fn sides(&self) -> (usize, usize);

    fn is_clearable(&self) -> bool;

    #[inline(always)]
    fn deal_cells(&self, cells: &mut [u8], rng: &mut impl Generator) {
        if self.is_clearable() {
            deal(self, cells, rng);
        } else {
            self.deal_ordinary(cells, rng);
        }
    }

    fn deal_ordinary(&self, cells: &mut [u8], rng: &mut impl Generator);

    /// Writes on an empty board a deal that any legal action wins.
    fn write_last_resort(&self, cells: &mut [u8]);

    fn start(&self, cells: &[u8]) -> Self::Position;

    /// Notes which tiles a legal action makes meet, and where it leaves them.
    fn follow(position: &Self::Position, action: usize, tiles: &mut Tiles);

    /// The pairs of cells such that this action is legal once the first has the second's colour.
    fn offers(
        tiles: &Tiles,
        position: &Self::Position,
        action: usize,
    ) -> impl Iterator<Item = (usize, usize)>;

    fn recolor(position: &mut Self::Position, cell: usize, color: u8);
}

/// Reads the option, for a board of this size in a game whose smallest move needs so many cells.
pub(super) fn read_option(
    options: &mut OptionReader<'_>,
    (rows, cols): (u8, u8),
    fewest_cells: usize,
) -> Result<bool> {
    let option = options.about("Whether every deal can be won.").unnoted();
    let is_clearable = option.flag_or("clearable", false)?;
    // Scores are stored by spec, so the ordinary game has one spec, whether or not it names the option.
    if is_clearable {
        options.respell("clearable", true);
    }
    ensure!(
        !is_clearable || usize::from(rows) * usize::from(cols) >= fewest_cells,
        Spec,
        "no {rows} x {cols} board is clearable: a move needs {fewest_cells} cells"
    );
    Ok(is_clearable)
}

/// The actions that win the deal which this generator gives, if deals are clearable.
pub(super) fn line<R: Clearable>(rules: &R, rng: &mut impl Generator) -> Option<Vec<usize>> {
    let (rows, cols) = rules.sides();
    let cells = &mut [0; MAX_CELLS][..rows * cols];
    let line = rules.is_clearable().then(|| deal(rules, cells, rng))?;
    Some(line.into_iter().map(usize::from).collect())
}

/// A generator of any type, so that the work is compiled once for each game.
struct Lent<'a>(&'a mut dyn Generator);

impl Generator for Lent<'_> {
    fn word(&mut self) -> u32 {
        self.0.word()
    }

    fn fill(&mut self, cells: &mut [u8], n: u8) {
        self.0.fill(cells, n);
    }
}

#[inline(never)]
fn deal<R: Clearable>(rules: &R, cells: &mut [u8], rng: &mut dyn Generator) -> Line {
    let rng = &mut Lent(rng);
    for _ in 0..MAX_ATTEMPTS {
        rules.deal_ordinary(cells, rng);
        let mut tiles = Tiles::new(cells, rules.sides());
        if let Some(line) = tiles.play_out::<R>(rules.start(cells), rng) {
            cells.copy_from_slice(&tiles.colors[..cells.len()]);
            return line;
        }
    }
    cells.fill(0);
    rules.write_last_resort(cells);
    let first = R::legal_actions(&rules.start(cells)).into_iter().take(1);
    first.map(|action| action as u16).collect()
}

/// The cells above, left of, right of and below one, where the board has them.
#[inline]
pub(super) fn neighbors(cell: usize, (rows, cols): (usize, usize)) -> impl Iterator<Item = usize> {
    let col = usize::from(cell as u16 % cols as u16);
    let sides = [
        (cell >= cols, cell.wrapping_sub(cols)),
        (col > 0, cell.wrapping_sub(1)),
        (col + 1 < cols, cell + 1),
        (cell + cols < rows * cols, cell + cols),
    ];
    (sides.into_iter()).filter_map(|(exists, cell)| exists.then_some(cell))
}

/// The tiles of a deal in play. One may take any colour but those of the tiles that it has met, since
/// the moves so far then do what they did.
pub(super) struct Tiles {
    sides: (usize, usize),
    /// The tile that each cell now holds.
    pub(super) places: [Tile; MAX_CELLS],
    colors: [u8; MAX_CELLS + 1],
    /// For each tile, a bit for the colour of each removed one that it met.
    barred: [u32; MAX_CELLS + 1],
    /// Tiles that met and both stayed, so that either may still change.
    bystanders: ArrayVec<[Tile; 2], { MAX_CELLS / 2 }>,
}

impl Tiles {
    fn new(cells: &[u8], sides: (usize, usize)) -> Self {
        let mut tiles = Self {
            sides,
            places: [NO_TILE; _],
            colors: [0; _],
            barred: [0; _],
            bystanders: ArrayVec::new(),
        };
        tiles.colors[..cells.len()].copy_from_slice(cells);
        for ((tile, place), &color) in (0..).zip(&mut tiles.places).zip(cells) {
            *place = if color == 0 { NO_TILE } else { tile };
        }
        tiles
    }

    #[inline]
    fn color(&self, tile: Tile) -> u8 {
        self.colors[usize::from(tile)]
    }

    /// Notes that a cell's tile met that of another, which is being removed.
    #[inline]
    pub(super) fn meet_removed(&mut self, cell: usize, removed: usize) {
        self.barred[usize::from(self.places[cell])] |= 1 << self.color(self.places[removed]);
    }

    /// Notes that two cells' tiles met, and stay. A move has at most one such pair.
    pub(super) fn meet(&mut self, cells: [usize; 2]) {
        self.bystanders.push(cells.map(|cell| self.places[cell]));
    }

    /// Plays to a win, or gives nothing at a dead end.
    fn play_out<R: Clearable>(
        &mut self,
        mut position: R::Position,
        rng: &mut impl Generator,
    ) -> Option<Line> {
        let mut line = Line::new();
        while !R::is_won(&position) {
            if R::is_over(&position) {
                let (cell, color) = self.mend::<R>(&position, rng)?;
                self.colors[usize::from(self.places[cell])] = color;
                R::recolor(&mut position, cell, color);
            }
            let action = R::legal_actions(&position).pick(rng)?;
            R::follow(&position, action, self);
            R::act(&mut position, action);
            line.push(action as u16);
        }
        // A board with no tiles starts won, and is no puzzle.
        (!line.is_empty()).then_some(line)
    }

    /// A cell and a colour for it that make an action legal.
    ///
    /// Tiles with few colours left to take go first, or large boards would nearly always end with
    /// some. A pair that shows in the deal goes last, or there would be more than chance gives.
    fn mend<R: Clearable>(
        &self,
        position: &R::Position,
        rng: &mut impl Generator,
    ) -> Option<(usize, u8)> {
        let count = R::num_actions(position);
        let first = rng.below(count as u32) as usize;
        let actions = (first..count).chain(0..first);
        let offers = actions.flat_map(|action| R::offers(self, position, action));
        let (mut best, mut to_beat) = (None, None);
        offers.take(MAX_OFFERS).for_each(|(cell, like)| {
            let [tile, like] = [cell, like].map(|cell| self.places[cell]);
            let color = self.color(like);
            let bars = |tile: Tile| self.barred[usize::from(tile)].count_ones();
            let shows = neighbors(tile.into(), self.sides).any(|next| self.colors[next] == color);
            let weight = Some(bars(tile) + bars(like) + 2 * u32::from(!shows));
            if weight > to_beat && self.may_take(tile, color) {
                (best, to_beat) = (Some((cell, color)), weight);
            }
        });
        best
    }

    fn may_take(&self, tile: Tile, color: u8) -> bool {
        let clashes = |own, other| own == tile && self.color(other) == color;
        self.barred[usize::from(tile)] >> color & 1 == 0
            && !(self.bystanders.iter()).any(|&[a, b]| clashes(a, b) || clashes(b, a))
    }
}
