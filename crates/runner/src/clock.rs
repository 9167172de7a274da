//! The time on this machine's clock.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

/// The usual way to find it lists the whole database of zones, which would be a tenth of a short run's time.
static ZONE: LazyLock<TimeZone> = LazyLock::new(|| {
    let own = std::env::var_os("TZ").is_none().then(|| std::fs::read("/etc/localtime").ok()).flatten();
    own.and_then(|own| TimeZone::tzif("local", &own).ok()).unwrap_or_else(TimeZone::system)
});

pub fn local_time(at: Timestamp) -> ZonedDateTime {
    ZonedDateTime::new(at, ZONE.clone())
}

pub fn this_year() -> i64 {
    local_time(Timestamp::now()).year().into()
}
