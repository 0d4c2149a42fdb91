//! Draws a learning curve.

use anyhow::{Result, anyhow};
use gridrules::words::grouped;
use gridrules::{FONT, Picture};
use gridrules_bots::Trainer;
use plotters::prelude::*;
use plotters::style::register_font;

const FACE: &str = "sans-serif";
const SIZE: (u32, u32) = (960, 540);
const INK: RGBColor = RGBColor(0x2f, 0x7f, 0xd6);

/// A PNG of the mean score against the games played.
pub fn learning_curve(trainer: &Trainer) -> Result<Vec<u8>> {
    let points = trainer.curve().iter().scan(0, |games, point| {
        *games += point.games;
        Some((*games as f64, point.points as f64 / point.games as f64))
    });
    let mut picture = Picture::blank(SIZE.1 as usize, SIZE.0 as usize);
    draw(
        &trainer.spec().to_string().replace(',', ", "),
        &Vec::from_iter(points),
        picture.bytes_mut(),
    )?;
    Ok(picture.png())
}

fn draw(title: &str, points: &[(f64, f64)], pixels: &mut [u8]) -> Result<()> {
    register_font(FACE, FontStyle::Normal, FONT).map_err(|_| anyhow!("the font is damaged"))?;
    let area = BitMapBackend::with_buffer(pixels, SIZE).into_drawing_area();
    area.fill(&WHITE)?;
    let (games, best) = points
        .iter()
        .fold((1.0, 1.0), |most, own| (own.0, own.1.max(most.1)));
    let mut chart = ChartBuilder::on(&area)
        .caption(title, (FACE, 20))
        .margin(20)
        .x_label_area_size(50)
        .y_label_area_size(90)
        .build_cartesian_2d(0.0..1.02 * games, 0.0..1.05 * best)?;
    let label = |number: &f64| grouped(*number as f32);
    (chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style((FACE, 18)))
    .x_desc("games of training")
    .y_desc("mean score")
    .x_label_formatter(&label)
    .y_label_formatter(&label)
    .draw()?;
    let line = LineSeries::new(points.iter().copied(), INK.filled().stroke_width(2));
    chart.draw_series(line.point_size(2))?;
    Ok(area.present()?)
}
