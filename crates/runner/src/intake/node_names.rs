//! The node kinds whose steps decide what a request must bring.

pub const INSPECT_DATASET: &str = "inspect_dataset";
pub const LOAD_DATASET: &str = "load_dataset";
pub const LOAD_TABLE: &str = "load_table";
pub const QUALITY_GATE: &str = "quality_gate";
pub const QUERY: &str = "query";
pub const REFLECT: &str = "reflect";
pub const RENDER: &str = "render";
pub const ROLE: &str = "role";
pub const RUN_MODEL: &str = "run_model";
