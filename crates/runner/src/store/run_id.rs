//! A run's id: the date, then fifty bits in letters and digits that are not mistaken for each other.

use std::hash::{BuildHasher, RandomState};

use jiff::Timestamp;
use lockgate_core::log::Blob;

use crate::clock::local_time;

const ALPHABET: &[u8] = b"0123456789abcdefghjkmnpqrstvwxyz";

fn spelt(date: &str, bits: u64) -> String {
    let tail: String = (0..10).map(|place| char::from(ALPHABET[(bits >> (5 * place)) as usize % 32])).collect();
    format!("{date}-{tail}")
}

pub fn random() -> String {
    let now = Timestamp::now();
    // The standard library's hash keys come from the system, so processes that start together still differ.
    spelt(&local_time(now).strftime("%Y%m%d").to_string(), RandomState::new().hash_one(now))
}

/// Whether it starts as every random id does.
pub fn is_dated(id: &str) -> bool {
    id.split_once('-').is_some_and(|(date, _)| date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()))
}

/// An id with the date of `batch_id`, which is the same whenever `request` is.
pub fn in_batch(batch_id: &str, request: &str) -> String {
    let hashed = Blob::new(format!("{batch_id} {request}").into_bytes());
    let bits = u64::from_str_radix(&hashed.hash()[..16], 16).unwrap_or_default();
    spelt(batch_id.split('-').next().unwrap_or_default(), bits)
}

/// The id that an idempotency key stands for. A request may be sent again on another day, so only a key that starts
/// with a date gives an id with one.
pub fn of_key(owner: Option<&str>, key: &str) -> String {
    if is_dated(key) {
        return in_batch(key, &serde_json::json!(owner).to_string());
    }
    format!("key-{}", &Blob::new(serde_json::json!([owner, key]).to_string().into_bytes()).hash()[..20])
}
