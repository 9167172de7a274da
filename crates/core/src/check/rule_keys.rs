use std::collections::BTreeSet;

use super::Rule;
use crate::diagnostic::{Diagnostics, Severity};
use crate::source::At;
use crate::spec::{ExpertRule, Tool};
use crate::{Catalog, text};

pub static RULE_KEY: Rule = Rule {
    code: "rule_key",
    severity: Severity::Error,
    zh: "专家规则的 `then` 下有一个键没有被读取，而使用这些规则的工作流读取的是一个几乎同名的键。这条规则写的内容会丢失。",
    en: "Nothing reads a key under an expert rule's `then`, and a workflow that uses the rules reads one of nearly that name. \
         What the rule says there would be lost.",
    example: "# rules/stock.yaml\nrules: [{rule_id: low, metric: stock, then: {advise: Order more}}]\n\
              # tools/rules.yaml\n{tool_id: rules, builtin: match_rules, folder: rules}\n\
              # workflows/w.yaml\nworkflow_id: w\ntools: [rules]\nsteps:\n  \
              - {id: met, node: tool, with: {tool: rules, arguments: {findings: []}}}\n  \
              - {id: todo, node: query, with: {from: \"{{ met }}\", operations: [{select: [advice]}]}}\n",
};

/// A shorter word is too often one letter from another.
const SHORTEST_WORD: usize = 6;

/// `then` takes any key, so the words of the workflows that list the tool say which ones count.
pub fn check(tool: &Tool, rules: &[ExpertRule], at: &At, catalog: &Catalog, found: &mut Diagnostics) {
    let users = catalog.workflows().filter(|workflow| workflow.tools.iter().any(|id| id == &*tool.tool_id));
    let sources: Vec<&str> = users.map(|workflow| workflow.at.text_of_file()).collect();
    let words: BTreeSet<&str> = sources.iter().flat_map(|source| words_of(source)).collect();
    // These are read only if they are there, so no run would miss them.
    let optional = sources.iter().flat_map(|source| source.split("optional(").skip(1));
    let optional: BTreeSet<&str> = optional.filter_map(|rest| words_of(rest).next()).collect();
    // A report or a partial may read what the workflow only hands on.
    let is_read_elsewhere =
        |key: &str| catalog.files().specs().any(|(_, bytes)| reads(&String::from_utf8_lossy(bytes), key));
    for (index, rule) in rules.iter().enumerate() {
        for key in rule.then.keys().filter(|key| !optional.contains(key.as_str()) && !key.ends_with(char::is_numeric)) {
            let is_meant = |word: &&&str| is_near(key, word) && !rule.then.contains_key(**word);
            let of_any_word = || {
                let long = words.iter().filter(|word| word.len() >= SHORTEST_WORD);
                (!words.contains(key.as_str())).then_some(long)?.find(is_meant).filter(|_| !is_read_elsewhere(key))
            };
            if let Some(meant) = optional.iter().find(is_meant).or_else(of_any_word) {
                let place = at.item(index).field("then").key(key);
                let message = text!("没有工作流读取 `then` 下的 `{key}`", "no workflow reads `{key}` under `then`");
                found.report(&RULE_KEY, &place, message, text!("是不是想写 `{meant}`？", "Did you mean `{meant}`?"));
            }
        }
    }
}

/// As `row.KEY` or `'KEY'`. The name of a sentence has such dots too, and reads nothing.
fn reads(text: &str, key: &str) -> bool {
    let mut parts = text.split("say('");
    let parts = parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once('\'')?.1)));
    let mut names = parts.flat_map(|part| part.split(['.', '\'']).skip(1));
    names.any(|rest| rest.starts_with(key) && words_of(rest).next() == Some(key))
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// `keyword_cn` is two letters from `keyword_zh`.
fn is_near(key: &str, word: &str) -> bool {
    let most = if word.len() >= 8 { 2 } else { 1 };
    key.len() > 2 && key.len().abs_diff(word.len()) <= most && strsim::damerau_levenshtein(key, word) <= most
}
