//! Totals that look like any other row. Their position, code or sum shows them, and never their name alone.

use lockgate_core::spec::Names;
use lockgate_core::{Language, text};

use super::sums::{AT_LEAST, EXACT, NEAR, Sums, TO_THE_DIGIT};
use crate::lexicon::Lexicon;
use crate::names::is_numeric;
use crate::problem::flag;
use crate::words::key;
use crate::{Entity, Problem};

/// Entities are known by their places among the panel's.
pub struct Whole {
    pub entity: usize,
    /// Those that it is the parent of. A subtotal is the parent of none.
    pub parts: Vec<usize>,
}

/// The entities that are the sum of others, and those that only may be. `headers` are those of the last table.
pub fn find(sums: &Sums, headers: &[String], lexicon: &Lexicon) -> (Vec<Whole>, Vec<Problem>) {
    let entities = &sums.panel.entities;
    let mut search = Search { sums, entities, lexicon, open: Vec::new(), found: Vec::new() };
    search.open = (0..entities.len()).filter(|&at| !entities[at].is_total).collect();
    let mut doubted = search.by_code();
    search.open.sort_by_key(|&at| entities[at].origin);
    search.by_parents_name();
    search.in_groups();
    let are_countries = headers.iter().any(|header| is_listed(&lexicon.vocabulary.columns.countries, header));
    search.at_either_end(are_countries);
    search.subtotals();
    search.of_all_the_rest();

    doubted.retain(|&whole| search.open.contains(&whole) && !search.is_kept(whole));
    let problem = |whole: usize| {
        let entity = &entities[whole];
        let code = &entity.code;
        let name = entity.label(Language::Zh);
        let cause = text!(
            "从代码和数值看，{name} 像是其下各行的合计。若不是，请加上 `--keep {code}`。",
            "by its code and its size, {name} may be the total of the rows under it. If it is not, add `--keep {code}`."
        );
        let problem = Problem::new("possible_total", sums.panel.places.name(entity.origin), cause);
        Problem { entity: Some(code.clone()), ..problem.settled_by(flag("skip", code)) }
    };
    let problems = doubted.iter().copied().map(problem);
    let by_size = search.perhaps_of_all_the_rest().or_else(|| search.perhaps_a_subtotal());
    let by_size = by_size.filter(|whole| !doubted.contains(whole));
    let problems = problems.chain(by_size.map(|whole| equals_the_rest(&entities[whole], sums))).collect();
    (search.found, problems)
}

fn equals_the_rest(entity: &Entity, sums: &Sums) -> Problem {
    let name = entity.label(Language::Zh);
    let keep = flag("keep", name);
    let cause = text!(
        "{name} 的数值正好是另外几行之和，它可能是合计。若不是，请加上 `{keep}`。",
        "{name} is just the sum of other rows, so it may be their total. If it is not, add `{keep}`."
    );
    let problem = Problem::new("possible_total", sums.panel.places.name(entity.origin), cause);
    Problem { entity: Some(entity.code.clone()), ..problem.settled_by(flag("skip", name)) }
}

/// Whether a value has so many digits that hardly one table of this length in five hundred has such a sum by chance.
fn is_past_chance(value: f64, rows: usize) -> bool {
    let digits = format!("{value:e}").bytes().take_while(|byte| *byte != b'e').filter(u8::is_ascii_digit).count();
    10_f64.powi(digits as i32 - 1) >= 300.0 * rows as f64
}

fn is_listed(names: &Names, name: &str) -> bool {
    let wanted = key(name);
    names.iter().any(|listed| key(listed) == wanted)
}

struct Search<'a> {
    sums: &'a Sums<'a>,
    entities: &'a [Entity],
    lexicon: &'a Lexicon<'a>,
    /// Those that are not yet known to be totals.
    open: Vec<usize>,
    found: Vec<Whole>,
}

impl Search<'_> {
    fn is_kept(&self, entity: usize) -> bool {
        self.entities[entity].names().any(|name| self.lexicon.is_kept(name))
    }

    fn is_called(&self, entity: usize, names: &Names) -> bool {
        self.entities[entity].names().any(|name| is_listed(names, name))
    }

    fn take(&mut self, mut wholes: Vec<Whole>) {
        wholes.retain(|whole| !self.is_kept(whole.entity));
        let taken: foldhash::HashSet<usize> = wholes.iter().map(|whole| whole.entity).collect();
        self.open.retain(|entity| !taken.contains(entity));
        self.found.extend(wholes);
    }

    fn all_but(&self, whole: usize) -> Vec<usize> {
        self.open.iter().copied().filter(|&other| other != whole).collect()
    }

    /// A code such as `320500` above the codes that start like it. Gives those that are too large to be their sum.
    fn by_code(&mut self) -> Vec<usize> {
        let sums = self.sums;
        let mut wholes = Vec::new();
        let mut doubted = Vec::new();
        for (at, &entity) in self.open.iter().enumerate() {
            let code = &self.entities[entity].code;
            let groups = self.under(code, &self.open[at + 1..]);
            let is_all_zeros = code.len() >= 4 && code.bytes().all(|digit| digit == b'0');
            let ratios = if sums.are_known { NEAR } else { EXACT };
            if let Some(parts) = groups.iter().find(|parts| sums.holds(entity, parts, ratios.clone())) {
                wholes.push(Whole { entity, parts: parts.clone() });
            } else if is_all_zeros && self.is_called(entity, &self.lexicon.vocabulary.wholes) {
                wholes.push(Whole { entity, parts: self.all_but(entity) });
            } else if sums.are_known
                && groups.iter().any(|parts| parts.len() > 2 && sums.holds(entity, parts, AT_LEAST))
            {
                doubted.push(entity);
            }
        }
        self.take(wholes);
        doubted
    }

    /// For each level that a code's zeros allow, those of the `later` entities that lie under it.
    fn under(&self, code: &str, later: &[usize]) -> Vec<Vec<usize>> {
        let code_of = |entity: &usize| &self.entities[*entity].code;
        let at_level = |zeros: usize| {
            let prefix = &code[..code.len() - zeros];
            let is_under = |other: &usize| {
                code_of(other).starts_with(prefix) && (zeros > 0 || code_of(other).len() > code.len() + 1)
            };
            let (wholes, parts): (Vec<usize>, Vec<usize>) =
                later.iter().copied().take_while(is_under).partition(|other| code_of(other).ends_with("00"));
            if parts.is_empty() { wholes } else { parts }
        };
        let zeros = code.len() - code.trim_end_matches('0').len();
        let levels = [0].into_iter().chain(2..=zeros).filter(|_| is_numeric(code) && code.len() >= 4);
        levels.map(at_level).filter(|parts| parts.len() > 1).collect()
    }

    /// A row that has the name of its own parent, and is as large as the parent's other rows together.
    fn by_parents_name(&mut self) {
        let whole = |&entity: &usize| {
            let Entity { name, parent, .. } = &self.entities[entity];
            parent.as_ref().filter(|_| name == parent)?;
            let mut parts = self.all_but(entity);
            parts.retain(|&other| self.entities[other].parent == *parent);
            (parts.len() > 1 && self.sums.agreeing(entity, &parts, AT_LEAST).is_some())
                .then_some(Whole { entity, parts })
        };
        self.take(self.open.iter().filter_map(whole).collect());
    }

    /// Totals that each open or close a group, provided that every row but a grand total is in one.
    fn in_groups(&mut self) {
        let groups = |mut order: &[usize]| {
            let mut wholes = Vec::new();
            while let Some((&entity, rest)) = order.split_first() {
                let parts = self.sums.reaching(entity, rest, EXACT.start)?;
                self.sums.holds(entity, parts, EXACT).then_some(())?;
                wholes.push(Whole { entity, parts: parts.to_vec() });
                order = &rest[parts.len()..];
            }
            Some(wholes).filter(|wholes| wholes.len() > 1)
        };
        let either_way =
            |order: &[usize]| groups(order).or_else(|| groups(&order.iter().rev().copied().collect::<Vec<_>>()));
        let wholes = either_way(&self.open).or_else(|| either_way(&self.all_but(self.largest()?)));
        self.take(wholes.unwrap_or_default());
    }

    fn largest(&self) -> Option<usize> {
        self.open.iter().copied().max_by(|&a, &b| self.sums.size(a).total_cmp(&self.sums.size(b)))
    }

    /// The first or last row, if it is about the sum of the rest. The first may be larger, if its name is that of a whole.
    fn at_either_end(&mut self, are_countries: bool) {
        let sums = self.sums;
        let whole = |(&entity, is_first): (&usize, bool)| {
            let parts = self.all_but(entity);
            let is_named = !are_countries && self.is_called(entity, &self.lexicon.vocabulary.wholes);
            let holds = match sums.agreeing(entity, &parts, AT_LEAST) {
                Some(count) if is_named => parts.len() > 1 && (is_first || count > 0),
                _ => is_first && sums.are_known && parts.len() > 4 && sums.holds(entity, &parts, NEAR),
            };
            holds.then_some(Whole { entity, parts })
        };
        let ends = [self.open.first().zip(Some(true)), self.open.last().zip(Some(false))];
        let found = ends.into_iter().flatten().find_map(whole);
        self.take(found.into_iter().collect());
    }

    /// A row that is the sum of those just under it, and of no more.
    fn subtotals(&mut self) {
        let sums = self.sums;
        let words: Vec<_> = self.lexicon.vocabulary.subtotals.iter().map(key).collect();
        let subtotal = |(at, &entity): (usize, &usize)| {
            let is_named = self.entities[entity].names().any(|name| words.contains(&key(name)));
            let ratios = if is_named { NEAR } else { EXACT };
            let parts = sums.reaching(entity, &self.open[at + 1..], ratios.start)?;
            let (least_parts, least_values) = if is_named { (2, 1) } else { (3, 2) };
            let is_sum = (is_named || sums.are_known)
                && (least_parts..self.open.len() - 1).contains(&parts.len())
                && sums.agreeing(entity, parts, ratios)? >= least_values;
            is_sum.then_some(Whole { entity, parts: Vec::new() })
        };
        self.take(self.open.iter().enumerate().filter_map(subtotal).collect());
    }

    /// The first or last row, if it is the sum of the rest in too few values to be sure.
    fn perhaps_of_all_the_rest(&self) -> Option<usize> {
        let is_sum = |&entity: &usize| {
            let parts = self.all_but(entity);
            parts.len() > 2 && self.sums.agreeing(entity, &parts, EXACT).is_some_and(|count| count > 0)
        };
        let ends = [self.open.first(), self.open.last()].into_iter().flatten().copied();
        ends.filter(|&entity| !self.is_kept(entity)).find(is_sum)
    }

    /// A row that is the sum of two or more rows just under or over it, to more digits than chance would give.
    fn perhaps_a_subtotal(&self) -> Option<usize> {
        let sums = self.sums;
        let among = |order: &[usize]| {
            let is_sum = |&(at, &entity): &(usize, &usize)| {
                let parts = sums.reaching(entity, &order[at + 1..], TO_THE_DIGIT.start).unwrap_or_default();
                let sum: f64 = parts.iter().map(|&part| sums.size(part)).sum();
                parts.len() > 1
                    && TO_THE_DIGIT.contains(&(sums.size(entity) / sum))
                    && sums.agreeing(entity, parts, TO_THE_DIGIT).is_some_and(|count| count > 0)
                    && is_past_chance(sums.size(entity), order.len())
                    && !self.is_kept(entity)
            };
            order.iter().enumerate().find(is_sum).map(|(_, &entity)| entity)
        };
        among(&self.open).or_else(|| among(&self.open.iter().rev().copied().collect::<Vec<_>>()))
    }

    fn of_all_the_rest(&mut self) {
        let Some(entity) = self.largest() else { return };
        let parts = self.all_but(entity);
        if parts.len() > 2 && self.sums.holds(entity, &parts, EXACT) {
            self.take(vec![Whole { entity, parts }]);
        }
    }
}
