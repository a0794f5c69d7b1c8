//! A count over time, as inline SVG.

use heir_fuzz_store::Point;
use maud::{Markup, html};

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 110.0;

fn duration(seconds: u64) -> String {
    match seconds {
        ..120 => format!("{seconds} s"),
        120..7200 => format!("{} min", seconds / 60),
        _ => format!("{} h", seconds / 3600),
    }
}

pub(crate) fn plot(title: &str, timeline: &[Point], measure: impl Fn(&Point) -> usize) -> Markup {
    let end = timeline.last().map_or(0, |point| point.seconds);
    let top = timeline.iter().map(&measure).max().unwrap_or(0);
    let place = |point: &Point| {
        let (x, y) = (point.seconds as f64 / end.max(1) as f64, measure(point) as f64 / top.max(1) as f64);
        format!("{:.1},{:.1} ", x * WIDTH, (1.0 - y) * HEIGHT)
    };
    html! {
        figure {
            figcaption { (title) }
            svg viewBox="-56 -10 486 142" role="img" aria-label=(format!("{title}: {top} after {}", duration(end))) {
                path.axis d=(format!("M0 0V{HEIGHT}H{WIDTH}")) {}
                polyline points=(timeline.iter().map(place).collect::<String>()) {}
                text x="-6" y="4" text-anchor="end" { (top) }
                text x="-6" y=(HEIGHT) text-anchor="end" { "0" }
                text x=(WIDTH) y=(HEIGHT + 16.0) text-anchor="end" { (duration(end)) }
            }
        }
    }
}
