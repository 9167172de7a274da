//! Which rows of a frame make up another.

use std::rc::Rc;

/// For each new row, the old row that it takes, or none for a blank. A long query holds many, so each takes four bytes.
#[derive(Clone)]
pub struct Picks(Rc<[u32]>);

const NONE: u32 = u32::MAX;

impl Picks {
    #[inline]
    pub fn get(&self, row: usize) -> Option<usize> {
        Some(self.0[row]).filter(|old| *old != NONE).map(|old| old as usize)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl FromIterator<Option<usize>> for Picks {
    fn from_iter<I: IntoIterator<Item = Option<usize>>>(rows: I) -> Picks {
        Picks(rows.into_iter().map(|old| old.and_then(|old| old.try_into().ok()).unwrap_or(NONE)).collect())
    }
}

impl From<Vec<Option<usize>>> for Picks {
    fn from(rows: Vec<Option<usize>>) -> Picks {
        rows.into_iter().collect()
    }
}
