//! Fourier transforms: one launch for each axis, with a group's lines in its local memory.

use super::Gpu;
use super::runtime::{Argument, GROUP_SIZE};
use super::slabs::Work;
use super::source::{Source, c_type, kernel_file};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::fourier::{
    Axis, Course, Edge, Ending, Fourier, LEAST_PRODUCT, Layout, Pass, Plan, Spectrum,
};

/// Complex numbers in 32 KB.
const LOCAL_POINTS: usize = 4096;
const MOST_LINES: usize = 64;
const WIDEST_BLOCK: usize = 16;
/// For the lines of all groups in a launch, where they are too long for local memory.
const MOST_WORKSPACE_BYTES: usize = 64 << 20;
const STEPS_PER_POINT: usize = 100;

/// How many a group takes: a power of two.
fn lines_of(plan: &Plan) -> usize {
    1 << (LOCAL_POINTS / plan.size).clamp(1, MOST_LINES).ilog2()
}

fn bits(power_of_two: usize) -> Argument {
    Argument::int(power_of_two.ilog2() as usize)
}

fn axis_arguments(axis: &Axis, pixels: usize) -> [Argument; 4] {
    [axis.edge as usize, axis.first, axis.after, pixels].map(Argument::int)
}

fn both(parts: [&Image; 2]) -> [Argument; 2] {
    parts.map(Argument::from)
}

/// The whole spectrum that a pass along the outermost axis reads or writes.
struct Full<'a> {
    plans: [&'a Plan; 3],
    block: usize,
}

impl Gpu {
    fn new_spectrum(&self, layout: Layout) -> Result<Spectrum> {
        let part = || self.new_image(DType::F32, layout.shape());
        Ok(Spectrum { parts: [part()?, part()?], layout })
    }

    /// For a kernel whose last parameters are the plan's, a workspace and `first_group`.
    fn launch_plan(
        &self,
        (source, kernel): (Source, &str),
        plan: &Plan,
        groups: usize,
        arguments: &[Argument],
    ) -> Result<()> {
        let is_local = plan.size <= LOCAL_POINTS;
        let source =
            (source.define("LOCAL_POINTS", LOCAL_POINTS).define("IN_LOCAL", u8::from(is_local)))
                .define("HAS_CHIRP", u8::from(plan.has_chirp()))
                .define("EDGE_ZERO", Edge::Zero as u8)
                .define("EDGE_NEAREST", Edge::Nearest as u8);
        let constants = self.table(&[&plan.twiddles[..], &plan.chirp, &plan.response].concat())?;
        let codes = plan.stages.iter().map(|stage| if stage.radix == 8 { 1 } else { stage.radix });
        let radices = codes.rev().fold(0, |packed, code| packed << 3 | code);
        let points = plan.size * lines_of(plan);
        let mut work =
            Work::of_groups(groups, (STEPS_PER_POINT * points.div_ceil(GROUP_SIZE)) as u64);
        let mut workspace = None;
        if !is_local {
            work.most_in_slab = (MOST_WORKSPACE_BYTES / (8 * points)).clamp(1, groups);
            workspace = Some(self.memory.allocate(8 * points * work.most_in_slab)?);
        }
        let own = [
            Argument::int(plan.length),
            Argument::int(plan.size),
            Argument::long(radices),
            (&*constants).into(),
            bits(lines_of(plan)),
            workspace.as_ref().unwrap_or(&constants).into(),
        ];
        self.launch_in_slabs((&source, kernel), work, &[arguments, &own].concat())
    }

    /// `around` are the kernel's arguments before and after those of its band.
    fn launch_rows(
        &self,
        kernel: (Source, &str),
        x: &Plan,
        layout: Layout,
        around: [&[Argument]; 2],
    ) -> Result<()> {
        let (bands, places) = (layout.height.div_ceil(2 * lines_of(x)), self.table(&x.places)?);
        let counts = [layout.height, bands, layout.blocks].map(Argument::int);
        let arguments = [around[0], &counts, &[bits(layout.block), (&*places).into()], around[1]];
        self.launch_plan(kernel, x, layout.depth * bands, &arguments.concat())
    }

    fn launch_columns(
        &self,
        from: [&Image; 2],
        to: [&Image; 2],
        source: Layout,
        pass: &Pass,
        full: Option<Full>,
    ) -> Result<()> {
        let ([outer, pixels, inner], plan) = (source.lines(pass.along), pass.axis.plan);
        let kept = pass.layout(source).lines(pass.along)[1];
        let mut arguments = [both(from), both(to)].concat();
        arguments.extend([
            Argument::long(outer * inner),
            Argument::long(inner),
            Argument::int(kept),
        ]);
        if let Course::Filter { factor, conjugate } = pass.course {
            let lines = factor.layout.shape().pixels() / plan.length;
            arguments.extend(both(factor.parts.each_ref()));
            arguments.extend([Argument::long(lines), Argument::flag(conjugate)]);
        }
        let mut tables = Vec::new();
        if let Some(Full { plans, block }) = full {
            tables.extend([self.table(&plans[0].frequencies)?, self.table(&plans[1].frequencies)?]);
            arguments.extend(tables.iter().map(|table| Argument::from(&**table)));
            arguments.extend(plans.map(|plan| Argument::int(plan.length)));
            arguments.push(bits(block));
        }
        arguments.extend(axis_arguments(&pass.axis, pixels));
        let source = kernel_file!("fourier/stages.h", "fourier/columns.cl")
            .define("GOES_FORWARD", u8::from(!matches!(pass.course, Course::Backward)))
            .define("HAS_FACTOR", u8::from(matches!(pass.course, Course::Filter { .. })))
            .define("IS_FULL", u8::from(!tables.is_empty()));
        self.launch_plan(
            (source, "columns"),
            plan,
            (outer * inner).div_ceil(lines_of(plan)),
            &arguments,
        )
    }
}

fn rows_source(is_forward: bool, pixel: DType) -> Source {
    kernel_file!("fourier/stages.h", "fourier/rows.cl")
        .define("IS_FORWARD", u8::from(is_forward))
        .define("Pixel", c_type(pixel))
}

impl Fourier for Gpu {
    /// A group's lines along y then lie together, however few they are.
    fn spectrum_block(&self, y: &Plan) -> usize {
        lines_of(y).min(WIDEST_BLOCK)
    }

    fn rows_forward(&self, image: &Image, x: &Axis, block: usize) -> Result<Spectrum> {
        let Shape { depth, height, width } = image.shape;
        let spectrum = self.new_spectrum(Layout::new(depth, height, x.plan, block))?;
        let ([re, im], kernel) =
            (both(spectrum.parts.each_ref()), (rows_source(true, image.dtype), "rows_forward"));
        self.launch_rows(
            kernel,
            x.plan,
            spectrum.layout,
            [&[image.into(), re, im], &axis_arguments(x, width)],
        )?;
        Ok(spectrum)
    }

    fn rows_backward(&self, spectrum: &Spectrum, x: &Axis, ending: &Ending) -> Result<Image> {
        let Layout { depth, height, .. } = spectrum.layout;
        let result = self.new_image(DType::F32, Shape { depth, height, width: x.kept })?;
        let (name, numbers) = match *ending {
            Ending::Scaled(scale) => ("ENDING_SCALED", [scale, 0.0]),
            Ending::Quotient { floor, background, .. } => ("ENDING_QUOTIENT", [floor, background]),
            Ending::Product { .. } => ("ENDING_PRODUCT", [LEAST_PRODUCT, 0.0]),
        };
        let other = ending.other().unwrap_or(&spectrum.parts[0]);
        let source = rows_source(false, other.dtype).define(name, 1);
        let images = [both(spectrum.parts.each_ref()), both([&result, other])].concat();
        let arguments =
            [&images[..], &numbers.map(Argument::float), &[Argument::int(x.kept)]].concat();
        self.launch_rows((source, "rows_backward"), x.plan, spectrum.layout, [&arguments, &[]])?;
        Ok(result)
    }

    fn columns(&self, spectrum: Spectrum, pass: &Pass) -> Result<Spectrum> {
        let result = match pass.works_in_place(&spectrum) {
            true => spectrum.clone(),
            false => self.new_spectrum(pass.layout(spectrum.layout))?,
        };
        self.launch_columns(
            spectrum.parts.each_ref(),
            result.parts.each_ref(),
            spectrum.layout,
            pass,
            None,
        )?;
        Ok(result)
    }

    fn columns_to_full(
        &self,
        spectrum: Spectrum,
        pass: &Pass,
        plans: [&Plan; 3],
    ) -> Result<[Image; 2]> {
        let shape = Shape::from_lengths(&plans.map(|plan| plan.length))?;
        let result = [self.new_image(DType::F32, shape)?, self.new_image(DType::F32, shape)?];
        let full = Some(Full { plans, block: spectrum.layout.block });
        self.launch_columns(
            spectrum.parts.each_ref(),
            result.each_ref(),
            spectrum.layout,
            pass,
            full,
        )?;
        Ok(result)
    }

    fn columns_from_full(
        &self,
        parts: [&Image; 2],
        pass: &Pass,
        plans: [&Plan; 3],
    ) -> Result<Spectrum> {
        let ([z, y, x], block) = (plans, self.spectrum_block(plans[1]));
        let result = self.new_spectrum(Layout::new(z.length, y.length, x, block))?;
        self.launch_columns(
            parts,
            result.parts.each_ref(),
            result.layout,
            pass,
            Some(Full { plans, block }),
        )?;
        Ok(result)
    }
}
