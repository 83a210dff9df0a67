//! Moving pixels unchanged: strided copies, and finding or writing pixels by index.

use super::Gpu;
use super::buffer::Buffer;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::{Source, kernel_file};
use super::transpose::{Tiles, slots_for};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::layout::{Axis, Layout, Walk};
use crate::primitive::map::MOST_AXES;

/// The pixels of a row that one thread copies.
const RUN: usize = 8;
/// The pixels of a mask that one thread looks at.
const WORD_BITS: usize = 32;

fn bits(dtype: DType) -> &'static str {
    ["uchar", "ushort", "uint"][dtype.size() / 2]
}

fn indices_source(dtype: DType) -> Source {
    kernel_file!("indices.cl").define("Bits", bits(dtype))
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
        // A CPU has no local memory that would be faster than its caches.
        match self.has_warps.then(|| Tiles::new(walk, size)).flatten() {
            Some(tiles) => self.transpose(source, target, &tiles),
            None => self.copy_rows(source, target, walk),
        }
    }

    fn nonzero(&self, mask: &Image) -> Result<Image> {
        let groups = mask.shape.pixels().div_ceil(GROUP_SIZE * WORD_BITS);
        let words = self.memory.allocate(groups * GROUP_SIZE * size_of::<u32>())?;
        let source = kernel_file!("nonzero.cl").reading(mask.dtype);
        let (places, total) = self.places_from_counts(groups, |counts| {
            let pixels = Argument::long(mask.shape.pixels());
            self.launch(
                &source,
                "count_nonzero",
                groups,
                &[mask.into(), pixels, (&words).into(), counts.into()],
            )
        })?;
        let indices = self.new_image(DType::U32, Shape::line(total))?;
        if total > 0 {
            self.launch(
                &source,
                "list_nonzero",
                groups,
                &[(&words).into(), (&places).into(), (&indices).into()],
            )?;
        }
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
    fn copy_rows(&self, source: &Image, target: &Image, walk: &Walk) -> Result<()> {
        let width = walk.axes[walk.axes.len() - 1].length;
        let (rows, runs) = (walk.pixels() / width, width.div_ceil(RUN));
        let mut arguments = vec![source.into(), target.into()];
        arguments.extend([walk.from, walk.to, rows, runs].map(Argument::long));
        let spare = std::iter::repeat(&Axis { length: 1, from: 0, to: 0 });
        for axis in walk.axes.iter().rev().chain(spare).take(MOST_AXES) {
            arguments
                .extend([axis.length, axis.from as usize, axis.to as usize].map(Argument::long));
        }
        let kernels =
            kernel_file!("layout.cl").define("Bits", bits(source.dtype)).define("RUN", RUN);
        self.launch(&kernels, "copy_strided", (rows * runs).div_ceil(GROUP_SIZE), &arguments)
    }

    fn transpose(&self, source: &Image, target: &Image, tiles: &Tiles) -> Result<()> {
        let kernels = kernel_file!("transpose.cl")
            .define("Bits", bits(source.dtype))
            .define("TILE_SLOTS", slots_for(source.dtype.size()));
        let arguments = [vec![source.into(), target.into()], tiles.arguments()].concat();
        self.launch(&kernels, "transpose_tiles", tiles.groups(), &arguments)
    }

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
