//! The files that a log has been rotated to.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use regex::Regex;

const COMPRESSED: [&str; 4] = [".gz", ".zst", ".bz2", ".xz"];

/// After the log's name: `.1`, `-20270104`.
static SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[-._][0-9][-._T0-9]*$").expect("a valid literal"));
/// Before its extension only a date will do, since `worker-2.log` is another log.
static INFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[-._][0-9]{4}-?[0-9]{2}-?[0-9]{2}[-._T0-9]*$").expect("a valid literal")
});

/// A file beside the log whose name starts as the log's does.
pub(super) struct Sibling {
    pub path: PathBuf,
    pub modified: SystemTime,
    /// Whether its name is one that rotation gives.
    pub is_rotated: bool,
    /// Orders files of one age: `.2` is older than `.1`, and dates count up.
    rank: (i64, String),
}

/// The siblings of `log`, the oldest first.
pub(super) fn siblings(log: &Path) -> Vec<Sibling> {
    let text = |name: Option<&std::ffi::OsStr>| name.unwrap_or_default().display().to_string();
    let (name, stem) = (text(log.file_name()), text(log.file_stem()));
    let describe = |path: PathBuf| {
        let own = text(path.file_name());
        (own != name && own.starts_with(&stem)).then_some(())?;
        let plain = COMPRESSED.iter().find_map(|end| own.strip_suffix(end));
        // While a file is being compressed, both are there.
        if plain.is_some_and(|plain| path.with_file_name(plain).exists()) {
            return None;
        }
        let plain = plain.unwrap_or(&own);
        let suffix = plain.strip_prefix(&name);
        let infix = plain.strip_prefix(&stem)?.strip_suffix(&name[stem.len()..]);
        let count = suffix.and_then(|suffix| suffix.strip_prefix('.')?.parse::<u16>().ok());
        let found = path.metadata().ok().filter(|found| found.is_file())?;
        Some(Sibling {
            modified: found.modified().ok()?,
            is_rotated: suffix.is_some_and(|suffix| SUFFIX.is_match(suffix))
                || infix.is_some_and(|infix| INFIX.is_match(infix)),
            rank: (-i64::from(count.unwrap_or(0)), plain.to_owned()),
            path,
        })
    };
    let listing = log.parent().and_then(|folder| folder.read_dir().ok());
    let paths = listing.into_iter().flatten().flatten().map(|at| at.path());
    let mut siblings: Vec<Sibling> = paths.filter_map(describe).collect();
    siblings.sort_by(|a, b| (a.modified, &a.rank).cmp(&(b.modified, &b.rank)));
    siblings
}
