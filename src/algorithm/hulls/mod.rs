//! Convex hulls of objects, in exact integers.
//!
//! As in scikit-image, a hull goes around the middles of the pixels' faces, and holds the pixels
//! whose centres lie within it or on it. Points therefore count half pixels.

mod farthest;
mod polygon;
mod polyhedron;

use crate::cpu::memory::{collected, filled, push};
use polygon::{Extent, Polygon};

/// Half pixels along z, y and x.
type Point = [i64; 3];

/// The pixels of one row from `first` to `last`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stretch {
    pub z: i64,
    pub y: i64,
    pub first: i64,
    pub last: i64,
}

#[derive(Clone, Copy, Default)]
pub struct Hull {
    pub pixels: u64,
    /// The longest distance between the middles of two of those pixels' faces.
    pub diameter: f64,
}

/// Of stretches in row-major order. With the pixel's `sizes`, the diameter is measured too.
pub fn hull(object: &[Stretch], is_stack: bool, sizes: Option<[f64; 3]>) -> Hull {
    let Some(&Stretch { z, y, first, .. }) = object.first() else { return Hull::default() };
    // From the object's own corner, so that its place changes no rounding.
    let rows = collected(object.chunk_by(|a, b| (a.z, a.y) == (b.z, b.y)).map(|row| Stretch {
        z: row[0].z - z,
        y: row[0].y - y,
        first: row[0].first - first,
        last: row[row.len() - 1].last - first,
    }));
    let inside = match is_stack {
        true => within_polyhedron(&rows),
        false => {
            let polygon = Polygon::around_faces(rows.iter().map(extent_along_x));
            let filled = polygon.rows().filter(|row| row.first <= row.last);
            collected(filled.map(|Extent { at, first, last }| Stretch { z: 0, y: at, first, last }))
        }
    };
    Hull {
        pixels: inside.iter().map(|row| (row.last - row.first + 1) as u64).sum(),
        diameter: sizes.map_or(0.0, |sizes| farthest::distance(&corners(&inside, is_stack), sizes)),
    }
}

fn extent_along_x(row: &Stretch) -> Extent {
    Extent { at: row.y, first: row.first, last: row.last }
}

/// Among these are all corners of the hull.
fn corners(rows: &[Stretch], is_stack: bool) -> Vec<Point> {
    let mut points = Vec::new();
    for plane in rows.chunk_by(|a, b| a.z == b.z) {
        let (extents, z) = (plane.iter().map(extent_along_x), 2 * plane[0].z);
        for [y, x] in Polygon::around_faces(extents.clone()).corners() {
            push(&mut points, [z, y, x]);
        }
        if is_stack {
            for [y, x] in Polygon::around_centres(extents).corners() {
                push(&mut points, [z - 1, y, x]);
                push(&mut points, [z + 1, y, x]);
            }
        }
    }
    points
}

/// The hull's shadow along x tells which rows it meets, and its faces where.
fn within_polyhedron(rows: &[Stretch]) -> Vec<Stretch> {
    let planes = rows.chunk_by(|a, b| a.z == b.z).map(|plane| Extent {
        at: plane[0].z,
        first: plane[0].y,
        last: plane[plane.len() - 1].y,
    });
    let shadow = collected(Polygon::around_faces(planes).rows());
    let (mut inside, mut starts) = (Vec::new(), filled(0, shadow.len()));
    for (plane, start) in shadow.iter().zip(&mut starts) {
        *start = inside.len() as i64 - plane.first;
        for y in plane.first..=plane.last {
            push(&mut inside, Stretch { z: plane.at, y, first: i64::MIN, last: i64::MAX });
        }
    }
    for face in polyhedron::faces(&corners(rows, true)) {
        let ([up, down, across], [lowest, highest]) = (face.normal, face.bounds);
        if across == 0 {
            continue;
        }
        for z in ((lowest[0] + 1) >> 1).max(0)..=(highest[0] >> 1).min(shadow.len() as i64 - 1) {
            let (plane, start) = (shadow[z as usize], starts[z as usize]);
            for y in ((lowest[1] + 1) >> 1).max(plane.first)..=(highest[1] >> 1).min(plane.last) {
                let room = (face.offset - 2 * (up * z + down * y)).div_euclid(2 * across.abs());
                let row = &mut inside[(start + y) as usize];
                match across > 0 {
                    true => row.last = row.last.min(room),
                    false => row.first = row.first.max(-room),
                }
            }
        }
    }
    inside.retain(|row| row.first <= row.last);
    inside
}
