use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Field, Name, Names};
use crate::source::At;
use crate::{Shape, Text, Values};

/// A file in `model_specs/`: what a family of methods needs before it may run.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelFamily {
    /// The name that the input `model_family_id` takes.
    pub model_family_id: Name,
    #[serde(default)]
    pub name: Text,
    #[serde(default)]
    pub description: Text,
    /// A question that holds one of these is routed to this family.
    #[serde(default)]
    pub route_terms: Names,
    /// Methods of this family that the catalogue lacks. Naming one stops the run, so that none is swapped in.
    #[serde(default)]
    pub unavailable_terms: Names,
    /// A term does not count inside one of these.
    #[serde(default)]
    pub ignore_phrases: Names,
    /// Among the families that a question matches, the highest wins.
    #[serde(default)]
    pub priority: i32,
    /// The types of its request fields.
    #[serde(default)]
    pub fields: IndexMap<String, Field>,
    #[serde(default)]
    pub required_request_fields: Names,
    #[serde(default)]
    pub optional_request_fields: Names,
    /// The gate closes below any of these counts.
    #[serde(default)]
    pub minimum_shape: Shape,
    /// The report warns below any of these counts.
    #[serde(default)]
    pub warn_below: Shape,
    /// The method to use when nothing picks another. The default is the first.
    pub default_method: Option<Name>,
    #[serde(default)]
    pub methods: IndexMap<String, Method>,
    /// A template that states a result in a few sentences. It reads `result`.
    #[serde(default)]
    pub finding: Text,
    /// What no result of this family shows.
    #[serde(default)]
    pub limits: Vec<Text>,
    #[serde(skip)]
    pub(crate) at: At,
}

/// What one method adds to its family's contract.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Method {
    pub name: Text,
    /// How it works, for the report.
    pub description: Text,
    /// A question that holds one of these is routed to this method.
    pub route_terms: Names,
    pub required_request_fields: Names,
    pub optional_request_fields: Names,
    /// Values for request fields that are not given.
    pub defaults: Values,
    pub minimum_shape: Shape,
    pub warn_below: Shape,
    /// Replaces the family's `finding`.
    pub finding: Text,
    pub limits: Vec<Text>,
}

impl ModelFamily {
    /// Every term that routes a question to it.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        let of_methods = self.methods.values().flat_map(|method| method.route_terms.iter());
        self.route_terms.iter().chain(self.unavailable_terms.iter()).chain(of_methods)
    }

    /// Every request field of the family or of one of its methods. A name may come more than once.
    pub fn request_fields(&self) -> impl Iterator<Item = &str> {
        let of_methods = self.methods.values().flat_map(|m| [&m.required_request_fields, &m.optional_request_fields]);
        [&self.required_request_fields, &self.optional_request_fields]
            .into_iter()
            .chain(of_methods)
            .flat_map(Names::iter)
    }
}
