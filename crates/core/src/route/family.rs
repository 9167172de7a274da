//! Which model family, and which of its methods.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Alternative, Reason, grounds, quoted};
use crate::spec::{Method, ModelFamily};
use crate::suggest::suggestion;
use crate::{Catalog, Error, Language, Result, Value, Values, phrases, text};

pub const FAMILY_INPUT: &str = "model_family_id";
pub const METHOD_INPUT: &str = "model_method";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FamilyRoute {
    pub model_family_id: String,
    pub reason: Reason,
    pub matched_terms: Vec<String>,
    pub alternatives: Vec<Alternative>,
    /// Absent if the family declares no methods.
    pub model_method: Option<String>,
    pub method_reason: MethodReason,
    /// Methods that the question names and the catalogue lacks. Any closes the gate.
    pub unavailable: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MethodReason {
    RequestOverride,
    KeywordMatch,
    /// It uses more of the inputs given than the default method does.
    InputsGiven,
    Default,
}

impl Catalog {
    /// Routes to a model family and method. The inputs `model_family_id` and `model_method` win over the question.
    pub fn route_model_family(&self, question: &str, inputs: &Values) -> Result<FamilyRoute> {
        let named = |input: &str| inputs.get(input).filter(|value| !value.is_none()).map(|value| value.preview(200));
        let (mut ranked, _) = self.router().families.rank(&phrases::tokens(question));
        let method = named(METHOD_INPUT);
        let (family, reason) = match (named(FAMILY_INPUT), &method, ranked.first()) {
            (Some(id), ..) => (self.model_family(&id)?, Reason::RequestOverride),
            (None, method, Some(best))
                if method.as_ref().is_none_or(|id| self.model_families[&best.id].methods.contains_key(id)) =>
            {
                (&self.model_families[&best.id], Reason::KeywordMatch)
            }
            (None, Some(method), _) => (self.family_with(method)?, Reason::RequestOverride),
            (None, None, _) => self.family_taking(inputs)?,
        };
        let id = family.model_family_id.to_string();
        let terms = ranked.iter().position(|one| one.id == id).map_or(Vec::new(), |at| ranked.remove(at).matched_terms);
        let unavailable =
            terms.iter().filter(|term| method.is_none() && family.unavailable_terms.has(term)).cloned().collect();
        let (model_method, method_reason) = match method {
            Some(method) => (Some(family.method(&method).map(|_| method)?), MethodReason::RequestOverride),
            None => choose_method(family, &terms, inputs),
        };
        Ok(FamilyRoute {
            model_family_id: id,
            reason,
            matched_terms: terms,
            alternatives: ranked,
            model_method,
            method_reason,
            unavailable,
        })
    }

    fn family_with(&self, method: &str) -> Result<&ModelFamily> {
        self.model_families().find(|family| family.methods.contains_key(method)).ok_or_else(|| {
            let known = self.model_families().flat_map(|family| family.methods.keys().map(String::as_str));
            Error::usage(text!(
                "没有模型方法 `{method}`。{}",
                "unknown model method `{method}`. {}",
                suggestion(method, known)
            ))
        })
    }

    fn family_taking(&self, inputs: &Values) -> Result<(&ModelFamily, Reason)> {
        let taken = |family: &ModelFamily| {
            inputs
                .iter()
                .filter(|(name, value)| !value.is_none() && family.request_fields().any(|field| field == *name))
                .count()
        };
        let default = self.default_family()?;
        let best = self
            .model_families()
            .filter(|family| taken(family) > taken(default))
            .min_by_key(|family| Reverse(taken(family)));
        Ok(best.map_or((default, Reason::Default), |family| (family, Reason::InputsGiven)))
    }

    fn default_family(&self) -> Result<&ModelFamily> {
        match &self.settings.default_model_family {
            Some(id) => self.model_family(id),
            None => self.model_families().next().ok_or_else(|| {
                Error::usage(text!(
                    "目录中没有模型族。请在 model_specs/ 中添加一个。",
                    "the catalogue has no model family. Add one to model_specs/."
                ))
            }),
        }
    }
}

impl ModelFamily {
    pub fn method(&self, id: &str) -> Result<&Method> {
        self.methods.get(id).ok_or_else(|| {
            let help = suggestion(id, self.methods.keys().map(String::as_str));
            Error::usage(text!(
                "模型族 `{}` 没有方法 `{id}`。{}",
                "the model family `{}` has no method `{id}`. {}",
                self.model_family_id,
                help
            ))
        })
    }
}

fn choose_method(family: &ModelFamily, terms: &[String], inputs: &Values) -> (Option<String>, MethodReason) {
    let default = family.default_method.as_deref().or(family.methods.keys().next().map(String::as_str));
    let given = |name: &&str| inputs.get(*name).is_some_and(|value: &Value| !value.is_none());
    let matched = |method: &Method| -> usize {
        terms.iter().filter(|term| method.route_terms.has(term)).map(|term| term.chars().count()).sum()
    };
    let best = family.methods.iter().max_by_key(|(id, method)| {
        let required = method.required_request_fields.iter();
        let optional = method.optional_request_fields.iter();
        let complete = required.clone().all(|name| given(&name));
        let used = required.chain(optional).filter(given).count();
        (matched(method), used > 0 && complete, used, Some(id.as_str()) == default, Reverse(*id))
    });
    let reason = match best {
        Some((_, method)) if matched(method) > 0 => MethodReason::KeywordMatch,
        Some((id, _)) if Some(id.as_str()) != default => MethodReason::InputsGiven,
        _ => MethodReason::Default,
    };
    (best.map(|(id, _)| id.clone()), reason)
}

impl FamilyRoute {
    /// Why this family and method were chosen: a sentence each.
    pub fn explain(&self, language: Language) -> Vec<String> {
        let id = &self.model_family_id;
        let why = grounds(self.reason, &self.matched_terms, language);
        let mut lines = vec![text!("模型族 {id}：{why}", "Model family {id}: {why}")];
        lines.extend(self.alternatives.iter().map(|alternative| alternative.explain(language)));
        let unavailable = quoted(&self.unavailable, language);
        lines.extend(self.model_method.as_ref().map(|id| match self.method_reason {
            _ if !self.unavailable.is_empty() => {
                text!("方法：目录中没有{unavailable}", "Method: the catalogue lacks {unavailable}")
            }
            MethodReason::RequestOverride => text!("方法 {id}：由请求指定", "Method {id}: the request names it"),
            MethodReason::KeywordMatch => text!("方法 {id}：问题中提到了它", "Method {id}: the question names it"),
            MethodReason::InputsGiven => {
                text!("方法 {id}：它与所给的输入最相符", "Method {id}: it best fits the inputs given")
            }
            MethodReason::Default => text!("方法 {id}：该模型族的默认方法", "Method {id}: the family's default"),
        }));
        lines.iter().map(|line| line.get(language).to_owned()).collect()
    }
}
