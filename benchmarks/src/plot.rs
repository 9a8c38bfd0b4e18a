//! Plots as SVG. Contenders differ by marker and dash as well as by colour.

use tcsat_formats::escape_xml;

use crate::{Contender, Record};

/// The palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const DASHES: [&str; 4] = ["none", "6 3", "2 3", "8 3 2 3"];
/// A disc, a square, two triangles and a diamond, each drawn from its centre.
const MARKERS: [&str; 5] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l5 9h-10z",
    "m0 5l5-9h-10z",
    "m0-5l5 5l-5 5l-5-5z",
];
const LEGEND_ROW: f64 = 18.0;
const PANELS_PER_ROW: usize = 3;
const LEFT_MARGIN: f64 = 62.0;
const TOP_MARGIN: f64 = 28.0;
const RIGHT_MARGIN: f64 = 20.0;
const BOTTOM_MARGIN: f64 = 46.0;

/// A contender, and its points as seconds and a count.
type Series = (usize, Vec<(f64, f64)>);

struct Panel {
    title: String,
    /// What the counts are.
    label: &'static str,
    series: Vec<Series>,
    marks_every_point: bool,
}

fn stroke(contender: usize) -> String {
    let colour = COLOURS[contender % COLOURS.len()];
    let dash = DASHES[contender % DASHES.len()];
    format!(r#"fill="none" stroke="{colour}" stroke-width="1.6" stroke-dasharray="{dash}""#)
}

fn marker(contender: usize, (x, y): (f64, f64)) -> String {
    let shape = MARKERS[contender % MARKERS.len()];
    let colour = COLOURS[contender % COLOURS.len()];
    format!(r#"<path d="M{x:.1} {y:.1}{shape}" fill="{colour}"/>"#)
}

fn text((x, y): (f64, f64), anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escape_xml(words))
}

/// The least and the greatest of the numbers.
fn span(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    numbers
        .map(|number| (number, number))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((1.0, 1.0))
}

/// A round step that divides the distance into at most four parts: 1, 2 or 5 times a power of ten.
fn tick_step(distance: f64) -> f64 {
    let rough = (distance / 4.0).max(1.0);
    let power = 10f64.powf(rough.log10().floor());
    let mut steps = [power, 2.0 * power, 5.0 * power].into_iter();
    steps.find(|&step| step >= rough).unwrap_or(10.0 * power)
}

impl Panel {
    /// Draws the axes and the lines. Time runs to the right, on a logarithmic scale.
    fn draw(&self, (width, height): (f64, f64)) -> String {
        let (left, right) = (LEFT_MARGIN, width - RIGHT_MARGIN);
        let (top, bottom) = (TOP_MARGIN, height - BOTTOM_MARGIN);
        let points = || self.series.iter().flat_map(|(_, points)| points);
        let (soonest, latest) = span(points().map(|point| point.0.max(1e-6).log10()));
        let (first, last) = (soonest.floor(), latest.floor() + 1.0);
        let (least, most) = span(points().map(|point| point.1));
        let step = tick_step(most - least);
        let (lowest, highest) = ((least / step).floor(), (most / step).floor() + 1.0);
        let x = |seconds: f64| {
            left + (seconds.max(1e-6).log10() - first) / (last - first) * (right - left)
        };
        let y = |count: f64| bottom - (count / step - lowest) / (highest - lowest) * (bottom - top);

        let mut svg = text((left, top - 10.0), "start", &self.title);
        for decade in first as i32..=last as i32 {
            let seconds = 10f64.powi(decade);
            let places = (-decade).max(0) as usize;
            svg += &format!(r##"<path d="M{:.1} {top}V{bottom}" stroke="#ddd"/>"##, x(seconds));
            svg += &text((x(seconds), bottom + 16.0), "middle", &format!("{seconds:.places$}"));
        }
        for count in (lowest as i64..=highest as i64).map(|tick| tick as f64 * step) {
            svg += &format!(r##"<path d="M{left} {:.1}H{right}" stroke="#ddd"/>"##, y(count));
            svg += &text((left - 8.0, y(count) + 4.0), "end", &count.to_string());
        }
        svg += &text((left.midpoint(right), bottom + 33.0), "middle", "seconds");
        svg += &format!(
            r#"<g transform="rotate(-90)">{}</g>"#,
            text((-top.midpoint(bottom), 14.0), "middle", self.label)
        );
        for (contender, points) in &self.series {
            let placed: Vec<(f64, f64)> =
                points.iter().map(|&(seconds, count)| (x(seconds), y(count))).collect();
            let Some((start_x, start_y)) = placed.first() else { continue };
            let steps: String = placed.iter().map(|(x, y)| format!("H{x:.1}V{y:.1}")).collect();
            svg +=
                &format!(r#"<path d="M{start_x:.1} {start_y:.1}{steps}" {}/>"#, stroke(*contender));
            let unmarked = if self.marks_every_point { 0 } else { placed.len() - 1 };
            svg.extend(placed[unmarked..].iter().map(|&point| marker(*contender, point)));
        }
        svg
    }
}

/// Draws a legend, and below it the panels, each of this width and height.
fn page(panels: &[Panel], size: (f64, f64), contenders: &[Contender]) -> String {
    let legend_height = LEGEND_ROW * (contenders.len() + 1) as f64;
    let width = size.0 * panels.len().clamp(1, PANELS_PER_ROW) as f64;
    let height = legend_height + size.1 * panels.len().div_ceil(PANELS_PER_ROW) as f64;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#
    );
    svg += "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";
    for (index, contender) in contenders.iter().enumerate() {
        let (x, y) = (LEFT_MARGIN, LEGEND_ROW * (index + 1) as f64);
        svg += &format!(r#"<path d="M{x} {y}h40" {}/>"#, stroke(index));
        svg += &marker(index, (x + 20.0, y));
        svg += &text((x + 48.0, y + 4.0), "start", &contender.name);
        svg += "\n";
    }
    for (index, panel) in panels.iter().enumerate() {
        let x = size.0 * (index % PANELS_PER_ROW) as f64;
        let y = legend_height + size.1 * (index / PANELS_PER_ROW) as f64;
        svg += &format!("<g transform=\"translate({x} {y})\">{}</g>\n", panel.draw(size));
    }
    svg + "</svg>\n"
}

/// Draws a cactus plot: for each time, how many runs each contender solved within it.
pub fn cactus(records: &[Record], contenders: &[Contender]) -> String {
    let series = (0..contenders.len()).map(|contender| {
        let its_records = records.iter().filter(|record| record.contender == contender);
        let mut times: Vec<f64> =
            its_records.filter_map(Record::result).map(|result| result.seconds).collect();
        times.sort_by(f64::total_cmp);
        (contender, times.into_iter().zip((1..).map(f64::from)).collect())
    });
    let title = "Runs solved within a time".to_owned();
    let panel =
        Panel { title, label: "runs solved", series: series.collect(), marks_every_point: true };
    page(&[panel], (720.0, 400.0), contenders)
}

/// Draws a panel for each model and strength, with a line for each verified run.
pub fn size_over_time(records: &[Record], contenders: &[Contender]) -> String {
    let panel = |runs: &[Record]| {
        let points = |record: &Record| {
            record.history.iter().map(|&(seconds, tests)| (seconds, tests as f64)).collect()
        };
        let solved = runs.iter().filter(|record| record.result().is_some());
        Panel {
            title: format!("{}, strength {}", runs[0].model, runs[0].strength),
            label: "tests",
            series: solved.map(|record| (record.contender, points(record))).collect(),
            marks_every_point: false,
        }
    };
    let panels =
        records.chunk_by(|a, b| (&a.model, a.strength) == (&b.model, b.strength)).map(panel);
    page(&panels.collect::<Vec<_>>(), (340.0, 240.0), contenders)
}
