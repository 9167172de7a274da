//! Which workflow, model family and method a question asks for. No clock, file or model has a say.

mod contest;
mod family;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use contest::{Alternative, IgnoredMatch};
use contest::{Candidate, Contest};
pub use family::{FAMILY_INPUT, METHOD_INPUT};
pub use family::{FamilyRoute, MethodReason};

use crate::spec::ModelFamily;
use crate::{Catalog, Language, Result, Text, Values, phrases, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The request named it.
    RequestOverride,
    /// The question holds one of a workflow's trigger phrases.
    TriggerMatch,
    /// The question holds one of a model family's terms.
    KeywordMatch,
    /// No term matched, and the model family takes more of the inputs given than the default one does.
    InputsGiven,
    /// The workflow that the phrases chose handed the question on, since it asks for no report.
    DirectQuestion,
    Default,
}

/// The router's decision, with its grounds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Route {
    pub workflow_id: String,
    pub reason: Reason,
    pub matched_terms: Vec<String>,
    /// The runners-up, best first.
    pub alternatives: Vec<Alternative>,
    /// Matches that did not count.
    pub ignored: Vec<IgnoredMatch>,
    /// Present if the workflow routes model families.
    pub model_family: Option<FamilyRoute>,
}

#[derive(Debug, Default)]
pub(crate) struct Router {
    workflows: Contest,
    families: Contest,
}

impl Router {
    pub fn new(catalog: &Catalog) -> Router {
        let workflows = catalog.workflows().map(|workflow| {
            let families: Vec<&ModelFamily> =
                catalog.model_families().filter(|_| workflow.routes_model_families()).collect();
            Candidate {
                id: &workflow.workflow_id,
                priority: workflow.priority,
                terms: workflow
                    .trigger_phrases
                    .iter()
                    .chain(families.iter().flat_map(|family| family.terms()))
                    .collect(),
                ignore: workflow
                    .ignore_phrases
                    .iter()
                    .chain(families.iter().flat_map(|family| family.ignore_phrases.iter()))
                    .collect(),
            }
        });
        // A phrase that the routing workflow ignores must not pick a family either.
        let routing = || catalog.workflows().filter(|workflow| workflow.routes_model_families());
        let families = catalog.model_families().map(|family| Candidate {
            id: &family.model_family_id,
            priority: family.priority,
            terms: family.terms().collect(),
            ignore: family
                .ignore_phrases
                .iter()
                .chain(routing().flat_map(|workflow| workflow.ignore_phrases.iter()))
                .collect(),
        });
        Router { workflows: workflows.collect(), families: families.collect() }
    }
}

impl Catalog {
    /// Routes a question by its words alone.
    pub fn route(&self, question: &str) -> Route {
        let mut route = self.route_workflow(question, None);
        if self.workflows.get(&route.workflow_id).is_some_and(|workflow| workflow.routes_model_families()) {
            route.model_family = self.route_model_family(question, &Values::new()).ok();
        }
        route
    }

    /// Routes a request, in which a named workflow, family or method wins over the question.
    pub(crate) fn route_request(&self, question: &str, workflow_id: Option<&str>, inputs: &Values) -> Result<Route> {
        let mut route = self.route_workflow(question, workflow_id);
        if self.workflow(&route.workflow_id)?.routes_model_families() {
            route.model_family = Some(self.route_model_family(question, inputs)?);
        }
        Ok(route)
    }

    pub(crate) fn route_workflow(&self, question: &str, workflow_id: Option<&str>) -> Route {
        let (mut alternatives, ignored) = self.router().workflows.rank(&phrases::tokens(question));
        let (workflow_id, reason, matched_terms) = match workflow_id {
            Some(id) => {
                alternatives.retain(|alternative| alternative.id != id);
                (id.to_owned(), Reason::RequestOverride, Vec::new())
            }
            None if alternatives.is_empty() => {
                (self.settings.default_workflow.to_string(), Reason::Default, Vec::new())
            }
            None => {
                let winner = alternatives.remove(0);
                (winner.id, Reason::TriggerMatch, winner.matched_terms)
            }
        };
        Route { workflow_id, reason, matched_terms, alternatives, ignored, model_family: None }
    }
}

impl Route {
    /// A runner-up that other words of the question speak for about as strongly.
    pub fn rival(&self, catalog: &Catalog) -> Option<&Alternative> {
        let length: usize =
            self.matched_terms.iter().flat_map(|term| term.chars()).filter(|c| c.is_alphanumeric()).count();
        let priority = catalog.workflows.get(&self.workflow_id)?.priority;
        let overlaps = |term: &String| self.matched_terms.iter().any(|own| own.contains(term) || term.contains(own));
        self.alternatives.first().filter(|other| {
            self.reason == Reason::TriggerMatch
                && other.priority == priority
                && other.matched_length * 4 >= length * 3
                && !other.matched_terms.iter().all(overlaps)
        })
    }

    /// Why this workflow won, then each runner-up and ignored match: a sentence each.
    pub fn explain(&self, language: Language) -> Vec<String> {
        let id = &self.workflow_id;
        let why = grounds(self.reason, &self.matched_terms, language);
        let mut lines = vec![text!("工作流 {id}：{why}", "Workflow {id}: {why}")];
        lines.extend(self.alternatives.iter().map(|alternative| alternative.explain(language)));
        lines.extend(self.ignored.iter().map(IgnoredMatch::explain));
        lines.iter().map(|line| line.get(language).to_owned()).collect()
    }
}

fn quoted(terms: &[String], language: Language) -> String {
    language.list(terms.iter().map(|term| format!("“{term}”")))
}

fn grounds(reason: Reason, terms: &[String], language: Language) -> String {
    let terms = quoted(terms, language);
    let why: Text = match reason {
        Reason::RequestOverride => text!("由请求指定", "the request names it"),
        Reason::TriggerMatch | Reason::KeywordMatch => text!("问题命中了{terms}", "the question matches {terms}"),
        Reason::InputsGiven => text!("它与所给的输入最相符", "it best fits the inputs given"),
        Reason::DirectQuestion => text!("问题要的不是一份报告", "the question asks for no report"),
        Reason::Default => text!("没有命中任何触发词，按默认选择", "no phrase matched, and it is the default"),
    };
    why.get(language).to_owned()
}
