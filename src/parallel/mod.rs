//! Work on several items at once, in the current thread pool.

use parking_lot::Mutex;
use rayon::prelude::*;

/// The result of `work` on each item, in order.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> impl Iterator<Item = R> {
    let results = Vec::from_iter(items.iter().map(|_| Mutex::new(None)));
    for_each_index(items.len(), &|index| *results[index].lock() = Some(work(&items[index])));
    results.into_iter().filter_map(Mutex::into_inner)
}

/// It is not generic, because each instance of a parallel iterator adds much to the time that `judge` takes to compile.
fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}
