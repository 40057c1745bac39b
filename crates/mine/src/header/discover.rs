//! Learns the header from the forms of a log. Each statement votes once, however common it is.

use std::collections::BTreeMap;

use foldhash::HashSet;
use tellset_text::grammar::Kind;
use tellset_text::lex::form::{self, Atom, Tag};
use xxhash_rust::xxh3::xxh3_64;

use super::layout::{Family, HeaderLayout, Machine, Step};
use super::line::Anchored;
use super::segments::Class;
use super::{Header, keyed_len};
use crate::summary::Entry;

/// With fewer statements, what they share may well be part of their messages.
const MANY: usize = 8;
/// Fewer statements that go on alike after their anchor are no program of their own.
const FEWEST_IN_BRANCH: usize = 4;
/// How many segments of any class may stand between two values of a header.
const MOST_SKIPPED: usize = 3;
const MOST_STEPS: usize = 12;

impl Header {
    pub fn discover<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut families = BTreeMap::<Family, Vec<Anchored>>::new();
        let (mut seen, mut outline, mut atoms) = (HashSet::default(), Vec::new(), Vec::new());
        let (mut anchored, mut bare, mut counted) = (0, 0, 0);
        for Entry { form, slots, .. } in entries {
            atoms.clear();
            atoms.extend(form::atoms(form));
            let keyed = keyed_len(&atoms);
            let first_slot = atoms[..keyed]
                .iter()
                .filter(|atom| atom.tag.is_slot())
                .count();
            let starts_with_number = matches!(
                slots.kinds.get(first_slot),
                Some(Kind::Integer | Kind::Float)
            );
            let starts_with_ip = slots.kinds.get(first_slot) == Some(&Kind::Ip);
            if !seen.insert((
                outline_hash(&atoms[keyed..], &mut outline),
                starts_with_number,
                starts_with_ip,
            )) {
                continue;
            }
            match Anchored::new(&atoms[keyed..])
                .filter(|line| starts_with_number || !line.is_counted())
            {
                Some(mut line) => {
                    line.starts_with_ip = starts_with_ip;
                    *if line.is_counted() {
                        &mut counted
                    } else {
                        &mut anchored
                    } += 1;
                    families.entry(line.family.clone()).or_default().push(line);
                }
                None => bare += usize::from(keyed == 0),
            }
        }
        // Without headers, a few messages still begin with a time or a level, and many with a number.
        let has_stamps = 2 * anchored >= bare + counted;
        let has_counts = counted >= MANY && counted > 9 * (anchored + bare);
        let is_header = |(family, lines): &(Family, Vec<Anchored>)| match lines[0].is_counted() {
            // A colon sets a number off from the message, also among lines with other headers.
            true => {
                has_counts
                    || has_stamps
                        && family.notation.ends_with(':')
                        && lines.len() >= FEWEST_IN_BRANCH
            }
            false => {
                has_stamps
                    && (has_plain_start(family, lines)
                        || lines.len() >= MANY
                        || 3 * lines.len() >= anchored)
            }
        };
        Self {
            layouts: families
                .into_iter()
                .filter(is_header)
                .flat_map(|(family, lines)| layouts(family, lines))
                .collect(),
        }
    }
}

/// Whether the anchor follows nothing that could be a message: only an address, or values in brackets.
fn has_plain_start(family: &Family, lines: &[Anchored]) -> bool {
    let is_plain = |line: &Anchored| {
        line.segments[..family.place]
            .iter()
            .all(|segment| segment.is_lone_value)
    };
    lines.iter().all(is_plain) || machine(family, lines) == Some(Machine::Client)
}

/// Forms with one outline count as one statement, so that one with many user names gets one vote.
fn outline_hash(atoms: &[Atom<'_>], outline: &mut Vec<u8>) -> u64 {
    outline.clear();
    let starts_group = |at: usize| atoms[at].depth == 1 && atoms[at - 1].tag == Tag::Open;
    let shown = (0..atoms.len()).filter(|&at| atoms[at].depth == 0 || starts_group(at));
    for atom in shown.map(|at| &atoms[at]) {
        form::pack(
            outline,
            atom.tag,
            atom.spaced,
            if atom.tag == Tag::Word {
                b""
            } else {
                atom.text
            },
        );
    }
    xxh3_64(outline)
}

/// The layout of `family`, then one for each lead that some but not all of its lines have.
fn layouts(family: Family, lines: Vec<Anchored>) -> Vec<HeaderLayout> {
    let mut branches = BTreeMap::<String, Vec<Anchored>>::new();
    if lines.iter().any(|line| line.lead != lines[0].lead) {
        for line in &lines {
            branches
                .entry(line.lead.clone())
                .or_default()
                .push(line.clone());
        }
    }
    let common = layout(family.clone(), lines);
    let own = branches
        .into_iter()
        .filter(|(_, lines)| lines.len() >= FEWEST_IN_BRANCH)
        .map(|(lead, lines)| {
            layout(
                Family {
                    lead,
                    ..family.clone()
                },
                lines,
            )
        });
    [common].into_iter().chain(own).collect()
}

fn layout(family: Family, mut lines: Vec<Anchored>) -> HeaderLayout {
    let seeks_level = 3 * lines
        .iter()
        .filter(|line| line.distance_to_level().is_some())
        .count()
        >= lines.len();
    let machine = machine(&family, &lines);
    lines
        .iter_mut()
        .for_each(|line| line.take_level(seeks_level));
    let (with_level, without_level) = lines.into_iter().partition(|line| line.has_level);
    HeaderLayout {
        family,
        seeks_level,
        after_level: steps(with_level),
        without_level: steps(without_level),
        machine,
    }
}

fn machine(family: &Family, lines: &[Anchored]) -> Option<Machine> {
    let has_client =
        |line: &Anchored| line.starts_with_ip && line.segments[0].class == Class::Value;
    // A host, a label, and the time of another header.
    let is_relayed = |line: &Anchored| {
        matches!(line.rest(), [host, label, time, ..]
            if !host.ends_label && host.class != Class::Group && label.ends_label && time.class == Class::Time)
    };
    if family.place > 0 && lines.iter().all(has_client) {
        Some(Machine::Client)
    } else {
        lines.iter().all(is_relayed).then_some(Machine::Host)
    }
}

fn steps(mut lines: Vec<Anchored>) -> Vec<Step> {
    let mut steps = Vec::new();
    let are_many = lines.len() >= MANY;
    while steps.len() < MOST_STEPS
        && let Some(step) = next_step(&lines, &steps, are_many)
    {
        lines.retain_mut(|line| line.take(step));
        steps.push(step);
    }
    let is_doubtful = |step: &mut Step| {
        matches!(
            step,
            Step::Segment(Class::Value | Class::Pair | Class::Dotted | Class::Capitals)
        )
    };
    while !are_many && steps.pop_if(is_doubtful).is_some() {}
    steps
}

fn next_step(lines: &[Anchored], steps: &[Step], are_many: bool) -> Option<Step> {
    let first = lines.first()?;
    let nearly_all = |holds: &dyn Fn(&Anchored) -> bool| {
        10 * lines.iter().filter(|line| holds(line)).count() > 9 * lines.len()
    };
    // A step leaves a message.
    let reach = |line: &Anchored, step| {
        line.reach_of(step)
            .filter(|&reach| reach < line.rest().len())
    };
    let fits = |step| nearly_all(&|line| reach(line, step).is_some());
    let last_class = first.segments[first.taken - 1].class;

    if !first.has_level && fits(Step::Level) {
        return Some(Step::Level);
    }
    if last_class == Class::Pipe {
        return fits(Step::Column).then_some(Step::Column);
    }
    // A time after a label starts the header of a program that a collector has relayed.
    let own_steps = steps
        .rsplit(|step| *step == Step::Segment(Class::Time))
        .next();
    let is_closed = own_steps.is_some_and(|steps| steps.contains(&Step::Label));
    let label_is_second = |line: &Anchored| {
        reach(line, Step::Label) == Some(2) && line.rest()[1].class != Class::Separator
    };
    if steps.is_empty()
        && !first.has_level
        && nearly_all(&label_is_second)
        && !fits(Step::Segment(Class::Group))
    {
        return Some(Step::Host);
    }
    let label_is_next = |line: &Anchored| {
        reach(line, Step::Label) == Some(1) && line.rest()[0].class != Class::Separator
    };
    if !is_closed && nearly_all(&label_is_next) {
        return Some(Step::Label);
    }
    if fits(Step::Process) && (are_many || !is_closed) {
        return Some(Step::Process);
    }
    let classes = [
        Class::Time,
        Class::Pipe,
        Class::Separator,
        Class::Group,
        Class::Value,
        Class::Pair,
    ];
    if let Some(step) = classes
        .into_iter()
        .map(Step::Segment)
        .find(|&step| fits(step) && (are_many || !is_closed))
    {
        return Some(step);
    }
    let is_name_and_dash = |line: &Anchored| {
        reach(line, Step::Label) == Some(2) && line.rest()[1].class == Class::Separator
    };
    if !is_closed
        && (nearly_all(&is_name_and_dash)
            || (are_many || steps == [Step::Host]) && fits(Step::Label))
    {
        return Some(Step::Label);
    }
    let has_value_at = |at: usize| {
        nearly_all(&|line| at + 1 < line.rest().len() && line.rest()[at].class == Class::Value)
    };
    [Class::Dotted, Class::Capitals]
        .into_iter()
        .map(Step::Segment)
        .find(|&step| !steps.contains(&step) && fits(step))
        .or_else(|| {
            (are_many && first.is_counted() && (1..=MOST_SKIPPED).any(has_value_at))
                .then_some(Step::Any)
        })
        .filter(|_| !is_closed)
}
