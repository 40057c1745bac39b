//! The geometry of the plots. The page's template turns it into SVG.

use super::{Measure, Outcome, figure};

/// A plot, in the units of its view box.
#[derive(Default)]
pub struct Chart {
    pub title: String,
    pub width: f64,
    pub height: f64,
    pub lines: Vec<Line>,
    pub bars: Vec<Bar>,
    pub labels: Vec<Label>,
    /// The style and meaning of each curve.
    pub legend: Vec<(&'static str, &'static str)>,
}

pub struct Line {
    pub class: &'static str,
    pub points: String,
}

pub struct Bar {
    pub class: &'static str,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub hint: String,
}

pub struct Label {
    pub anchor: &'static str,
    pub x: f64,
    pub y: f64,
    pub text: String,
}

/// Maps values from `low` to `high` onto positions from `start` to `end`, and clips them there.
#[derive(Clone, Copy)]
struct Scale {
    low: f64,
    high: f64,
    start: f64,
    end: f64,
}

impl Scale {
    fn place(self, value: f64) -> f64 {
        self.start
            + ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
                * (self.end - self.start)
    }

    /// A few round, whole values.
    fn ticks(self, most: f64) -> impl Iterator<Item = f64> {
        let rough = ((self.high - self.low) / most).max(1.0);
        let magnitude = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|factor| factor * magnitude >= rough)
            .unwrap_or(10.0)
            * magnitude;
        let first = (self.low / step).ceil() as i64;
        (first..)
            .map(move |index| index as f64 * step)
            .take_while(move |&tick| tick <= self.high)
    }
}

impl Chart {
    fn new(title: impl Into<String>, width: f64, height: f64) -> Self {
        Self {
            title: title.into(),
            width,
            height,
            ..Self::default()
        }
    }

    fn line(&mut self, class: &'static str, points: impl IntoIterator<Item = (f64, f64)>) {
        let points: Vec<_> = points
            .into_iter()
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect();
        self.lines.push(Line {
            class,
            points: points.join(" "),
        });
    }

    fn label(&mut self, anchor: &'static str, x: f64, y: f64, text: impl Into<String>) {
        self.labels.push(Label {
            anchor,
            x,
            y,
            text: text.into(),
        });
    }

    /// The share of runs not yet converged, on a logarithmic scale, below its bounds.
    pub fn tail(outcome: &Outcome, runs: usize) -> Self {
        let mut chart = Self::new("Share of runs not yet converged", 480.0, 270.0);
        let mean = outcome.stage.mean;
        let x = Scale {
            low: 0.0,
            high: (outcome.stage.max as f64).max(6.0 * mean),
            start: 52.0,
            end: 466.0,
        };
        let y = Scale {
            low: -(runs as f64).log10().ceil(),
            high: 0.0,
            start: 230.0,
            end: 10.0,
        };
        for exponent in y.ticks(7.0) {
            chart.line(
                "grid",
                [(x.start, y.place(exponent)), (x.end, y.place(exponent))],
            );
            chart.label(
                "end",
                x.start - 6.0,
                y.place(exponent) + 4.0,
                figure(10_f64.powf(exponent)),
            );
        }
        for examples in x.ticks(8.0) {
            chart.label(
                "middle",
                x.place(examples),
                y.start + 16.0,
                figure(examples),
            );
        }
        chart.label(
            "middle",
            (x.start + x.end) / 2.0,
            y.start + 34.0,
            "examples read",
        );

        let mut curve = |class, meaning, points: Vec<(f64, f64)>| {
            let shown = points
                .into_iter()
                .filter(|&(_, share)| share.log10() >= y.low);
            let points: Vec<_> = shown
                .map(|(examples, share)| (x.place(examples), y.place(share.log10())))
                .collect();
            if !points.is_empty() {
                chart.line(class, [(x.start, y.end)].into_iter().chain(points));
                chart.legend.push((class, meaning));
            }
        };
        let markov = (1..=100)
            .map(|step| x.high * f64::from(step) / 100.0)
            .map(|examples| (examples, mean / examples));
        curve("markov", "Markov", markov.collect());
        let stairs = (0..).map(|t| {
            (
                f64::from(2 * t) * mean,
                tellset_core::bounds::theorem_6_tail(t),
            )
        });
        let stairs = stairs
            .take_while(|&(start, _)| start < x.high)
            .flat_map(|(start, share)| [(start, share), (start + 2.0 * mean, share)]);
        curve("theorem", "Theorem 6", stairs.collect());
        let tail = || outcome.tail.iter();
        curve(
            "measured",
            "measured",
            tail()
                .map(|point| (point.examples as f64, point.measured))
                .collect(),
        );
        curve(
            "exact",
            "exact",
            tail()
                .filter_map(|point| Some((point.examples as f64, point.exact?)))
                .collect(),
        );
        chart
    }

    /// The examples that each stop rule reads, on a logarithmic scale.
    pub fn rules(outcome: &Outcome) -> Self {
        let mut chart = Self::new("Examples read by each stop rule", 480.0, 270.0);
        let rules = outcome.rules.iter().map(|rule| {
            (
                rule.rule,
                rule.examples,
                if rule.exact {
                    "exact-rule"
                } else {
                    "close-rule"
                },
            )
        });
        let yardsticks = [
            ("mean N", Some(outcome.stage.mean)),
            ("quantile of N", outcome.quantile),
        ];
        let mut rows: Vec<_> = rules
            .chain(
                yardsticks
                    .into_iter()
                    .filter_map(|(name, examples)| Some((name, examples?, "yardstick"))),
            )
            .collect();
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        // An astronomical size would flatten the other bars, so its bar runs off the scale instead.
        let longest = rows
            .iter()
            .map(|row| row.1)
            .filter(|&examples| examples < 1e8)
            .fold(10.0, f64::max);
        let x = Scale {
            low: 0.0,
            high: longest.log10().ceil(),
            start: 120.0,
            end: 410.0,
        };
        for exponent in x.ticks(6.0) {
            chart.line(
                "grid",
                [(x.place(exponent), 10.0), (x.place(exponent), 230.0)],
            );
            chart.label(
                "middle",
                x.place(exponent),
                246.0,
                figure(10_f64.powf(exponent)),
            );
        }
        chart.label(
            "middle",
            (x.start + x.end) / 2.0,
            264.0,
            "examples, on average",
        );
        let pitch = 220.0 / rows.len() as f64;
        for (row, (name, examples, class)) in rows.into_iter().enumerate() {
            let middle = 10.0 + (row as f64 + 0.5) * pitch;
            let end = x.place(examples.log10());
            let hint = format!("{name}: {}", figure(examples));
            let (class, beyond) = if examples.log10() > x.high {
                ("off-scale", "→ ")
            } else {
                (class, "")
            };
            chart.bars.push(Bar {
                class,
                x: x.start,
                y: middle - 8.0,
                width: end - x.start,
                height: 16.0,
                hint,
            });
            chart.label("end", x.start - 6.0, middle + 4.0, name);
            chart.label(
                "start",
                end + 5.0,
                middle + 4.0,
                format!("{beyond}{}", figure(examples)),
            );
        }
        let legend = [
            ("exact-rule", "promises the target"),
            ("close-rule", "promises error ≤ ε"),
            ("off-scale", "off the scale"),
            ("yardstick", "for comparison"),
        ];
        chart.legend = legend
            .into_iter()
            .filter(|&(class, _)| chart.bars.iter().any(|bar| bar.class == class))
            .collect();
        chart
    }

    pub fn histogram(name: &str, measure: &Measure) -> Self {
        let mut chart = Self::new(
            format!("{name}: mean {}", figure(measure.mean)),
            230.0,
            100.0,
        );
        let (first, width) = (measure.min as f64 - 0.5, measure.bin_width as f64);
        let x = Scale {
            low: first - width,
            high: first + (measure.histogram.len() + 1) as f64 * width,
            start: 12.0,
            end: 218.0,
        };
        let tallest = measure.histogram.iter().copied().max().unwrap_or(1);
        let y = Scale {
            low: 0.0,
            high: tallest as f64,
            start: 80.0,
            end: 6.0,
        };
        for (bin, &runs) in measure
            .histogram
            .iter()
            .enumerate()
            .filter(|&(_, &runs)| runs > 0)
        {
            let low = measure.min + bin as u64 * measure.bin_width;
            let (left, right) = (x.place(low as f64 - 0.5), x.place(low as f64 - 0.5 + width));
            let height = (y.start - y.place(runs as f64)).max(1.0);
            let hint = format!("{low} to {}: {runs} runs", low + measure.bin_width - 1);
            chart.bars.push(Bar {
                class: "exact-rule",
                x: left,
                y: y.start - height,
                width: right - left - 1.0,
                height,
                hint,
            });
        }
        chart.line("grid", [(x.start, y.start), (x.end, y.start)]);
        for tick in x.ticks(5.0).filter(|&tick| tick >= 0.0) {
            chart.label("middle", x.place(tick), y.start + 15.0, figure(tick));
        }
        chart
    }
}
