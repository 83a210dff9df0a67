//! Otsu's choice of a threshold. `kernels/histogram.cl` makes the same choice on a GPU.
//!
//! A few hot or dead pixels can stretch the range until all others share a bin or two. Those
//! others, the bulk, are then counted again over their own range.

use ethnum::U256;

use super::histogram::Binning;
use crate::dtype::DType;
use crate::image::Extremes;

pub const BINS: usize = 256;
/// At each end, one of this many pixels may be an outlier.
pub const PIXELS_PER_OUTLIER: u64 = 1000;
/// Fewer pixels than this have no outliers.
pub const FEWEST_PIXELS: u64 = 100;
/// A bulk that spans more bins is resolved well enough.
pub const NARROW_BINS: usize = 16;
/// A bulk of integers with a smaller span is taken for the noise of a few photons.
pub const LEAST_INTEGER_SPAN: u32 = 8;
/// Both classes of the bulk must outnumber the outliers so many times. Otherwise the brighter is
/// only their blurred rim.
pub const CLASS_PER_OUTLIER: u64 = 10;
/// Halving noise explains 64% of its variance, or 75% if it is uniform.
pub const NOISE_PERCENT: u64 = 76;
/// And neither half is smaller than this.
pub const HALF_PERCENT: u64 = 30;

/// The variance between the two classes is proportional to `square` / (`dark` × `bright`).
struct Split {
    /// The last of the darker class.
    bin: usize,
    dark: u64,
    bright: u64,
    square: U256,
}

impl Split {
    fn weight(&self) -> U256 {
        U256::from(self.dark.max(1)) * U256::from(self.bright.max(1))
    }
}

/// The sum of the pixels' bins, each raised to a power.
fn moment(counts: &[u64], power: u32) -> u64 {
    counts.iter().zip(0u64..).map(|(count, bin)| count * bin.pow(power)).sum()
}

/// The first that gives the greatest variance between classes.
///
/// The variance is flat near its peak, where rounding would decide, so it is compared exactly.
/// 256 bits are enough for 2⁴⁰ pixels.
fn best_split(counts: &[u64]) -> Split {
    let (pixels, total) = (moment(counts, 0), moment(counts, 1));
    let (mut dark, mut dark_total) = (0, 0);
    let mut best = Split { bin: 0, dark: 0, bright: 0, square: U256::ZERO };
    let mut best_weight = U256::ONE;
    for (bin, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
        dark += count;
        dark_total += count * bin as u64;
        let bright = pixels - dark;
        let gap = U256::new(
            u128::from(total - dark_total) * u128::from(dark)
                - u128::from(dark_total) * u128::from(bright),
        );
        let (square, weight) = (gap * gap, U256::new(u128::from(dark) * u128::from(bright)));
        if square * best_weight > best.square * weight {
            (best, best_weight) = (Split { bin, dark, bright, square }, weight);
        }
    }
    best
}

fn most_outliers(pixels: u64) -> u64 {
    if pixels < FEWEST_PIXELS { 0 } else { (pixels / PIXELS_PER_OUTLIER).max(1) }
}

/// min + halves / 2 × (max − min) / 255: in float32 for floats, and exactly, rounded down, for
/// integers.
fn value_at(halves: usize, range: Extremes, dtype: DType) -> f64 {
    if dtype == DType::F32 {
        let Binning { scale, offset, span, last_bin, .. } = Binning::new(dtype, range, BINS);
        return ((offset + halves as f32 * 0.5 * span / last_bin) / scale).into();
    }
    range.min + (halves as u64 * (range.max - range.min) as u64 / (2 * (BINS as u64 - 1))) as f64
}

/// The centre of the best bin, as in clEsperanto. If that bin is the whole darker class, its centre
/// would cut through the background, so the level is its upper edge.
pub fn level(counts: &[u64], range: Extremes, dtype: DType) -> f64 {
    let Split { bin, dark, bright, .. } = best_split(counts);
    let is_whole_class = dark.saturating_sub(counts[bin]) <= most_outliers(dark + bright);
    value_at(2 * bin + usize::from(is_whole_class), range, dtype)
}

/// The pixels between two values, at which the histogram is empty.
pub struct Bulk {
    pub above: f64,
    pub up_to: f64,
    pub outliers: u64,
}

/// If outliers crowd the other pixels into a few bins, and the level does not lie far beyond those.
pub fn crowded_bulk(counts: &[u64], range: Extremes, dtype: DType) -> Option<Bulk> {
    if dtype != DType::F32 && range.max - range.min < BINS as f64 {
        return None;
    }
    let pixels = moment(counts, 0);
    let passes_outliers = || {
        let mut seen = 0;
        move |count: &u64| {
            seen += count;
            seen > most_outliers(pixels)
        }
    };
    let first = counts.iter().position(passes_outliers())?;
    let last = counts.iter().rposition(passes_outliers())?;
    let first = counts[..first].iter().rposition(|&count| count == 0).map_or(0, |gap| gap + 1);
    let end = counts[last..].iter().position(|&count| count == 0).map_or(BINS, |gap| last + gap);
    let is_crowded = end - first <= NARROW_BINS && best_split(counts).bin < end;
    is_crowded.then(|| Bulk {
        above: if first == 0 { f64::NEG_INFINITY } else { value_at(2 * (first - 1), range, dtype) },
        up_to: if end == BINS { range.max } else { value_at(2 * end, range, dtype) },
        outliers: pixels - moment(&counts[first..end], 0),
    })
}

/// Whether a bulk with these counts holds objects. If not, the outliers are the objects.
pub fn has_objects(counts: &[u64], range: Extremes, dtype: DType, outliers: u64) -> bool {
    let split = best_split(counts);
    let [pixels, total, squares] = [0, 1, 2].map(|power| U256::from(moment(counts, power)));
    let smaller = split.dark.min(split.bright);
    let spread = split.weight() * (pixels * squares - total * total);
    let is_noise = split.square * 100 < spread * U256::from(NOISE_PERCENT)
        && 100 * smaller >= HALF_PERCENT * (split.dark + split.bright);
    let is_wide = dtype == DType::F32 || range.max - range.min >= LEAST_INTEGER_SPAN.into();
    is_wide && smaller > CLASS_PER_OUTLIER * outliers && !is_noise
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pixel_in_a_hundred_billion_breaks_a_tie() {
        let many = 40_000_000_000;
        assert_eq!(best_split(&[many, many, many]).bin, 0);
        assert_eq!(best_split(&[many, many, many + 1]).bin, 1);
        assert_eq!(best_split(&[many + 1, many, many]).bin, 0);
    }
}
