//! The last resort at the memory budget: forms that share a beginning lose their ends.
//!
//! Which forms meet here depends on the order of the records. No record is dropped.

use tellset_text::lex::form::{self, Tag};

use super::entry::Entry;

/// So many forms with one beginning are the first to lose their ends.
pub(super) const CROWD: usize = 256;

/// Shrinks `entries` to about `target` bytes. Records seen once go first: they are the noise.
pub(super) fn truncate(mut entries: Vec<Entry>, target: usize) -> Vec<Entry> {
    for (rarest, crowd) in [(1, CROWD), (1, 32), (8, 32), (u64::MAX, 32), (u64::MAX, 2)]
        .into_iter()
        .chain([(u64::MAX, 2); 16])
    {
        if entries.iter().map(Entry::bytes).sum::<usize>() <= target {
            break;
        }
        let mut rare: Vec<Entry> = entries
            .extract_if(.., |entry| entry.tally.count <= rarest)
            .collect();
        rare.sort_unstable_by(|a, b| a.form.cmp(&b.form));
        entries.extend(join_crowds(rare, crowd));
    }
    entries
}

/// Joins each run of `crowd` or more sorted entries under the longest beginning that they share.
fn join_crowds(sorted: Vec<Entry>, crowd: usize) -> Vec<Entry> {
    // `shared[i]` is what entry `i` shares with the entry before it.
    let mut shared = vec![0];
    shared.extend(
        sorted
            .windows(2)
            .map(|pair| shared_bytes(&pair[0].form, &pair[1].form)),
    );
    shared.push(0);
    let (mut waiting, mut done) = (Vec::<Entry>::new(), Vec::new());
    // The beginnings of the current entry that others share: their length, and their first waiting entry.
    let mut beginnings = vec![(0, 0)];
    for (entry, &next) in sorted.into_iter().zip(&shared[1..]) {
        let mut first = waiting.len();
        waiting.push(entry);
        while let Some((length, start)) = beginnings.pop_if(|beginning| beginning.0 > next) {
            if waiting.len() - start >= crowd {
                done.extend(join_under(waiting.drain(start..), length));
            }
            first = start;
        }
        if beginnings.last().is_none_or(|beginning| beginning.0 < next) {
            beginnings.push((next, first));
        }
    }
    if waiting.len() >= crowd {
        done.extend(join_under(waiting.drain(..), 0));
    }
    done.extend(waiting);
    done
}

/// The length of the longest common beginning that ends outside groups and not after a key.
fn shared_bytes(a: &[u8], b: &[u8]) -> usize {
    let (mut length, mut whole) = (0, 0);
    for (atom, _) in form::atoms(a)
        .zip(form::atoms(b))
        .take_while(|(a, b)| a == b)
    {
        length += atom.packed_len();
        if atom.depth == 0 && !matches!(atom.tag, Tag::Open | Tag::Key | Tag::HeaderKey) {
            whole = length;
        }
    }
    whole
}

fn join_under(entries: impl Iterator<Item = Entry>, length: usize) -> Option<Entry> {
    let cut = |entry: Entry| {
        let mut form = entry.form[..length].to_vec();
        let kept = form::atoms(&form).filter(|atom| atom.tag.is_slot()).count();
        let sources: Vec<_> = (0..kept).map(Some).chain([None]).collect();
        form::pack(&mut form, Tag::Span, length > 0, b"");
        entry.recast(form, &sources)
    };
    entries.map(cut).reduce(|mut joined, entry| {
        joined.join(&entry);
        joined
    })
}
