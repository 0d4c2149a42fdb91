//! Text in a picture.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};

use super::{Color, FONT, Picture};

/// So few that a picture's colours fit a GIF's palette.
const SHADES: usize = 7;

static FACE: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(FONT).expect("it is a font"));

#[derive(Clone, Copy)]
pub(super) struct Lettering {
    /// The height of a line.
    size: usize,
    ink: Color,
}

struct Letter {
    advance: f32,
    /// Each inked pixel's row from the baseline, its column, and its shade.
    dots: Vec<(i16, i16, u8)>,
}

impl Lettering {
    pub(super) const fn new(size: usize, ink: Color) -> Self {
        Self { size, ink }
    }

    /// Writes from a point of the baseline, smaller if the text would be wider than `room`.
    pub(super) fn write(self, picture: &mut Picture, text: &str, at: (usize, usize), room: usize) {
        thread_local!(static LETTERS: RefCell<HashMap<(char, usize), Letter>> = RefCell::default());

        let (size, (baseline, left)) = (self.fitted(text, room), at);
        let paper = picture.pixels[baseline * picture.width + left];
        let shades: [Color; SHADES + 1] = std::array::from_fn(|shade| {
            mixed(paper, self.ink, shade as f32 / SHADES as f32, SHADES)
        });
        LETTERS.with_borrow_mut(|letters| {
            let mut pen = left as f32;
            for sign in text.chars() {
                let letter = letters
                    .entry((sign, size))
                    .or_insert_with(|| Letter::new(sign, size));
                let origin = baseline * picture.width + pen.round() as usize;
                for &(row, col, shade) in &letter.dots {
                    let offset = isize::from(row) * picture.width as isize + isize::from(col);
                    if let Some(pixel) = picture.pixels.get_mut(origin.wrapping_add_signed(offset))
                    {
                        *pixel = shades[usize::from(shade)];
                    }
                }
                pen += letter.advance;
            }
        });
    }

    pub(super) fn write_centred(self, picture: &mut Picture, text: &str, room: usize) {
        let size = self.fitted(text, room);
        // Capitals and digits are about half as high as a line.
        let baseline = (picture.height() + size * 21 / 40).div_ceil(2);
        let left = (picture.width as f32 - width(text, size)) / 2.0;
        self.write(picture, text, (baseline, left.round() as usize), room);
    }

    fn fitted(self, text: &str, room: usize) -> usize {
        self.size
            .min((room as f32 / width(text, 1)) as usize)
            .max(1)
    }
}

fn width(text: &str, size: usize) -> f32 {
    let face = FACE.as_scaled(size as f32);
    text.chars()
        .map(|sign| face.h_advance(face.glyph_id(sign)))
        .sum()
}

impl Letter {
    fn new(sign: char, size: usize) -> Self {
        let (face, mut dots) = (FACE.as_scaled(size as f32), Vec::new());
        if let Some(outline) = face.outline_glyph(face.scaled_glyph(sign)) {
            let corner = outline.px_bounds().min;
            outline.draw(|col, row, share| {
                let shade = (share.min(1.0) * SHADES as f32).round() as u8;
                let dot = (
                    row as i16 + corner.y as i16,
                    col as i16 + corner.x as i16,
                    shade,
                );
                dots.extend((shade > 0).then_some(dot));
            });
        }
        let advance = face.h_advance(face.glyph_id(sign));
        Self { advance, dots }
    }
}

/// Paper with a share of ink, which is rounded to one of so many steps.
pub(super) fn mixed(paper: Color, ink: Color, share: f32, steps: usize) -> Color {
    let inked = (share.clamp(0.0, 1.0) * steps as f32).round() as usize;
    let level = |at: usize| usize::from(paper[at]) * (steps - inked) + usize::from(ink[at]) * inked;
    std::array::from_fn(|at| (level(at) / steps) as u8)
}
