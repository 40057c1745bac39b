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
/// Features look no further from an item, so that long messages take linear time.
pub(super) const REACH: usize = 12;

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
        // Most counts are that small, and dividing is slow.
        (if self.count < 2 {
            self.sum
        } else {
            self.sum / self.count
        }) as u8
    }

    /// The mean of the others, if one was `grade`.
    fn mean_without(self, grade: u8) -> u8 {
        let (sum, count) = (
            self.sum - u32::from(grade),
            self.count - u32::from(grade != UNGRADED),
        );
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
    pairs: Vec<(u32, Grades)>,
    /// For each item, the pair that it ends. The first pair stands for none.
    pair_before: Vec<u32>,
}

fn programs(symbol: SymbolId, vocabulary: &Vocabulary<'_>) -> u8 {
    let symbol = &vocabulary[symbol];
    symbol.counts.programs + u8::from(symbol.is_word())
}

impl Places {
    /// Items are numbered through all `messages`.
    pub fn of(messages: &[&[Item]], vocabulary: &Vocabulary<'_>) -> Self {
        let mut hashes = Vec::new();
        messages
            .iter()
            .for_each(|items| place_hashes(items, &mut hashes));
        let items = || messages.iter().copied().flatten();
        let mut places = HashMap::with_capacity_and_hasher(hashes.len(), Default::default());
        let mut fillings = HashMap::default();
        let tables = std::array::from_fn(|way| {
            let mut table = Table::with_capacity(hashes.len());
            places.clear();
            fillings.clear();
            for (item, hashes) in items().zip(&hashes) {
                let next = table.fillings.len() as u32;
                // Most places have one symbol, which then needs no second look-up.
                let fresh = [table.places.len() as u32, item.symbol, next];
                let [place, first_symbol, first_filling] =
                    *places.entry(hashes[way]).or_insert(fresh);
                let filling = match item.symbol == first_symbol {
                    true => first_filling,
                    false => *fillings.entry((place, item.symbol)).or_insert(next),
                };
                table.add(item, place, filling, vocabulary);
            }
            table
        });
        let mut places = Self {
            tables,
            spreads: vec![Spread::default(); vocabulary.len()],
            pairs: vec![Default::default()],
            pair_before: Vec::with_capacity(hashes.len() + 1),
        };
        places.find_spreads();
        places.find_pairs(messages);
        places
    }

    fn find_pairs(&mut self, messages: &[&[Item]]) {
        let mut numbers =
            HashMap::with_capacity_and_hasher(self.pair_before.capacity(), Default::default());
        for items in messages.iter().filter(|items| !items.is_empty()) {
            self.pair_before.push(0);
            for pair in items.windows(2) {
                let number = *numbers
                    .entry([pair[0].symbol, pair[1].symbol])
                    .or_insert_with(|| {
                        self.pairs.push(Default::default());
                        self.pairs.len() as u32 - 1
                    });
                self.pairs[number as usize].0 += 1;
                self.pair_before.push(number);
            }
        }
        self.pair_before.push(0);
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
        contests
            .iter_mut()
            .for_each(|places| places.sort_unstable());
        contests
    }

    /// Takes in the grades that the items of `messages` now have.
    pub fn set_grades(&mut self, messages: &[&[Item]]) {
        let none = Grades::default();
        self.spreads
            .iter_mut()
            .for_each(|spread| spread.grades = none);
        self.pairs.iter_mut().for_each(|pair| pair.1 = none);
        for table in &mut self.tables {
            table
                .fillings
                .iter_mut()
                .for_each(|filling| filling.grades = none);
            table
                .places
                .iter_mut()
                .for_each(|place| place.grades = none);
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
        let mut before = UNGRADED;
        for (item, &pair) in messages.iter().copied().flatten().zip(&self.pair_before) {
            if pair > 0 {
                self.pairs[pair as usize].1.add(before.min(item.grade));
            }
            before = item.grade;
        }
    }

    /// See [`Item::alternatives`].
    pub fn alternatives(&self, number: usize) -> [u8; 3] {
        [0, 1, 2].map(|way| scaled(self.tables[way].of(number).1.symbols as usize))
    }

    /// Describes the item at `at` of `items`, which is item `number` of the log.
    pub fn describe(
        &self,
        items: &[Item],
        at: usize,
        number: usize,
        vocabulary: &Vocabulary<'_>,
        row: &mut Row,
    ) {
        let symbol = items[at].symbol;
        for (way, table) in WAYS.into_iter().zip(&self.tables) {
            let (filling, place) = table.of(number);
            row.about(way);
            row.count("alternatives", place.symbols as usize);
            row.count("messages with this word", filling.uses as usize);
            let programs = place.programs.mean_without(programs(symbol, vocabulary));
            row.put("how common the alternatives are", programs);
            let grade = place.grades.mean_without(filling.grades.mean());
            row.put("how like values the alternatives are", grade);
        }
        // Free text fans out at its first word, and each of its later words is then alone in its place.
        let earlier = (1..=at.saturating_sub(1).min(REACH))
            .map(|back| (self.tables[0].of(number - back).1.symbols, back));
        let (crowd, distance) = earlier.max().unwrap_or_default();
        row.about("the widest fork before");
        row.count("alternatives", crowd as usize);
        row.count("distance", distance);
        row.count("items before it", at - distance);
        let spread = &self.spreads[symbol as usize];
        row.about("elsewhere in the log");
        row.count("messages with the word", spread.uses as usize);
        row.count("places of the word", spread.places as usize);
        row.count(
            "places that it shares with values",
            spread.places_of_values as usize,
        );
        row.count("places where it has alternatives", spread.contests as usize);
        row.count("brackets that hold it", vocabulary[symbol].in_groups);
        row.count(
            "merges that took it for a value",
            vocabulary[symbol].given_up,
        );
        let own = self.tables[BETWEEN].of(number).0.grades.mean();
        row.put("how like a value it is", spread.grades.mean_without(own));
        for (topic, ahead) in [("with the item before", 0), ("with the item after", 1)] {
            let symbols =
                [(at + ahead).wrapping_sub(1), at + ahead].map(|at| Item::at(items, at).symbol);
            let (uses, grades) = self.pairs[self.pair_before[number + ahead] as usize];
            let uses_of = |symbol: SymbolId| self.spreads[symbol as usize].uses as usize;
            row.about(topic);
            row.count("messages that have both", uses as usize);
            row.share(
                "share of the first's uses",
                uses as usize,
                uses_of(symbols[0]),
            );
            row.share(
                "share of the second's uses",
                uses as usize,
                uses_of(symbols[1]),
            );
            row.put("how like a value both are", grades.mean());
        }
    }
}

impl Table {
    fn with_capacity(items: usize) -> Self {
        Self {
            places: Vec::with_capacity(items),
            fillings: Vec::with_capacity(items),
            filling_of: Vec::with_capacity(items),
        }
    }

    /// Takes in the next `item`, whose `place` and `filling` may be the next new ones.
    fn add(&mut self, item: &Item, place: u32, filling: u32, vocabulary: &Vocabulary<'_>) {
        if place as usize == self.places.len() {
            self.places.push(Place::default());
        }
        if filling as usize == self.fillings.len() {
            let known = &mut self.places[place as usize];
            known.symbols += 1;
            known.has_value |= item.is_value();
            known.programs.add(programs(item.symbol, vocabulary));
            self.fillings.push(Filling {
                place,
                symbol: item.symbol,
                uses: 0,
                grades: Grades::default(),
            });
        }
        self.fillings[filling as usize].uses += 1;
        self.filling_of.push(filling);
    }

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
