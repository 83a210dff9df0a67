//! Moving pixels unchanged: strided copies, and finding or writing pixels by index.

use super::Gpu;
use super::buffer::Buffer;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::{Source, kernel_file};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::layout::{Axis, Layout, Walk};
use crate::primitive::map::MOST_AXES;

const RUN: usize = 4;
const CHUNK: usize = 256;

fn bits(dtype: DType) -> &'static str {
    ["uchar", "ushort", "uint"][dtype.size() / 2]
}

fn indices_source(dtype: DType) -> Source {
    kernel_file!("indices.cl").define("Bits", bits(dtype)).define("CHUNK", CHUNK)
}

impl Layout for Gpu {
    fn blank(&self, dtype: DType, shape: Shape) -> Result<Image> {
        self.new_image(dtype, shape)
    }

    fn copy_strided(&self, source: &Image, target: &Image, walk: &Walk) -> Result<()> {
        let size = source.dtype.size();
        if let [Axis { length, from: 1, to: 1 }] = walk.axes[..] {
            let bytes = walk.from * size..(walk.from + length) * size;
            return target.storage::<Buffer>().overwrite(walk.to * size, source.storage(), bytes);
        }
        let mut arguments =
            vec![source.into(), target.into(), Argument::long(walk.from), Argument::long(walk.to)];
        let spare = std::iter::repeat(&Axis { length: 1, from: 0, to: 0 });
        for axis in walk.axes.iter().rev().chain(spare).take(MOST_AXES) {
            arguments
                .extend([axis.length, axis.from as usize, axis.to as usize].map(Argument::long));
        }
        let width = walk.axes[walk.axes.len() - 1].length;
        let groups = (walk.pixels() / width * width.div_ceil(RUN)).div_ceil(GROUP_SIZE);
        let source =
            kernel_file!("layout.cl").define("Bits", bits(source.dtype)).define("RUN", RUN);
        self.launch(&source, "copy_strided", groups, &arguments)
    }

    fn nonzero(&self, mask: &Image) -> Result<Image> {
        let chunks = mask.shape.pixels().div_ceil(CHUNK);
        let groups = chunks.div_ceil(GROUP_SIZE);
        let find = |places: &Buffer, indices: Option<&Image>| {
            let (pixels, target) = (Argument::long(mask.shape.pixels()), indices.unwrap_or(mask));
            let arguments = [
                mask.into(),
                pixels,
                places.into(),
                target.into(),
                Argument::flag(indices.is_some()),
            ];
            self.launch(&indices_source(DType::U32), "find_nonzero", groups, &arguments)
        };
        let (places, total) = self.places_from_counts(chunks, |counts| find(counts, None))?;
        let indices = self.new_image(DType::U32, Shape::line(total))?;
        find(&places, Some(&indices))?;
        Ok(indices)
    }

    fn scatter(&self, values: &Image, indices: &Image, target: &Image) -> Result<()> {
        let (count, length) = (indices.shape.pixels(), target.shape.pixels());
        let last = self.note_indices(indices, length)?;
        let arguments = [
            indices.into(),
            Argument::long(count),
            (&last).into(),
            Argument::long(length),
            values.into(),
            target.into(),
        ];
        self.launch(
            &indices_source(values.dtype),
            "scatter_last",
            count.div_ceil(GROUP_SIZE),
            &arguments,
        )
    }
}

impl Gpu {
    fn note_indices(&self, indices: &Image, length: usize) -> Result<Buffer> {
        let (words, count) = (self.memory.zeroed(4 * length)?, indices.shape.pixels());
        let arguments =
            [indices.into(), Argument::long(count), (&words).into(), Argument::long(length)];
        self.launch(
            &indices_source(DType::U32),
            "note_indices",
            count.div_ceil(GROUP_SIZE),
            &arguments,
        )?;
        Ok(words)
    }
}
