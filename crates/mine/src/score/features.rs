//! The features of one candidate, a byte each.

use std::fmt;

/// A tree names a feature by one byte.
pub(super) const MOST_FEATURES: usize = 256;

/// What a feature measures, in words that `learn --why` prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature {
    topic: &'static str,
    name: &'static str,
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.topic, self.name)
    }
}

pub struct Features {
    values: [u8; MOST_FEATURES],
    len: usize,
    topic: &'static str,
    features: Option<Vec<Feature>>,
}

/// `count` in one byte: exact below 16, and then in four steps for each doubling.
pub fn scaled(count: usize) -> u8 {
    match count.checked_ilog2() {
        Some(bits @ 4..=32) => (4 * bits as usize + (count >> (bits - 2) & 3)) as u8,
        _ => count.min(u8::MAX.into()) as u8,
    }
}

impl Default for Features {
    fn default() -> Self {
        Self {
            values: [0; _],
            len: 0,
            topic: "",
            features: None,
        }
    }
}

impl Features {
    /// A row that also notes what each of its features is.
    pub fn named() -> Self {
        Self {
            features: Some(Vec::new()),
            ..Self::default()
        }
    }

    pub fn values(&self) -> &[u8] {
        &self.values[..self.len]
    }

    pub fn features(&self) -> &[Feature] {
        self.features.as_deref().unwrap_or_default()
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.features.iter_mut().for_each(Vec::clear);
    }

    /// Says what the next features are about.
    #[inline]
    pub fn about(&mut self, topic: &'static str) {
        self.topic = topic;
    }

    #[inline]
    pub fn put(&mut self, name: &'static str, value: impl Into<u8>) {
        self.values[self.len] = value.into();
        self.len += 1;
        if self.features.is_some() {
            self.note(name);
        }
    }

    #[cold]
    fn note(&mut self, name: &'static str) {
        let topic = self.topic;
        self.features
            .get_or_insert_default()
            .push(Feature { topic, name });
    }

    #[inline]
    pub fn count(&mut self, name: &'static str, count: usize) {
        self.put(name, scaled(count));
    }

    /// `part` of `whole`, from 1 to 41. Zero if there is no whole.
    #[inline]
    pub fn share(&mut self, name: &'static str, part: usize, whole: usize) {
        self.mean(name, 40 * part + whole, whole);
    }

    /// The mean of `count` bytes with this `sum`. Zero if there are none.
    #[inline]
    pub fn mean(&mut self, name: &'static str, sum: usize, count: usize) {
        let mean = (sum as u32).checked_div(count as u32).unwrap_or(0);
        self.put(name, mean as u8);
    }

    /// The ratio of two counts that are on a logarithmic scale. Zero if both are.
    #[inline]
    pub fn ratio(&mut self, name: &'static str, part: u8, whole: u8) {
        let ratio = (128 + i32::from(part) - i32::from(whole)).clamp(1, 255) as u8;
        self.put(name, if part | whole == 0 { 0 } else { ratio });
    }
}
