//! Haralick's features, from how often two grey levels lie side by side in an object.

use std::sync::LazyLock;

use crate::cpu::memory::filled;
use crate::cpu::regions::filled_in_chunks;
use crate::cpu::threads;

pub const NAMES: [&str; 14] = [
    "asm",
    "contrast",
    "dissimilarity",
    "homogeneity",
    "correlation",
    "variance",
    "entropy",
    "sum_average",
    "sum_variance",
    "sum_entropy",
    "difference_variance",
    "difference_entropy",
    "information_correlation_1",
    "information_correlation_2",
];
pub type Features = [f64; NAMES.len()];

const OBJECTS_A_TASK: usize = 64;
/// In pixels of a simple pass.
const WORK_PER_CELL: usize = 32;

/// Most counts are small, and a logarithm is slow.
static SMALL_ENTROPY_TERMS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    (0..1024).map(|count| count as f64 * libm::log(count.max(1) as f64)).collect()
});

fn entropy_term(count: u64) -> f64 {
    let known = SMALL_ENTROPY_TERMS.get(count as usize).copied();
    known.unwrap_or_else(|| count as f64 * libm::log(count as f64))
}

/// Each cell is `(object * levels + lower) * levels + higher` with its count, in rising order. A pair
/// counts in both directions. An object without pairs gets NaN.
pub fn features(cells: &[[u64; 2]], objects: usize, levels: usize) -> Vec<Features> {
    let (threads, size) = (threads::count_for(WORK_PER_CELL * cells.len()), levels * levels);
    let start = |object: usize| cells.partition_point(|cell| cell[0] < (object * size) as u64);
    filled_in_chunks(threads, [f64::NAN; NAMES.len()], objects, OBJECTS_A_TASK, |first, rows| {
        let own = &cells[start(first)..start(first + rows.len())];
        let mut margins = filled(0, 4 * levels);
        for object in own.chunk_by(|a, b| a[0] / size as u64 == b[0] / size as u64) {
            margins.fill(0);
            rows[object[0][0] as usize / size - first] = of_object(object, levels, &mut margins);
        }
    })
}

/// The mean, variance and entropy of the index in a histogram.
fn described(counts: &[u64], total: f64) -> [f64; 3] {
    let used = || counts.iter().zip(0..).filter(|&(&count, _)| count > 0);
    let mean = used().map(|(&count, at)| count as f64 * f64::from(at)).sum::<f64>() / total;
    let spread = used().map(|(&count, at)| count as f64 * square(f64::from(at) - mean));
    let terms: f64 = used().map(|(&count, _)| entropy_term(count)).sum();
    [mean, spread.sum::<f64>() / total, entropy_of(terms, total)]
}

fn square(value: f64) -> f64 {
    value * value
}

fn entropy_of(terms: f64, total: f64) -> f64 {
    ((entropy_term(total as u64) - terms) / total).max(0.0)
}

fn of_object(cells: &[[u64; 2]], levels: usize, margins: &mut [u64]) -> Features {
    let (singles, rest) = margins.split_at_mut(levels);
    let (differences, sums) = rest.split_at_mut(levels);
    let (mut total, mut squares, mut terms) = (0.0, 0.0, 0.0);
    for &[cell, count] in cells {
        let (lower, higher) = (cell as usize / levels % levels, cell as usize % levels);
        let (entry, entries) = if lower == higher { (2 * count, 1.0) } else { (count, 2.0) };
        squares += entries * square(entry as f64);
        terms += entries * entropy_term(entry);
        total += 2.0 * count as f64;
        singles[lower] += count;
        singles[higher] += count;
        differences[higher.abs_diff(lower)] += 2 * count;
        sums[higher + lower] += 2 * count;
    }
    let ([_, variance, single_entropy], entropy) =
        (described(singles, total), entropy_of(terms, total));
    let [dissimilarity, difference_variance, difference_entropy] = described(differences, total);
    let [sum_average, sum_variance, sum_entropy] = described(sums, total);
    let contrast = difference_variance + square(dissimilarity);
    let closeness = |(&count, at): (&u64, u32)| count as f64 / (1.0 + square(f64::from(at)));
    let shared = (2.0 * single_entropy - entropy).max(0.0);
    [
        squares / square(total),
        contrast,
        dissimilarity,
        differences.iter().zip(0..).map(closeness).sum::<f64>() / total,
        if variance > 0.0 { 1.0 - contrast / (2.0 * variance) } else { 1.0 },
        variance,
        entropy,
        sum_average,
        sum_variance,
        sum_entropy,
        difference_variance,
        difference_entropy,
        if single_entropy > 0.0 { -shared / single_entropy } else { 0.0 },
        (-libm::expm1(-2.0 * shared)).sqrt(),
    ]
}
