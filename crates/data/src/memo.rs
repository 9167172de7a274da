//! What has been worked out from a panel, kept for the next run of a batch or the next claim of a draft.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Once it holds so many numbers, it starts afresh.
const MOST_NUMBERS: usize = 4 << 20;

pub struct Memo<K, V>(Mutex<Known<K, V>>);

struct Known<K, V> {
    values: HashMap<K, Arc<OnceLock<V>>>,
    numbers: usize,
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// `numbers` is how large the value is. Threads that want the same one wait for the first of them.
    pub fn get(&self, key: K, numbers: usize, work_out: impl FnOnce() -> V) -> V {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.values.contains_key(&key) {
            if known.numbers + numbers > MOST_NUMBERS {
                *known = Known { values: HashMap::new(), numbers: 0 };
            }
            known.numbers += numbers;
        }
        let cell = known.values.entry(key).or_default().clone();
        drop(known);
        cell.get_or_init(work_out).clone()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::new(Known { values: HashMap::new(), numbers: 0 }))
    }
}

/// A panel is copied in order to be changed, so the copy knows nothing.
impl<K, V> Clone for Memo<K, V> {
    fn clone(&self) -> Self {
        Memo::default()
    }
}

impl<K, V> fmt::Debug for Memo<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Memo")
    }
}
