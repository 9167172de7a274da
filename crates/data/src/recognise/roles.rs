//! Which columns say what a row is about: by their headers first, and by their cells where a header is silent.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use lockgate_core::period::Period;

use super::is_measured;
use crate::labels::Label;
use crate::lexicon::Lexicon;
use crate::names::{Written, is_numeric, looks_like_entity};
use crate::sheet::Row;
use crate::when::When;
use crate::words::Role;

/// One table's header, and the first of its rows that hold values.
pub struct Sample<'a> {
    pub headers: &'a [Vec<String>],
    pub rows: Vec<&'a Row>,
    /// Tables may stand side by side.
    pub columns: Range<usize>,
    pub lexicon: &'a Lexicon<'a>,
}

#[derive(Default)]
pub struct Roles {
    pub keys: HashMap<Role, usize>,
    /// Columns that describe a row in words, though they may hold digits.
    pub words: Vec<usize>,
    pub asides: Vec<usize>,
    /// More columns whose headers say that they hold the period.
    pub other_periods: Vec<usize>,
    /// The flags that named a column here.
    pub named: Vec<Role>,
}

impl Sample<'_> {
    pub fn cells(&self, column: usize) -> impl Iterator<Item = Cow<'_, str>> {
        self.rows.iter().map(move |row| row.text(column)).filter(|text| !text.is_empty())
    }

    /// Whether at least `percent` of a column's first cells pass.
    pub fn mostly(&self, column: usize, percent: usize, passes: impl Fn(&str) -> bool) -> bool {
        let passed: Vec<bool> = self.cells(column).take(40).map(|text| passes(&text)).collect();
        !passed.is_empty() && passed.iter().filter(|passed| **passed).count() * 100 >= passed.len() * percent
    }

    pub fn has_numbers(&self, column: usize) -> bool {
        self.rows.iter().any(|row| is_measured(row, column))
    }

    pub fn is_unheaded(&self, column: usize) -> bool {
        self.headers[column].iter().all(String::is_empty)
    }

    pub fn holds_metrics(&self, column: usize) -> bool {
        let is_metric = |text: &str| {
            !text.starts_with(char::is_numeric)
                && !matches!(Label::of([text], self.lexicon), Label { metric: None, unit: None, .. })
        };
        self.mostly(column, 25, is_metric)
    }

    fn holds_times(&self, column: usize) -> bool {
        self.mostly(column, 70, |text| When::dated(text).is_some() || Period::parse_part(text).is_some())
    }

    fn holds_entities(&self, column: usize) -> bool {
        self.mostly(column, 60, |text| looks_like_entity(text, self.lexicon))
    }

    /// Whether most of a header row's cells, the stub aside, look like entities.
    pub fn names_entities(&self, level: usize) -> bool {
        let cells = self.columns.clone().skip(1).map(|column| &self.headers[column][level]);
        let cells: Vec<&String> = cells
            .filter(|text| !text.is_empty() && self.lexicon.roles(text).is_empty() && !self.lexicon.is_total(text))
            .take(40)
            .collect();
        !cells.is_empty()
            && cells.iter().filter(|text| looks_like_entity(text, self.lexicon)).count() * 10 >= cells.len() * 6
    }

    fn stated(&self, column: usize) -> Vec<(Role, usize)> {
        let pieces = &self.headers[column];
        let lexicon = self.lexicon;
        let mut roles = lexicon.roles(&pieces.concat());
        if roles.is_empty()
            && pieces.iter().all(|piece| lexicon.metric(piece).is_none() && When::dated(piece).is_none())
        {
            roles.extend(pieces.iter().flat_map(|piece| lexicon.roles(piece)));
            // "Value" under a heading is that heading's value.
            roles.retain(|(role, _)| {
                *role != Role::Value
                    || pieces
                        .iter()
                        .find(|piece| !piece.is_empty())
                        .is_some_and(|first| !lexicon.roles(first).is_empty())
            });
        }
        roles.sort_by_key(|&(role, rank)| (rank != 0, role as usize));
        roles
    }

    /// The first column's header may name what runs across as well as what runs down.
    fn of_corner(&self, column: usize, stated: &[(Role, usize)]) -> Option<(Role, usize)> {
        let find = |wanted: &[Role]| stated.iter().copied().find(|(role, _)| wanted.contains(role));
        let is_across = self.lexicon.data.hints.entities_across
            || (0..self.headers[column].len()).any(|level| self.names_entities(level));
        let entity = find(&[Role::Code, Role::Name]);
        let is_silent = stated.is_empty();
        let has_other = |wanted: &[Role]| {
            self.columns.clone().skip(1).any(|other| self.stated(other).iter().any(|(role, _)| wanted.contains(role)))
        };
        match find(&[Role::Indicator, Role::IndicatorCode]) {
            _ if self.holds_metrics(column) => {
                Some(find(&[Role::IndicatorCode]).unwrap_or((Role::Indicator, usize::MAX)))
            }
            _ if self.holds_times(column)
                && (entity.is_none() || is_across || find(&[Role::Period]).is_some())
                && (!is_silent || self.is_unheaded(column) || is_across)
                && !has_other(&[Role::Period]) =>
            {
                Some(find(&[Role::Period, Role::Quarter, Role::Month]).unwrap_or((Role::Period, usize::MAX)))
            }
            _ if is_across
                && !self.holds_entities(column)
                && !self.has_numbers(column)
                && !has_other(&[Role::Code, Role::Name]) =>
            {
                Some((Role::Indicator, usize::MAX))
            }
            Some(_) if self.holds_entities(column) && !has_other(&[Role::Code, Role::Name]) => {
                Some(entity.unwrap_or((Role::Name, usize::MAX)))
            }
            _ if entity.is_none()
                && stated.iter().all(|(role, _)| *role == Role::Period)
                && !is_silent
                && self.times_run_across() =>
            {
                Some((Role::Name, usize::MAX))
            }
            indicator => entity.or(indicator).or(stated.first().copied()),
        }
    }

    fn times_run_across(&self) -> bool {
        self.columns
            .clone()
            .skip(1)
            .filter(|&column| self.headers[column].iter().any(|piece| When::dated(piece).is_some()))
            .count()
            > 1
    }

    pub fn roles(&self) -> Roles {
        let corner =
            self.columns.clone().find(|&column| self.cells(column).next().is_some() || !self.is_unheaded(column));
        let mut claims: Vec<(usize, Role, usize)> = Vec::new();
        for column in self.columns.clone() {
            let stated = self.stated(column);
            let is_named = stated.first().is_some_and(|(_, rank)| *rank == 0);
            let role = if Some(column) == corner && !is_named {
                self.of_corner(column, &stated)
            } else {
                stated.first().copied()
            };
            claims.extend(role.map(|(role, rank)| (rank, role, column)));
        }
        // A column called "name" that holds numbers holds codes.
        if claims.iter().all(|claim| claim.1 != Role::Code) {
            let numbered =
                claims.iter_mut().find(|claim| claim.1 == Role::Name && self.mostly(claim.2, 90, is_numeric));
            numbered.into_iter().for_each(|claim| claim.1 = Role::Code);
        }
        claims.sort_by_key(|&(rank, _, column)| (rank, column));
        let mut roles = Roles {
            named: claims.iter().filter(|claim| claim.0 == 0).map(|claim| claim.1).collect(),
            ..Roles::default()
        };
        for (_, role, column) in claims {
            let is_taken = roles.keys.contains_key(&role) || role == Role::Code && roles.named.contains(&Role::Name);
            match role {
                Role::Aside => roles.asides.push(column),
                Role::Code | Role::Name | Role::EnglishName | Role::Parent if is_taken => roles.words.push(column),
                // An empty column says nothing, as that of codes in an export of a table that had none.
                Role::Code | Role::Indicator | Role::IndicatorCode
                    if !self.rows.is_empty() && self.cells(column).next().is_none() =>
                {
                    roles.asides.push(column)
                }
                Role::Indicator if self.has_numbers(column) && !self.holds_metrics(column) => {}
                Role::Period if is_taken => roles.other_periods.push(column),
                _ if is_taken => {}
                _ => drop(roles.keys.insert(role, column)),
            }
        }
        self.finest_parent_as_name(&mut roles);
        self.by_content(&mut roles);
        let is_counter = |&column: &usize| {
            let numbers: Vec<Option<u64>> = self.cells(column).map(|text| text.parse().ok()).collect();
            let counts = numbers.len() > 2
                && numbers.windows(2).all(|pair| pair[0].is_some() && pair[1] == pair[0].map(|number| number + 1));
            counts
                && ["id", "index"].contains(&&*crate::words::key(&self.headers[column].concat()))
                && roles.keys.values().all(|key| *key != column)
        };
        let counters: Vec<usize> = self.columns.clone().filter(is_counter).collect();
        roles.asides.extend(counters);
        roles
    }

    /// Where every column of places is one that usually holds parents, the rows are the places of the finest.
    fn finest_parent_as_name(&self, roles: &mut Roles) {
        let Some(&parent) = roles.keys.get(&Role::Parent).filter(|_| !roles.keys.contains_key(&Role::Name)) else {
            return;
        };
        let is_parent = |column: &usize| self.stated(*column).iter().any(|(role, _)| *role == Role::Parent);
        let mut levels: Vec<usize> = roles.words.iter().copied().filter(is_parent).chain([parent]).collect();
        levels.retain(|&column| !self.has_numbers(column));
        let distinct = |column: usize| self.cells(column).collect::<HashSet<_>>().len();
        levels.sort_by_key(|&column| (distinct(column), column));
        let [.., above, finest] = levels[..] else { return };
        let is_finer =
            |column: usize| !levels.contains(&column) && !self.has_numbers(column) && self.holds_entities(column);
        let has_finer = self.columns.clone().any(is_finer)
            || roles.keys.get(&Role::Code).is_some_and(|&code| distinct(code) > distinct(finest));
        if !has_finer {
            roles.words.push(parent);
            roles.words.retain(|column| ![above, finest].contains(column));
            roles.keys.extend([(Role::Parent, above), (Role::Name, finest)]);
        }
    }

    fn by_content(&self, roles: &mut Roles) {
        let free = |roles: &Roles| {
            let is_free = |column: &usize| {
                !roles.keys.values().chain(&roles.asides).chain(&roles.words).any(|taken| taken == column)
                    && !self.headers[*column].iter().any(|piece| When::dated(piece).is_some())
            };
            self.columns.clone().take(6).filter(is_free).collect::<Vec<_>>()
        };
        let is_words = |column: &usize| self.cells(*column).next().is_some() && !self.has_numbers(*column);
        let claim = |roles: &mut Roles, role: Role, fits: &dyn Fn(&usize) -> bool| {
            let column = free(roles).into_iter().find(fits).filter(|_| !roles.keys.contains_key(&role));
            roles.keys.extend(column.map(|column| (role, column)));
        };
        if !roles.keys.contains_key(&Role::IndicatorCode) {
            claim(roles, Role::Indicator, &|&column| self.holds_metrics(column));
        }
        if let Some(&indicator) = roles.keys.get(&Role::Indicator) {
            let qualifies = |&column: &usize| {
                column != indicator
                    && is_words(&column)
                    && self.cells(column).any(|text| crate::words::is_qualifier(&text) && text.len() < 20)
            };
            let column =
                self.columns.clone().filter(|column| roles.keys.values().all(|key| key != column)).find(qualifies);
            roles.keys.extend(column.map(|column| (Role::Qualifier, column)));
        }
        // A bare 2023 could be a value, and needs its header.
        let is_spelt = |text: &str| text.parse::<f64>().is_err() && matches!(When::dated(text), Some(When::Period(_)));
        let is_index = |column: usize| self.is_unheaded(column) && self.holds_times(column);
        claim(roles, Role::Period, &|&column| {
            self.mostly(column, 70, is_spelt) && !self.times_run_across() || is_index(column)
        });
        claim(roles, Role::Name, &|column| is_words(column) && self.holds_entities(*column));
        if !roles.keys.contains_key(&Role::Code) {
            let is_code =
                |text: &str| Some(Written::new(text, "").code).is_some_and(|code| code.len() > 4 && is_numeric(&code));
            claim(roles, Role::Code, &|&column| {
                self.is_unheaded(column) && column == self.columns.start && self.mostly(column, 70, is_code)
            });
        }
        if roles.keys.contains_key(&Role::Code) || roles.keys.contains_key(&Role::Name) {
            return;
        }
        if let Some(column) = roles.keys.remove(&Role::EnglishName).or_else(|| roles.keys.remove(&Role::Parent)) {
            roles.keys.insert(Role::Name, column);
        } else if !roles.keys.contains_key(&Role::Indicator) {
            claim(roles, Role::Name, &|column| is_words(column) && self.is_unheaded(*column));
        }
    }
}
