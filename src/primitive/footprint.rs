//! The neighbourhood of a pixel.

use crate::error::{Error, Result};
use crate::image::Shape;

/// Keeps coordinates within 32 bits, and the sphere's test within 128.
const LARGEST_RADIUS: i64 = 1_000_000;
const MOST_LISTED: u64 = 1 << 28;

/// A box of 2r + 1 pixels along each axis, or the ellipsoid Σ(d / r)² ≤ 1 inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// For z, y and x.
    pub radii: [usize; 3],
    pub is_sphere: bool,
}

/// One row of a footprint: the pixels within `reach` along x, at an offset along z and y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub dz: isize,
    pub dy: isize,
    pub reach: usize,
}

/// `count` pixels along x from an offset, as kernels read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Span {
    pub dz: i32,
    pub dy: i32,
    pub dx: i32,
    pub count: i32,
}

impl Span {
    /// How far the spans reach along z, y and x.
    pub fn reach(spans: &[Self]) -> [usize; 3] {
        spans.iter().fold([0; 3], |most, span| {
            let own = [span.dz.abs(), span.dy.abs(), span.dx.abs().max(span.dx + span.count - 1)];
            std::array::from_fn(|axis| most[axis].max(own[axis] as usize))
        })
    }

    pub fn pixels(spans: &[Self]) -> u64 {
        spans.iter().map(|span| span.count as u64).sum()
    }
}

impl From<Run> for Span {
    fn from(Run { dz, dy, reach }: Run) -> Self {
        Self { dz: dz as i32, dy: dy as i32, dx: -(reach as i32), count: 2 * reach as i32 + 1 }
    }
}

impl Footprint {
    pub fn new(radii: [i64; 3], is_sphere: bool) -> Result<Self> {
        for (radius, axis) in radii.into_iter().zip(["z", "y", "x"]) {
            if !(0..=LARGEST_RADIUS).contains(&radius) {
                return Err(Error::Argument(format!(
                    "radius_{axis} must be between 0 and {LARGEST_RADIUS} pixels, not {radius}"
                )));
            }
        }
        // Along one axis alone, a sphere is a box.
        let is_sphere = is_sphere && radii.iter().filter(|&&radius| radius > 0).count() > 1;
        Ok(Self { radii: radii.map(|radius| radius as usize), is_sphere })
    }

    /// How far the row at this offset reaches along x, if it belongs to the footprint.
    pub fn reach(&self, dz: usize, dy: usize) -> Option<usize> {
        let [z, y, x] = self.radii;
        if dz > z || dy > y {
            return None;
        }
        if !self.is_sphere {
            return Some(x);
        }
        let square = |length: usize| (length as u128).pow(2);
        let (z, y) = (square(z.max(1)), square(y.max(1)));
        let room = (z * y).checked_sub(square(dz) * y + square(dy) * z)?;
        Some((room * square(x) / (z * y)).isqrt() as usize)
    }

    /// For filters that list the pixels or rows of their footprint.
    pub fn check_listable(&self) -> Result<()> {
        match self.bounding_pixels() <= MOST_LISTED {
            true => Ok(()),
            false => Err(Error::Argument(format!(
                "the radii {:?} along z, y and x span more than the {MOST_LISTED} pixels that this \
                 filter can take",
                self.radii
            ))),
        }
    }

    fn bounding_pixels(&self) -> u64 {
        self.radii.iter().map(|&radius| 2 * radius as u64 + 1).product()
    }

    pub fn pixels(&self) -> u64 {
        match self.is_sphere {
            true => self.runs().map(|run| 2 * run.reach as u64 + 1).sum(),
            false => self.bounding_pixels(),
        }
    }

    /// All rows, in row-major order.
    pub fn runs(&self) -> impl Iterator<Item = Run> {
        self.runs_up_to(self.radii)
    }

    /// Without the parts that can only ever repeat the edge of an image of this shape.
    pub fn runs_within(&self, shape: Shape) -> Vec<Run> {
        let radii = std::array::from_fn(|axis| self.radii[axis].min(shape.lengths()[axis] - 1));
        self.runs_up_to(radii).map(|run| Run { reach: run.reach.min(radii[2]), ..run }).collect()
    }

    fn runs_up_to(&self, radii: [usize; 3]) -> impl Iterator<Item = Run> {
        let [z, y, _] = radii.map(|radius| -(radius as isize)..=radius as isize);
        z.flat_map(move |dz| {
            y.clone().filter_map(move |dy| {
                Some(Run { dz, dy, reach: self.reach(dz.unsigned_abs(), dy.unsigned_abs())? })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn discs_have_their_documented_areas() {
        let area = |radius| {
            let disc = Footprint::new([0, radius, radius], true).unwrap();
            disc.runs().map(|run| 2 * run.reach + 1).sum::<usize>()
        };
        assert_eq!([1, 2, 3, 5].map(area), [5, 13, 29, 81]);
    }
}
