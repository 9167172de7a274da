//! A question about a parent, such as a prefecture, and about none of its members.

use lockgate_core::job::Origin;
use lockgate_core::spec::FieldType;

use super::assign::{Reading, Slot};
use super::{Meaning, Mention};
use crate::direct::parent_of;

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
