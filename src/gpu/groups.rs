//! The kinds of groups of pixels that `kernels/groups.h` merges.

use super::runtime::Argument;
use super::source::Source;
use crate::dtype::DType;
use crate::primitive::moments::Statistic;
use crate::primitive::morphology::Extreme;

#[derive(Clone, Copy)]
pub enum Groups {
    Extremes(Extreme),
    Moments { statistic: Statistic, pixels: u64 },
}

impl Groups {
    /// The 32-bit numbers in a group.
    pub fn parts(self) -> usize {
        match self {
            Self::Extremes(_) | Self::Moments { statistic: Statistic::Mean, .. } => 1,
            Self::Moments { .. } => 3,
        }
    }

    /// Completes a file that includes `groups.h`.
    pub fn source(self, file: Source, run: usize, from: DType, to: DType) -> Source {
        let is_extreme = matches!(self, Self::Extremes(_));
        file.reading(from)
            .writing(if is_extreme { from } else { DType::F32 }, to)
            .in_runs(run)
            .define("EXTREMES", u8::from(is_extreme))
            .define("PARTS", self.parts())
    }

    /// The arguments for `ENDING`.
    pub fn ending(self) -> [Argument; 2] {
        match self {
            Self::Extremes(extreme) => [flip(extreme), Argument::float(1.0)],
            Self::Moments { statistic, pixels } => {
                [Argument::int(statistic as usize), Argument::float(pixels as f32)]
            }
        }
    }
}

/// What `filter_key` takes.
pub fn flip(extreme: Extreme) -> Argument {
    Argument::Bits32(if extreme == Extreme::Minimum { u32::MAX } else { 0 })
}
