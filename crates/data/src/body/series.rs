//! Which series, in which unit, the values of a row belong to.

use super::Body;
use crate::gather::Gather;
use crate::labels::Label;
use crate::lexicon::Lexicon;
use crate::names::clean;
use crate::numbers::{self, Cell};
use crate::recognise::Measure;
use crate::scan::leave_out;
use crate::sheet::Row;
use crate::units::Unit;
use crate::words::{Role, is_qualifier, of_which};
use crate::{Problem, Reason};
use foldhash::HashMap;
use lockgate_core::{Text, text};

impl Body<'_> {
    /// Makes sure that `self.series` has the row's series, and gives their key.
    pub(super) fn series_key(&mut self, row: &Row, gather: &mut Gather) -> Result<String, Text> {
        let lexicon = self.lexicon;
        let (name, _) = self.stub.indicator(row);
        let [code, unit, qualifier] =
            [Role::IndicatorCode, Role::Unit, Role::Qualifier].map(|role| self.stub.text(row, role).into_owned());
        let mut key = [&*name, &*code, &*unit, &*qualifier].join("\0");
        let is_part = !self.series.contains_key(&key)
            && (of_which(&name).is_some() || is_qualifier(&name))
            && Label::of([&*name], lexicon).metric.is_none();
        if is_part {
            key += &self.whole;
        } else if !crate::stub::is_same(&self.whole, &name) {
            self.whole.clone_from(&name);
        }
        if self.series.contains_key(&key) {
            return Ok(key);
        }
        let mut of_row =
            Label::of([if is_part { &*self.whole } else { "" }, if name.is_empty() { &code } else { &name }], lexicon);
        of_row.metric = of_row.metric.or_else(|| lexicon.metric(&code).map(str::to_owned));
        if self.layout.is_within_years {
            of_row = of_row.within_the_year(lexicon);
        }
        if is_qualifier(&qualifier) {
            of_row = of_row.joined(&Label::of([&*qualifier], lexicon), lexicon);
        }
        let is_unit = numbers::read(&unit) == Cell::Text && !crate::labels::is_neutral(&unit);
        let known = lexicon.units.parse(unit.trim_matches(['(', ')', '（', '）']));
        let own_unit = known.clone().or_else(|| is_unit.then(|| Unit::opaque(&clean(&unit))));
        let mut all = Vec::new();
        for Measure { label, is_words, .. } in &self.layout.measures {
            let label = match &self.layout.metric {
                _ if !of_row.name.is_empty() => {
                    of_row.clone().with_unit(own_unit.clone(), lexicon).joined(label, lexicon)
                }
                Some(whole) if !is_words && self.layout.is_about_the_title(label) => {
                    whole.clone().with_unit(own_unit.clone(), lexicon).joined(label, lexicon)
                }
                _ => label.clone().with_one_of(known.as_slice(), lexicon),
            };
            if let Some((own, stated)) = label
                .unit
                .as_ref()
                .zip(known.as_ref())
                .filter(|(own, stated)| own.factor_to(stated).is_some_and(|factor| factor != 1.0))
            {
                let (name, own, stated) = (&label.name, &own.name, &stated.name);
                let cause = text!(
                    "`{name}` 的表头写的是{own}，这一行却是{stated}。请改正其一。",
                    "the header of `{name}` says {own}, and this row says {stated}. Correct one."
                );
                gather.refuse(Problem::new(
                    "two_units",
                    gather.places.cell(row.number, self.stub.column(Role::Unit).unwrap_or(0)),
                    cause,
                ));
            }
            let label = self.layout.qualifier.iter().fold(label, |label, word| label.qualified(word, lexicon));
            let label = self.layout.subheading.iter().fold(label, |label, words| label.under(words, lexicon));
            let is_skipped =
                lexicon.is_skipped(&label.name) || label.metric.as_ref().is_some_and(|id| lexicon.is_skipped(id));
            let series = (!is_skipped)
                .then(|| gather.series(label.with_one_of(&self.layout.units, lexicon), *is_words))
                .transpose()?;
            all.push(series);
        }
        if all.iter().all(Option::is_none) && !all.is_empty() {
            leave_out(row, Reason::Skipped, gather);
        }
        self.series.insert(key.clone(), all);
        Ok(key)
    }
}

/// The series for a value that has `written` beside it. Nothing, if that is no unit.
pub fn with_unit(
    series: usize,
    written: &str,
    known: &mut HashMap<(usize, String), Option<usize>>,
    lexicon: &Lexicon,
    gather: &mut Gather,
) -> Result<Option<usize>, Text> {
    let key = (series, written.to_owned());
    if !known.contains_key(&key) {
        let label = gather.series[series].label.clone();
        let unit = lexicon.units.parse(written).map(|unit| lexicon.units.scaled_like(unit, label.unit.as_ref()));
        // A currency's sign under a header that gives the scale adds nothing.
        let is_sign = |unit: &Unit| {
            written.chars().count() == 1
                && "$¥€£".contains(written)
                && label.unit.as_ref().is_some_and(|own| own.base == unit.base)
        };
        let own = unit.map(|unit| {
            if is_sign(&unit) { Ok(series) } else { gather.series(Label { unit: Some(unit), ..label.clone() }, false) }
        });
        known.insert(key.clone(), own.transpose()?);
    }
    Ok(known[&key])
}
