//! The pixels of a skeleton as branches between end points and junctions.

use std::array::from_fn;

use crate::algorithm::graph::Partition;
use crate::cpu::memory::{collected, filled, push};
use crate::interrupt;

/// Along z, y and x.
pub type Place = [i64; 3];
/// In place of an index.
pub const NONE: i64 = -1;

const PAIRS_BETWEEN_QUESTIONS: usize = 1 << 12;

#[derive(Default)]
pub struct Skeleton {
    /// For each pixel: its connected part, and its branch or else its junction. All count from 0, in
    /// the order of their first pixels. A pixel on its own has neither.
    pub parts: Vec<i64>,
    pub branches: Vec<i64>,
    pub junctions: Vec<i64>,
    /// For each branch: the pixels at its ends, which are the same in a loop.
    pub ends: Vec<[i64; 2]>,
    pub lengths: Vec<f64>,
}

/// Of pixels in row-major order. `sizes` are those of a pixel.
pub fn traced(places: &[Place], sizes: [f64; 3]) -> Skeleton {
    let (links, count) = (Links::between(places), places.len());
    let is_fork = |pixel: usize| links.of(pixel).len() > 2;
    let parts = links.groups(|_| true);
    let junctions = numbered(&links.groups(is_fork), is_fork);
    let branches = numbered(&links.groups(|pixel| !is_fork(pixel)), |pixel| {
        matches!(links.of(pixel).len(), 1 | 2)
    });
    let (mut ends, mut lengths) = (Vec::<[i64; 2]>::new(), Vec::new());
    for pixel in (0..count).filter(|&pixel| branches[pixel] != NONE) {
        let branch = branches[pixel] as usize;
        if branch == ends.len() {
            push(&mut ends, [pixel as i64, NONE]);
            push(&mut lengths, 0.0);
        }
    }
    let mut ends_found = filled(0, ends.len());
    for pixel in (0..count).filter(|&pixel| branches[pixel] != NONE) {
        let (branch, around) = (branches[pixel] as usize, links.of(pixel));
        let forks = around.iter().copied().filter(|&other| is_fork(other));
        for end in (around.len() == 1).then_some(pixel).into_iter().chain(forks) {
            ends[branch][ends_found[branch]] = end as i64;
            ends_found[branch] += 1;
        }
        for &other in around.iter().filter(|&&other| other > pixel || is_fork(other)) {
            let steps: [f64; 3] =
                from_fn(|axis| (places[other][axis] - places[pixel][axis]) as f64 * sizes[axis]);
            lengths[branch] += steps.iter().map(|step| step * step).sum::<f64>().sqrt();
        }
    }
    for [first, last] in &mut ends {
        (*first, *last) =
            if *last == NONE { (*first, *first) } else { (*first.min(last), *first.max(last)) };
    }
    Skeleton { parts: numbered(&parts, |_| true), branches, junctions, ends, lengths }
}

/// The groups of the chosen pixels, counted anew.
fn numbered(groups: &[usize], is_chosen: impl Fn(usize) -> bool) -> Vec<i64> {
    let (mut numbers, mut unused) = (filled(NONE, groups.len()), 0..);
    collected(groups.iter().enumerate().map(|(pixel, &group)| {
        if is_chosen(pixel) && numbers[group] == NONE {
            numbers[group] = unused.next().unwrap_or(NONE);
        }
        if is_chosen(pixel) { numbers[group] } else { NONE }
    }))
}

/// The pixels that each is linked to.
struct Links {
    starts: Vec<usize>,
    counts: Vec<u8>,
    others: Vec<usize>,
}

impl Links {
    /// Pixels that touch are linked, the nearest first, unless they are already joined within one
    /// 2 × 2 × 2 block. So a corner is no junction, and only a hole makes a loop.
    fn between(places: &[Place]) -> Self {
        let pairs = touching(places);
        let mut starts = filled(0, places.len() + 1);
        pairs.iter().flatten().flatten().for_each(|&pixel| starts[pixel + 1] += 1);
        (1..starts.len()).for_each(|pixel| starts[pixel] += starts[pixel - 1]);
        let (counts, others) = (filled(0, places.len()), filled(0, starts[places.len()]));
        let mut links = Self { starts, counts, others };
        let touch =
            |a: usize, b: usize| (0..3).all(|axis| (places[a][axis] - places[b][axis]).abs() <= 1);
        for (index, &[a, b]) in pairs.iter().flatten().enumerate() {
            if index % PAIRS_BETWEEN_QUESTIONS == 0 {
                interrupt::check();
            }
            let is_joined = links.of(a).iter().filter(|&&near| touch(near, b)).any(|&near| {
                let leads_on = |&next: &usize| touch(next, a) && links.of(next).contains(&b);
                links.of(near).contains(&b) || links.of(near).iter().any(leads_on)
            });
            if !is_joined {
                links.add(a, b);
                links.add(b, a);
            }
        }
        links
    }

    fn add(&mut self, pixel: usize, other: usize) {
        self.others[self.starts[pixel] + usize::from(self.counts[pixel])] = other;
        self.counts[pixel] += 1;
    }

    fn of(&self, pixel: usize) -> &[usize] {
        &self.others[self.starts[pixel]..][..self.counts[pixel].into()]
    }

    /// Each pixel's group, if only links between chosen pixels count.
    fn groups(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut groups = Partition::new(self.counts.len());
        for pixel in (0..self.counts.len()).filter(|&pixel| is_chosen(pixel)) {
            let earlier = self.of(pixel).iter().filter(|&&other| other < pixel && is_chosen(other));
            earlier.for_each(|&other| groups.unite(pixel, other));
        }
        groups.numbers()
    }
}

/// The pairs that share a face, those that share an edge, and those that share a corner.
fn touching(places: &[Place]) -> [Vec<[usize; 2]>; 3] {
    let mut pairs: [Vec<[usize; 2]>; 3] = Default::default();
    let is_stack = places.first().map(|place| place[0]) != places.last().map(|place| place[0]);
    let rows = [[0, 0], [0, 1], [1, -1], [1, 0], [1, 1]];
    for &[dz, dy] in &rows[..if is_stack { 5 } else { 2 }] {
        let mut next = 0;
        for (pixel, &[z, y, x]) in places.iter().enumerate() {
            while places.get(next).is_some_and(|&place| place < [z + dz, y + dy, x - 1]) {
                next += 1;
            }
            let near = (next..places.len()).take_while(|&at| places[at] <= [z + dz, y + dy, x + 1]);
            for other in near.filter(|&other| other > pixel) {
                let axes = dz + dy.abs() + (places[other][2] - x).abs();
                push(&mut pairs[axes as usize - 1], [pixel, other]);
            }
        }
    }
    pairs
}
