//! The engine of Lockgate: a catalogue, a router, gates, and an executor that leaves a trace.
//!
//! Routing and gates are pure functions of a [`Catalog`], so a test of either needs no mock:
//!
//! ```
//! # use lockgate_core::{Catalog, Language};
//! # let folder = tempfile::tempdir()?;
//! # for (path, text) in [
//! #     ("lockgate.yaml", "default_workflow: overview\nvocabulary: {entity: shop}"),
//! #     ("workflows/overview.yaml", "workflow_id: overview\nsteps: []"),
//! #     ("workflows/refund.yaml", "workflow_id: refund\ntrigger_phrases: [refund]\nsteps: []"),
//! #     ("model_specs/trial.yaml", "model_family_id: trial\nminimum_shape: {shop_count: 8}"),
//! # ] {
//! #     let path = folder.path().join(path);
//! #     std::fs::create_dir_all(path.parent().unwrap())?;
//! #     std::fs::write(path, text)?;
//! # }
//! let catalog = Catalog::load(&folder)?;
//! assert_eq!(catalog.route("Where are my refunds?").workflow_id, "refund");
//!
//! let verdict = catalog.quality_gate(&catalog.contract("trial", None)?, [("shop_count", 3)], &[], Language::En);
//! assert_eq!(verdict.reasons, ["5 shops short of 8 (have 3)"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A node is a plain function from [`State`] to [`State`], and one row in the table of [`Nodes`]:
//!
//! ```
//! use lockgate_core::{Engine, Node, Nodes, Request, Result, State, Status};
//!
//! fn double(mut state: State) -> Result<State> {
//!     let n: i64 = state.argument("n").parse()?;
//!     state.note(format!("Doubled {n}"));
//!     Ok(state.write(n * 2))
//! }
//!
//! const WORKFLOW: &str = r#"
//! workflow_id: twice
//! required_inputs: [n]
//! outputs: [answer]
//! steps:
//!   - {id: answer, node: double, with: {n: "{{ input.n }}"}}
//! "#;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<()> {
//! let nodes = Nodes::default().with(Node::new("double", double));
//! let engine = Engine::new([("workflows/twice.yaml", WORKFLOW)].into_iter().collect(), &nodes)?;
//! let run = engine.run(Request::new("go").input("n", 21)).await?;
//!
//! assert_eq!(run.status(), Status::Succeeded);
//! assert_eq!(run.outputs["answer"], 42);
//! assert_eq!(run.trace.last().unwrap().details().notes, ["Doubled 21"]);
//! # Ok(())
//! # }
//! ```

pub mod blackboard;
pub mod call;
pub mod catalog;
pub mod check;
pub mod coverage;
pub mod data;
mod dates;
pub mod diagnostic;
pub mod downloads;
mod editor_schema;
pub mod encoding;
mod engine;
mod error;
pub mod exact;
pub mod execute;
pub mod expr;
mod fact;
pub mod gate;
pub mod job;
pub mod language;
mod limits;
mod list;
pub mod log;
mod long_map;
pub mod node;
mod nodes;
pub mod numerals;
pub mod period;
pub mod phrases;
mod plan;
mod record;
mod request;
pub mod review;
pub mod route;
pub mod shell;
pub mod shown;
mod source;
pub mod spec;
pub mod state;
pub mod suggest;
mod threads;
pub mod trace;
pub mod trigger;
mod value;
pub mod words;

// What nearly every program needs. The rest is in the modules.
pub use blackboard::Status;
pub use catalog::Catalog;
pub use engine::Engine;
pub use error::{Error, Result};
pub use fact::Fact;
pub use language::{Language, Text};
pub use node::{Node, Nodes};
pub use plan::{diagram, outline};
pub use request::Request;
pub use state::State;
pub use value::{Handle, Value, Values};
