//! Distances: a sweep along the first axis, then along each other one a search or an envelope.
//! The files in `kernels/nearest/` describe the methods.

mod envelope;

use super::Gpu;
use super::buffer::Buffer;
use super::runtime::{Argument, GROUP_SIZE};
use super::source::{Source, c_type, kernel_file};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::Image;
use crate::primitive::nearest::{Nearest, reach, swept_axis};

const WORD_BITS: usize = 32;

/// The pixels that search together.
const QUAD: usize = 4;

/// Up to here a search is cheaper than the envelope, wherever the sources are.
const SHORT_REACH: usize = 16;
/// A sample whose search takes this many steps decides for the envelope alone.
const FAR_STEPS: usize = 12 * QUAD;
/// Where no warp waits for it, a search may be longer.
const FAR_STEPS_ON_A_CPU: usize = 24 * QUAD;
const SAMPLE_SPACING: usize = 128;
/// Keeps a survey's sum within 32 bits.
const STEPS_PER_COST: usize = 16;

impl Nearest for Gpu {
    fn distances(&self, mask: &Image, sizes: [f32; 3]) -> Result<Image> {
        let distances = self.nearest(mask, sizes, f32::INFINITY)?.squares;
        Ok(Image::new(DType::F32, mask.shape, distances))
    }

    fn nearest_labels(&self, labels: &Image, sizes: [f32; 3], limit: f32) -> Result<Image> {
        Ok(Image::new(DType::U32, labels.shape, self.nearest(labels, sizes, limit)?.ids))
    }
}

/// Squared distances, and the id that each leads to. What is not needed is empty.
struct Field {
    squares: Buffer,
    ids: Buffer,
}

impl Gpu {
    fn nearest(&self, image: &Image, sizes: [f32; 3], limit: f32) -> Result<Field> {
        let (lengths, pixels) = (image.shape.lengths(), image.shape.pixels());
        let has_labels = image.dtype == DType::U32;
        let source = kernel_file!(
            "nearest/lines.cl",
            "nearest/sweep.cl",
            "nearest/search.cl",
            "nearest/hull.cl",
            "nearest/envelope.cl"
        )
        .define("Pixel", c_type(image.dtype))
        .define("LABELS", u8::from(has_labels))
        .define("QUAD", QUAD)
        .define("FAR_STEPS", if self.has_warps { FAR_STEPS } else { FAR_STEPS_ON_A_CPU })
        .define("SAMPLE_SPACING", SAMPLE_SPACING)
        .define("STEPS_PER_COST", STEPS_PER_COST)
        .define("BAND", envelope::BAND)
        .define("CROSSING_ERROR", format_args!("{:e}f", envelope::CROSSING_ERROR));
        let pass = |axis: usize| Pass {
            gpu: self,
            source: &source,
            lines: pixels / lengths[axis],
            stride: lengths[axis + 1..].iter().product(),
            length: lengths[axis],
            size: sizes[axis],
            limit,
            has_labels,
            finishes: axis == 2,
        };
        let first = swept_axis(image.shape);
        (first + 1..3).try_fold(pass(first).sweep(image)?, |field, axis| pass(axis).spread(&field))
    }
}

/// The work along one axis.
struct Pass<'a> {
    gpu: &'a Gpu,
    source: &'a Source,
    lines: usize,
    stride: usize,
    length: usize,
    size: f32,
    limit: f32,
    has_labels: bool,
    finishes: bool,
}

impl Pass<'_> {
    fn sweep(&self, image: &Image) -> Result<Field> {
        let (marks, field) = (self.new_marks()?, self.new_field()?);
        let groups = self.groups_for(self.length.div_ceil(WORD_BITS));
        let sources = [image.into(), (&marks).into()];
        self.launch("mark_sources", groups, &[&sources])?;
        self.launch("sweep_words", groups, &[&sources, &field.arguments()])?;
        Ok(field)
    }

    /// The device chooses the method, so that the host need not wait.
    fn spread(&self, field: &Field) -> Result<Field> {
        let result = self.new_field()?;
        let reach = reach(self.size, self.limit, self.length);
        let may_be_far = reach > SHORT_REACH;

        let samples = self.length.div_ceil(SAMPLE_SPACING);
        let lines_apart = if samples == 1 { 2 * SAMPLE_SPACING / self.length } else { 1 };
        let all_samples = (self.lines * samples).div_ceil(lines_apart);
        let most_cost = all_samples * self.cheap_steps() / STEPS_PER_COST;
        let (memory, bytes) = (&self.gpu.memory, 2 * size_of::<u32>());
        let findings = if may_be_far { memory.zeroed(bytes)? } else { memory.allocate(bytes)? };
        let survey = [(&findings).into(), Argument::int(most_cost)];
        if may_be_far {
            let others = [Argument::int(samples), Argument::int(lines_apart), (&findings).into()];
            let groups = all_samples.div_ceil(GROUP_SIZE);
            self.launch("survey_distances", groups, &[&field.arguments(), &others])?;
            self.envelope(field, &result, reach, &survey)?;
        }
        let flags = [self.finishes, may_be_far].map(Argument::flag);
        let arguments = [&field.arguments()[..], &result.arguments(), &flags, &survey];
        self.launch("search_axis", self.groups_for(self.length.div_ceil(QUAD)), &arguments)?;
        Ok(result)
    }

    /// The mean length of searches that cost about as much as the envelope. A warp waits for its
    /// longest search, and ids make each step dearer.
    fn cheap_steps(&self) -> usize {
        match (self.gpu.has_warps, self.has_labels) {
            (true, true) => 7,
            (true, false) => 12,
            (false, _) => 32,
        }
    }

    fn new_field(&self) -> Result<Field> {
        let words = |is_needed: bool| {
            self.gpu.memory.allocate(if is_needed { 4 * self.lines * self.length } else { 0 })
        };
        Ok(Field {
            squares: words(!(self.has_labels && self.finishes))?,
            ids: words(self.has_labels)?,
        })
    }

    /// The words that all levels of one line's marks take.
    fn mark_words(&self) -> usize {
        let above = |&words: &usize| (words > 1).then(|| words.div_ceil(WORD_BITS));
        std::iter::successors(Some(self.length.div_ceil(WORD_BITS)), above).sum()
    }

    fn new_marks(&self) -> Result<Buffer> {
        self.gpu.memory.zeroed(4 * self.lines * self.mark_words())
    }

    fn groups_for(&self, threads_per_line: usize) -> usize {
        (self.lines * threads_per_line).div_ceil(GROUP_SIZE)
    }

    /// Every kernel takes the axis first.
    fn launch(&self, kernel: &str, groups: usize, others: &[&[Argument]]) -> Result<()> {
        let mut arguments = vec![
            Argument::long(self.lines),
            Argument::long(self.stride),
            Argument::int(self.length),
            Argument::float(self.size),
            Argument::float(self.limit),
        ];
        arguments.extend(others.concat());
        self.gpu.launch(self.source, kernel, groups, &arguments)
    }
}

impl Field {
    fn arguments(&self) -> [Argument; 2] {
        [(&self.squares).into(), (&self.ids).into()]
    }
}
