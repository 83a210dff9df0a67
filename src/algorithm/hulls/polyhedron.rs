//! Quickhull. Points on a grid are coplanar all the time, which only exact integers take safely.

use std::array::from_fn;

use super::Point;
use crate::cpu::memory::{collected, filled, push};
use crate::interrupt;

const NONE: usize = usize::MAX;

/// The hull lies where a point's product with `normal` is at most `offset`.
pub struct Face {
    pub normal: Point,
    pub offset: i64,
    /// The lowest and the highest coordinates of its corners.
    pub bounds: [Point; 2],
}

struct Triangle {
    corners: [usize; 3],
    /// Across the edge from each corner to the next.
    neighbours: [usize; 3],
    normal: Point,
    offset: i64,
    /// The first of a list of points above it, which is the highest.
    outside: usize,
    is_gone: bool,
}

struct Builder<'a> {
    points: &'a [Point],
    triangles: Vec<Triangle>,
    /// For each point, the next in its triangle's list.
    next_outside: Vec<usize>,
    /// For each corner on the horizon, the new triangle whose edge starts there.
    starting_at: Vec<usize>,
}

/// Of points that do not all lie in one plane.
pub fn faces(points: &[Point]) -> Vec<Face> {
    let lists = || filled(NONE, points.len());
    let mut builder =
        Builder { points, triangles: Vec::new(), next_outside: lists(), starting_at: lists() };
    builder.start();
    let (mut index, mut seen) = (0, Vec::new());
    while index < builder.triangles.len() {
        if !builder.triangles[index].is_gone && builder.triangles[index].outside != NONE {
            interrupt::check();
            builder.raise(index, &mut seen);
        }
        index += 1;
    }
    collected(builder.triangles.iter().filter(|each| !each.is_gone).map(|triangle| {
        let [a, b, c] = triangle.corners.map(|corner| points[corner]);
        let bound = |end: fn(i64, i64) -> i64| from_fn(|axis| end(end(a[axis], b[axis]), c[axis]));
        let Triangle { normal, offset, .. } = *triangle;
        Face { normal, offset, bounds: [bound(i64::min), bound(i64::max)] }
    }))
}

fn dot(a: Point, b: Point) -> i64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn normal_of([a, b, c]: [Point; 3]) -> Point {
    let [u, v]: [Point; 2] = [b, c].map(|end| from_fn(|axis| end[axis] - a[axis]));
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}

impl Builder<'_> {
    /// With a tetrahedron.
    fn start(&mut self) {
        let points = self.points;
        let best = |score: &dyn Fn(Point) -> i64| {
            (0..points.len()).max_by_key(|&index| score(points[index])).expect("there are points")
        };
        let (a, b) = (best(&|point| -point[0]), best(&|point| point[0]));
        let c = best(&|point| normal_of([points[a], points[b], point]).map(i64::abs).iter().sum());
        let normal = normal_of([a, b, c].map(|corner| points[corner]));
        let height = |point| dot(normal, point) - dot(normal, points[a]);
        let d = best(&|point| height(point).abs());
        let (b, c) = if height(points[d]) > 0 { (c, b) } else { (b, c) };
        self.add([a, b, c], [1, 2, 3]);
        self.add([b, a, d], [0, 3, 2]);
        self.add([c, b, d], [0, 1, 3]);
        self.add([a, c, d], [0, 2, 1]);
        (0..points.len()).for_each(|point| self.assign(point, 0));
    }

    fn add(&mut self, corners: [usize; 3], neighbours: [usize; 3]) {
        let normal = normal_of(corners.map(|corner| self.points[corner]));
        let offset = dot(normal, self.points[corners[0]]);
        let triangle =
            Triangle { corners, neighbours, normal, offset, outside: NONE, is_gone: false };
        push(&mut self.triangles, triangle);
    }

    fn height(&self, point: usize, triangle: usize) -> i64 {
        dot(self.triangles[triangle].normal, self.points[point]) - self.triangles[triangle].offset
    }

    /// To a triangle from `first` on that it lies above. Without one it is inside.
    fn assign(&mut self, point: usize, first: usize) {
        let Some(below) = (first..self.triangles.len()).find(|&at| self.height(point, at) > 0)
        else {
            return;
        };
        let top = self.triangles[below].outside;
        if top == NONE || self.height(point, below) > self.height(top, below) {
            (self.next_outside[point], self.triangles[below].outside) = (top, point);
        } else {
            (self.next_outside[point], self.next_outside[top]) = (self.next_outside[top], point);
        }
    }

    /// Replaces the triangles that the highest point above this one sees with a cone to that point.
    fn raise(&mut self, triangle: usize, seen: &mut Vec<usize>) {
        let (apex, first_new) = (self.triangles[triangle].outside, self.triangles.len());
        self.triangles[triangle].is_gone = true;
        seen.clear();
        seen.push(triangle);
        let mut visited = 0;
        while let Some(&current) = seen.get(visited) {
            visited += 1;
            let Triangle { corners, neighbours, .. } = self.triangles[current];
            for (edge, other) in neighbours.into_iter().enumerate() {
                if self.triangles[other].is_gone {
                    continue;
                }
                if self.height(apex, other) > 0 {
                    self.triangles[other].is_gone = true;
                    push(seen, other);
                    continue;
                }
                let (from, to, new) =
                    (corners[edge], corners[(edge + 1) % 3], self.triangles.len());
                let back = self.triangles[other].corners.iter().position(|&corner| corner == to);
                self.triangles[other].neighbours[back.expect("neighbours share an edge")] = new;
                self.starting_at[from] = new;
                self.add([from, to, apex], [other, NONE, NONE]);
            }
        }
        for new in first_new..self.triangles.len() {
            let following = self.starting_at[self.triangles[new].corners[1]];
            self.triangles[new].neighbours[1] = following;
            self.triangles[following].neighbours[2] = new;
        }
        for &gone in seen.iter() {
            let mut point = self.triangles[gone].outside;
            while point != NONE {
                let next = self.next_outside[point];
                self.assign(point, first_new);
                point = next;
            }
        }
    }
}
