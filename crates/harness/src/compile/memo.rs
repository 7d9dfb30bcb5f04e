//! Work that is done once in a run.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use super::cache::hash;
use crate::model::NotRun;

/// Works out each key's value once in a run, while other threads that want it wait.
pub(super) struct Memo<T>(Mutex<HashMap<u64, Slot<T>>>);
type Slot<T> = Arc<OnceLock<Result<T, NotRun>>>;

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub(super) fn get(
        &self,
        key: impl Hash,
        work: impl FnOnce() -> Result<T, NotRun>,
    ) -> Result<T, NotRun> {
        let mut slots = self.0.lock().expect("a worker panicked");
        let slot = slots.entry(hash(key)).or_default().clone();
        drop(slots);
        slot.get_or_init(work).clone()
    }
}
