//! The keywords that give a statement of SQL its shape.

/// Each verb, with the keywords of which one follows it. Without any, it stands alone.
const VERBS: [(&str, &str); 13] = [
    ("select", "from"),
    ("insert", "into"),
    ("update", "set"),
    ("delete", "from"),
    ("create", OBJECTS),
    ("alter", OBJECTS),
    ("drop", OBJECTS),
    ("truncate", "table"),
    ("grant", "to"),
    ("revoke", "from"),
    ("begin", ""),
    ("commit", ""),
    ("rollback", ""),
];
const OBJECTS: &str = "table index view database schema role user system sequence function procedure extension trigger type";
const CLAUSES: &str = "where join group order having limit union values returning";

fn is_among(word: &[u8], list: &str) -> bool {
    list.split(' ')
        .any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

/// If `words` begin a statement of SQL, the places of its keywords.
pub fn keywords<'a>(mut words: impl Iterator<Item = &'a [u8]> + Clone) -> Option<Vec<usize>> {
    let first = words.next()?;
    let (_, needed) = VERBS
        .iter()
        .find(|verb| first.eq_ignore_ascii_case(verb.0.as_bytes()))?;
    let second = match words.clone().position(|word| is_among(word, needed)) {
        _ if needed.is_empty() => return words.next().is_none().then(|| vec![0]),
        found => found? + 1,
    };
    let clauses = (1..).zip(words).filter(|(_, word)| is_among(word, CLAUSES));
    Some(
        [0, second]
            .into_iter()
            .chain(clauses.map(|clause| clause.0))
            .collect(),
    )
}
