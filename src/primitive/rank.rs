//! Median and mode filters. Any NaN in the footprint gives NaN.

use super::footprint::Footprint;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;

pub trait Rank {
    fn rank(&self, image: &Image, footprint: &Footprint, pick: Pick, dtype: DType)
    -> Result<Image>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// Edge pixels repeat. A footprint has an odd number of pixels, so this is one of them.
    Median,
    /// The smallest of the most frequent values, among the pixels within the image.
    Mode,
}

/// It has a sorting network of its own.
pub const THREE_BY_THREE: Footprint = Footprint { radii: [0, 1, 1], is_sphere: false };

/// The pairs of places to put in order, by Batcher's merge exchange. Spare pairs are (0, 0).
pub const fn sorting_network<const PAIRS: usize>(keys: usize) -> [(usize, usize); PAIRS] {
    let (mut pairs, mut count, top) = ([(0, 0); PAIRS], 0, keys.next_power_of_two() / 2);
    let mut bit = top;
    while bit > 0 {
        let (mut round, mut wanted, mut gap) = (top, 0, bit);
        while gap > 0 {
            let mut first = 0;
            while first + gap < keys {
                if first & bit == wanted {
                    pairs[count] = (first, first + gap);
                    count += 1;
                }
                first += 1;
            }
            (gap, round, wanted) = (round - bit, round / 2, bit);
        }
        bit /= 2;
    }
    pairs
}
