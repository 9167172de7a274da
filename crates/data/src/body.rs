//! Reading the rows under a header, as its layout says.

use foldhash::HashMap;
use lockgate_core::{Period, Text, text};

use crate::gather::{Gather, Put};
use crate::labels::{Label, stated_unit};
use crate::lexicon::Lexicon;
use crate::names::{Written, clean, is_numeric, looks_like_entity};
use crate::numbers::{self, Cell};
use crate::origin::Origin;
use crate::recognise::{Layout, Measure, holds_codes, is_measured, period_in};
use crate::scan::leave_out;
use crate::sheet::{Row, Sheet};
use crate::stub::{Stop, Stub, no_period};
use crate::units::Unit;
use crate::when::When;
use crate::words::{Role, is_note, is_qualifier, of_which};
use crate::{Problem, Reason};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Data,
    /// That of another table, or of this one again.
    Header,
    /// A note, a heading or a title.
    Other,
}

pub struct Body<'a> {
    layout: Layout,
    lexicon: &'a Lexicon<'a>,
    stub: Stub<'a>,
    /// In a text file, how many columns have a header and how many cells a row should have.
    bounds: Option<(usize, usize)>,
    hides_percents: bool,
    /// By measure, the entity that its header names.
    entities: Vec<Option<u32>>,
    /// By a row's metric and unit, the series of each measure. One that a flag leaves out has none.
    series: HashMap<String, Vec<Option<usize>>>,
    /// By a series and the unit written in a cell, the series that the value belongs to.
    by_unit: HashMap<(usize, String), Option<usize>>,
    /// The latest metric that was no part of another.
    whole: String,
    is_in_notes: bool,
    has_short_rows: bool,
}

impl<'a> Body<'a> {
    pub fn new(
        layout: Layout,
        header_row: u32,
        bounds: Option<(usize, usize)>,
        sheet: &Sheet,
        lexicon: &'a Lexicon<'a>,
        gather: &mut Gather,
    ) -> Body<'a> {
        layout.left_out.iter().for_each(|(column, text, reason)| gather.leave_out(header_row, *column, text, *reason));
        gather.named.extend(&layout.named);
        gather.headers.clone_from(&layout.headers);
        let entities =
            layout.measures.iter().map(|measure| Some(gather.entity(measure.entity.clone()?.without_mark()))).collect();
        let stub = Stub::new(&layout, lexicon);
        let (series, by_unit, whole) = Default::default();
        let bounds = bounds.filter(|_| sheet.separator.is_some());
        Body {
            layout,
            lexicon,
            stub,
            bounds,
            hides_percents: sheet.hides_percents,
            entities,
            series,
            by_unit,
            whole,
            is_in_notes: false,
            has_short_rows: false,
        }
    }

    fn value_cells<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = usize> + Clone + 'r {
        self.layout.measures.iter().map(|measure| measure.column).filter(|&column| !row.is_blank(column))
    }

    pub fn kind(&mut self, row: &Row) -> Kind {
        let (lexicon, opening) = (self.lexicon, row.filled().next().map_or("", |first| row.written(first)));
        if is_note(opening) {
            self.is_in_notes = true;
            return Kind::Other;
        }
        let has_entities = self.entities.iter().any(Option::is_some);
        let kind = if self.value_cells(row).any(|column| is_measured(row, column)) {
            let has_codes = self.layout.measures[0].entity.as_ref().is_some_and(|entity| is_numeric(&entity.code));
            let is_codes = has_codes && self.stub.is_blank(row) && holds_codes(row);
            if is_codes || has_entities && lexicon.is_key_header(opening) { Kind::Header } else { Kind::Data }
        } else {
            self.kind_without_numbers(row)
        };
        self.is_in_notes &= kind == Kind::Other;
        kind
    }

    fn kind_without_numbers(&self, row: &Row) -> Kind {
        let (lexicon, cells) = (self.lexicon, self.value_cells(row));
        let times: Vec<When> = cells.clone().filter_map(|column| When::dated(&row.text(column))).collect();
        let is_all_times = times.len() > 1 && times.len() == cells.clone().count();
        let own = |role: Role| self.stub.column(role).map(|column| row.text(column)).unwrap_or_default();
        let has_period = [Role::Period, Role::Quarter, Role::Month]
            .iter()
            .any(|role| When::read(&own(*role)).is_some() || Period::parse_part(&own(*role)).is_some());
        let is_keyed = has_period && row.filled().count() > 1 || is_numeric(&Written::new(&own(Role::Code), "").code);
        let repeats_years =
            is_all_times && self.stub.is_blank(row) && self.layout.measures.iter().any(Measure::is_dated);
        let is_written = |column: usize| !times.is_empty() || numbers::read(&row.text(column)) != Cell::Text;
        let is_named = || {
            looks_like_entity(&own(Role::Name), lexicon)
                || Label::of([&*own(Role::Indicator)], lexicon).metric.is_some()
        };
        match () {
            () if is_keyed => Kind::Data,
            () if row.filled().count() > 1 && row.texts().any(|text| lexicon.is_key_header(&text)) => Kind::Header,
            () if repeats_years && self.layout.keys.values().all(|&column| column == 0) => Kind::Header,
            () if self.stub.is_blank(row) || self.is_in_notes && times.is_empty() => Kind::Other,
            () if cells.clone().any(is_written) || cells.count() > 0 && is_named() => Kind::Data,
            () => Kind::Other,
        }
    }

    /// A row with no values may say what those below it are about.
    pub fn heading(&mut self, row: &Row, gather: &mut Gather) {
        self.stub.remember(row);
        let (lexicon, layout) = (self.lexicon, &mut self.layout);
        let text = row.texts().collect::<Vec<_>>().join(" ");
        let (text, unit) = stated_unit(&text).unwrap_or((&text, ""));
        let (label, has) = (Label::of([text], lexicon), |role| layout.keys.contains_key(&role));
        let is_dated = has(Role::Period) && layout.when.is_none() && !layout.has_headings
            || layout.measures.iter().any(|measure| measure.when.is_some());
        let lacks_entity = !self.stub.has_entity() && self.entities.iter().all(Option::is_none);
        let is_entity = looks_like_entity(text, lexicon) || lexicon.is_total(text);
        let is_plain =
            layout.has_headings && !text.is_empty() && !crate::words::is_continuation(text) && !is_note(text);
        if let Some(unit) = lexicon.units.parse(unit) {
            layout.units = vec![unit];
            self.series.clear();
        }
        if let Some(period) = period_in(text).filter(|_| !is_dated && !is_note(text)) {
            layout.when = Some(When::Period(period));
        } else if lacks_entity
            && (is_entity
                || is_plain
                    && label.metric.is_none()
                    && layout.entity.as_ref().is_none_or(|entity| !looks_like_entity(&entity.name, lexicon)))
        {
            layout.entity = Some(Written::new("", text));
        } else if layout.metric.is_some()
            && (label.metric.is_some()
                || label.unit.is_some()
                || is_plain && !is_entity && layout.metric.as_ref().is_none_or(|own| own.metric.is_none()))
        {
            layout.metric = Some(label);
            self.series.clear();
        } else {
            let is_listed = is_entity && !lacks_entity || label.metric.is_some();
            leave_out(row, if is_listed { Reason::NoValues } else { Reason::Note }, gather);
        }
    }

    pub fn read(&mut self, row: &Row, gather: &mut Gather) -> Result<(), Text> {
        if self.stub.is_blank(row) && self.value_cells(row).next().is_none() {
            return Ok(());
        }
        self.stub.remember(row);
        let origin = gather.places.row(row.number)?;
        match self.check_length(row, gather).and_then(|()| self.about(row, gather)) {
            Ok(about) => return self.values(row, about, origin, gather),
            Err(Stop::Refused(problem)) => gather.refuse(*problem),
            Err(Stop::Aside(reason)) => {
                let first =
                    self.layout.keys.values().copied().filter(|&column| !row.is_blank(column)).min().unwrap_or(0);
                let text = row.filled().filter(|&column| column >= first).take(3).map(|column| row.text(column));
                gather.leave_out(row.number, first, &text.collect::<Vec<_>>().join(" "), reason);
            }
        }
        Ok(())
    }

    /// A separator inside a value moves every later value of its row to the right.
    fn check_length(&mut self, row: &Row, gather: &mut Gather) -> Result<(), Stop> {
        let Some((width, length)) = self.bounds else { return Ok(()) };
        let is_split = |column: usize| {
            let (before, after) = (row.written(column - 1).trim_start_matches('-'), row.written(column));
            before.len() <= 3
                && is_numeric(before)
                && after.split('.').next().is_some_and(|group| group.len() == 3 && is_numeric(group))
        };
        let (line, cells) = (row.number, row.len());
        // Some programs leave out the blanks at the end of a row. A value that fits only the next column has moved.
        let fits = |measure: &Measure, size: f64| measure.usual.0 / 2.0 <= size && size <= measure.usual.1 * 2.0;
        let has_moved = |pair: &[Measure]| {
            row.written(pair[0].column)
                .parse()
                .is_ok_and(|value: f64| !fits(&pair[0], value.abs()) && fits(&pair[1], value.abs()))
        };
        if cells < width && self.layout.measures.windows(2).any(has_moved) {
            let cause = text!(
                "第 {line} 行只有 {cells} 个单元格，表头有 {width} 个，数值似乎错了位。请给缺少的值留出空单元格。",
                "line {line} has only {cells} cells under {width} headers, and its values seem to have moved. Leave an empty cell for the one that it lacks."
            );
            return Err(Stop::Refused(Problem::new("ragged_row", gather.places.cell(line, cells), cause).into()));
        } else if cells < width && !std::mem::replace(&mut self.has_short_rows, true) {
            let cell = gather.places.cell(line, cells);
            gather.notes.push(text!("{cell}：这一行（可能还有其后的行）比表头短，缺少的单元格按空白处理。", "{cell}: this row, and maybe later ones, end before the header does. The cells that they lack count as blank."));
        }
        if cells <= width || row.filled().next_back() < Some(width) && (cells <= length || !(1..width).any(is_split)) {
            return Ok(());
        }
        let cause = text!(
            "第 {line} 行有 {cells} 个单元格，表头只有 {width} 个。请给含有分隔符的值加上引号，例如 \"1,234\"。",
            "line {line} has {cells} cells under {width} headers. Put quotes around any value that holds the separator, such as \"1,234\"."
        );
        Err(Stop::Refused(Problem::new("ragged_row", gather.places.cell(line, width), cause).into()))
    }

    fn about(&mut self, row: &Row, gather: &mut Gather) -> Result<About, Stop> {
        let entity = match (self.stub.entity(row, gather)?, &self.layout.entity) {
            (None, Some(whole)) => Some(
                whole
                    .aside(self.lexicon)
                    .map_or_else(|| Ok(gather.entity(whole.clone())), |reason| Err(Stop::Aside(reason)))?,
            ),
            (own, _) => own,
        };
        let (when, part) = self.stub.time(row, gather)?;
        let blank = |column: usize| {
            let cause = text!(
                "看不出这一行是关于什么的。请填写，或删去这一行。",
                "nothing says what this row is about. Fill it in, or delete the row."
            );
            Stop::Refused(Problem::new("blank_key", gather.places.cell(row.number, column), cause).into())
        };
        let indicator = self.stub.column(Role::Indicator).or(self.stub.column(Role::IndicatorCode));
        let is_unnamed =
            |_: &usize| [Role::Indicator, Role::IndicatorCode].iter().all(|role| self.stub.text(row, *role).is_empty());
        match indicator.filter(is_unnamed) {
            Some(column) => Err(blank(column)),
            None if entity.is_none() && self.entities.iter().all(Option::is_none) => Err(blank(0)),
            None => Ok(About { entity, when, part }),
        }
    }

    fn values(&mut self, row: &Row, about: About, origin: Origin, gather: &mut Gather) -> Result<(), Text> {
        let key = self.series_key(row, gather)?;
        let (hints, mut latest, mut was_rows_own, mut puts) = (&self.lexicon.data.hints, None, false, [0; 2]);
        for ((measure, entity), series) in self.layout.measures.iter().zip(&self.entities).zip(&self.series[&key]) {
            let is_rows_own = entity.is_none() && measure.part.is_none() && measure.when.is_none();
            let (Some(entity), Some(mut series), column) = (entity.or(about.entity), *series, measure.column) else {
                continue;
            };
            let origin = origin + column as u32;
            let record = match latest {
                // In a tidy table, the row alone says whose value this is and when.
                Some((_, record)) if is_rows_own && was_rows_own => record,
                _ => {
                    let part = measure.part.or(about.part);
                    let when = measure.when.or(about.when).or(self.layout.when).and_then(|when| when.narrowed(part));
                    if when.is_none() && part.is_some() {
                        gather.refuse(no_period("", gather.places.name(origin)).settled_by("--table-period YEAR"));
                        return Ok(());
                    }
                    was_rows_own = is_rows_own;
                    match latest.filter(|(known, _)| *known == (entity, when)) {
                        Some((_, record)) => record,
                        None => latest.insert(((entity, when), gather.record(entity, when, origin))).1,
                    }
                }
            };
            let usual = row.usual_number(column).filter(|_| !measure.is_words && hints.missing.is_empty());
            if let Some((value, has_point)) = usual {
                gather.marks.saw(column, has_point);
                puts[gather.put(series, record, value, origin)? as usize] += 1;
                continue;
            } else if row.is_blank(column)
                || !hints.missing.is_empty() && hints.missing.iter().any(|word| *word == row.text(column))
            {
                continue;
            }
            let value = match (row.stored_number(column), row.written(column)) {
                _ if measure.is_words => None,
                (Some(value), _) => Some(value),
                (None, text)
                    if !gather.series[series].words.is_empty() && gather.series[series].words.contains(text) =>
                {
                    None
                }
                (None, text) => match numbers::read(text) {
                    Cell::Blank => continue,
                    Cell::Text => None,
                    Cell::Number(number) => {
                        let own = number.unit.as_ref().map_or(Ok(Some(series)), |unit| {
                            with_unit(series, unit, &mut self.by_unit, self.lexicon, gather)
                        })?;
                        let value = own.and_then(|_| gather.marks.value(&number, column));
                        series = own.filter(|_| value.is_some()).unwrap_or(series);
                        gather.series[series].flagged += usize::from(number.is_flagged && value.is_some());
                        value
                    }
                },
            };
            let put = match value {
                Some(value) => gather.put(series, record, value, origin)?,
                None => gather.put_text(series, record, &row.text(column), origin)?,
            };
            puts[put as usize] += usize::from(value.is_some());
        }
        if let (Some(column), Some((_, record))) = (self.stub.column(Role::Parent), latest) {
            let parent = clean(&self.stub.text(row, Role::Parent));
            if !parent.is_empty() {
                let series =
                    gather.series(Label { name: self.layout.parent_header.clone(), ..Label::default() }, true)?;
                gather.put_text(series, record, &parent, origin + column as u32)?;
            }
        }
        if puts[Put::New as usize] == 0 && puts[Put::Again as usize] > 0 {
            leave_out(row, Reason::Repeat, gather);
        }
        Ok(())
    }

    /// Makes sure that `self.series` has the row's series, and gives their key.
    fn series_key(&mut self, row: &Row, gather: &mut Gather) -> Result<String, Text> {
        let lexicon = self.lexicon;
        let [name, code, unit, qualifier] = [Role::Indicator, Role::IndicatorCode, Role::Unit, Role::Qualifier]
            .map(|role| self.stub.text(row, role).into_owned());
        let mut key = [&*name, &*code, &*unit, &*qualifier].join("\0");
        let is_part = !self.series.contains_key(&key)
            && (of_which(&name).is_some() || is_qualifier(&name))
            && Label::of([&*name], lexicon).metric.is_none();
        if is_part {
            key += &self.whole;
        } else if self.whole != name {
            self.whole.clone_from(&name);
        }
        if self.series.contains_key(&key) {
            return Ok(key);
        }
        let mut of_row =
            Label::of([if is_part { &*self.whole } else { "" }, if name.is_empty() { &code } else { &name }], lexicon);
        of_row.metric = of_row.metric.or_else(|| lexicon.metric(&code).map(str::to_owned));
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
                Some(whole) if label.name.is_empty() || is_qualifier(&label.name) => {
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
            let is_skipped =
                lexicon.is_skipped(&label.name) || label.metric.as_ref().is_some_and(|id| lexicon.is_skipped(id));
            let series = (!is_skipped)
                .then(|| gather.series(label.with_one_of(&self.layout.units, lexicon), *is_words))
                .transpose()?;
            series.inspect(|&series| gather.series[series].hides_percents |= self.hides_percents);
            all.push(series);
        }
        if all.iter().all(Option::is_none) && !all.is_empty() {
            leave_out(row, Reason::Skipped, gather);
        }
        self.series.insert(key.clone(), all);
        Ok(key)
    }
}

/// What a row's key cells say.
struct About {
    entity: Option<u32>,
    when: Option<When>,
    part: Option<crate::when::Part>,
}

/// The series for a value that has `written` beside it. Nothing, if that is no unit.
fn with_unit(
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
