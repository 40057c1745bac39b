//! What else a log has in the place of an item.

use foldhash::HashMap;

use super::items::{Item, UNGRADED};
use super::vocabulary::{SymbolId, Vocabulary};
use crate::score::phrases::mix;
use crate::score::{Row, scaled};

/// The ways to say what the same place is. Their order is that of [`place_hashes`].
const WAYS: [&str; 6] = [
    "after the same beginning",
    "before the same end",
    "in an otherwise equal message",
    "between the same neighbours",
    "after the same two items",
    "before the same two items",
];
const BETWEEN: usize = 3;

/// The hashes of the places of each of `items`.
fn place_hashes(items: &[Item], hashes: &mut Vec<[u64; WAYS.len()]>) {
    let symbol = |at: usize| u64::from(Item::at(items, at).symbol);
    let (first, mut beginning, mut end) = (hashes.len(), 0, 0);
    for at in 0..items.len() {
        let (left, right) = (symbol(at.wrapping_sub(1)), symbol(at + 1));
        let after = symbol(at.wrapping_sub(2)) << 32 | left;
        let before = symbol(at + 2) << 32 | right;
        hashes.push([beginning, 0, 0, left << 32 | right, after, before]);
        beginning = mix(beginning, symbol(at));
    }
    for (at, place) in hashes[first..].iter_mut().enumerate().rev() {
        (place[1], place[2]) = (end, mix(place[0], end));
        end = mix(end, symbol(at));
    }
}

/// The mean of some grades.
#[derive(Clone, Copy, Default)]
struct Grades {
    sum: u32,
    count: u32,
}

impl Grades {
    fn add(&mut self, grade: u8) {
        self.sum += u32::from(grade);
        self.count += u32::from(grade != UNGRADED);
    }

    fn mean(self) -> u8 {
        self.sum.checked_div(self.count).unwrap_or(0) as u8
    }

    /// The mean of the others, if one was `grade`.
    fn mean_without(self, grade: u8) -> u8 {
        let (sum, count) = (self.sum - u32::from(grade), self.count - u32::from(grade != UNGRADED));
        Self { sum, count }.mean()
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    symbols: u32,
    has_value: bool,
    /// In how many programs its words are constant text. They are offset by one, as grades are.
    programs: Grades,
    grades: Grades,
}

/// One symbol in one place.
#[derive(Clone, Copy)]
struct Filling {
    place: u32,
    symbol: SymbolId,
    uses: u32,
    grades: Grades,
}

#[derive(Default)]
struct Table {
    places: Vec<Place>,
    fillings: Vec<Filling>,
    /// For each item of the log.
    filling_of: Vec<u32>,
}

/// What the whole log says of one symbol.
#[derive(Clone, Copy, Default)]
struct Spread {
    uses: u32,
    /// Between how many pairs of neighbours it stands, and in how many of those a value does too.
    places: u32,
    places_of_values: u32,
    /// In how many otherwise equal messages it has alternatives.
    contests: u32,
    grades: Grades,
}

pub(super) struct Places {
    tables: [Table; WAYS.len()],
    spreads: Vec<Spread>,
    /// How often each two symbols stand side by side, and their grades there.
    pairs: HashMap<[SymbolId; 2], (u32, Grades)>,
}

fn programs(symbol: SymbolId, vocabulary: &Vocabulary<'_>) -> u8 {
    let symbol = &vocabulary[symbol];
    symbol.counts.programs + u8::from(symbol.is_word())
}

impl Places {
    /// Items are numbered through all `messages`.
    pub fn of(messages: &[&[Item]], vocabulary: &Vocabulary<'_>) -> Self {
        let mut hashes = Vec::new();
        messages.iter().for_each(|items| place_hashes(items, &mut hashes));
        let (mut places, mut fillings) = (HashMap::default(), HashMap::default());
        let tables = std::array::from_fn(|way| {
            let mut table = Table::default();
            places.clear();
            fillings.clear();
            for (item, hashes) in messages.iter().copied().flatten().zip(&hashes) {
                let place = *places.entry(hashes[way]).or_insert_with(|| {
                    table.places.push(Place::default());
                    table.places.len() as u32 - 1
                });
                let filling = *fillings.entry((place, item.symbol)).or_insert_with(|| {
                    let known = &mut table.places[place as usize];
                    known.symbols += 1;
                    known.has_value |= item.is_value();
                    known.programs.add(programs(item.symbol, vocabulary));
                    table.fillings.push(Filling {
                        place,
                        symbol: item.symbol,
                        uses: 0,
                        grades: Grades::default(),
                    });
                    table.fillings.len() as u32 - 1
                });
                table.fillings[filling as usize].uses += 1;
                table.filling_of.push(filling);
            }
            table
        });
        let mut places = Self {
            tables,
            spreads: vec![Spread::default(); vocabulary.len()],
            pairs: HashMap::default(),
        };
        places.find_spreads();
        for pair in messages.iter().flat_map(|items| items.windows(2)) {
            let key = [pair[0].symbol, pair[1].symbol];
            places.pairs.entry(key).or_default().0 += 1;
        }
        places
    }

    fn find_spreads(&mut self) {
        let between = &self.tables[BETWEEN];
        for filling in &between.fillings {
            let spread = &mut self.spreads[filling.symbol as usize];
            spread.uses += filling.uses;
            spread.places += 1;
            spread.places_of_values += u32::from(between.places[filling.place as usize].has_value);
        }
        for (symbol, _) in self.tables[2].contests() {
            self.spreads[symbol as usize].contests += 1;
        }
    }

    /// For each symbol, the otherwise equal messages in which it has alternatives, in order.
    pub fn contests(&self) -> Vec<Vec<u32>> {
        let mut contests = vec![Vec::new(); self.spreads.len()];
        for (symbol, place) in self.tables[2].contests() {
            contests[symbol as usize].push(place);
        }
        contests.iter_mut().for_each(|places| places.sort_unstable());
        contests
    }

    /// Takes in the grades that the items of `messages` now have.
    pub fn set_grades(&mut self, messages: &[&[Item]]) {
        let none = Grades::default();
        self.spreads.iter_mut().for_each(|spread| spread.grades = none);
        self.pairs.values_mut().for_each(|pair| pair.1 = none);
        for table in &mut self.tables {
            table.fillings.iter_mut().for_each(|filling| filling.grades = none);
            table.places.iter_mut().for_each(|place| place.grades = none);
            for (item, &filling) in messages.iter().copied().flatten().zip(&table.filling_of) {
                table.fillings[filling as usize].grades.add(item.grade);
            }
            for filling in &table.fillings {
                let place = &mut table.places[filling.place as usize];
                place.grades.add(filling.grades.mean());
            }
        }
        for filling in &self.tables[BETWEEN].fillings {
            let spread = &mut self.spreads[filling.symbol as usize];
            spread.grades.add(filling.grades.mean());
        }
        for pair in messages.iter().flat_map(|items| items.windows(2)) {
            let known = self.pairs.entry([pair[0].symbol, pair[1].symbol]);
            known.or_default().1.add(pair[0].grade.min(pair[1].grade));
        }
    }

    /// See [`Item::alternatives`].
    pub fn alternatives(&self, number: usize) -> [u8; 3] {
        [0, 1, 2].map(|way| scaled(self.tables[way].of(number).1.symbols as usize))
    }

    /// Describes the item at `at` of `items`, which is item `number` of the log.
    pub fn describe(&self, items: &[Item], at: usize, number: usize, vocabulary: &Vocabulary<'_>, row: &mut Row) {
        let symbol = items[at].symbol;
        for (way, table) in WAYS.into_iter().zip(&self.tables) {
            let (filling, place) = table.of(number);
            row.about(way);
            row.count("alternatives", place.symbols as usize);
            row.count("messages with this word", filling.uses as usize);
            row.put("a value stands there", place.has_value);
            let programs = place.programs.mean_without(programs(symbol, vocabulary));
            row.put("how common the alternatives are", programs);
            let grade = place.grades.mean_without(filling.grades.mean());
            row.put("how like values the alternatives are", grade);
        }
        let spread = &self.spreads[symbol as usize];
        row.about("elsewhere in the log");
        row.count("messages with the word", spread.uses as usize);
        row.count("places of the word", spread.places as usize);
        row.count("places that it shares with values", spread.places_of_values as usize);
        row.count("places where it has alternatives", spread.contests as usize);
        row.count("brackets that hold it", vocabulary[symbol].in_groups);
        row.count("merges that took it for a value", vocabulary[symbol].given_up);
        let own = self.tables[BETWEEN].of(number).0.grades.mean();
        row.put("how like a value it is", spread.grades.mean_without(own));
        for (topic, first) in [("with the item before", at.wrapping_sub(1)), ("with the item after", at)] {
            let pair = [first, first.wrapping_add(1)].map(|at| Item::at(items, at));
            let symbols = pair.map(|item| item.symbol);
            let (uses, grades) = self.pairs.get(&symbols).copied().unwrap_or_default();
            let uses_of = |symbol: SymbolId| self.spreads[symbol as usize].uses as usize;
            row.about(topic);
            row.count("messages that have both", uses as usize);
            row.share("share of the first's uses", uses as usize, uses_of(symbols[0]));
            row.share("share of the second's uses", uses as usize, uses_of(symbols[1]));
            row.put("how like a value both are", grades.mean());
        }
    }
}

impl Table {
    fn of(&self, number: usize) -> (&Filling, &Place) {
        let filling = &self.fillings[self.filling_of[number] as usize];
        (filling, &self.places[filling.place as usize])
    }

    /// Each symbol with each place in which it is not alone.
    fn contests(&self) -> impl Iterator<Item = (SymbolId, u32)> {
        let fillings = self.fillings.iter();
        let contested = fillings.filter(|filling| self.places[filling.place as usize].symbols > 1);
        contested.map(|filling| (filling.symbol, filling.place))
    }
}
