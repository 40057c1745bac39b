//! Times the union on words of growing length. The time per symbol stays level if it is linear.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use rand::RngExt;
use tellset_core::Pattern;
use tellset_core::generate::seeded;

fn nanoseconds_per_symbol(length: usize, letters: u32) -> f64 {
    let mut random = seeded(1);
    let mut word = || -> Vec<u32> {
        (0..length)
            .map(|_| random.random_range(0..letters))
            .collect()
    };
    let (first, second) = (Pattern::from_word(&word()), word());
    let time = |_| {
        let mut pattern = first.clone();
        let start = ThreadTime::now();
        black_box(pattern.union_word(black_box(&second)).is_ok());
        start.elapsed()
    };
    let best: Option<Duration> = (0..5 + 1_000_000 / length).map(time).min();
    best.unwrap_or_default().as_nanos() as f64 / length as f64
}

fn main() {
    println!(
        "| Symbols | ns per symbol, 26 letters | ns per symbol, all different |\n|---|---|---|"
    );
    for length in [1_000, 10_000, 100_000, 1_000_000] {
        let [few, all] = [26, u32::MAX].map(|letters| nanoseconds_per_symbol(length, letters));
        println!("| {length} | {few:.1} | {all:.1} |");
    }
}
