//! Timestamps as logs write them.
//!
//! Many logs leave out the year or the zone. A [`Time`] holds only what the text says, and has an
//! [instant](Time::instant) only if that is enough. Whoever needs more says what to assume.
//!
//! ```
//! use tellset::time::Time;
//!
//! let full = Time::parse(b"10/Oct/2026:13:55:36 -0700").unwrap();
//! assert_eq!(full.instant().unwrap().to_string(), "2026-10-10T20:55:36Z");
//!
//! let syslog = Time::parse(b"Jun 15 02:04:59").unwrap();
//! assert_eq!((syslog.year, syslog.offset, syslog.instant()), (None, None, None));
//! assert_eq!(syslog.assuming(2024).unwrap().to_string(), "2024-06-15T02:04:59Z");
//! ```

use jiff::civil::{self, Date, DateTime};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

pub use jiff;

use crate::cues::{self, Cues};

/// A year in which every month and day exists.
pub const LEAP_YEAR: i16 = 2000;

/// Zone names with one meaning, and their hours east of UTC. `CST`, `IST` and `BST` have several.
const ZONES: [(&str, i8); 17] = [
    ("Z", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("MSK", 3),
    ("JST", 9),
    ("KST", 9),
    ("AEST", 10),
    ("AEDT", 11),
    ("EDT", -4),
    ("EST", -5),
    ("MDT", -6),
    ("MST", -7),
    ("PDT", -7),
];

/// What a timestamp says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    /// The year.
    pub year: Option<i16>,
    /// The month and the day, from 1.
    pub month_day: Option<(i8, i8)>,
    /// The time of day.
    pub clock: Option<civil::Time>,
    /// The zone.
    pub offset: Option<Offset>,
    /// Whether the date is a guess: its numbers could be in another order, as in `01/02/2027`, or
    /// its year has two digits.
    pub guessed: bool,
}

/// The order of a date that is written in numbers and does not begin with a four-digit year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum DateOrder {
    YearMonthDay,
    MonthDayYear,
    DayMonthYear,
}

impl DateOrder {
    /// Every order, the likeliest first.
    pub const ALL: [Self; 3] = [Self::YearMonthDay, Self::MonthDayYear, Self::DayMonthYear];
}

impl Time {
    /// Reads all of `text` as a date, a time of day or both, or as Unix time in seconds,
    /// milliseconds, microseconds or nanoseconds. An ambiguous date takes the first order of
    /// [`DateOrder::ALL`] that fits.
    pub fn parse(text: &[u8]) -> Option<Self> {
        unix_time(text).or_else(|| Written::read(text)?.resolve(&DateOrder::ALL))
    }

    /// Like [`parse`](Self::parse), for a log whose order of dates is known.
    pub fn parse_in(text: &[u8], order: DateOrder) -> Option<Self> {
        unix_time(text).or_else(|| Written::read(text)?.resolve(&[order]))
    }

    /// The date, if the text leaves no doubt of it.
    pub fn date(&self) -> Option<Date> {
        let (month, day) = self.month_day.filter(|_| !self.guessed)?;
        Date::new(self.year?, month, day).ok()
    }

    /// The date and time on the writer's clock, if the text leaves no doubt of them.
    pub fn local(&self) -> Option<DateTime> {
        Some(self.date()?.to_datetime(self.clock?))
    }

    /// The instant, if the text has a date, a time of day and a zone.
    pub fn instant(&self) -> Option<Timestamp> {
        self.offset?.to_timestamp(self.local()?).ok()
    }

    /// The instant if a guessed date is right, and if what the text leaves out is `year`,
    /// 1 January, midnight and UTC. It serves to order and space the times of one log. Show only
    /// the parts that the text has.
    pub fn assuming(&self, year: i16) -> Option<Timestamp> {
        let (month, day) = self.month_day.unwrap_or((1, 1));
        let date = Date::new(self.year.unwrap_or(year), month, day).ok()?;
        let local = date.to_datetime(self.clock.unwrap_or_default());
        self.offset.unwrap_or(Offset::UTC).to_timestamp(local).ok()
    }
}

/// Unix time from 2001 to 2099. Other numbers are likelier counts.
fn unix_time(text: &[u8]) -> Option<Time> {
    let mut cursor = Cursor(text);
    let whole = cursor.digits();
    if !matches!(whole.len(), 10 | 13 | 16 | 19) {
        return None;
    }
    let (seconds, mut fraction) = whole.split_at(10);
    if fraction.is_empty() && cursor.eat_before_digit(b".") {
        fraction = cursor.digits();
    }
    let seconds = number(seconds);
    if !cursor.0.is_empty() || !(1_000_000_000..4_102_444_800).contains(&seconds) {
        return None;
    }
    let since = SignedDuration::new(seconds, nanoseconds(fraction));
    let utc = Offset::UTC.to_datetime(Timestamp::from_duration(since).ok()?);
    Some(Time {
        year: Some(utc.year()),
        month_day: Some((utc.month(), utc.day())),
        clock: Some(utc.time()),
        offset: Some(Offset::UTC),
        guessed: false,
    })
}

/// The value of at most 18 digits.
fn number(digits: &[u8]) -> i64 {
    digits
        .iter()
        .fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'))
}

fn small_number(digits: &[u8]) -> Option<i8> {
    matches!(digits.len(), 1 | 2).then(|| number(digits) as i8)
}

fn nanoseconds(fraction: &[u8]) -> i32 {
    let kept = &fraction[..fraction.len().min(9)];
    number(kept) as i32 * 10i32.pow(9 - kept.len() as u32)
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, accepts: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        let length = self.0.iter().take_while(|byte| accepts(byte)).count();
        (taken, self.0) = self.0.split_at(length);
        taken
    }

    fn digits(&mut self) -> &'a [u8] {
        self.take(u8::is_ascii_digit)
    }

    /// Steps over one of `signs`, if a digit follows it.
    fn eat_before_digit(&mut self, signs: &[u8]) -> bool {
        let found = matches!(self.0, [sign, b'0'..=b'9', ..] if signs.contains(sign));
        self.0 = &self.0[usize::from(found)..];
        found
    }

    /// The rest of a clock that began with the digits `first`.
    fn clock(&mut self, first: &[u8]) -> Option<civil::Time> {
        let (hour, minute, second) = if first.len() == 6 {
            (&first[..2], &first[2..4], &first[4..])
        } else {
            let mut next = || self.eat_before_digit(b":.").then(|| self.digits());
            (first, next()?, next().unwrap_or(b"0"))
        };
        let fraction = if self.eat_before_digit(b".,") {
            nanoseconds(self.digits())
        } else if self.eat_before_digit(b":") {
            // After a colon, milliseconds are a number of their own: `:7` is `.007`.
            match self.digits() {
                digits if digits.len() < 3 => number(digits) as i32 * 1_000_000,
                digits => nanoseconds(digits),
            }
        } else {
            0
        };
        // A leap second counts as the second before it.
        let second = small_number(second).filter(|&second| second <= 60)?.min(59);
        civil::Time::new(small_number(hour)?, small_number(minute)?, second, fraction).ok()
    }

    /// `+01`, `+0100` or `+01:00`.
    fn offset(&mut self) -> Option<Offset> {
        let sign = if self.0[0] == b'-' { -1 } else { 1 };
        self.0 = &self.0[1..];
        let (hours, minutes) = match self.digits() {
            both if both.len() == 4 => both.split_at(2),
            hours if self.eat_before_digit(b":") => (hours, self.digits()),
            hours => (hours, &b"0"[..]),
        };
        let hours = small_number(hours).filter(|&hours| hours <= 14)?;
        let minutes = small_number(minutes).filter(|&minutes| minutes < 60)?;
        Offset::from_seconds(sign * (i32::from(hours) * 3600 + i32::from(minutes) * 60)).ok()
    }
}

/// The parts of a timestamp, before its date is put in order.
#[derive(Default)]
struct Written<'a> {
    numbers: [&'a [u8]; 3],
    count: usize,
    named_month: Option<i8>,
    /// Whether the date is one run of digits, which always has the largest unit first.
    compact: bool,
    clock: Option<civil::Time>,
    offset: Option<Offset>,
}

impl<'a> Written<'a> {
    fn read(text: &'a [u8]) -> Option<Self> {
        let (mut written, mut cursor) = (Self::default(), Cursor(text));
        // `I0102 15:04:05` has a level, a month and a day in one token.
        if let [b'A'..=b'Z', _, _, _, _, b' ', ..] = text
            && text[1..5].iter().all(u8::is_ascii_digit)
        {
            written.push_compact(&[&text[1..3], &text[3..5]])?;
            cursor.0 = &text[5..];
        }
        while let Some(&byte) = cursor.0.first() {
            match byte {
                b'0'..=b'9' => written.add_digits(&mut cursor)?,
                b'+' | b'-' if written.clock.is_some() => written.offset = Some(cursor.offset()?),
                b' ' | b'-' | b'/' | b'.' | b',' | b':' | b'_' => cursor.0 = &cursor.0[1..],
                _ => written.add_word(cursor.take(u8::is_ascii_alphabetic))?,
            }
        }
        Some(written)
    }

    fn push(&mut self, digits: &'a [u8]) -> Option<()> {
        *self.numbers.get_mut(self.count)? = digits;
        self.count += 1;
        matches!(digits.len(), 1 | 2 | 4).then_some(())
    }

    fn push_compact(&mut self, parts: &[&'a [u8]]) -> Option<()> {
        self.compact = true;
        parts.iter().try_for_each(|part| self.push(part))
    }

    fn add_digits(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        let digits = cursor.digits();
        let has_date = self.count + usize::from(self.named_month.is_some()) == 3;
        let is_hour = digits.len() <= 2 && cursor.0.starts_with(b":");
        if self.clock.is_none() && (has_date || is_hour) {
            self.clock = Some(cursor.clock(digits)?);
            return Some(());
        }
        // Six digits alone are a number.
        if self.count == 0 && (digits.len() == 8 || digits.len() == 6 && !cursor.0.is_empty()) {
            let (year, rest) = digits.split_at(digits.len() - 4);
            return self.push_compact(&[year, &rest[..2], &rest[2..]]);
        }
        self.push(digits)
    }

    fn add_word(&mut self, word: &[u8]) -> Option<()> {
        let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
        if is("T") {
            return Some(());
        }
        if let Some(&(_, hours)) = ZONES.iter().find(|zone| is(zone.0)) {
            self.offset = self.offset.or(Offset::from_hours(hours).ok());
            return self.clock.map(drop);
        }
        let found = Cues::of(word);
        if is("AM") || is("PM") {
            let clock = self.clock.filter(|clock| clock.hour() <= 12)?;
            let hour = clock.hour() % 12 + if is("PM") { 12 } else { 0 };
            self.clock = clock.with().hour(hour).build().ok();
        } else if found.any(cues::MONTH) && self.named_month.is_none() {
            let mut months = b"janfebmaraprmayjunjulaugsepoctnovdec".chunks(3);
            let index = months.position(|month| word[..3].eq_ignore_ascii_case(month))?;
            self.named_month = Some(index as i8 + 1);
        } else if !found.any(cues::WEEKDAY | cues::ZONE) {
            return None;
        }
        Some(())
    }

    /// The year, month and day, if the numbers make a date in `order`.
    fn date_in(&self, order: DateOrder) -> Option<(Option<i16>, i8, i8)> {
        use DateOrder::{DayMonthYear, MonthDayYear, YearMonthDay};
        let is_fixed = self.compact || self.numbers[0].len() == 4;
        let order = if is_fixed { YearMonthDay } else { order };
        let (year, month, day) = match (self.named_month, &self.numbers[..self.count], order) {
            (Some(month), &[day], _) => (None, month, day),
            (Some(month), &[year, day], _) if is_fixed => (Some(year), month, day),
            (Some(month), &[day, year], _) => (Some(year), month, day),
            (None, &[day, month], DayMonthYear) | (None, &[month, day], _) => {
                (None, small_number(month)?, day)
            }
            (None, &[year, month, day], YearMonthDay)
            | (None, &[month, day, year], MonthDayYear)
            | (None, &[day, month, year], DayMonthYear) => (Some(year), small_number(month)?, day),
            _ => return None,
        };
        let year = match year {
            Some(year) if year.len() == 1 => return None,
            Some(year) if year.len() == 2 => {
                Some(number(year) as i16 + if year[0] < b'7' { 2000 } else { 1900 })
            }
            year => year.map(|year| number(year) as i16),
        };
        let day = small_number(day)?;
        Date::new(year.unwrap_or(LEAP_YEAR), month, day).ok()?;
        Some((year, month, day))
    }

    fn resolve(&self, orders: &[DateOrder]) -> Option<Time> {
        let time = Time {
            clock: self.clock,
            offset: self.offset,
            ..Time::default()
        };
        if self.count == 0 && self.named_month.is_none() {
            return self.clock.map(|_| time);
        }
        let mut dates = orders.iter().filter_map(|&order| self.date_in(order));
        let date @ (year, month, day) = dates.next()?;
        // Two numbers alone, such as `1.5`, are no date.
        if year.is_none() && self.named_month.is_none() && self.clock.is_none() {
            return None;
        }
        let has_century = self.numbers.iter().any(|digits| digits.len() == 4);
        Some(Time {
            year,
            month_day: Some((month, day)),
            guessed: year.is_some() && !has_century
                || self.numbers[0].len() != 4 && dates.any(|other| other != date),
            ..time
        })
    }
}
