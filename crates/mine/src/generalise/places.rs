//! What else a log has in the place of an item.

use foldhash::HashMap;

use super::items::{Item, UNGRADED};
use super::vocabulary::{SymbolId, Vocabulary};
use crate::score::phrases::mix;
use crate::score::{Features, scaled};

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

/// Tells of one of `hashes` whether it may be among them twice. In a large log most places are not,
/// and these few bits spare them an entry in a map.
fn recurring(hashes: impl ExactSizeIterator<Item = u64>) -> impl Fn(u64) -> bool {
    let mut seen = vec![[0u64; 2]; (hashes.len() / 4).next_power_of_two()];
    let mask = seen.len() - 1;
    let bit = move |hash: u64| {
        let mixed = mix(0, hash);
        ((mixed >> 6) as usize & mask, 1 << (mixed % 64))
    };
    for (word, bit) in hashes.map(bit) {
        let [once, twice] = &mut seen[word];
        *twice |= *once & bit;
        *once |= bit;
    }
    move |hash| {
        let (word, bit) = bit(hash);
        seen[word][1] & bit != 0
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

/// Stands for the filling of an item that is alone in its place.
const ALONE: u32 = u32::MAX;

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
        let items = || messages.iter().copied().flatten();
        let mut hashes = Vec::with_capacity(items().count());
        messages
            .iter()
            .for_each(|items| place_hashes(items, &mut hashes));
        let (mut places, mut fillings) = (HashMap::default(), HashMap::default());
        let tables = std::array::from_fn(|way| {
            let mut table = Table::with_capacity(hashes.len());
            let may_recur = recurring(hashes.iter().map(|hashes| hashes[way]));
            places.clear();
            fillings.clear();
            for (item, hashes) in items().zip(&hashes) {
                if !may_recur(hashes[way]) {
                    table.filling_of.push(ALONE);
                    continue;
                }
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
        places.find_spreads(messages);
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

    fn find_spreads(&mut self, messages: &[&[Item]]) {
        let between = &self.tables[BETWEEN];
        for item in between.alone(messages) {
            let spread = &mut self.spreads[item.symbol as usize];
            spread.uses += 1;
            spread.places += 1;
            spread.places_of_values += u32::from(item.is_value());
        }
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
                if let Some(filling) = table.fillings.get_mut(filling as usize) {
                    filling.grades.add(item.grade);
                }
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
        for item in self.tables[BETWEEN].alone(messages) {
            self.spreads[item.symbol as usize].grades.add(item.grade);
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
        [0, 1, 2].map(|way| scaled(self.tables[way].symbols(number)))
    }

    /// Describes the item at `at` of `items`, which is item `number` of the log.
    pub fn describe(
        &self,
        items: &[Item],
        at: usize,
        number: usize,
        vocabulary: &Vocabulary<'_>,
        row: &mut Features,
    ) {
        let symbol = items[at].symbol;
        for (way, table) in WAYS.into_iter().zip(&self.tables) {
            let (uses, programs, grade) =
                table
                    .of(number)
                    .map_or((1, 0, UNGRADED), |(filling, place)| {
                        let programs = place.programs.mean_without(programs(symbol, vocabulary));
                        (
                            filling.uses,
                            programs,
                            place.grades.mean_without(filling.grades.mean()),
                        )
                    });
            row.about(way);
            row.count("alternatives", table.symbols(number));
            row.count("messages with this word", uses as usize);
            row.put("how common the alternatives are", programs);
            row.put("how like values the alternatives are", grade);
        }
        // Free text fans out at its first word, and each of its later words is then alone in its place.
        let earlier = (1..=at.saturating_sub(1).min(REACH))
            .map(|back| (self.tables[0].symbols(number - back), back));
        let (crowd, distance) = earlier.max().unwrap_or_default();
        row.about("the widest fork before");
        row.count("alternatives", crowd);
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
        let own = self.tables[BETWEEN]
            .of(number)
            .map_or(items[at].grade, |own| own.0.grades.mean());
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
            places: Vec::new(),
            fillings: Vec::new(),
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

    /// Those of item `number`, unless it is known to be alone in its place.
    fn of(&self, number: usize) -> Option<(&Filling, &Place)> {
        let filling = self.fillings.get(self.filling_of[number] as usize)?;
        Some((filling, &self.places[filling.place as usize]))
    }

    /// How many different symbols the place of item `number` has.
    fn symbols(&self, number: usize) -> usize {
        self.of(number)
            .map_or(1, |(_, place)| place.symbols as usize)
    }

    fn alone<'i>(&self, messages: &[&'i [Item]]) -> impl Iterator<Item = &'i Item> {
        let items = messages.iter().copied().flatten().zip(&self.filling_of);
        items.filter(|item| *item.1 == ALONE).map(|item| item.0)
    }

    /// Each symbol with each place in which it is not alone.
    fn contests(&self) -> impl Iterator<Item = (SymbolId, u32)> {
        let fillings = self.fillings.iter();
        let contested = fillings.filter(|filling| self.places[filling.place as usize].symbols > 1);
        contested.map(|filling| (filling.symbol, filling.place))
    }
}
