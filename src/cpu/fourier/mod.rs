//! Fourier transforms with a line in each lane of a vector. A block of a spectrum is one vector.

mod butterflies;
mod columns;
mod full;
mod lines;
mod rows;

use fearless_simd::prelude::*;

use super::memory::{HostMemory, Scratch};
use super::output::Output;
use super::{Cpu, threads};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::fourier::{
    Along, Axis, Ending, Fourier, Layout, Pass, Plan, Spectrum, planes_backward_by_axes,
    planes_forward_by_axes,
};
use columns::Columns;
use lines::Parts;
use rows::{Band, Rows};

/// A pass costs about as much for each point as this many simple ones.
const WORK_PER_POINT: usize = 8;
/// Up to so many floats in each part, a plane goes from one axis to the next within a cache.
const MOST_CACHED_FLOATS: usize = 1 << 19;
const FEWEST_PLANES_PER_THREAD: usize = 4;

fn lanes() -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::f32s::LEN
    }
    vectorized!(simd => of(simd))
}

fn threads_for(layout: Layout) -> usize {
    threads::count_for(WORK_PER_POINT * layout.shape().pixels())
}

fn new_spectrum(layout: Layout) -> Result<Spectrum> {
    let part = || Output::new(DType::F32, layout.shape()).map(Output::finish);
    Ok(Spectrum { parts: [part()?, part()?], layout })
}

fn parts_of(spectrum: &Spectrum) -> Parts {
    let [re, im] =
        spectrum.parts.each_ref().map(|part| part.storage::<HostMemory>().as_ptr().cast());
    Parts { re, im }
}

/// The planes of a stack that are worth a thread each, between their two axes.
struct Plane {
    layout: Layout,
}

impl Plane {
    fn of(stack: Layout) -> Option<Self> {
        let are_many = stack.depth >= FEWEST_PLANES_PER_THREAD * threads_for(stack);
        let layout = Layout { depth: 1, ..stack };
        (are_many && stack.plane() <= MOST_CACHED_FLOATS).then_some(Self { layout })
    }

    fn workspace(&self) -> Scratch {
        Scratch::new::<f32>(2 * self.layout.plane())
    }

    fn parts(&self, workspace: &mut Scratch) -> Parts {
        let re = workspace.get_mut::<f32>().as_mut_ptr();
        Parts { re, im: re.wrapping_add(self.layout.plane()) }
    }
}

impl Fourier for Cpu {
    fn spectrum_block(&self, _: &Plan) -> usize {
        lanes()
    }

    fn rows_forward(&self, image: &Image, x: &Axis, block: usize) -> Result<Spectrum> {
        let Shape { depth, height, width } = image.shape;
        let (layout, rows) =
            (Layout::new(depth, height, x.plan, block), Rows::new(x, height, width));
        let spectrum = new_spectrum(layout)?;
        let parts = &parts_of(&spectrum);
        threads::for_each(
            threads_for(layout),
            depth * rows.bands(),
            || rows.workspace(),
            |space, task| {
                // SAFETY: each band is one task.
                unsafe { rows.forward(image, band(&rows, task, *parts, layout), space) }
            },
        );
        Ok(spectrum)
    }

    fn rows_backward(&self, spectrum: &Spectrum, x: &Axis, ending: &Ending) -> Result<Image> {
        let (layout @ Layout { depth, height, .. }, parts) = (spectrum.layout, &parts_of(spectrum));
        let output = Output::new(DType::F32, Shape { depth, height, width: x.kept })?;
        let rows = Rows::new(x, height, x.kept);
        threads::for_each(
            threads_for(layout),
            depth * rows.bands(),
            || rows.workspace(),
            |space, task| {
                // SAFETY: each band is one task.
                unsafe { rows.backward(band(&rows, task, *parts, layout), ending, &output, space) }
            },
        );
        Ok(output.finish())
    }

    fn columns(&self, spectrum: Spectrum, pass: &Pass) -> Result<Spectrum> {
        let (columns, layout) = (Columns::new(pass, spectrum.layout), pass.layout(spectrum.layout));
        let result =
            if pass.works_in_place(&spectrum) { spectrum.clone() } else { new_spectrum(layout)? };
        let (from, to) = (&parts_of(&spectrum), &parts_of(&result));
        threads::for_each(
            threads_for(layout),
            columns.tasks(),
            || columns.workspace(),
            |space, task| {
                // SAFETY: tasks have lines of their own, which they read before they write them.
                unsafe { columns.run(task, *from, *to, space) }
            },
        );
        Ok(result)
    }

    fn columns_to_full(
        &self,
        spectrum: Spectrum,
        pass: &Pass,
        plans: [&Plan; 3],
    ) -> Result<[Image; 2]> {
        full::unfolded(&self.columns(spectrum, pass)?, plans)
    }

    fn columns_from_full(
        &self,
        full: [&Image; 2],
        pass: &Pass,
        plans: [&Plan; 3],
    ) -> Result<Spectrum> {
        self.columns(full::folded(full, plans)?, pass)
    }

    fn planes_forward(&self, image: &Image, y: &Axis, x: &Axis) -> Result<Spectrum> {
        let (Shape { depth, height, width }, pass) = (image.shape, Pass::forward(Along::Y, *y));
        let between = Layout::new(depth, height, x.plan, lanes());
        let Some(plane) = Plane::of(between) else {
            return planes_forward_by_axes(self, image, y, x);
        };
        let (rows, columns) = (Rows::new(x, height, width), Columns::new(&pass, plane.layout));
        let result = new_spectrum(pass.layout(between))?;
        let (parts, workspace) =
            (&parts_of(&result), || (plane.workspace(), rows.workspace(), columns.workspace()));
        threads::for_each(
            threads_for(between),
            depth,
            workspace,
            |(own, for_rows, for_columns), z| {
                let (spectrum, to) = (plane.parts(own), parts.skip(z * result.layout.plane()));
                // SAFETY: each plane is one task.
                unsafe {
                    (0..rows.bands()).for_each(|number| {
                        rows.forward(image, Band { plane: z, number, spectrum }, for_rows)
                    });
                    (0..columns.tasks())
                        .for_each(|task| columns.run(task, spectrum, to, for_columns));
                }
            },
        );
        Ok(result)
    }

    fn planes_backward(
        &self,
        source: Spectrum,
        y: &Axis,
        x: &Axis,
        ending: &Ending,
    ) -> Result<Image> {
        let pass = Pass::backward(Along::Y, *y);
        let between @ Layout { depth, height, .. } = pass.layout(source.layout);
        let Some(plane) = Plane::of(between) else {
            return planes_backward_by_axes(self, source, y, x, ending);
        };
        let rows = Rows::new(x, height, x.kept);
        let columns = Columns::new(&pass, Layout { depth: 1, ..source.layout });
        let output = Output::new(DType::F32, Shape { depth, height, width: x.kept })?;
        let (parts, workspace) =
            (&parts_of(&source), || (plane.workspace(), rows.workspace(), columns.workspace()));
        threads::for_each(
            threads_for(between),
            depth,
            workspace,
            |(own, for_rows, for_columns), z| {
                let (from, spectrum) = (parts.skip(z * source.layout.plane()), plane.parts(own));
                // SAFETY: each plane is one task.
                unsafe {
                    (0..columns.tasks())
                        .for_each(|task| columns.run(task, from, spectrum, for_columns));
                    for number in 0..rows.bands() {
                        rows.backward(
                            Band { plane: z, number, spectrum },
                            ending,
                            &output,
                            for_rows,
                        );
                    }
                }
            },
        );
        Ok(output.finish())
    }
}

fn band(rows: &Rows, task: usize, stack: Parts, layout: Layout) -> Band {
    let (plane, number) = (task / rows.bands(), task % rows.bands());
    Band { plane, number, spectrum: stack.skip(plane * layout.plane()) }
}
