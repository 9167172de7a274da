//! Totals from January that are dated as single months or quarters. Only their sizes give them away.

use std::ops::RangeInclusive;

use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::OverTime;
use lockgate_core::{Text, text};

use crate::lexicon::Lexicon;
use crate::{Column, Panel, Problem, Unit, published};

/// How a value grows with the months that have passed, as a power of them: 1 for a total at a steady pace, 0 for single months.
const POWERS: RangeInclusive<f64> = 0.6..=1.6;
/// A value in between, over what that power gives for its month.
const ON_THE_WAY: RangeInclusive<f64> = 0.77..=1.3;
/// Two values in a year fit by chance, unless they do so for this many entities or years.
const FEWEST_PAIRS: usize = 8;

/// Where the values leave no doubt, the periods become running totals. A column that only may hold them gets a problem.
pub fn settle_unmarked(panel: &mut Panel, lexicon: &Lexicon) {
    let kind = match panel.frequency().filter(|_| lexicon.data.hints.frequency.is_none()) {
        Some(Frequency::Month) => "month",
        Some(Frequency::Quarter) => "quarter",
        _ => return,
    };
    let over_time =
        |at: usize| lexicon.vocabulary.metrics.get(&panel.columns[at].id).and_then(|metric| metric.over_time);
    let may_add_up = |&at: &usize| {
        let Column { aspect, unit, .. } = &panel.columns[at];
        aspect.is_none() && !unit.as_ref().is_some_and(Unit::is_percent) && over_time(at) != Some(OverTime::Stock)
    };
    let all = (0..panel.columns.len()).filter(may_add_up).map(|at| (at, Years::of(&panel.columns[at], panel)));
    let all: Vec<(usize, Years)> = all.filter(|(_, years)| years.count > 0).collect();
    let is_proof = |(at, years): &(usize, Years)| over_time(*at) == Some(OverTime::Flow) && years.leave_no_doubt();
    if all.iter().any(is_proof) && all.iter().all(|(_, years)| years.telling_row().is_some()) {
        read_as_totals(kind, panel);
        // Among running totals, a bare "growth" is on the year before.
        return published::mark(panel, lexicon);
    }
    for (at, years) in all {
        years.telling_row().into_iter().for_each(|row| doubt(at, row, kind, panel));
    }
}

fn read_as_totals(kind: &str, panel: &mut Panel) {
    let of_rows = panel.rows.iter_mut().flat_map(|row| &mut row.period);
    of_rows.chain(&mut panel.periods).for_each(|period| *period = period.to_date());
    panel.notes.push(text!(
        "各数值在一年之内逐期累加，到新的一年又从头开始，因此按从 1 月起的累计数读入。若是各期自己的数，请加上 `--frequency {kind}`。",
        "The values add up through each year and start again with the next, so they are read as totals from January. If each is one {kind}'s own, add `--frequency {kind}`."
    ));
}

fn doubt(at: usize, row: usize, kind: &str, panel: &mut Panel) {
    let column = &panel.columns[at];
    let name = &column.header;
    let cause = text!(
        "`{name}` 在一年之内随月份成比例增长，像是从 1 月起的累计数，但表里没有注明。若是各期自己的数，请加上 `--frequency {kind}`。若确是累计数，请在表头加上“累计”。",
        "`{name}` grows in step with the months of the year, as totals from January do, and the table does not say that it holds those. If each value is one {kind}'s own, add `--frequency {kind}`. If they are totals, add \"year to date\" to the header."
    );
    let cell = panel.places.name(column.origins.get(row, panel.rows[row].anchor));
    let problem = Problem { metric: Some(column.id.clone()), ..Problem::new("unmarked_totals", cell, cause) }
        .settled_by("--frequency year_to_date");
    panel.columns[at].problem.get_or_insert_with(|| Text::each(|language| problem.message(language)));
    panel.problems.push(problem);
}

/// Of one column, the years in which an entity has two values or more.
#[derive(Default)]
struct Years {
    count: usize,
    /// Those that look like running totals.
    fitting: usize,
    /// Of those, the ones with three values or more, and how many of these are followed by a year that starts low again.
    long: usize,
    restarted: usize,
    /// The last row of the first that fits.
    first: Option<usize>,
}

struct Point {
    row: usize,
    period: Period,
    value: f64,
}

impl Years {
    fn of(column: &Column, panel: &Panel) -> Years {
        let point = |row: usize| Some(Point { row, period: panel.rows[row].period?, value: column.values[row] });
        let mut found = Years::default();
        for entity in 0..panel.entities.len() {
            let points: Vec<Point> =
                panel.rows_of(entity).filter_map(point).filter(|point| point.value > 0.0).collect();
            let mut years = points.chunk_by(|a, b| a.period.in_year() == b.period.in_year()).peekable();
            while let Some(year) = years.next() {
                let [_, .., last] = year else { continue };
                found.count += 1;
                if adds_up(year) {
                    let starts_again = years.peek().is_some_and(|next| next[0].value < last.value / 2.0);
                    found.fitting += 1;
                    found.long += usize::from(year.len() > 2);
                    found.restarted += usize::from(year.len() > 2 && starts_again);
                    found.first.get_or_insert(last.row);
                }
            }
        }
        found
    }

    /// A row that shows it, if most of them look like running totals.
    fn telling_row(&self) -> Option<usize> {
        self.first.filter(|_| 3 * self.fitting >= 2 * self.count && (self.long > 0 || self.fitting >= FEWEST_PAIRS))
    }

    fn leave_no_doubt(&self) -> bool {
        self.restarted > 2 && 20 * self.fitting >= 19 * self.count
    }
}

fn adds_up(year: &[Point]) -> bool {
    let [first, .., last] = year else { return false };
    let months = |point: &Point| f64::from(point.period.last_month()) / f64::from(first.period.last_month());
    let power = (last.value / first.value).log(months(last));
    let is_on_the_way = |point: &Point| ON_THE_WAY.contains(&(point.value / first.value / months(point).powf(power)));
    // A refund may lower a total a little.
    let never_falls = year.windows(2).all(|pair| pair[1].value >= 0.98 * pair[0].value);
    never_falls && POWERS.contains(&power) && year.iter().all(is_on_the_way)
}
