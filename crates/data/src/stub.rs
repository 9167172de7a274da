//! What the key cells of a row say that it is about. Each distinct text is worked out once.

use std::borrow::Cow;

use foldhash::HashMap;
use lockgate_core::period::{Frequency, Part, Period};
use lockgate_core::{Language, text};

use crate::gather::Gather;
use crate::lexicon::Lexicon;
use crate::names::{Written, clean};
use crate::problem::{flag, quote};
use crate::recognise::{Layout, closing_period};
use crate::sheet::Row;
use crate::when::When;
use crate::words::{Role, of_which};
use crate::{Problem, Reason};

/// Why a row gives no values.
pub enum Stop {
    Aside(Reason),
    Refused(Box<Problem>),
}

type Time = (Option<When>, Option<Part>);

pub struct Stub<'a> {
    lexicon: &'a Lexicon<'a>,
    has_years: bool,
    has_dated_indicators: bool,
    /// By role, the column and whether it is merged downwards.
    columns: [Option<(usize, bool)>; ROLES],
    /// By role, the latest text in a merged column.
    above: [String; ROLES],
    entities: HashMap<[String; OF_ENTITY.len()], Result<u32, Reason>>,
    latest: ([String; OF_ENTITY.len()], Option<Result<u32, Reason>>),
    /// By role.
    times: [HashMap<String, Result<Time, Option<Reason>>>; ROLES],
}

const ROLES: usize = Role::Aside as usize + 1;
const OF_ENTITY: [Role; 4] = [Role::Code, Role::Name, Role::EnglishName, Role::Parent];
const OF_TIME: [Role; 3] = [Role::Period, Role::Quarter, Role::Month];

impl<'a> Stub<'a> {
    pub fn new(layout: &Layout, lexicon: &'a Lexicon<'a>) -> Stub<'a> {
        let mut columns = [None; ROLES];
        layout
            .keys
            .iter()
            .for_each(|(role, &column)| columns[*role as usize] = Some((column, layout.merged.contains(role))));
        let (above, entities, latest, times) = Default::default();
        let Layout { has_years, has_dated_indicators, .. } = *layout;
        Stub { lexicon, has_years, has_dated_indicators, columns, above, entities, latest, times }
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns[role as usize].map(|(column, _)| column)
    }

    pub fn has_entity(&self) -> bool {
        self.column(Role::Code).or(self.column(Role::Name)).is_some()
    }

    pub fn is_blank(&self, row: &Row) -> bool {
        self.columns.iter().flatten().all(|(column, _)| row.is_blank(*column))
    }

    /// Takes in what the merged columns of a row say. A new name ends the code above it, and the other way round.
    pub fn remember(&mut self, row: &Row) {
        let is_written =
            |roles: &[Role]| roles.iter().filter_map(|role| self.column(*role)).any(|column| !row.is_blank(column));
        let of_entity = &OF_ENTITY[..3];
        let of_metric = &[Role::Indicator, Role::IndicatorCode, Role::Unit][..];
        let is_merged = |role: &Role| self.columns[*role as usize].is_some_and(|(_, is_merged)| is_merged);
        let merged = |roles: &[Role]| roles.iter().copied().filter(is_merged).collect::<Vec<_>>();
        if !self.columns.iter().flatten().any(|(_, is_merged)| *is_merged) {
            return;
        }
        let singles = OF_TIME.iter().chain(&OF_ENTITY[3..]).map(std::slice::from_ref);
        let renewed: Vec<Role> = [of_entity, of_metric]
            .into_iter()
            .chain(singles)
            .map(merged)
            .filter(|roles| is_written(roles))
            .flatten()
            .collect();
        for role in renewed {
            self.above[role as usize] =
                self.column(role).map(|column| row.text(column).into_owned()).unwrap_or_default();
        }
    }

    pub fn text<'r>(&'r self, row: &'r Row, role: Role) -> Cow<'r, str> {
        match self.columns[role as usize] {
            Some((_, true)) => self.above[role as usize].as_str().into(),
            Some((column, false)) => row.text(column),
            None => "".into(),
        }
    }

    /// The row's metric, and the period that ends its name.
    pub fn indicator(&self, row: &Row) -> (String, Option<Period>) {
        let text = self.text(row, Role::Indicator);
        let dated = self.has_dated_indicators.then(|| closing_period(&text)).flatten();
        dated.map_or_else(|| (text.to_string(), None), |(name, period)| (name.to_owned(), Some(period)))
    }

    /// Nothing, if the table has no column for it.
    pub fn entity(&mut self, row: &Row, gather: &mut Gather) -> Result<Option<u32>, Stop> {
        let Some(column) = self.column(Role::Code).or(self.column(Role::Name)) else { return Ok(None) };
        let texts = OF_ENTITY.map(|role| self.text(row, role));
        if let Some(same) = self.latest.1.filter(|_| self.latest.0.iter().zip(&texts).all(|(a, b)| is_same(a, b))) {
            return same.map(Some).map_err(Stop::Aside);
        }
        let key = texts.each_ref().map(|text| text.to_string());
        let entity = match self.entities.get(&key).copied() {
            Some(known) => known,
            None => {
                let written = Written::new(&texts[0], &texts[1]);
                let lacks_code = written.code.is_empty() && self.column(Role::Code).is_some();
                let written =
                    Written { english_name: clean(&texts[2]), parent: clean(&texts[3]), lacks_code, ..written };
                if written.is_blank() {
                    return Err(self.blank(row, column, gather));
                }
                // "Of which" after a total opens the list of entities.
                let noun = [Language::Zh, Language::En].map(|language| self.lexicon.vocabulary.entity_label(language));
                let is_total = |entity: u32| gather.entities[entity as usize].is_total;
                let follows_total =
                    self.latest.1.is_some_and(|latest| latest.map_or_else(|why| why == Reason::Total, is_total));
                let opens_list = follows_total
                    && of_which(&written.name)
                        .is_some_and(|name| noun.iter().any(|noun| name.to_lowercase().ends_with(noun)));
                let entity = match written.clone().admitted(self.lexicon) {
                    Err(Reason::OfWhich) if opens_list => Ok(written.without_mark()),
                    admitted => admitted,
                };
                let entity = entity.map(|written| gather.entity(written));
                self.entities.insert(key.clone(), entity);
                entity
            }
        };
        self.latest = (key, Some(entity));
        entity.map(Some).map_err(Stop::Aside)
    }

    fn blank(&self, row: &Row, column: usize, gather: &Gather) -> Stop {
        if row.texts().any(|text| self.lexicon.is_total(&text)) {
            return Stop::Aside(Reason::Total);
        }
        let [zh, en] = [Language::Zh, Language::En].map(|language| self.lexicon.vocabulary.entity_label(language));
        let cause = text!(
            "单元格是空的，这一行不属于任何{zh}。请填写，或删去这一行。",
            "the cell is blank, so its row belongs to no {en}. Fill it in, or delete the row."
        );
        Stop::Refused(Problem::new("blank_key", gather.places.cell(row.number, column), cause).into())
    }

    pub fn time(&mut self, row: &Row, gather: &Gather) -> Result<Time, Stop> {
        let own = self.has_dated_indicators.then(|| self.indicator(row).1).flatten();
        let mut time: Time = (own.map(When::Period), None);
        for (role, column) in OF_TIME.into_iter().filter_map(|role| Some((role, self.columns[role as usize]?.0))) {
            let text = self.text(row, role);
            let known = self.times[role as usize].get(&*text).copied();
            let read = known.unwrap_or_else(|| read_time(role, &text, self.has_years, self.lexicon));
            match read {
                Ok((when, part)) => time = (time.0.filter(|_| when.is_none()).or(when), part.or(time.1)),
                Err(Some(reason)) => return Err(Stop::Aside(reason)),
                Err(None) => {
                    return Err(Stop::Refused(no_period(&text, gather.places.cell(row.number, column)).into()));
                }
            }
            if known.is_none() {
                let text = text.into_owned();
                self.times[role as usize].insert(text, read);
            }
        }
        Ok(time)
    }
}

/// Most key cells are absent, and on some processors `==` of two empty strings takes as long as reading a row.
pub fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.is_empty() || a == b)
}

fn read_time(role: Role, text: &str, has_years: bool, lexicon: &Lexicon) -> Result<Time, Option<Reason>> {
    let frequency = if role == Role::Quarter { Frequency::Quarter } else { Frequency::Month };
    let numbered = |when: When| match when {
        When::Period(number) if role != Role::Period && !number.is_dated() => {
            (1..=frequency.per_year()).contains(&number.index).then_some((None, Some((frequency, number.index))))
        }
        When::Period(number) if has_years && !number.is_dated() => None,
        when => Some((Some(when), None)),
    };
    match When::read(text).and_then(numbered).or_else(|| Some((None, Some(Period::parse_part(text)?)))) {
        _ if lexicon.is_skipped(text) => Err(Some(Reason::Skipped)),
        Some(time) => Ok(time),
        None if text.is_empty() && role != Role::Period => Ok((None, None)),
        None => Err(lexicon.is_total(text).then_some(Reason::Total)),
    }
}

pub fn no_period(text: &str, cell: String) -> Problem {
    let shown = quote(text);
    if text.is_empty() {
        return Problem::new(
            "blank_key",
            cell,
            text!("这一行没有写明年份。请填写，或删去这一行。", "its row has no year. Fill it in, or delete the row."),
        );
    }
    let cause = text!(
        "`{shown}` 不是年、半年、季度、月份或“1—9月”这样的累计期。请改正，或用 `--time` 指定另一列。",
        "`{shown}` is no year, half, quarter, month or span from January. Correct it, or name another column with `--time`."
    );
    Problem::new("bad_period", cell, cause).settled_by(flag("skip", text))
}
