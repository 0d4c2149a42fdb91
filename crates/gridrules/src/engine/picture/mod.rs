//! Games as pixels, for people and for agents. It needs the feature `pictures`.

mod contender;
mod lettering;
mod scene;
mod sprites;

pub(crate) use self::contender::Contender;
use self::lettering::Lettering;
pub(crate) use self::scene::Scene;
use super::Game;
use crate::traits::Show;

/// The typeface of all pictures, Noto Sans Bold, as a TrueType file.
pub const FONT: &[u8] = notosans::BOLD_TTF;

type Color = [u8; 3];

const BACKGROUND: Color = [22, 25, 33];
const CAPTION: Lettering = Lettering::new(15, [139, 148, 168]);
const FIGURE: Lettering = Lettering::new(32, [240, 243, 250]);

// Lengths are in pixels. All are even, since video codecs want even sides.
const MARGIN: usize = 16;
const HEADER_HEIGHT: usize = 52;
const BOARD_SIDE: usize = 448;
const SMALLEST_CELL: usize = 20;
const LARGEST_CELL: usize = 112;
const SMALLEST_WIDTH: usize = 280;

/// Rows of pixels from the top, each as red, green and blue.
///
/// ```
/// use gridrules::{Game2048, Options};
///
/// let picture = Game2048::new(&Options::new())?.draw();
/// assert_eq!(picture.bytes().len(), picture.height() * picture.width() * 3);
/// assert!(picture.png().starts_with(b"\x89PNG"));
/// # Ok::<(), gridrules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    pixels: Vec<Color>,
}

impl Picture {
    /// One that has only the background.
    ///
    /// # Panics
    ///
    /// If a side is 0.
    pub fn blank(height: usize, width: usize) -> Self {
        assert!(height > 0 && width > 0, "a picture has pixels");
        let pixels = [BACKGROUND].repeat(height * width);
        Self { width, pixels }
    }

    /// These from left to right, with their tops level.
    pub fn beside(parts: &[Self]) -> Self {
        let height = parts.iter().map(Self::height).fold(0, usize::max);
        let (mut whole, mut left) = (Self::blank(height, parts.iter().map(Self::width).sum()), 0);
        for part in parts {
            whole.paste(part, 0, left);
            left += part.width;
        }
        whole
    }

    /// Copies another picture to this place.
    ///
    /// # Panics
    ///
    /// If it does not fit there.
    pub fn paste(&mut self, part: &Self, top: usize, left: usize) {
        let rows = self.pixels.chunks_mut(self.width).skip(top);
        assert!(rows.len() >= part.height(), "the part fits");
        for (to, from) in rows.zip(part.pixels.chunks(part.width)) {
            to[left..][..from.len()].copy_from_slice(from);
        }
    }

    /// The pixels in a column.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// The pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Three for each pixel.
    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// The same, to draw on.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.pixels.as_flattened_mut()
    }

    /// The same, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.pixels.into_flattened()
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        (encoder.write_header())
            .and_then(|mut writer| writer.write_image_data(self.bytes()))
            .expect("the size is that of the pixels");
        file
    }

    fn framing(scene: &Scene, figures: &[(&str, String)], is_over: bool) -> Self {
        let (rows, cols) = scene.size();
        let side = cell_side(scene);
        let width = (cols * side).max(SMALLEST_WIDTH);
        let mut frame = Self::blank(HEADER_HEIGHT + rows * side + 2 * MARGIN, width + 2 * MARGIN);
        let (top, left) = (MARGIN + HEADER_HEIGHT, MARGIN + (width - cols * side) / 2);
        let (stride, corner) = (frame.width, top * frame.width + left);
        scene.paint(side, &mut frame.pixels[corner..], stride);
        for &(row, caption) in scene.captions {
            let place = (top + (row + 1) * side - 5, left + (scene.cols + 1) * side);
            CAPTION.write(&mut frame, caption, place, 4 * side);
        }

        // The score has the longest figure, so it gets a double share.
        let shares = |caption: &str| 1 + usize::from(caption == "Score");
        let all: usize = figures.iter().map(|figure| shares(figure.0)).sum();
        let (share, mut left) = (width / all, MARGIN + 2);
        for (index, (caption, figure)) in figures.iter().enumerate() {
            let room = shares(caption) * share;
            let title = if index == 0 && is_over { "FINAL " } else { "" };
            let caption = title.to_owned() + &caption.to_uppercase();
            CAPTION.write(&mut frame, &caption, (MARGIN + 10, left), room - 8);
            FIGURE.write(&mut frame, figure, (MARGIN + 38, left), room - 8);
            left += room;
        }
        frame
    }
}

fn cell_side(scene: &Scene) -> usize {
    let (rows, cols) = scene.size();
    (BOARD_SIDE / rows.max(cols)).clamp(SMALLEST_CELL, LARGEST_CELL) / 2 * 2
}

impl<R: Show> Game<R> {
    /// Its board under its [figures](Self::figures). The picture's sides are even, and depend on the
    /// options alone.
    pub fn draw(&self) -> Picture {
        Picture::framing(
            &Scene::of::<R>(self.position()),
            &self.figures(),
            self.is_over(),
        )
    }
}
