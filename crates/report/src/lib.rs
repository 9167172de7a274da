//! Report formats. It never knows how a figure was computed.

mod chart;
mod html;
pub mod markdown;
pub mod marked;
pub mod printed;
mod report;
mod word;
pub mod workbook;

pub use html::restamped;
pub use report::{File, Report};

/// The quickest. A higher one saves a few kilobytes of a report, and none in the store, which compresses them again.
const ZIP_LEVEL: u8 = 1;
