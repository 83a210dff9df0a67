//! Work on objects as points and nodes.

use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::cpu::memory::{collected, push};
use crate::cpu::threads;
use crate::interrupt;

const CENTRES_A_TASK: usize = 16;
/// In pixels of a simple pass.
const WORK_PER_CENTRE: usize = 4096;
/// Each of these might be near all points, where those before them were near few.
const MOST_CENTRES_AT_RISK: usize = 256;

/// Nodes in groups that can be joined.
pub struct Partition(Vec<usize>);

impl Partition {
    pub fn new(nodes: usize) -> Self {
        Self(collected(0..nodes))
    }

    fn root(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    pub fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// Each node's group, counted from 0 in the order of the groups' first nodes.
    pub fn numbers(mut self) -> Vec<usize> {
        let mut groups = 0..;
        for node in 0..self.0.len() {
            // A parent comes first, so its entry is a number already.
            let parent = self.0[node];
            self.0[node] = if parent == node { groups.next().unwrap_or(0) } else { self.0[parent] };
        }
        self.0
    }
}

/// Points that are not finite are never found, and find nothing.
pub struct Points(RTree<GeomWithData<[f64; 3], usize>>);

fn is_finite(point: &[f64; 3]) -> bool {
    point.iter().all(|coordinate| coordinate.abs() < 1e100)
}

impl Points {
    pub fn new(points: &[[f64; 3]]) -> Self {
        let known = points.iter().zip(0..).filter(|(point, _)| is_finite(point));
        Self(RTree::bulk_load(collected(
            known.map(|(&point, index)| GeomWithData::new(point, index)),
        )))
    }

    /// Pairs of a centre and a point [`Self::near`] it, for the centres from the first on until there
    /// are about `enough`; and how many centres that took.
    pub fn pairs(
        &self,
        centres: &[[f64; 3]],
        count: usize,
        reach: f64,
        enough: usize,
    ) -> (Vec<[usize; 2]>, usize) {
        let (mut pairs, mut done) = (Vec::new(), 0);
        while done < centres.len() && pairs.len() < enough {
            // As many centres as are sure to fit, or as seem to by those so far.
            let safe = (enough - pairs.len()).div_ceil(count.min(self.0.size()).max(1));
            let likely = (enough - pairs.len()) / (pairs.len() / done.max(1) + 1);
            let batch =
                safe.max(likely.min(done).min(MOST_CENTRES_AT_RISK)).min(centres.len() - done);
            let threads = threads::count_for(WORK_PER_CENTRE * batch);
            let parts = threads::map(threads, batch.div_ceil(CENTRES_A_TASK), |task| {
                let part =
                    threads::nth_range(task, CENTRES_A_TASK, batch).map(|index| done + index);
                let pairs_of = |centre| {
                    self.near(centres[centre], count, reach)
                        .into_iter()
                        .map(move |point| [centre, point])
                };
                collected(part.flat_map(pairs_of))
            });
            parts.into_iter().flatten().for_each(|pair| push(&mut pairs, pair));
            done += batch;
        }
        (pairs, done)
    }

    /// The indices of up to `count` points within `reach`: the nearest, and of equal ones the first.
    pub fn near(&self, centre: [f64; 3], count: usize, reach: f64) -> Vec<usize> {
        interrupt::check();
        if !is_finite(&centre) || count == 0 {
            return Vec::new();
        }
        if count >= self.0.size() {
            let mut all: Vec<_> = self
                .0
                .locate_within_distance(centre, reach * reach)
                .map(|point| point.data)
                .collect();
            all.sort_unstable();
            return all;
        }
        let mut found: Vec<(f64, usize)> = Vec::new();
        for (point, square) in self.0.nearest_neighbor_iter_with_distance_2(centre) {
            if square > reach * reach || found.get(count - 1).is_some_and(|last| square > last.0) {
                break;
            }
            found.push((square, point.data));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().take(count).map(|(_, index)| index).collect()
    }
}

/// Whether each point stays, if it goes when an earlier one that stays is closer than `distance`.
pub fn spaced_out(points: &[[f64; 3]], distance: f64) -> Vec<bool> {
    let (tree, mut stays) = (Points::new(points), vec![true; points.len()]);
    for (index, &point) in points.iter().enumerate() {
        if stays[index] {
            let close = tree.near(point, usize::MAX, distance * (1.0 - 1e-9));
            close.into_iter().filter(|&other| other > index).for_each(|other| stays[other] = false);
        }
    }
    stays
}
