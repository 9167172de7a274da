//! Level, growth and rank of each metric, for one entity or for all.

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, GateVerdict, Language, Node, Period, Result, State, Value, text};
use lockgate_data::{Column, Panel};
use schemars::JsonSchema;
use serde::Serialize;

use super::load_dataset::Dataset;
use super::quality_gate;

/// How many of the highest entities an overview names, and has facts for.
const LEADERS: usize = 10;

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// What a `quality_gate` step wrote. It sets the metrics, the entity in focus and the period.
    gate: Value,
    /// The period that growth is measured from. The default is the same one a year earlier, or else the one before.
    base_period: Option<Period>,
}

#[derive(Serialize, JsonSchema)]
struct Monitoring {
    data: Dataset,
    period: Option<Period>,
    base_period: Option<Period>,
    /// The name of the entity in focus.
    focus: Option<String>,
    indicators: Vec<Indicator>,
    facts: Vec<Fact>,
}

#[derive(Serialize, JsonSchema)]
struct Indicator {
    metric: String,
    label: String,
    unit: Option<String>,
    /// It is money at current prices.
    nominal: bool,
    /// It is a percentage, so its growth is a change in points.
    in_points: bool,
    /// It never changes within an entity, so it describes entities and has no growth.
    constant: bool,
    /// How many entities have a value.
    ranked: usize,
    median: Option<f64>,
    median_growth: Option<f64>,
    /// The sum, if the vocabulary says that one means something.
    total: Option<f64>,
    /// The growth of the sum over the entities that have both periods.
    total_growth: Option<f64>,
    /// Where the entity in focus stands, if it has a value.
    focus: Option<Standing>,
    /// With no entity in focus: all of them, highest first.
    ranking: Vec<Standing>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Standing {
    code: String,
    name: String,
    level: f64,
    base_level: Option<f64>,
    /// In percent. There is none from a base that is absent, zero or negative.
    growth: Option<f64>,
    /// 1 is the highest. Equal values share the best rank.
    rank: usize,
    tied: bool,
    base_rank: Option<usize>,
    /// Its growth less that of the total, or else of the median, in points.
    growth_gap: Option<f64>,
    cell: String,
    base_cell: Option<String>,
}

pub fn node() -> Node {
    Node::blocking("monitor", monitor)
        .title("计算水平、增速和位次", "Compute levels, growth and ranks")
        .parameters::<Parameters>()
        .result::<Monitoring>()
        .takes("gate", quality_gate::NAME)
}

fn monitor(mut state: State) -> Result<State> {
    let (_, checked) = quality_gate::checked(&state.argument("gate"))?;
    let (catalog, language, panel) = (state.catalog(), state.language(), checked.data.panel(&mut state)?);
    let earlier: Vec<Period> = panel.periods.iter().copied().filter(|&other| Some(other) < checked.period).collect();
    let asked: Option<Period> = state.argument("base_period").parse()?;
    if let Some(base) = asked.filter(|base| !earlier.contains(base)) {
        let (mut verdict, period) = (GateVerdict::open(), Value::of(checked.period).preview(20));
        verdict.close(
            text!(
                "基期 {base} 必须是数据中早于 {period} 的一期",
                "the base period {base} must be one that the data has before {period}"
            )
            .get(language),
        );
        verdict.missing_inputs.push("base_period".into());
        state.judge(verdict);
        return Ok(state);
    }
    // Quarters and months have seasons, and are often sums from the start of the year.
    let a_year_earlier =
        checked.period.map(|period| period.plus(-period.frequency.per_year())).filter(|base| earlier.contains(base));
    let focus = checked.entity.as_deref().and_then(|code| panel.entity(code));
    let mut is_counted = vec![false; panel.rows.len()];
    checked.usable_rows(&panel, catalog.vocabulary())?.into_iter().for_each(|row| is_counted[row] = true);
    let view = View {
        panel: &panel,
        is_counted,
        vocabulary: catalog.vocabulary(),
        language,
        focus,
        period: checked.period,
        base: asked.or(a_year_earlier).or(earlier.last().copied()),
    };
    let indicators = checked
        .metrics
        .iter()
        .map(|name| view.indicator(panel.column(name, view.vocabulary)?))
        .collect::<Result<Vec<_>>>()?;
    let facts = indicators.iter().flat_map(|indicator| view.facts(indicator, state.path())).collect();

    let name = focus.map(|at| panel.entities[at].label(language).to_owned());
    let (count, subject) = (
        indicators.len(),
        name.clone().unwrap_or_else(|| {
            view.vocabulary.counted(panel.entities.len() as u64, &view.vocabulary.entity_count(), language)
        }),
    );
    let [period, base] =
        [view.period, view.base].map(|period| period.map_or("—".into(), |period| period.to_string()));
    state.note(text!(
        "{subject}，{count} 项指标，本期 {period}，基期 {base}",
        "{subject}; metrics: {count}; period {period}, against {base}"
    ));
    Ok(state.write(Monitoring {
        data: checked.data,
        period: view.period,
        base_period: view.base,
        focus: name,
        indicators,
        facts,
    }))
}

struct View<'a> {
    panel: &'a Panel,
    /// By row, whether the gate let it through.
    is_counted: Vec<bool>,
    vocabulary: &'a Vocabulary,
    language: Language,
    focus: Option<usize>,
    period: Option<Period>,
    base: Option<Period>,
}

impl View<'_> {
    fn indicator(&self, column: &Column) -> Result<Indicator> {
        let (panel, values) = (self.panel, column.values()?);
        let value = |entity: usize, period: Option<Period>| {
            panel
                .row(entity, period)
                .filter(|&row| self.is_counted[row])
                .map(|row| (row, values[row]))
                .filter(|(_, value)| value.is_finite())
        };
        let base_value = |entity: usize| self.base.and_then(|base| value(entity, Some(base))).map(|(_, value)| value);
        let everyone = || 0..panel.entities.len();
        let (levels, base_levels) = (
            sorted(everyone().filter_map(|entity| Some(value(entity, self.period)?.1))),
            sorted(everyone().filter_map(base_value)),
        );
        let rank = |level: f64, among: &[f64]| among.len() - among.partition_point(|&other| other <= level) + 1;
        let repeats = || {
            (1..values.len()).filter(|&row| {
                panel.rows[row].entity == panel.rows[row - 1].entity && (values[row] + values[row - 1]).is_finite()
            })
        };
        let constant = !self.vocabulary.metrics.contains_key(&column.id)
            && panel.periods.len() > 2
            && repeats().next().is_some()
            && repeats().all(|row| values[row] == values[row - 1]);
        let in_points = column.unit.as_ref().is_some_and(|unit| unit.name == "%");
        let growth = |level: f64, base: f64| {
            if in_points { Some(level - base) } else { (base > 0.0).then(|| 100.0 * (level / base - 1.0)) }
                .filter(|growth| growth.is_finite() && !constant)
        };
        let standing = |entity: usize| {
            let ((row, level), base_level) = (value(entity, self.period)?, base_value(entity));
            Some(Standing {
                code: panel.entities[entity].code.clone(),
                name: panel.entities[entity].label(self.language).to_owned(),
                level,
                base_level,
                growth: base_level.and_then(|base| growth(level, base)),
                rank: rank(level, &levels),
                tied: levels.partition_point(|&other| other <= level) - levels.partition_point(|&other| other < level)
                    > 1,
                base_rank: base_level.map(|base| rank(base, &base_levels)),
                growth_gap: None,
                cell: panel.cell(column, row)?,
                base_cell: self.base.and_then(|base| panel.cell(column, value(entity, Some(base))?.0)),
            })
        };
        let mut ranking: Vec<Standing> = everyone().filter(|_| self.focus.is_none()).filter_map(standing).collect();
        ranking.sort_by_key(|standing| standing.rank);

        let known = self.vocabulary.metrics.get(&column.id);
        let adds_up = known.is_some_and(|metric| metric.additive) && !in_points && !levels.is_empty();
        let pairs: Vec<(f64, f64)> =
            everyone().filter_map(|entity| Some((value(entity, self.period)?.1, base_value(entity)?))).collect();
        let (now, before) = pairs.iter().fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        let median_growth = median(&sorted(pairs.iter().filter_map(|&(level, base)| growth(level, base))));
        let total_growth = growth(now, before).filter(|_| adds_up);
        let with_gap = |own: Standing| Standing {
            growth_gap: own
                .growth
                .zip(total_growth.or(median_growth))
                .filter(|_| levels.len() > 1)
                .map(|(own, all)| own - all),
            ..own
        };
        Ok(Indicator {
            metric: column.id.clone(),
            label: column.label(self.vocabulary, self.language).to_owned(),
            unit: column.unit.as_ref().map(|unit| self.vocabulary.unit_label(&unit.name, self.language).to_owned()),
            nominal: known.is_some_and(|metric| metric.nominal),
            in_points,
            constant,
            ranked: levels.len(),
            median: median(&levels),
            median_growth,
            total: adds_up.then(|| levels.iter().sum()),
            total_growth,
            focus: self.focus.and_then(standing).map(with_gap),
            ranking: ranking.into_iter().map(with_gap).collect(),
        })
    }

    fn facts(&self, indicator: &Indicator, step: &str) -> Vec<Fact> {
        let (unit, growth_unit) = (indicator.unit.as_deref(), Some(if indicator.in_points { "pp" } else { "%" }));
        let (now, base) = (self.period, self.base);
        let mut figures = vec![
            (None, now, "count", Some(indicator.ranked as f64), None),
            (None, now, "median", indicator.median, unit),
            (None, now, "median_growth", indicator.median_growth, growth_unit),
            (None, now, "total", indicator.total, unit),
            (None, now, "total_growth", indicator.total_growth, growth_unit),
        ];
        let growing = || indicator.ranking.iter().enumerate().filter_map(|(at, one)| Some((at, one.growth?)));
        let extremes = [growing().min_by(|a, b| a.1.total_cmp(&b.1)), growing().max_by(|a, b| a.1.total_cmp(&b.1))]
            .map(|found| found.map(|(at, _)| at));
        let is_named = |at: &usize| *at < LEADERS || at + 1 == indicator.ranking.len() || extremes.contains(&Some(*at));
        for one in
            indicator.focus.iter().chain((0..indicator.ranking.len()).filter(is_named).map(|at| &indicator.ranking[at]))
        {
            let of_focus = |value: Option<f64>| value.filter(|_| self.focus.is_some());
            figures.extend([
                (Some(one), now, "level", Some(one.level), unit),
                (Some(one), now, "growth", one.growth, growth_unit),
                (Some(one), now, "rank", Some(one.rank as f64), None),
                (Some(one), now, "growth_gap", one.growth_gap, Some("pp")),
                (
                    Some(one),
                    now,
                    "rank_change",
                    of_focus(one.base_rank.map(|before| before as f64 - one.rank as f64)),
                    None,
                ),
                (Some(one), base, "level", of_focus(one.base_level), unit),
                (Some(one), base, "rank", one.base_rank.map(|rank| rank as f64), None),
            ]);
        }
        let fact =
            |(standing, period, measure, value, unit): (Option<&Standing>, _, &str, Option<f64>, Option<&str>)| {
                let (mut fact, spans) = (
                    Fact::new(&indicator.metric, measure, value?),
                    measure.contains("growth") || measure.contains("change"),
                );
                let cells = standing.iter().flat_map(|one| {
                    [
                        Some(&one.cell).filter(|_| period == now),
                        one.base_cell.as_ref().filter(|_| spans || period != now),
                    ]
                });
                fact.cells = cells.flatten().flat_map(|cell| cell.split(", ")).map(str::to_owned).collect();
                (fact.entity, fact.label, fact.base_period) =
                    (standing.map(|one| one.name.clone()), Some(indicator.label.clone()), base.filter(|_| spans));
                (fact.period, fact.unit, fact.step) =
                    (Value::of(period), unit.map(str::to_owned), Some(step.to_owned()));
                Some(fact)
            };
        figures.into_iter().filter_map(fact).collect()
    }
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

fn median(sorted: &[f64]) -> Option<f64> {
    Some((sorted.get(sorted.len() / 2)? + sorted[(sorted.len() - 1) / 2]) / 2.0)
}
