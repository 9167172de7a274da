//! The evidence check, and report formats. It never knows how a figure was computed.

mod chart;
pub mod evidence;
mod html;
pub mod markdown;
mod report;
mod word;
pub mod workbook;

pub use report::{File, Report};
