//! The longest distance between two points, without trying the pairs that boxes rule out.

use std::array::from_fn;

use super::Point;
use crate::cpu::memory::{collected, push};
use crate::interrupt;

/// So few are quicker to try in pairs than to divide.
const FEW: usize = 24;

type Place = [f64; 3];

struct Group<'a> {
    places: &'a [Place],
    lowest: Place,
    highest: Place,
    /// Among the groups.
    halves: Option<[usize; 2]>,
}

/// `sizes` are those of a whole pixel.
pub fn distance(points: &[Point], sizes: [f64; 3]) -> f64 {
    let scaled = |point: &Point| from_fn(|axis| point[axis] as f64 * sizes[axis]);
    let (mut places, mut groups, mut best) =
        (collected(points.iter().map(scaled)), Vec::new(), 0.0);
    let all = divide(&mut places, &mut groups);
    search(&groups, [all, all], &mut best);
    best.sqrt() / 2.0
}

/// Returns the index of the group of all these places. One with halves lists none itself.
fn divide<'a>(places: &'a mut [Place], groups: &mut Vec<Group<'a>>) -> usize {
    let bound = |end: fn(f64, f64) -> f64| {
        places.iter().fold(places[0], |bound, place| from_fn(|axis| end(bound[axis], place[axis])))
    };
    let (lowest, highest): (Place, Place) = (bound(f64::min), bound(f64::max));
    let group = if places.len() <= FEW {
        Group { places, lowest, highest, halves: None }
    } else {
        let width = |axis: usize| highest[axis] - lowest[axis];
        let axis = (0..3).max_by(|&a, &b| width(a).total_cmp(&width(b))).unwrap_or(0);
        let middle = places.len() / 2;
        places.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis]));
        let (low, high) = places.split_at_mut(middle);
        let halves = Some([divide(low, groups), divide(high, groups)]);
        Group { places: &[], lowest, highest, halves }
    };
    push(groups, group);
    groups.len() - 1
}

fn squared(steps: Place) -> f64 {
    steps[0] * steps[0] + steps[1] * steps[1] + steps[2] * steps[2]
}

/// No pair of the two groups is farther apart than the square root of this.
fn bound(a: &Group, b: &Group) -> f64 {
    squared(from_fn(|axis| {
        (a.highest[axis] - b.lowest[axis]).max(b.highest[axis] - a.lowest[axis])
    }))
}

fn search(groups: &[Group], [first, second]: [usize; 2], best: &mut f64) {
    let (a, b) = (&groups[first], &groups[second]);
    if bound(a, b) <= *best {
        return;
    }
    match (a.halves, b.halves) {
        (Some([low, high]), _) if first == second => {
            for pair in [[low, high], [low, low], [high, high]] {
                search(groups, pair, best);
            }
        }
        (Some(mut halves), _) => {
            if bound(&groups[halves[0]], b) < bound(&groups[halves[1]], b) {
                halves.reverse();
            }
            halves.into_iter().for_each(|half| search(groups, [second, half], best));
        }
        (None, Some(_)) => search(groups, [second, first], best),
        (None, None) => {
            interrupt::check();
            for one in a.places {
                for other in b.places {
                    *best = best.max(squared(from_fn(|axis| one[axis] - other[axis])));
                }
            }
        }
    }
}
