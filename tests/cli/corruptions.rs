//! The evidence check, measured on the sample's reports and on seeded corruptions of them.

use std::collections::BTreeMap;

use lockgate_core::{Catalog, Fact};
use lockgate_report::evidence::Evidence;
use serde_json::Value as Json;

use crate::{Desk, in_repository, text};

const CHAINS: [&str; 10] = [
    "general_monitoring",
    "industry_diagnosis",
    "bottleneck_attribution",
    "policy_decision",
    "project_investment",
    "county_planning",
    "model_analysis --input model_family_id=forecasting --input target_metric=gdp",
    "data_governance",
    "peer_benchmarking",
    "risk_warning",
];
/// Each kind of corruption, as pairs of what is written and what replaces it.
const SWAPS: [(&str, &[(&str, &str)]); 5] = [
    (
        "scale",
        &[
            ("亿元", "万元"),
            ("万人", "人"),
            ("billion", "million"),
            ("million", "billion"),
            (" 个百分点", "%"),
            (" points", "%"),
        ],
    ),
    (
        "direction",
        &[
            ("名义增长", "名义下降"),
            ("下降 ", "上升 "),
            ("上升 ", "下降 "),
            ("低 ", "高 "),
            ("高 ", "低 "),
            (" up ", " down "),
            (" down ", " up "),
            ("% below", "% above"),
            ("% above", "% below"),
            ("points behind", "points ahead of"),
        ],
    ),
    ("year", &[("2023", "2021"), ("2028", "2027"), ("2026", "2025"), ("2018", "2016")]),
    (
        "metric",
        &[
            ("地区生产总值", "固定资产投资"),
            ("一般公共预算收入", "税收收入"),
            ("债务率", "税收占比"),
            ("财政自给率", "债务率"),
            ("第二产业增加值", "第一产业增加值"),
            ("GDP", "Investment"),
            ("Fiscal revenue", "Tax revenue"),
            ("Debt ratio", "Tax share"),
            ("Secondary sector", "Primary sector"),
        ],
    ),
    ("county", &[("{zh}", "沐陌县"), ("{en}", "Mumo County")]),
];

fn facts_in(value: &Json) -> Vec<Fact> {
    match value {
        _ if let Ok(facts) = serde_json::from_value(value["facts"].clone()) => facts,
        Json::Array(items) => items.iter().flat_map(facts_in).collect(),
        Json::Object(fields) => fields.values().flat_map(facts_in).collect(),
        _ => Vec::new(),
    }
}

/// `cargo test --test cli corruptions -- --nocapture` prints the rates. `COUNTY=CODE` takes another county than the first.
#[test]
fn corruptions_are_caught_and_true_figures_are_not() {
    let (catalog, mut rng) = (Catalog::load(in_repository("")).unwrap(), fastrand::Rng::with_seed(9));
    let (code, table) = (std::env::var("COUNTY").unwrap_or("990101".into()), include_str!("../../data/counties.csv"));
    let names: Vec<&str> = table.lines().find(|line| line.starts_with(&code)).unwrap().split(',').collect();
    let (mut figures, mut alarms, mut kinds) = (0, 0, BTreeMap::<&str, (u32, u32)>::new());
    for (chain, language) in CHAINS.iter().flat_map(|chain| [(chain, "zh"), (chain, "en")]) {
        let (desk, county) = (
            Desk::new(),
            if *chain == "data_governance" { String::new() } else { format!("--input county_code={code}") },
        );
        let run = desk.json(&format!("run --workflow {chain} --lang {language} {county}"));
        let path = run["outputs"]
            .as_object()
            .unwrap()
            .values()
            .map(text)
            .find(|path| path.ends_with(".md"))
            .unwrap_or_else(|| panic!("{run}"));
        let report = std::fs::read_to_string(path).unwrap();
        let body = &report[..report.find("、数据与").or(report.find("## Data and method")).unwrap()];
        let facts = facts_in(&desk.json(&format!("trace {}", text(&run["run_id"]))));
        let evidence = Evidence::new(&facts, catalog.vocabulary(), &[]);
        let doubted = |text: &str| evidence.figures(text).iter().filter(|figure| figure.fact.is_none()).count();
        let prose = text(&run["outputs"]["finding"]);
        for (body, figure) in [body, prose]
            .into_iter()
            .flat_map(|text| evidence.figures(text).into_iter().map(move |figure| (text, figure)))
        {
            figures += 1;
            if figure.fact.is_none() {
                alarms += 1;
                println!(
                    "false alarm in {chain}: {}",
                    &body[body[..figure.range.start].rfind('\n').map_or(0, |at| at + 1)..figure.range.end]
                );
            }
        }

        // What a role writes is prose, so that is what is corrupted.
        let (found, before) = (evidence.figures(prose), doubted(prose));
        let mut test = |kind, at: usize, old: &str, new: &str| {
            let corrupt = format!("{}{new}{}", &prose[..at], &prose[at + old.len()..]);
            let (caught, all) = kinds.entry(kind).or_default();
            *all += 1;
            if doubted(&corrupt) > before {
                *caught += 1
            } else {
                println!(
                    "missed {kind} in {chain}: {}",
                    corrupt.lines().nth(prose[..at].matches('\n').count()).unwrap()
                )
            }
        };
        for figure in &found {
            let digits: Vec<(usize, &str)> =
                prose[figure.range.clone()].match_indices(|c: char| c.is_ascii_digit()).collect();
            for &(at, old) in digits.iter().chain(&digits) {
                test(
                    "digit",
                    figure.range.start + at,
                    old,
                    &((old.parse::<u8>().unwrap() + rng.u8(1..10)) % 10).to_string(),
                );
            }
        }
        for (kind, old, new) in
            SWAPS.iter().flat_map(|(kind, pairs)| pairs.iter().map(move |(old, new)| (*kind, old, new)))
        {
            let old = old.replace("{zh}", names[1]).replace("{en}", names[2]);
            for (at, _) in prose.match_indices(&old) {
                // Words in a sentence that has no figure make no figure wrong.
                let stop = |c: char| "。\n".contains(c);
                let start = prose[..at].rfind(stop).max(prose[..at].rfind(". ")).unwrap_or(0);
                let end = at
                    + [prose[at..].find(stop), prose[at..].find(". ")]
                        .into_iter()
                        .flatten()
                        .min()
                        .unwrap_or(prose.len() - at);
                if found.iter().any(|figure| (start..end).contains(&figure.range.start)) {
                    test(kind, at, &old, new);
                }
            }
        }
    }
    let (caught, all) = kinds.values().fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
    println!("false alarms: {alarms} of {figures}; caught: {caught} of {all}; by kind: {kinds:?}");
    assert!(figures > 900 && 50 * alarms < figures && all > 900 && 100 * caught >= 99 * all);
}

#[test]
fn a_kind_of_town_is_not_taken_for_the_name_of_one() {
    let (catalog, mut fact) = (Catalog::load(in_repository("")).unwrap(), Fact::new("常住人口", "level", 36.0));
    fact.entity = Some("枫渚镇".into());
    let facts = [fact];
    let evidence = Evidence::new(&facts, catalog.vocabulary(), &[]);
    let holds = |text| evidence.figures(text)[0].fact.is_some();
    assert_eq!(["枫渚镇作为中心镇，常住人口为36。", "鹭汀镇作为中心镇，常住人口为36。"].map(holds), [true, false]);
}
