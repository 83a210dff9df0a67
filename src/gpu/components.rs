//! Connected components. `kernels/components.cl` describes the method.

use super::Gpu;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::kernel_file;
use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::Image;
use crate::primitive::components::Components;
use crate::primitive::components::Connectivity;

const WORD_BITS: usize = 32;

impl Components for Gpu {
    fn components(&self, image: &Image, connectivity: Connectivity) -> Result<Image> {
        let shape = image.shape;
        let words_per_row = shape.width.div_ceil(WORD_BITS);
        let words = shape.rows() * words_per_row;
        let most_segments = shape.width.min(WORD_BITS).div_ceil(2).next_power_of_two();
        let groups = words.div_ceil(GROUP_SIZE);
        if u32::try_from(groups * GROUP_SIZE * most_segments).is_err() {
            return Err(Error::Argument(format!(
                "an image of {} pixels is too large to label on a GPU, where the limit is about 2³³; \
             use select_device('cpu')",
                shape.pixels()
            )));
        }
        let table = |entries: usize| self.memory.allocate(4 * entries);
        let tables = [table(words)?, table(words * most_segments)?, table(words)?];
        let root_counts = table(groups)?;
        let output = self.new_image(DType::U32, shape)?;

        let [bitmap, parents, censuses] = tables.each_ref().map(Argument::from);
        let group_roots = Argument::from(&root_counts);
        let [words, words_per_row, width, height, segment_bits] =
            [words, words_per_row, shape.width, shape.height, most_segments.ilog2() as usize]
                .map(Argument::int);
        let (pixels, diagonals) =
            (Argument::long(shape.pixels()), Argument::flag(connectivity == Connectivity::Box));
        let (input, labels) = (image.into(), (&output).into());

        let source = kernel_file!("components.cl").reading(image.dtype);
        let launch = |kernel, groups, arguments: &[Argument]| {
            self.launch(&source, kernel, groups, arguments)
        };
        launch(
            "pack_foreground",
            groups,
            &[input, pixels, bitmap, parents, words, words_per_row, width, segment_bits],
        )?;
        launch(
            "join_segments",
            groups,
            &[bitmap, parents, words, words_per_row, height, segment_bits, diagonals],
        )?;
        launch(
            "count_roots",
            groups,
            &[bitmap, parents, censuses, group_roots, words, segment_bits],
        )?;
        self.sum_earlier_counts(&root_counts, groups)?;
        let arguments = [
            bitmap,
            parents,
            censuses,
            group_roots,
            labels,
            words,
            words_per_row,
            width,
            segment_bits,
        ];
        launch("paint_labels", groups, &arguments)?;
        Ok(output)
    }
}
