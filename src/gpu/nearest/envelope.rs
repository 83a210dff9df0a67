//! The launches of the method whose cost does not depend on the distances.

use super::{Field, Pass};
use crate::error::Result;
use crate::gpu::runtime::{Argument, GROUP_SIZE};
use crate::primitive::nearest::{EXACT_STEPS, ROUNDING};

/// The pixels of a line that one thread takes.
pub const BAND: usize = 16;

/// What the float32 arithmetic that finds a crossing may be off by, relative to its distance.
pub const CROSSING_ERROR: f32 = 16.0 * ROUNDING;

/// Near its root the tree has few bridges. Smaller shares spread them over about this many groups.
const WANTED_GROUPS: usize = 256;
const FEWEST_PAIRS_PER_GROUP: usize = 32;

/// The sizes of the kernels' `Bridge` and `Claims`.
const BRIDGE_BYTES: usize = 8;
const CLAIMS_BYTES: usize = 16;

impl Pass<'_> {
    pub(super) fn envelope(
        &self,
        field: &Field,
        result: &Field,
        reach: usize,
        survey: &[Argument],
    ) -> Result<()> {
        let bands = self.length.div_ceil(BAND);
        let (memory, all_bands) = (&self.gpu.memory, self.lines * bands);
        let tables = [
            memory.allocate(all_bands * size_of::<u32>())?,
            memory.allocate(all_bands * BRIDGE_BYTES)?,
            memory.allocate(all_bands * BAND * size_of::<u32>())?,
            memory.zeroed(all_bands * CLAIMS_BYTES)?,
            self.new_marks()?,
        ];
        let [hulls, bridges, spans, claims, marks] = tables.each_ref().map(Argument::from);
        let (squares, groups) = ((&field.squares).into(), self.groups_for(bands));

        self.launch("find_band_hulls", groups, &[survey, &[squares, hulls]])?;
        let tree = [squares, hulls, bridges];
        for run in (0..).map(|level| 1 << level).take_while(|&run| run < bands) {
            let pairs = bands.div_ceil(run) / 2;
            let share = (self.lines * pairs / WANTED_GROUPS).next_power_of_two();
            let share = share.clamp((GROUP_SIZE / run).max(FEWEST_PAIRS_PER_GROUP), GROUP_SIZE);
            let (groups, level) = ((self.lines * pairs).div_ceil(share), [run, pairs, share]);
            self.launch("bridge_hulls", groups, &[survey, &tree, &level.map(Argument::int)])?;
        }
        let winners = [spans, claims, marks, Argument::int(self.mark_words())];
        let bounds = [&self.rounding()[..], &[Argument::float(reach as f32)]].concat();
        self.launch("find_spans", groups, &[survey, &tree, &bounds, &winners])?;
        let finishes = [Argument::flag(self.finishes)];
        let arguments = [survey, &field.arguments(), &winners, &result.arguments(), &finishes];
        self.launch("paint_spans", groups, &arguments)
    }

    /// The kernels' `Rounding`. Of two candidates `apart` steps from each other, one gains
    /// `2 size² apart` with each step from their crossing, which must outweigh the rounding.
    fn rounding(&self) -> [Argument; 4] {
        // Each of the two squares of steps is rounded three times. A tie matters only to labels,
        // so only they must also allow for the rounding of the two sums.
        let of_sums = if self.has_labels { 2.1 * ROUNDING } else { 0.0 };
        let of_steps = 6.1 * ROUNDING + of_sums;
        // The rounding grows with each step from the crossing too, and takes that much of the gain.
        let net_gain = 1.0 - of_steps * self.length.min(EXACT_STEPS) as f32;
        let steps_per_square = 0.5 / (self.size * self.size);
        let doubt_per_step = 0.5 * of_steps / net_gain;
        let doubt_per_square = of_sums * steps_per_square / net_gain;
        let doubt_of_underflow = f32::MIN_POSITIVE * steps_per_square.max(1.0);
        [steps_per_square, doubt_per_step, doubt_per_square, doubt_of_underflow]
            .map(Argument::float)
    }
}
