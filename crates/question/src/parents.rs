//! A question about a parent, such as a prefecture, and about none of its members.

use lockgate_core::job::{Job, Origin};
use lockgate_core::spec::FieldType;
use lockgate_core::{Catalog, text};

use super::assign::{Reading, Slot};
use super::{Meaning, Mention};
use crate::direct::{Table, parent_of, parents_named};

impl Reading<'_> {
    pub(super) fn is_a_parent(&self, words: &str) -> bool {
        self.panel.is_some_and(|panel| panel.entities.iter().any(|entity| parent_of(entity) == Some(words)))
    }

    /// Gives it to the input that takes one, if it is the only place that is named.
    pub(super) fn take_parent(&mut self, slots: &[Slot], open: &mut Vec<Mention>) {
        let Some(&(name, _)) = slots.iter().find(|(_, field)| field.kind == FieldType::Parent) else { return };
        let is_a_place = |mention: &Mention| matches!(mention.meaning, Meaning::Entities(_) | Meaning::UnknownEntity);
        let is_given = |&(name, field): &Slot| {
            let given = self.job.inputs.get(name);
            given.is_some_and(|value| {
                field.kind == FieldType::Parent || field.kind == FieldType::Entity && !value.is_none()
            })
        };
        let mut named = open.iter().filter(|mention| is_a_place(mention)).map(|own| self.question.words(&own.tokens));
        let Some(words) = named.next().filter(|first| named.all(|other| other == *first)) else { return };
        let is_an_entity = open.iter().any(|mention| matches!(mention.meaning, Meaning::Entities(_)));
        if self.is_a_parent(words) && !is_an_entity && !slots.iter().any(is_given) {
            self.job.set_input(name, words.into(), Origin::Question { words: words.to_owned() });
            open.retain(|mention| !is_a_place(mention));
        }
    }
}

/// Stops at a parent that no input has taken, unless it only says where the entity in focus lies.
pub fn stop_at_unused(catalog: &Catalog, job: &mut Job, table: &Table) {
    let words_of = |kind: FieldType| -> Vec<String> {
        let own = job.inputs.iter().filter(|(name, _)| catalog.input_on(&job.route, name).kind == kind);
        own.map(|(_, value)| value.preview(500)).collect()
    };
    let mut used = words_of(FieldType::Parent);
    // Where others are compared, even its own parent may say which.
    let compares =
        super::assign::slots(catalog, job).unwrap_or_default().iter().any(|(_, own)| own.kind == FieldType::Entities);
    let focus = words_of(FieldType::Entity).into_iter().filter_map(|code| table.panel.entity(&code));
    used.extend(focus.filter(|_| !compares).filter_map(|at| parent_of(&table.panel.entities[at])).map(str::to_owned));
    if let Some(name) = parents_named(&job.question, table).into_iter().find(|name| !used.contains(name)) {
        let noun = table.noun();
        let reason = text!(
            "本项分析用不上问题中的“{name}”，照做就会答非所问。请删去它，或写出所指的各{}",
            "this analysis has no use for “{name}” in the question, and would answer another one. Leave it out, or name each {} that is meant",
            noun
        );
        job.reading.close(reason.get(job.language));
    }
}
