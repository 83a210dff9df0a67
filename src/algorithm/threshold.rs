//! Automatic thresholds.

use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::Backend;
use crate::primitive::map::Operand;
use crate::primitive::map::operator::Operator;

/// 1 where the image is above Otsu's level, which never leaves the device.
pub fn otsu(backend: &dyn Backend, image: &Image, dtype: DType) -> Result<Image> {
    if image.shape.pixels() == 0 {
        return backend.zeros(dtype, image.shape);
    }
    let level = backend.otsu_level(image)?;
    super::convert::combine(backend, Operator::Greater, image, Operand::Image(&level), dtype)
}

/// The last bin of each class but the last, for the classes that differ most in Otsu's sense. There
/// must be as many bins as classes, and none may be empty. The lowest bins win a tie.
pub fn best_classes(counts: &[f64], values: &[f64], classes: usize) -> Vec<usize> {
    let (mut totals, bins) = (vec![[0.0; 2]], counts.len());
    for (count, value) in counts.iter().zip(values) {
        let [pixels, sum] = totals[totals.len() - 1];
        totals.push([pixels + count, sum + count * (value - values[0])]);
    }
    let worth = |start: usize, end: usize| {
        let sum = totals[end][1] - totals[start][1];
        sum * sum / (totals[end][0] - totals[start][0])
    };
    // For the bins before each end: what they are worth at best, and where their last class starts.
    let mut best: Vec<f64> = (0..=bins).map(|end| worth(0, end)).collect();
    let mut starts = Vec::new();
    for earlier in 1..classes {
        let (mut better, mut start_of) = (best.clone(), vec![0; bins + 1]);
        // A later end has no earlier start, so the middle end divides the search.
        let first_end = if earlier + 1 == classes { bins } else { earlier + 1 };
        let mut left = vec![(first_end..bins + 1, earlier..bins)];
        while let Some((ends, candidates)) = left.pop() {
            if ends.is_empty() {
                continue;
            }
            let end = ends.start.midpoint(ends.end - 1);
            let tried = (candidates.start..candidates.end.min(end)).rev();
            let tried = tried.map(|start| (best[start] + worth(start, end), start));
            (better[end], start_of[end]) =
                tried.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a class has a bin");
            left.push((ends.start..end, candidates.start..start_of[end] + 1));
            left.push((end + 1..ends.end, start_of[end]..candidates.end));
        }
        best = better;
        starts.push(start_of);
    }
    let ends = starts.iter().rev().scan(bins, |end, start_of| {
        *end = start_of[*end];
        Some(*end - 1)
    });
    ends.collect::<Vec<_>>().into_iter().rev().collect()
}
