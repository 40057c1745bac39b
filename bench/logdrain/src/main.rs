use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a log")?;
    let mut log = BufReader::with_capacity(1 << 18, File::open(path)?);
    let miner = logdrain::Miner::builder().build()?;
    let mut line = Vec::new();
    while log.read_until(b'\n', &mut line)? > 0 {
        miner.add(String::from_utf8_lossy(&line).trim_end());
        line.clear();
    }
    println!("{} templates", miner.len());
    Ok(())
}
