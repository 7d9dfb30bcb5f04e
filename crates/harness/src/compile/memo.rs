//! Work that is done once in a run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use crate::model::NotRun;

/// Works out each path's value once in a run, while other threads that want it wait.
pub(super) struct Memo<T>(Mutex<HashMap<PathBuf, Slot<T>>>);
type Slot<T> = Arc<OnceLock<Result<T, NotRun>>>;

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub(super) fn get(
        &self,
        key: &Path,
        work: impl FnOnce() -> Result<T, NotRun>,
    ) -> Result<T, NotRun> {
        let slot = self
            .0
            .lock()
            .expect("a worker panicked")
            .entry(key.to_owned())
            .or_default()
            .clone();
        slot.get_or_init(work).clone()
    }
}
