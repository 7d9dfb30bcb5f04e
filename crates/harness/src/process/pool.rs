//! Spreads work over the workers. Results never depend on how many there are.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::Result;

use super::Worker;

pub(crate) struct Pool {
    workers: Vec<Worker>,
}

impl Pool {
    const MAX_WORKERS: usize = 256;

    /// A pool of `size` workers, or one for each core.
    pub(crate) fn new(scratch: &Path, size: Option<NonZeroUsize>) -> Result<Self> {
        let size = size
            .or(thread::available_parallelism().ok())
            .map_or(1, usize::from);
        let workers =
            (0..size.min(Self::MAX_WORKERS)).map(|i| Worker::new(scratch.join(i.to_string())));
        Ok(Self {
            workers: workers.collect::<Result<_>>()?,
        })
    }

    pub(crate) fn size(&self) -> usize {
        self.workers.len()
    }

    /// A worker that has the machine to itself.
    pub(crate) fn alone(&mut self) -> &mut Worker {
        &mut self.workers[0]
    }

    pub(crate) fn map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Vec<R> {
        let end = AtomicUsize::new(items.len());
        let results = self.spread(&end, |worker, index| Some(work(worker, &items[index])));
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// The lowest index below `count` for which `work` finds something, and what it found.
    pub(crate) fn find_first<R: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Option<R> + Sync,
    ) -> Option<(usize, R)> {
        let end = AtomicUsize::new(count);
        let found = self.spread(&end, |worker, index| {
            let found = work(worker, index)?;
            end.fetch_min(index, Relaxed);
            Some(found)
        });
        found.into_iter().next()
    }

    /// The results in order, up to and with the first that `is_last`.
    pub(crate) fn map_until<R: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> R + Sync,
        is_last: impl Fn(&R) -> bool + Sync,
    ) -> Vec<R> {
        let end = AtomicUsize::new(count);
        let mut results = self.spread(&end, |worker, index| {
            let result = work(worker, index);
            if is_last(&result) {
                end.fetch_min(index + 1, Relaxed);
            }
            Some(result)
        });
        results.truncate(end.into_inner());
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Hands out the indices below `end` in order, and returns the results in that order.
    fn spread<R: Send>(
        &mut self,
        end: &AtomicUsize,
        work: impl Fn(&mut Worker, usize) -> Option<R> + Sync,
    ) -> Vec<(usize, R)> {
        let next = AtomicUsize::new(0);
        let take_work = |worker: &mut Worker| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let indices = indices.take_while(|&index| index < end.load(Relaxed));
            indices
                .filter_map(|index| Some((index, work(worker, index)?)))
                .collect::<Vec<_>>()
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let workers = self.workers.iter_mut().take(end.load(Relaxed));
            let threads: Vec<_> = workers
                .map(|worker| scope.spawn(|| take_work(worker)))
                .collect();
            threads
                .into_iter()
                .flat_map(|take_work| take_work.join().expect("a worker panicked"))
                .collect()
        });
        results.sort_unstable_by_key(|&(index, _)| index);
        results
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_first_find_is_the_lowest_even_when_a_later_one_is_quicker() {
        let scratch = tempfile::tempdir().unwrap();
        for size in [1, 2, 8] {
            let mut pool = Pool::new(scratch.path(), NonZeroUsize::new(size)).unwrap();
            let found = pool.find_first(100, |_, index| {
                thread::sleep(Duration::from_millis(if index == 5 { 30 } else { 0 }));
                (index >= 5).then_some(index * 10)
            });
            assert_eq!(found, Some((5, 50)));
        }
    }
}
