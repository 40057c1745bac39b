//! Computes `LEXER_VERSION` from the source, so that no change to the lexer can go unannounced.

use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64_with_seed;

fn main() -> std::io::Result<()> {
    let mut hash = 0;
    for folder in ["src/grammar", "src/lex", "src/scan"] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                hash = xxh3_64_with_seed(&std::fs::read(path)?, hash);
            }
        }
    }
    println!("cargo::rustc-env=LEXER_VERSION={hash:016x}");
    Ok(())
}
