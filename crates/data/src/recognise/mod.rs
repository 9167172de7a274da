//! Steps two and three: finding each table in a sheet, and telling what its rows and columns are.

mod header;
mod layout;
mod measures;
mod roles;
mod titles;

pub use header::{Header, holds_codes, is_measured, locate};
pub use layout::{Layout, Surroundings, layouts};
pub use measures::Measure;
pub use titles::{Titles, period_in};
