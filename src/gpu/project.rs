//! Projections.

use super::Gpu;
use super::groups::flip;
use super::runs::STEPS_PER_READ;
use super::runtime::{Argument, GROUP_SIZE};
use super::slabs::Work;
use super::source::{cast, kernel_file};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::morphology::Extreme;
use crate::primitive::project::{Project, fixed_point_bits};

const RUN: usize = 8;
/// With fewer lines than this, a thread for each run would leave most of a GPU idle.
const MANY_LINES: usize = 1 << 14;

impl Project for Gpu {
    fn project_extreme(&self, image: &Image, extreme: Extreme, dtype: DType) -> Result<Image> {
        self.project(image, extreme, None, dtype)
    }

    fn project_sum(&self, image: &Image, divisor: f32, dtype: DType) -> Result<Image> {
        self.project(image, Extreme::Maximum, Some(divisor), dtype)
    }

    fn project_rank(&self, image: &Image, rank: usize) -> Result<[Image; 2]> {
        let ([outer, length, inner], dtype) = (image.shape.lengths(), image.dtype);
        let shape = Shape { height: 1, ..image.shape };
        let (ranked, nexts) = (self.new_image(dtype, shape)?, self.new_image(dtype, shape)?);
        let mut arguments = vec![image.into(), (&ranked).into(), (&nexts).into()];
        arguments.extend([outer, length, inner].map(Argument::long));
        arguments.push(Argument::int(rank));
        let reads = (length * (4 * dtype.size() + 2)) as u64;
        let work = Work::of_groups(shape.pixels().div_ceil(GROUP_SIZE), reads * 2 * STEPS_PER_READ);
        let source = kernel_file!("project_rank.cl").reading(dtype);
        self.launch_in_slabs((&source, "project_rank"), work, &arguments)?;
        Ok([ranked, nexts])
    }
}

impl Gpu {
    /// With a divisor, a sum.
    fn project(
        &self,
        image: &Image,
        extreme: Extreme,
        divisor: Option<f32>,
        dtype: DType,
    ) -> Result<Image> {
        let [outer, length, inner] = image.shape.lengths();
        let result = self.new_image(dtype, Shape { height: 1, ..image.shape })?;
        let (lines, most) =
            (outer * inner, if outer * inner < MANY_LINES { GROUP_SIZE } else { 32 });
        // A sum of floats keeps three registers for each result.
        let run = if divisor.is_some() && image.dtype == DType::F32 {
            self.shortened_on_gpu(RUN)
        } else {
            RUN
        };
        let in_teams = length >= 64 && (inner < RUN || lines < MANY_LINES);
        let source = kernel_file!("project.cl")
            .reading(image.dtype)
            .in_runs(run)
            .writing(image.dtype, dtype)
            .define("FROM_FLOAT(value)", cast("value", DType::F32, dtype))
            .define("FROM_INTEGER(value)", cast("value", DType::I32, dtype))
            .define("IS_SUM", u8::from(divisor.is_some()))
            .define("IN_TEAMS", u8::from(in_teams));
        let mut arguments = vec![image.into(), (&result).into()];
        arguments.extend([outer, length, inner].map(Argument::long));
        let bits = Argument::int(fixed_point_bits(length) as usize);
        arguments.extend([flip(extreme), bits, Argument::float(divisor.unwrap_or(1.0))]);
        let (kernel, threads) = if in_teams {
            let team = (length / 32).next_power_of_two().min(most);
            arguments.push(Argument::int(team));
            ("project_in_teams", lines * team)
        } else {
            ("project_runs", outer * inner.div_ceil(run))
        };
        self.launch(&source, kernel, threads.div_ceil(GROUP_SIZE), &arguments)?;
        Ok(result)
    }
}
