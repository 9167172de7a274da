//! The node kinds that touch data, statistics, files and roles: one file each, and one row here.

mod inspect_dataset;
mod load_dataset;
mod monitor;
mod quality_gate;
mod render;
mod role;
mod run_model;
mod tool;

use lockgate_core::{Nodes, ROW_COUNT};

use crate::model::{METRIC_COUNT, PERIOD_COUNT};

/// Every built-in node kind and model method. A program adds its own with [`Nodes::with`].
pub fn nodes() -> Nodes {
    let kinds = [
        load_dataset::node(),
        inspect_dataset::node(),
        quality_gate::node(),
        run_model::node(),
        monitor::node(),
        role::node(),
        tool::node(),
        render::node(),
    ];
    let nodes =
        kinds.into_iter().fold(Nodes::default().counting(&[ROW_COUNT, PERIOD_COUNT, METRIC_COUNT]), Nodes::with);
    lockgate_stats::METHODS.iter().fold(nodes, |nodes, method| nodes.with_method(method.name, method.rows.dimensions))
}
