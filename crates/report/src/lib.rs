//! Report formats. It never knows how a figure was computed.

pub mod chart;
pub mod markdown;
pub mod workbook;
