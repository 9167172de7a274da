//! Row filters: a province, some entities, a range of years.

use std::collections::{BTreeMap, HashSet};

use lockgate_core::data::Data;
use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::Vocabulary;
use lockgate_core::suggest::suggestion;
use lockgate_core::{Language, Text, text};
use unicode_normalization::UnicodeNormalization;

use crate::frame::PERIOD;
use crate::lexicon::Lexicon;
use crate::words::{Role, WORDS, key};
use crate::{Datum, Frame, Kind, Panel};

impl Panel {
    /// Keeps the rows that pass every filter. A filter lists values, ranges (`from..to`) or beginnings (`37*`).
    /// A `!` after a column's name keeps the other rows instead.
    pub fn narrow(
        &mut self,
        filters: &BTreeMap<String, String>,
        data: &Data,
        vocabulary: &Vocabulary,
    ) -> Result<(), Text> {
        if filters.is_empty() || self.rows.is_empty() {
            return Ok(());
        }
        let lexicon = Lexicon::new(vocabulary, data);
        let mut is_kept = vec![true; self.rows.len()];
        for (name, wanted) in filters {
            let passes = self
                .passing(name.trim_end_matches(['!', ' ']), wanted, &lexicon)
                .map_err(|cause| text!("筛选条件 {name}={wanted}：{}", "the filter {name}={wanted}: {}", cause))?;
            is_kept.iter_mut().zip(passes).for_each(|(is_kept, passes)| *is_kept &= passes != name.ends_with('!'));
        }
        let parents: Vec<Option<String>> = self.entities.iter().map(|entity| entity.parent_code.clone()).collect();
        self.keep_rows(&is_kept);
        let left: HashSet<&Option<String>> = self.entities.iter().map(|entity| &entity.parent_code).collect();
        self.is_a_part |= self.entities.len() < parents.iter().filter(|parent| left.contains(parent)).count();
        self.filters.extend(filters.iter().map(|(name, wanted)| {
            name.strip_suffix('!').map_or(format!("{name} = {wanted}"), |name| format!("{name} ≠ {wanted}"))
        }));
        Ok(())
    }

    fn passing(&self, name: &str, wanted: &str, lexicon: &Lexicon) -> Result<Vec<bool>, Text> {
        let vocabulary = lexicon.vocabulary;
        let role = lexicon.roles(name).first().map(|(role, _)| *role);
        let frame = Frame::of_panel(self, vocabulary, Language::Zh);
        let is_own = self.text_columns.iter().any(|column| key(&column.header) == key(name));
        let of_entity = !is_own && matches!(role, Some(Role::Code | Role::Name | Role::EnglishName));
        let of_parent = !is_own && role == Some(Role::Parent);
        let column = match role {
            _ if of_entity || of_parent => frame.columns[0].clone(),
            Some(Role::Period) if !is_own => frame.column(PERIOD, vocabulary)?,
            _ => frame.column(name, vocabulary)?,
        };
        let names = |row: usize| match &self.entities[self.rows[row].entity] {
            entity if of_entity => entity.names().map(str::to_owned).collect(),
            entity if of_parent => entity.parent.iter().chain(&entity.parent_code).cloned().collect(),
            _ => vec![column.get(row).to_string()],
        };
        let (mut passes, wanted): (_, String) = (vec![false; self.rows.len()], wanted.nfkc().collect());
        for item in wanted.split([',', '、']).map(str::trim) {
            let own: Vec<bool> = if column.kind == Kind::Text {
                // 江苏 is 江苏省, and 10121 is 010121.
                let spelling =
                    |text: &str| lexicon.stem(text).unwrap_or_else(|| key(text)).trim_start_matches('0').to_owned();
                let exact = spelling(item);
                let mut known = std::collections::HashMap::new();
                let fits = |text: &str| {
                    item.strip_suffix('*').map_or_else(|| spelling(text) == exact, |start| text.starts_with(start))
                };
                (0..passes.len())
                    .map(|row| {
                        names(row).into_iter().any(|text| *known.entry(text).or_insert_with_key(|text| fits(text)))
                    })
                    .collect()
            } else {
                let [low, high] = bounds(item, column.kind)?;
                let reaches = |from: &Datum, to: &Datum| match (from, to) {
                    (Datum::Blank, _) | (_, Datum::Blank) => true,
                    (Datum::Period(a), Datum::Period(b))
                        if a.frequency != b.frequency && [a, b].iter().any(|one| one.frequency == Frequency::Year) =>
                    {
                        a.in_year() <= b.in_year()
                    }
                    (Datum::Period(a), Datum::Period(b)) if a.frequency != b.frequency => a.to_date() <= b.to_date(),
                    _ => from <= to,
                };
                (0..passes.len())
                    .map(|row| column.get(row))
                    .map(|own| !own.is_blank() && reaches(&low, &own) && reaches(&own, &high))
                    .collect()
            };
            // A misspelt name would otherwise shrink the sample unnoticed.
            if !own.contains(&true) {
                let known: indexmap::IndexSet<String> =
                    (0..passes.len()).flat_map(names).filter(|text| !text.is_empty()).collect();
                let help = suggestion(item, known.iter().map(String::as_str));
                return Err(text!("没有任何一行符合 `{item}`。{}", "no row fits `{item}`. {}", help));
            }
            passes.iter_mut().zip(own).for_each(|(passes, own)| *passes |= own);
        }
        Ok(passes)
    }
}

/// The ends of a range. An open one is blank.
fn bounds(item: &str, kind: Kind) -> Result<[Datum; 2], Text> {
    let one = |text: &str| match text.trim() {
        "" => Some(Datum::Blank),
        text if kind == Kind::Period => Period::parse(text).map(Datum::Period),
        text => text.parse().ok().map(Datum::of),
    };
    let cuts = WORDS.range_signs.iter().filter_map(|mark| item.split_once(mark));
    let ends = [item.split_once("..").unwrap_or((item, item))]
        .into_iter()
        .chain(cuts)
        .filter(|_| !item.is_empty())
        .find_map(|(low, high)| Some([one(low)?, one(high)?]));
    ends.ok_or_else(|| {
        text!(
            "无法理解 `{item}`。请写一个值，或 `2015..2020`、`2015..` 这样的范围。",
            "cannot read `{item}`. Write a value, or a range such as `2015..2020` or `2015..`."
        )
    })
}
