//! Changes that spread from pixel to pixel until they stop. All images are uint32, but for masks.

use super::components::Connectivity;
use crate::error::Result;
use crate::image::{Image, Shape};

pub trait Propagate {
    /// In each step, every pixel of 0 in the mask takes its largest neighbour as that was before
    /// the step: from the box, then the diamond, in turn.
    fn grow(&self, labels: &Image, mask: Option<&Image>, most_steps: u32) -> Result<Image>;

    /// Peels a mask from each side in turn, until nothing goes, and gives what is left as uint8.
    /// The sides lie before and after along y, then x, then z if the image has depth.
    ///
    /// First the pixels on that side which are [`is_removable`] are marked. Then, for each parity
    /// of z, y and x in row-major order, those go that still are. No two of one parity are
    /// neighbours, so the topology stays.
    fn thin(&self, mask: &Image) -> Result<Image>;

    /// Each pixel rises to its largest neighbour, but not above the ceiling, until none can.
    fn reconstruct(
        &self,
        start: &Image,
        ceiling: &Image,
        connectivity: Connectivity,
    ) -> Result<Image>;

    /// Floods the mask from the seeds that lie in it. All other pixels are 0.
    ///
    /// A seed costs its height and 0 steps. From a neighbour, a pixel higher than that one's cost
    /// costs its own height and 0 steps, and any other one step more. Each pixel has its least cost,
    /// and the label of its cheapest neighbour; of equal ones, the first in row-major order.
    fn watershed(
        &self,
        heights: &Image,
        seeds: &Image,
        mask: Option<&Image>,
        connectivity: Connectivity,
    ) -> Result<Image>;
}

/// Bit 9 z + 3 y + x stands for a pixel of the 3 × 3 × 3 cube. `kernels/propagate/` has these too.
const CENTRE: u32 = 1 << 13;
const FACES: u32 = 0x41_5410;
const FACES_AND_EDGES: u32 = 0x2eb_deba;

/// Whether the centre is no end of a line, and can go without changing the number of objects,
/// tunnels or cavities: one 26-connected object and one 6-connected background touch it.
pub fn is_removable(cube: u32) -> bool {
    let (object, background) = (cube & !CENTRE, !cube & FACES_AND_EDGES);
    let along_x = |bits: u32| bits | (bits & 0x36d_b6db) << 1 | (bits & 0x6db_6db6) >> 1;
    let along_y = |bits: u32| bits | (bits & 0xfc_7e3f) << 3 | (bits & 0x7e3_f1f8) >> 3;
    let along_z = |bits: u32| bits | bits << 9 | bits >> 9;
    let flood = |among: u32, within: u32, grow: &dyn Fn(u32) -> u32| {
        let mut reached = among & among.wrapping_neg();
        while grow(reached) & within != reached {
            reached = grow(reached) & within;
        }
        among & !reached == 0
    };
    object.count_ones() > 1
        && background & FACES != 0
        && flood(object, object, &|bits| along_z(along_y(along_x(bits))))
        && flood(background & FACES, background, &|bits| {
            along_x(bits) | along_y(bits) | along_z(bits)
        })
}

/// The offsets along z, y and x of the neighbours that an image of this shape can have, in
/// row-major order.
pub fn neighbours(connectivity: Connectivity, shape: Shape) -> Vec<[isize; 3]> {
    let cube = (0..27).map(|bit| [bit / 9 - 1, bit / 3 % 3 - 1, bit % 3 - 1]);
    let counts = |offset: &[isize; 3]| {
        let moves = offset.iter().filter(|&&step| step != 0).count();
        (offset[0] == 0 || shape.depth > 1)
            && (moves == 1 || moves > 1 && connectivity == Connectivity::Box)
    };
    cube.filter(counts).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_masks_match_their_pixels() {
        let with = |wanted: fn([isize; 3]) -> bool| {
            let chosen = (0..27).filter(|bit| wanted([bit / 9 - 1, bit / 3 % 3 - 1, bit % 3 - 1]));
            chosen.fold(0u32, |bits, bit| bits | 1 << bit)
        };
        assert_eq!(FACES, with(|offset| offset.map(isize::abs).iter().sum::<isize>() == 1));
        assert_eq!(FACES_AND_EDGES, with(|offset| offset.contains(&0) && offset != [0; 3]));
        assert!(is_removable(with(|[z, y, _]| z == 0 && y >= 0)), "the rim of a plate");
        assert!(!is_removable(with(|[z, ..]| z == 0)), "the middle of a plate");
        assert!(!is_removable(with(|[z, y, x]| z == y && y == x)), "the middle of a line");
    }
}
