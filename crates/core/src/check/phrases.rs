use std::collections::HashMap;

use super::Rule;
use crate::diagnostic::{Diagnostics, Severity};
use crate::phrases::{Phrases, tokens};
use crate::source::At;
use crate::spec::Names;
use crate::{Catalog, text};

pub static SHARED_PHRASE: Rule = Rule {
    code: "shared-phrase",
    severity: Severity::Warning,
    zh: "两个工作流或两个模型族用了同一个短语，且优先级相同，胜负只能按 id 的字母顺序决定。",
    en: "Two workflows, or two model families, have the same phrase and the same priority, so only the order of their ids decides between them.",
    example: "# lockgate.yaml\ndefault_workflow: w\n# workflows/v.yaml\nworkflow_id: v\ntrigger_phrases: [refund]\nsteps: []\n# workflows/w.yaml\nworkflow_id: w\ntrigger_phrases: [Refunds]\nsteps: []\n",
};

pub static SHADOWED_PHRASE: Rule = Rule {
    code: "shadowed-phrase",
    severity: Severity::Warning,
    zh: "这个短语永远赢不了：它包含另一个优先级更高者的短语，或者它就是自己的忽略短语。",
    en: "This phrase can never win: it contains a phrase of something with a higher priority, or its own `ignore_phrases` cancel it.",
    example: "# lockgate.yaml\ndefault_workflow: w\n# workflows/v.yaml\nworkflow_id: v\ntrigger_phrases: [late refund]\nsteps: []\n# workflows/w.yaml\nworkflow_id: w\npriority: 1\ntrigger_phrases: [refund]\nsteps: []\n",
};

/// One phrase of one workflow or family.
struct Term<'a> {
    phrase: &'a str,
    owner: &'a str,
    priority: i32,
    ignore: &'a Names,
    list: At,
}

pub fn check(catalog: &Catalog, found: &mut Diagnostics) {
    let mut of_families = Vec::new();
    for family in catalog.model_families() {
        let of_methods = family
            .methods
            .iter()
            .map(|(id, method)| (&method.route_terms, family.at.field("methods").field(id).field("route_terms")));
        for (phrases, list) in [(&family.route_terms, family.at.field("route_terms"))].into_iter().chain(of_methods) {
            let owner = &*family.model_family_id;
            let priority = family.priority;
            let ignore = &family.ignore_phrases;
            of_families.extend(phrases.iter().map(|phrase| Term {
                phrase,
                owner,
                priority,
                ignore,
                list: list.clone(),
            }));
        }
    }
    let mut of_workflows = Vec::new();
    for workflow in catalog.workflows() {
        let owner = &*workflow.workflow_id;
        let priority = workflow.priority;
        let ignore = &workflow.ignore_phrases;
        let list = workflow.at.field("trigger_phrases");
        of_workflows.extend(workflow.trigger_phrases.iter().map(|phrase| Term {
            phrase,
            owner,
            priority,
            ignore,
            list: list.clone(),
        }));
        if workflow.routes_model_families() {
            of_workflows.extend(of_families.iter().map(|term| Term {
                owner,
                priority,
                ignore,
                list: term.list.clone(),
                ..*term
            }));
        }
    }
    [of_workflows, of_families].iter().for_each(|terms| contest(terms, catalog, found));
}

fn contest(terms: &[Term], catalog: &Catalog, found: &mut Diagnostics) {
    // One entry for each spelling, with its two strongest owners: enough to name a rival for any of them.
    let mut owners: HashMap<String, Vec<&Term>> = HashMap::new();
    for term in terms {
        let strongest = owners.entry(crate::phrases::fold(term.phrase)).or_default();
        if strongest.iter().all(|other| other.owner != term.owner) {
            strongest.push(term);
            strongest.sort_by_key(|other| std::cmp::Reverse(other.priority));
            strongest.truncate(2);
        }
    }
    let mut all = Phrases::default();
    owners.values().flatten().for_each(|&term| all.add(term.phrase, term));
    let mut ignored: HashMap<&str, Phrases<()>> = HashMap::new();
    for term in terms {
        let (phrase, words) = (term.phrase, tokens(term.phrase));
        let at = || term.list.item_named(phrase);
        let own_ignored = ignored.entry(term.owner).or_insert_with(|| {
            let mut own = Phrases::default();
            term.ignore.iter().for_each(|ignore| own.add(ignore, ()));
            own
        });
        if words.is_empty() || own_ignored.find(&words).iter().any(|found| found.tokens.len() == words.len()) {
            let message = text!("“{phrase}”永远不会命中", "“{phrase}” can never match");
            found.report(
                &SHADOWED_PHRASE,
                &at(),
                message,
                text!("删去它，或删去抵消它的忽略短语。", "Remove it, or the ignore phrase that cancels it."),
            );
            continue;
        }
        let excuses = |rival: &Term| {
            rival.ignore.iter().any(|ignore| crate::phrases::fold(phrase).contains(&crate::phrases::fold(ignore)))
        };
        let matches = all.find(&words);
        let rivals = matches.iter().filter(|found| found.tag.owner != term.owner && !excuses(found.tag));
        let wins_or_ties = |found: &&crate::phrases::Found<&Term>| {
            found.tag.priority > term.priority
                || found.tag.priority == term.priority && found.tokens.len() == words.len()
        };
        let Some(rival) = rivals
            .filter(wins_or_ties)
            .map(|found| *found.tag)
            .min_by_key(|rival| (-i64::from(rival.priority), rival.owner, rival.phrase))
        else {
            continue;
        };
        let (other, theirs) = (rival.owner, rival.phrase);
        let is_of_base = |term: &Term| catalog.files().base_at(term.list.file()).is_some();
        if rival.priority > term.priority && is_of_base(term) && !is_of_base(rival) {
            // That is how a catalogue takes questions over from the one that it extends.
            continue;
        } else if rival.priority > term.priority {
            let message = text!(
                "“{phrase}”总会输给优先级更高的 `{other}` 的“{theirs}”",
                "“{phrase}” always loses to “{theirs}” of `{other}`, whose priority is higher"
            );
            let help = text!(
                "提高这里的 `priority`，或把“{phrase}”加进 `{other}` 的 `ignore_phrases`。",
                "Raise the `priority` here, or add “{phrase}” to the `ignore_phrases` of `{other}`."
            );
            found.report(&SHADOWED_PHRASE, &at(), message, help);
        } else {
            let message = text!("“{phrase}”同时属于 `{other}`", "“{phrase}” also belongs to `{other}`");
            found.report(
                &SHARED_PHRASE,
                &at(),
                message,
                text!(
                    "只在一处保留它，或把其中一个写得更具体。",
                    "Keep it in one place, or make one of them more specific."
                ),
            );
        }
    }
}
