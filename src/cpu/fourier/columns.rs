//! Along y or z, where neighbouring lines lie side by side already.

use fearless_simd::prelude::*;

use super::butterflies::Point;
use super::lines::{self, Parts};
use super::{lanes, parts_of};
use crate::cpu::memory::{Scratch, collected};
use crate::cpu::simd::prefetch;
use crate::primitive::fourier::{Along, Course, Layout, Pass};

/// Along z, a task takes this many floats of each plane, if its lines then fit `STRIP_POINTS`.
const STRIP_FLOATS: usize = 128;
const STRIP_POINTS: usize = 1 << 11;

pub struct Columns<'a> {
    pass: &'a Pass<'a>,
    /// For each point of a line, its index in the source.
    sources: Vec<Option<u32>>,
    from: [usize; 3],
    kept: usize,
    /// The vectors that a task takes side by side.
    strip: usize,
    factor: Option<(Parts, usize)>,
}

impl<'a> Columns<'a> {
    pub fn new(pass: &'a Pass<'a>, source: Layout) -> Self {
        let (from, plan) = (source.lines(pass.along), pass.axis.plan);
        let sources = (0..plan.length).map(|at| pass.axis.source(at, from[1]).map(|at| at as u32));
        let factor = match pass.course {
            Course::Filter { factor, .. } => {
                Some((parts_of(factor), factor.layout.lines(pass.along)[0]))
            }
            _ => None,
        };
        let strip = (STRIP_FLOATS.min(from[2]) / lanes()).min(STRIP_POINTS / plan.size).max(1);
        let kept = pass.layout(source).lines(pass.along)[1];
        Self { pass, sources: collected(sources), from, kept, strip, factor }
    }

    fn strips(&self) -> usize {
        self.from[2].div_ceil(self.strip * lanes())
    }

    pub fn tasks(&self) -> usize {
        self.from[0] * self.strips()
    }

    pub fn workspace(&self) -> Scratch {
        Scratch::new::<f32>(self.strip * self.pitch())
    }

    /// From one vector's lines to the next. The spare point keeps them in different sets of a cache.
    fn pitch(&self) -> usize {
        2 * lanes() * (self.pass.axis.plan.size + 1)
    }

    /// # Safety
    /// The parts must have the layouts of the pass, and no other thread may run this task.
    pub unsafe fn run(&self, task: usize, from: Parts, to: Parts, workspace: &mut Scratch) {
        let lines = Parts::of_lines(workspace.get_mut(), lanes());
        // SAFETY: the caller's promise. The workspace holds a strip's lines.
        vectorized!(simd => unsafe { self.run_with(simd, task, from, to, lines) })
    }

    #[inline(always)]
    unsafe fn run_with<S: Simd>(&self, simd: S, task: usize, from: Parts, to: Parts, lines: Parts) {
        let ([_, length, inner], plan, lanes) = (self.from, self.pass.axis.plan, S::f32s::LEN);
        let (outer, first) = (task / self.strips(), task % self.strips() * self.strip * lanes);
        let (vectors, pitch) = (self.strip.min((inner - first) / lanes), self.pitch());
        let from = from.skip(outer * length * inner + first);
        let to = to.skip(outer * self.kept * inner + first);
        let factor = self
            .factor
            .map(|(parts, count)| parts.skip(outer % count * plan.length * inner + first));
        // SAFETY: all indices lie within the task's lines.
        unsafe {
            for (point, source) in self.sources.iter().enumerate() {
                for vector in 0..vectors {
                    lines.skip(vector * pitch).point::<S>(point).set(match *source {
                        Some(at) => from.skip(at as usize * inner + vector * lanes).get(simd),
                        None => Point::splat(simd, [0.0; 2]),
                    });
                }
            }
            for vector in 0..vectors {
                let (own, next) = (lines.skip(vector * pitch), (self.strip + vector) * lanes);
                if self.pass.along == Along::Z {
                    // So many planes are more streams than the processor follows by itself.
                    ask_for(from.skip(next), length, inner);
                    factor.inspect(|factor| ask_for(factor.skip(next), plan.length, inner));
                }
                self.transform(simd, own, factor.map(|factor| factor.skip(vector * lanes)));
            }
            for point in 0..self.kept {
                for vector in 0..vectors {
                    let own = lines.skip(vector * pitch).point::<S>(point);
                    to.skip(point * inner + vector * lanes).set(own.get(simd));
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn transform<S: Simd>(&self, simd: S, lines: Parts, factor: Option<Parts>) {
        let plan = self.pass.axis.plan;
        // SAFETY: the lines have the plan's size, and the factor its length.
        unsafe {
            if !matches!(self.pass.course, Course::Backward) {
                lines::forward(plan, lines);
            }
            if let (Some(factor), Course::Filter { conjugate, .. }) = (factor, self.pass.course) {
                for point in 0..plan.length {
                    let (own, by) =
                        (lines.point::<S>(point), factor.skip(point * self.from[2]).get(simd));
                    let by = if conjugate { Point { im: -by.im, ..by } } else { by };
                    own.set(own.get(simd).times(by));
                }
            }
            if !matches!(self.pass.course, Course::Forward) {
                lines::backward(plan, lines);
            }
        }
    }
}

#[inline(always)]
fn ask_for(first: Parts, count: usize, step: usize) {
    for at in (0..count).map(|index| first.skip(index * step)) {
        prefetch(at.re.addr());
        prefetch(at.im.addr());
    }
}
