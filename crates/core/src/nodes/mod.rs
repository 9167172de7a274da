//! The node kinds that need nothing but the blackboard.

pub mod gate;
mod human_review;
mod route_model_family;
mod set;
pub mod workflow;

use crate::Node;

pub fn table() -> [Node; 5] {
    [set::node(), gate::node(), human_review::node(), workflow::node(), route_model_family::node()]
}
