//! The rules that say how far a header goes. Saved models name their parts.

use super::outline::Outline;
use super::segments::Class;

/// Lines whose headers begin alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family {
    /// Which segment the anchor is.
    pub place: usize,
    pub class: Class,
    /// How the time is written, and whether in brackets.
    pub notation: String,
    /// If not empty, the family is only those lines that go on in this way: see `lead`.
    pub lead: String,
}

/// One more part of a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Segment(Class),
    Level,
    Host,
    /// One value in brackets, such as a process id.
    Process,
    /// Any segment. It stands where later segments show that the header goes on.
    Any,
    /// A few segments, up to one that ends a label.
    Label,
    /// A few segments, up to a `|`.
    Column,
    /// Any segment, where most lines have a level.
    LevelColumn,
    /// A segment with this outline.
    Outline(Outline),
    /// A few segments, up to one with this outline.
    Through(Outline),
    /// Makes the next step optional: the header goes on where that does not fit.
    Maybe,
}

impl Step {
    /// How many segments [`Step::Through`] may take.
    pub(super) const THROUGH: usize = 5;
}

/// The header of one family, past its anchor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeaderLayout {
    pub family: Family,
    /// Whether the header runs to a level even if that is several segments on.
    pub seeks_level: bool,
    pub after_level: Vec<Step>,
    pub without_level: Vec<Step>,
    /// What the one segment is that no step takes and that its look does not name.
    pub machine: Option<Machine>,
}

/// A segment of a header that names a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    /// The first segment is an address, as in an access log.
    Client,
    /// The segment after the anchor is a host, as in a line that syslog has relayed.
    Host,
}
