//! Report formats. It never knows how a figure was computed.

pub mod markdown;
