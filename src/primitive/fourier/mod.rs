//! Fourier transforms of real images in float32, axis by axis.
//!
//! [`Plan`] gives the order of the stages, and `src/cpu/fourier/butterflies.rs` that of the
//! arithmetic within them, which `kernels/fourier/stages.h` repeats. Nothing is scaled by a length.

mod plan;

pub use plan::{Complex, Plan, Stage, fast_length};

use crate::error::Result;
use crate::image::{Image, Shape};

pub trait Fourier {
    /// How many frequencies along x lie side by side in a [`Spectrum`] whose y follows this plan.
    fn spectrum_block(&self, y: &Plan) -> usize;

    /// Along x. Rows `2j` and `2j + 1` of a plane are the real and the imaginary part of one line,
    /// and a last row that is left over goes with zeros. If the line has `z` at a frequency and `w`
    /// at its opposite, the rows have `(z.re + w.re, z.im - w.im) / 2` and
    /// `(z.im + w.im, w.re - z.re) / 2`.
    fn rows_forward(&self, image: &Image, x: &Axis, block: usize) -> Result<Spectrum>;

    /// Rows with `a` and `b` at a frequency give their line `(a.re - b.im, a.im + b.re)` there, and
    /// `(a.re + b.im, b.re - a.im)` at its opposite. One that is its own opposite gets `(a.re, b.re)`.
    fn rows_backward(&self, spectrum: &Spectrum, x: &Axis, ending: &Ending) -> Result<Image>;

    /// Along y or z. The memory of a spectrum that nothing else holds may be reused.
    fn columns(&self, spectrum: Spectrum, pass: &Pass) -> Result<Spectrum>;

    /// The last forward pass, which gives the real and the imaginary parts of all frequencies in
    /// their natural order.
    fn columns_to_full(
        &self,
        spectrum: Spectrum,
        pass: &Pass,
        plans: [&Plan; 3],
    ) -> Result<[Image; 2]>;

    /// The first backward pass, from such parts. It takes the mean of each frequency and the
    /// conjugate of its opposite: `(f.re + o.re, f.im - o.im) / 2`.
    fn columns_from_full(
        &self,
        full: [&Image; 2],
        pass: &Pass,
        plans: [&Plan; 3],
    ) -> Result<Spectrum>;

    /// Along x and then y.
    fn planes_forward(&self, image: &Image, y: &Axis, x: &Axis) -> Result<Spectrum> {
        planes_forward_by_axes(self, image, y, x)
    }

    /// Along y and then x.
    fn planes_backward(
        &self,
        spectrum: Spectrum,
        y: &Axis,
        x: &Axis,
        ending: &Ending,
    ) -> Result<Image> {
        planes_backward_by_axes(self, spectrum, y, x, ending)
    }
}

pub fn planes_forward_by_axes<F: Fourier + ?Sized>(
    backend: &F,
    image: &Image,
    y: &Axis,
    x: &Axis,
) -> Result<Spectrum> {
    let rows = backend.rows_forward(image, x, backend.spectrum_block(y.plan))?;
    backend.columns(rows, &Pass::forward(Along::Y, *y))
}

pub fn planes_backward_by_axes<F: Fourier + ?Sized>(
    backend: &F,
    spectrum: Spectrum,
    y: &Axis,
    x: &Axis,
    ending: &Ending,
) -> Result<Image> {
    backend.rows_backward(&backend.columns(spectrum, &Pass::backward(Along::Y, *y))?, x, ending)
}

/// What lies beyond an image.
#[derive(Clone, Copy)]
pub enum Edge {
    Zero,
    Nearest,
    /// The edge pixel comes twice.
    Mirror,
}

/// How the pixels along an axis fill a line of the plan's length, and how many come back.
#[derive(Clone, Copy)]
pub struct Axis<'a> {
    pub plan: &'a Plan,
    pub edge: Edge,
    /// The pixel that comes first in a forward transform. Those before it come last.
    pub first: usize,
    /// So many points continue the image's end. Any others lead up to its beginning.
    pub after: usize,
    /// The points that a backward transform keeps.
    pub kept: usize,
}

impl Axis<'_> {
    /// The pixel at a point of the line, of an image of this length. None stands for 0.
    pub fn source(&self, point: usize, length: usize) -> Option<usize> {
        let at = (point + self.first) % self.plan.length;
        let is_before = at >= length + self.after;
        match self.edge {
            _ if at < length => Some(at),
            Edge::Zero => None,
            Edge::Nearest => Some(if is_before { 0 } else { length - 1 }),
            Edge::Mirror => {
                let folded = if is_before { self.plan.length - 1 - at } else { at } % (2 * length);
                Some(folded.min(2 * length - 1 - folded))
            }
        }
    }
}

/// Frequencies from 0 to half the length along x, filled up with zeros to whole blocks. The axes of
/// each part are z, the blocks, y, and x within a block. Along y and z, frequencies lie in their
/// plan's places.
#[derive(Clone)]
pub struct Spectrum {
    /// The real and the imaginary.
    pub parts: [Image; 2],
    pub layout: Layout,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub depth: usize,
    pub blocks: usize,
    pub height: usize,
    pub block: usize,
}

impl Layout {
    pub fn new(depth: usize, height: usize, x: &Plan, block: usize) -> Self {
        Self { depth, blocks: x.half().div_ceil(block), height, block }
    }

    pub fn shape(self) -> Shape {
        Shape { depth: self.depth * self.blocks, height: self.height, width: self.block }
    }

    pub fn plane(self) -> usize {
        self.blocks * self.height * self.block
    }

    /// As `[outer, along, inner]`.
    pub fn lines(self, along: Along) -> [usize; 3] {
        match along {
            Along::Y => [self.depth * self.blocks, self.height, self.block],
            Along::Z => [1, self.depth, self.plane()],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Along {
    Y,
    Z,
}

#[derive(Clone, Copy)]
pub enum Course<'a> {
    Forward,
    Backward,
    /// Forward, times a factor or its conjugate, and backward. Along y, the factor has one plane.
    Filter {
        factor: &'a Spectrum,
        conjugate: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub along: Along,
    pub axis: Axis<'a>,
    pub course: Course<'a>,
}

impl<'a> Pass<'a> {
    pub fn forward(along: Along, axis: Axis<'a>) -> Self {
        Self { along, axis, course: Course::Forward }
    }

    pub fn backward(along: Along, axis: Axis<'a>) -> Self {
        Self { along, axis: Axis { first: 0, ..axis }, course: Course::Backward }
    }

    /// That of its result.
    pub fn layout(&self, source: Layout) -> Layout {
        let Axis { plan, kept, .. } = self.axis;
        let length = if matches!(self.course, Course::Forward) { plan.length } else { kept };
        match self.along {
            Along::Y => Layout { height: length, ..source },
            Along::Z => Layout { depth: length, ..source },
        }
    }

    /// Whether its result can take the spectrum's place.
    pub fn works_in_place(&self, spectrum: &Spectrum) -> bool {
        self.layout(spectrum.layout) == spectrum.layout
            && !spectrum.parts.iter().any(Image::has_other_holders)
    }
}

/// What becomes of each value `v` of the last pass. `other` has the result's shape.
#[derive(Clone, Copy)]
pub enum Ending<'a> {
    /// `v × scale`
    Scaled(f32),
    /// `max(other, 0) / (max(v, floor) + background)`
    Quotient { other: &'a Image, floor: f32, background: f32 },
    /// `other × v`, or 0 where that is not above [`LEAST_PRODUCT`].
    Product { other: &'a Image },
}

/// Repeated products would dwindle to subnormal numbers, which are slow and which some devices lack.
pub const LEAST_PRODUCT: f32 = 1e-30;

impl Ending<'_> {
    pub fn other(&self) -> Option<&Image> {
        match *self {
            Self::Scaled(_) => None,
            Self::Quotient { other, .. } | Self::Product { other } => Some(other),
        }
    }
}
