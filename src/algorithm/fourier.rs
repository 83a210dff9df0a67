//! Whole transforms, from the passes along each axis.

use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::{Image, Shape};
use crate::primitive::Backend;
use crate::primitive::fourier::{Along, Axis, Course, Ending, Layout, Pass, Spectrum};

/// Along z, y and x. With a plan of length 1 along z, each plane is taken by itself.
pub type Axes<'a> = [Axis<'a>; 3];

fn is_deep([z, ..]: &Axes) -> bool {
    z.plan.length > 1
}

fn outermost<'a>(axes: &Axes<'a>, course: Course<'a>) -> Pass<'a> {
    let (along, axis) = if is_deep(axes) { (Along::Z, axes[0]) } else { (Along::Y, axes[1]) };
    match course {
        Course::Backward => Pass::backward(along, axis),
        _ => Pass { along, axis, course },
    }
}

/// That of a whole spectrum.
pub fn layout(backend: &dyn Backend, [z, y, x]: &Axes) -> Layout {
    Layout::new(z.plan.length, y.plan.length, x.plan, backend.spectrum_block(y.plan))
}

fn check(is_right: bool) -> Result<()> {
    let fault = || Error::Argument("the shapes of a Fourier transform do not fit together".into());
    is_right.then_some(()).ok_or_else(fault)
}

fn check_axes(shape: Shape, axes: &Axes) -> Result<()> {
    let mut sides = axes.iter().zip(shape.lengths()).skip(usize::from(!is_deep(axes)));
    check(shape.pixels() > 0)?;
    check(sides.all(|(axis, length)| {
        length.max(axis.first).max(axis.after).max(axis.kept) <= axis.plan.length && axis.kept > 0
    }))
}

/// Along all axes but the outermost.
fn inner_forward(backend: &dyn Backend, image: &Image, axes: &Axes) -> Result<Spectrum> {
    check_axes(image.shape, axes)?;
    let [_, y, x] = axes;
    match is_deep(axes) {
        true => backend.planes_forward(image, y, x),
        false => backend.rows_forward(image, x, backend.spectrum_block(y.plan)),
    }
}

fn inner_backward(
    backend: &dyn Backend,
    spectrum: Spectrum,
    axes: &Axes,
    ending: &Ending,
) -> Result<Image> {
    let [_, y, x] = axes;
    let shape = Shape { depth: spectrum.layout.depth, height: y.kept, width: x.kept };
    check(ending.other().is_none_or(|other| other.shape == shape))?;
    match is_deep(axes) {
        true => backend.planes_backward(spectrum, y, x, ending),
        false => backend.rows_backward(&spectrum, x, ending),
    }
}

pub fn forward(backend: &dyn Backend, image: &Image, axes: &Axes) -> Result<Spectrum> {
    backend.columns(inner_forward(backend, image, axes)?, &outermost(axes, Course::Forward))
}

pub fn backward(
    backend: &dyn Backend,
    spectrum: Spectrum,
    axes: &Axes,
    ending: &Ending,
) -> Result<Image> {
    check_axes(Shape::line(1), axes)?;
    let spectrum = backend.columns(spectrum, &outermost(axes, Course::Backward))?;
    inner_backward(backend, spectrum, axes, ending)
}

/// Forward, times the factor or its conjugate, and backward.
pub fn filter(
    backend: &dyn Backend,
    image: &Image,
    axes: &Axes,
    (factor, conjugate): (&Spectrum, bool),
    ending: &Ending,
) -> Result<Image> {
    let pass = outermost(axes, Course::Filter { factor, conjugate });
    let spectrum = backend.columns(inner_forward(backend, image, axes)?, &pass)?;
    inner_backward(backend, spectrum, axes, ending)
}

fn check_whole(shape: Shape, axes: &Axes) -> Result<()> {
    check_axes(shape, axes)?;
    check(axes.map(|axis| axis.plan.length) == shape.lengths())
}

/// The real and the imaginary part, as NumPy lays them out.
pub fn forward_in_full(backend: &dyn Backend, image: &Image, axes: &Axes) -> Result<[Image; 2]> {
    check_whole(image.shape, axes)?;
    let (pass, plans) = (outermost(axes, Course::Forward), axes.map(|axis| axis.plan));
    backend.columns_to_full(inner_forward(backend, image, axes)?, &pass, plans)
}

/// The real part of the backward transform.
pub fn backward_from_full(
    backend: &dyn Backend,
    full: [&Image; 2],
    axes: &Axes,
    ending: &Ending,
) -> Result<Image> {
    for part in full {
        check_whole(part.shape, axes)?;
        check(part.dtype == DType::F32)?;
    }
    let (pass, plans) = (outermost(axes, Course::Backward), axes.map(|axis| axis.plan));
    inner_backward(backend, backend.columns_from_full(full, &pass, plans)?, axes, ending)
}

/// From two images of as many pixels as the [`layout`] has.
pub fn spectrum_of(backend: &dyn Backend, parts: [&Image; 2], axes: &Axes) -> Result<Spectrum> {
    let layout = layout(backend, axes);
    let fits = |part: &&Image| part.dtype == DType::F32 && part.shape == layout.shape();
    check(parts.iter().all(fits))?;
    Ok(Spectrum { parts: parts.map(Image::clone), layout })
}
