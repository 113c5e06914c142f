//! Ordering things with one copy of one sort, since each further copy adds 2 kB to the download.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// A stable sort.
pub(crate) fn sorted_by<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().map(|item| (key(&item), Some(item))).collect();
    let order = order(items.len(), &|a, b| items[a].0.cmp(&items[b].0));
    order.into_iter().filter_map(|n| items[n].1.take()).collect()
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_unstable_by(|a, b| compare(*a, *b).then(a.cmp(b)));
    order
}

/// As `collect`, which would sort first.
pub(crate) fn map_of<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(pairs);
    map
}
