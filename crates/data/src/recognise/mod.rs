//! Steps two and three: finding each table in a sheet, and telling what its rows and columns are.

mod dating;
mod header;
mod layout;
mod measures;
mod roles;
mod titles;
mod two_times;

pub use dating::{closing_period, issue_in, period_in};
pub use header::{Header, holds_codes, is_measured, locate, start_of_uneven_neighbour};
pub use layout::{Layout, Surroundings, layouts};
pub use measures::Measure;
pub use titles::{Titles, metric_in};
