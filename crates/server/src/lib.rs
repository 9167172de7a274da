//! Lockgate for those who do not use a terminal: pages for people, a JSON API and an MCP server for programs.

mod api;
mod body;
mod connections;
mod deadlines;
mod desk;
mod disk;
mod download;
mod guard;
mod hooks;
mod live_catalog;
mod mcp;
mod pages;
mod pool;
mod refusal;
mod room;
mod schedules;
mod serve;
mod shelf;
mod submission;
mod tokens;

pub use live_catalog::LiveCatalog;
pub use mcp::serve_mcp;
pub use pages::run_as_one_file;
pub use serve::{Server, Settings, Wake};
pub use tokens::{Grant, Holder, Tokens};
