//! Counts records along an axis whose range is not known in advance.

use serde::{Serialize, Serializer};

use tellset_text::grammar::Level;

const MOST_BUCKETS: i64 = 144;
const BATCH: usize = 1024;
/// From a millisecond to a day, each width a multiple of the one before. Then widths double.
const TIME_STEPS: &[i64] = &[5, 2, 5, 2, 5, 2, 5, 2, 3, 2, 5, 2, 3, 2, 3, 2, 2, 2];
/// From a line to ten thousand million.
const LINE_STEPS: &[i64] = &[5, 2, 5, 2, 5, 2, 5, 2, 5, 2, 5, 2, 5, 2, 5, 2, 5, 2, 5, 2];

/// A bucket's number, and how many of its records are below a warning, warnings, and worse.
type Bucket = (i64, [u64; 3]);

/// One histogram per template, all with the same buckets. Only those in use take memory.
#[derive(Serialize)]
pub(super) struct Timelines {
    /// Bucket `n` starts at `n * width`.
    width: i64,
    /// The least and the greatest place.
    range: Option<(i64, i64)>,
    #[serde(serialize_with = "flat")]
    buckets: Vec<Vec<Bucket>>,
    #[serde(skip)]
    steps: &'static [i64],
    /// Each record's template, place and class.
    #[serde(skip)]
    pending: Vec<(usize, i64, usize)>,
}

impl Timelines {
    /// For places in milliseconds.
    pub fn by_time(templates: usize) -> Self {
        Self {
            width: 1,
            range: None,
            buckets: vec![Vec::new(); templates],
            steps: TIME_STEPS,
            pending: Vec::new(),
        }
    }

    /// For places that are line numbers.
    pub fn by_line(templates: usize) -> Self {
        Self {
            steps: LINE_STEPS,
            ..Self::by_time(templates)
        }
    }

    pub fn add(&mut self, template: usize, place: i64, level: Option<Level>) {
        let is_at_least = |least| usize::from(level >= Some(least));
        let class = is_at_least(Level::Warning) + is_at_least(Level::Error);
        self.pending.push((template, place, class));
        if self.pending.len() == BATCH {
            self.flush();
        }
    }

    /// Counts all that was added. In one tight loop, the waits for memory overlap.
    pub fn flush(&mut self) {
        for (template, place, class) in
            std::mem::replace(&mut self.pending, Vec::with_capacity(BATCH))
        {
            self.count(template, place, class);
        }
    }

    #[inline]
    fn count(&mut self, template: usize, place: i64, class: usize) {
        let (least, greatest) = self.range.unwrap_or((place, place));
        let (least, greatest) = *self.range.insert((least.min(place), greatest.max(place)));
        while greatest - least >= MOST_BUCKETS * self.width {
            self.widen();
        }
        let (number, buckets) = (place.div_euclid(self.width), &mut self.buckets[template]);
        // Its place, if no bucket between it and the last is missing.
        let guess = |last: &Bucket| {
            buckets
                .len()
                .checked_sub(1 + last.0.abs_diff(number) as usize)
        };
        let found = match buckets.last().and_then(guess) {
            Some(at) if buckets[at].0 == number => Ok(at),
            _ => buckets.binary_search_by_key(&number, |bucket| bucket.0),
        };
        let at = found.unwrap_or_else(|at| {
            buckets.insert(at, (number, [0; 3]));
            at
        });
        buckets[at].1[class] += 1;
    }

    #[cold]
    fn widen(&mut self) {
        let step = self.steps.split_off_first().copied().unwrap_or(2);
        self.width *= step;
        for buckets in &mut self.buckets {
            buckets.iter_mut().for_each(|b| b.0 = b.0.div_euclid(step));
            buckets.dedup_by(|other, kept| {
                if other.0 == kept.0 {
                    kept.1 = std::array::from_fn(|class| kept.1[class] + other.1[class]);
                }
                other.0 == kept.0
            });
        }
    }
}

/// Per template, one list of numbers, which a browser reads fastest: for each count that is not
/// zero, the step from the bucket before, times three, plus the count's class; then the count.
fn flat<S: Serializer>(templates: &[Vec<Bucket>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(templates.iter().map(|buckets| {
        let (mut numbers, mut previous) = (Vec::new(), 0);
        for &(bucket, counts) in buckets {
            for (class, count) in (0..).zip(counts).filter(|&(_, count)| count > 0) {
                numbers.extend([3 * (bucket - previous) + class, count as i64]);
                previous = bucket;
            }
        }
        numbers
    }))
}
