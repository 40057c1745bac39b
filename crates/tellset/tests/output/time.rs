use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use tellset::time::jiff::Timestamp;
use tellset::time::jiff::tz::{Offset, TimeZone};
use tellset::time::{DateOrder, LEAP_YEAR, Time};

/// The most that `text` says for certain or, after `~`, what it is when the rest is assumed.
fn meaning(text: &str) -> String {
    let Some(time) = Time::parse(text.as_bytes()) else {
        return "none".to_owned();
    };
    (time.instant().map(|instant| instant.to_string()))
        .or(time.local().map(|local| local.to_string()))
        .or(time.date().map(|date| date.to_string()))
        .unwrap_or_else(|| format!("~{}", time.assuming(LEAP_YEAR).unwrap()))
}

#[test]
fn notations_say_what_they_hold_and_no_more() {
    for (text, expected) in [
        ("2027-01-02T17:01:19.982Z", "2027-01-02T17:01:19.982Z"),
        ("2027-01-02T17:01+05:30", "2027-01-02T11:31:00Z"),
        ("2027-01-02 17:03:49.860 UTC", "2027-01-02T17:03:49.86Z"),
        ("2027-01-02 17:03:49 -0800 PST", "2027-01-03T01:03:49Z"),
        ("2027-01-02 17:03:49 GMT+2", "2027-01-02T15:03:49Z"),
        ("2027-01-02 17:03:49 CST", "2027-01-02T17:03:49"),
        ("2027-01-02 16:58:24,111", "2027-01-02T16:58:24.111"),
        ("2027/01/02 17:04:19", "2027-01-02T17:04:19"),
        ("2027-01-02-16.56.55.309974", "2027-01-02T16:56:55.309974"),
        ("20270102-22:15:29:7", "2027-01-02T22:15:29.007"),
        ("20270102T170101Z", "2027-01-02T17:01:01Z"),
        ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"),
        ("Mon Jan  4 11:29:04 CET 2027", "2027-01-04T10:29:04Z"),
        ("Sat, 02 Jan 2027 15:04:05 GMT", "2027-01-02T15:04:05Z"),
        ("December 5, 2026 12:04:05 AM", "2026-12-05T00:04:05"),
        ("02-Jan-2027 3:04:05 pm", "2027-01-02T15:04:05"),
        ("13/02/2027 10:00:00", "2027-02-13T10:00:00"),
        ("2027-01-02", "2027-01-02"),
        ("1798909279.5", "2027-01-02T17:01:19.5Z"),
        ("1798909279982", "2027-01-02T17:01:19.982Z"),
        ("01/02/2027 10:00:00", "~2027-01-02T10:00:00Z"),
        ("17/06/09 20:10:41", "~2017-06-09T20:10:41Z"),
        ("081109 204324", "~2008-11-09T20:43:24Z"),
        ("Feb 29 02:04:59", "~2000-02-29T02:04:59Z"),
        ("03-17 16:13:38.869", "~2000-03-17T16:13:38.869Z"),
        ("I0102 15:04:05.000123", "~2000-01-02T15:04:05.000123Z"),
        ("15:04:05", "~2000-01-01T15:04:05Z"),
    ] {
        assert_eq!(meaning(text), expected, "{text}");
    }
}

#[test]
fn other_text_is_no_time() {
    let texts = "|12|1.5|081109|Z|May|10.0.0.1|2027-02-30|25:00:00|9999999999|10:00:00 later";
    for text in texts.split('|') {
        assert_eq!(meaning(text), "none", "{text}");
    }
}

#[test]
fn a_known_order_settles_a_date() {
    let time = Time::parse_in(b"01/02/2027", DateOrder::DayMonthYear).unwrap();
    assert_eq!(time.date().unwrap().to_string(), "2027-02-01");
}

#[test]
fn printed_instants_are_read_back_and_damaged_ones_never_panic() {
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..2000 {
        let nanoseconds = random.random_range(0..1_000_000_000);
        let instant = Timestamp::new(random.random_range(0..4_000_000_000), nanoseconds).unwrap();
        let offset = Offset::from_seconds(random.random_range(-48..=56) * 900).unwrap();
        let zoned = instant.to_zoned_datetime(TimeZone::fixed(offset));
        for format in [
            "%FT%T%.f%:z",
            "%d/%b/%Y:%T%.f %z",
            "%a %B %e %I:%M:%S%.f %p %z %Y",
        ] {
            let mut text = zoned.strftime(format).to_string().into_bytes();
            assert_eq!(Time::parse(&text).unwrap().instant(), Some(instant));
            let at = random.random_range(0..text.len());
            text[at] = b"09:-+. Z\xff"[random.random_range(0..9)];
            Time::parse(&text[random.random_range(0..=at)..]);
        }
    }
}
