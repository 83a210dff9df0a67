//! Convex hulls in a plane.

use crate::cpu::memory::push;

/// The pixels of the row `at`, from `first` to `last`.
#[derive(Clone, Copy)]
pub struct Extent {
    pub at: i64,
    pub first: i64,
    pub last: i64,
}

/// Corners in half pixels, down and across, from the top to the bottom.
#[derive(Default)]
pub struct Polygon {
    left: Side,
    /// Mirrored, so that it is a left side too.
    right: Side,
}

impl Polygon {
    /// Of rows in rising order.
    pub fn around_faces(rows: impl Iterator<Item = Extent>) -> Self {
        Self::around(rows, &[[-1, 0], [0, -1], [1, 0]])
    }

    pub fn around_centres(rows: impl Iterator<Item = Extent>) -> Self {
        Self::around(rows, &[[0, 0]])
    }

    fn around(rows: impl Iterator<Item = Extent>, offsets: &[[i64; 2]]) -> Self {
        let mut polygon = Self::default();
        for Extent { at, first, last } in rows {
            for [down, across] in offsets {
                polygon.left.add([2 * at + down, 2 * first + across]);
                polygon.right.add([2 * at + down, -2 * last + across]);
            }
        }
        polygon
    }

    pub fn corners(self) -> impl Iterator<Item = [i64; 2]> {
        let right = self.right.0.into_iter().map(|[down, across]| [down, -across]);
        self.left.0.into_iter().chain(right)
    }

    /// The pixels within it, for every row that it spans. In a thin one, `last` may be below `first`.
    pub fn rows(&self) -> impl Iterator<Item = Extent> {
        let ends = self.left.firsts().zip(self.right.firsts());
        ends.map(|((at, first), (_, mirrored))| Extent { at, first, last: -mirrored })
    }
}

#[derive(Default)]
struct Side(Vec<[i64; 2]>);

impl Side {
    /// Andrew's monotone chain. A point is no higher than those before it.
    fn add(&mut self, point: [i64; 2]) {
        if let Some(&last) = self.0.last().filter(|last| last[0] == point[0]) {
            if last[1] <= point[1] {
                return;
            }
            self.0.pop();
        }
        while let [.., a, b] = self.0[..]
            && (b[1] - a[1]) * (point[0] - a[0]) >= (point[1] - a[1]) * (b[0] - a[0])
        {
            self.0.pop();
        }
        push(&mut self.0, point);
    }

    /// Each row, and its first pixel that is not left of the side.
    fn firsts(&self) -> impl Iterator<Item = (i64, i64)> {
        self.0.windows(2).flat_map(|pair| {
            let ([top, start], [bottom, end]) = (pair[0], pair[1]);
            ((top + 1) >> 1..(bottom + 1) >> 1).map(move |row| {
                let across = start * (bottom - top) + (end - start) * (2 * row - top);
                (row, -(-across).div_euclid(2 * (bottom - top)))
            })
        })
    }
}
