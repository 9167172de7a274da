use super::Rule;
use crate::catalog::CatalogFiles;
use crate::diagnostic::{Diagnostics, Severity};
use crate::source::At;
use crate::spec::{BuiltIn, ExpertRules};
use crate::suggest::suggestion;
use crate::{Catalog, text};

pub static NEAR_MISS: Rule = Rule {
    code: "near_miss",
    severity: Severity::Warning,
    zh: "指标的公式或专家规则提到了一个没有声明过的名称，它与某个已声明的指标只差一个字母。表里可能确有这样一列，但更可能是笔误。",
    en: "A metric's formula, or an expert rule, has a name that nobody declared and that is one letter from a declared \
         metric's. A table may have such a column, but a slip is more likely.",
    example: "# lockgate.yaml\nvocabulary:\n  metrics:\n    sales: {}\n    margin: {formula: profit / slaes}\n",
};

pub fn check(catalog: &Catalog, found: &mut Diagnostics) {
    let declared = catalog.settings.at.field("vocabulary").field("metrics");
    for (id, metric) in &catalog.vocabulary().metrics {
        for (key, formula) in [("formula", &metric.formula), ("otherwise", &metric.otherwise)] {
            let names = formula.iter().flat_map(|formula| formula.split(|c: char| !c.is_alphanumeric() && c != '_'));
            names.for_each(|name| check_name(name, &declared.field(id).field(key), catalog, found));
        }
    }
    let of_rules =
        catalog.tools().filter(|tool| tool.builtin == Some(BuiltIn::MatchRules) && !catalog.files().is_pinned());
    let of_rules: Vec<_> = of_rules.collect();
    let files = catalog.files().read_all(of_rules.iter().flat_map(|tool| tool.files.iter())).unwrap_or_default();
    for (path, bytes) in files.iter().filter(|(path, _)| CatalogFiles::is_yaml(path)) {
        let Some((file, at)) = ExpertRules::read(path, bytes, found) else { continue };
        let holds_it = |folder: &str| std::path::Path::new(path).starts_with(CatalogFiles::normal(folder));
        for tool in of_rules.iter().filter(|tool| tool.files.iter().any(holds_it)) {
            super::rule_keys::check(tool, &file.rules, &at.field("rules"), catalog, found);
        }
        for (index, rule) in file.rules.iter().enumerate() {
            check_name(&rule.metric, &at.field("rules").item(index).field("metric"), catalog, found);
        }
    }
}

fn check_name(name: &str, at: &At, catalog: &Catalog, found: &mut Diagnostics) {
    let metrics = &catalog.vocabulary().metrics;
    let is_near = |id: &&String| strsim::damerau_levenshtein(name, id) == 1;
    let may_be_a_slip = name.len() > 2 && !metrics.contains_key(name) && !name.ends_with(char::is_numeric);
    if let Some(likely) = metrics.keys().filter(|_| may_be_a_slip).find(is_near) {
        let message = text!("没有声明过指标 `{name}`", "no metric `{name}` has been declared");
        let help = text!(
            "{}若它是表里的一列，请在 `vocabulary.metrics` 下声明它。",
            "{} If it is a column of your tables, declare it under `vocabulary.metrics`.",
            suggestion(name, [likely.as_str()])
        );
        found.report(&NEAR_MISS, &at.word(name), message, help);
    }
}
