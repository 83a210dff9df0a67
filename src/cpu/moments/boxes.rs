//! A box, one axis at a time, with all levels of an axis inside a tile that stays in cache.

use bytemuck::{cast_slice, cast_slice_mut};

use super::merge::{Ending, Groups, Term};
use super::{outputs, planes};
use crate::cpu::convert::convert;
use crate::cpu::neighbourhood::{clamped, read_line, row_part};
use crate::cpu::output::{Output, Store};
use crate::cpu::threads::{self, nth_range};
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::footprint::Footprint;
use crate::primitive::moments::{Level, Merge, levels, passes};

const TILE_FLOATS: usize = 24 << 10;

pub fn filter<const P: usize>(
    image: &Image,
    footprint: &Footprint,
    ending: Ending,
    dtype: DType,
) -> Result<Image> {
    let (passes, mut parts) = (passes(footprint), vec![image.clone()]);
    let ending_after = |done: usize| (done == passes.len()).then_some((ending, dtype));
    let mut done = 0;
    if let [(2, along), (1, down), ..] = passes[..]
        && along.max(down) <= planes::LARGEST_RADIUS
    {
        (parts, done) = (planes::filter::<P>(image, [down, along], ending_after(2))?, 2);
    }
    for (index, &(axis, radius)) in passes.iter().enumerate().skip(done) {
        parts = along::<P>(&parts, image.shape, axis, radius, ending_after(index + 1))?;
    }
    parts[0].viewed_as(image.shape)
}

/// From pixels or the parts of groups, to the parts of wider groups or the final result.
fn along<const P: usize>(
    parts: &[Image],
    shape: Shape,
    axis: usize,
    radius: usize,
    ending: Option<(Ending, DType)>,
) -> Result<Vec<Image>> {
    let lengths = shape.lengths();
    let (outer, length) = (lengths[..axis].iter().product(), lengths[axis]);
    let inner: usize = lengths[axis + 1..].iter().product();
    // A tile is `span` steps along the axis, and each step is `lanes` neighbouring pixels.
    let (view, span, lanes) = if inner == 1 {
        (Shape { depth: 1, height: outer, width: length }, (8 * radius).max(2048).min(length), 1)
    } else {
        let span = (8 * radius).max(16).min(length);
        let lanes = (TILE_FLOATS / P / (span + 2 * radius)).next_multiple_of(16).clamp(16, 1024);
        (Shape { depth: outer, height: length, width: inner }, span, lanes.min(inner))
    };
    let parts = parts.iter().map(|part| part.viewed_as(view)).collect::<Result<Vec<_>>>()?;
    let outputs = outputs::<P>(view, ending)?;
    let (levels, spans, strips) = (levels(radius), length.div_ceil(span), inner.div_ceil(lanes));
    let new_workspace = || {
        let stores = outputs.iter().map(|output| Store::new(output, span.max(lanes)));
        (
            [(); 3].map(|()| Groups::<P>::new((span + 2 * radius) * lanes)),
            stores.collect::<Vec<_>>(),
        )
    };
    let threads = threads::count_for(shape.pixels() * 2 * P);
    threads::for_each(threads, outer * spans * strips, new_workspace, |(groups, stores), task| {
        let (line, columns) = (task / strips / spans, nth_range(task % strips, lanes, inner));
        let steps = nth_range(task / strips % spans, span, length);
        for (index, part) in parts.iter().enumerate() {
            let as_floats = |from: &[u8], to: &mut [f32]| {
                convert(from, part.dtype, cast_slice_mut(to), DType::F32)
            };
            if inner == 1 {
                read_line(part, (line, &steps, radius), groups[0].part(index), as_floats);
                continue;
            }
            let rows = groups[0].part(index).chunks_mut(lanes).take(steps.len() + 2 * radius);
            for (row, offset) in rows.zip(-(radius as isize)..) {
                let from = line * length + clamped(steps.start, offset, length);
                as_floats(row_part(part, from, columns.clone()), &mut row[..columns.len()]);
            }
        }
        let result =
            merge_levels(groups, &levels, parts.len() == P, steps.len() + 2 * radius, lanes);
        for (index, store) in stores.iter_mut().enumerate() {
            let values = match ending {
                Some((ending, _)) => result.finish(ending, steps.len() * lanes),
                None => &result.part(index)[..steps.len() * lanes],
            };
            let (pitch, count) =
                if inner == 1 { (span, steps.len()) } else { (lanes, columns.len()) };
            for (step, row) in steps.clone().zip(values.chunks(pitch)) {
                let start = (line * length + step) * inner + columns.start;
                // SAFETY: tiles do not overlap, and each is given to one thread.
                unsafe { store.put(start, cast_slice(&row[..count]), DType::F32) };
            }
        }
    });
    Ok(outputs.into_iter().map(Output::finish).collect())
}

/// The first of `groups` holds `steps` steps of input: groups, or else single pixels.
fn merge_levels<'a, const P: usize>(
    [input, earlier, later]: &'a mut [Groups<P>; 3],
    levels: &[Level],
    has_groups: bool,
    steps: usize,
    lanes: usize,
) -> &'a mut Groups<P> {
    for level in levels {
        let term = |&merge: &Merge| match (merge.place[0] as usize * lanes, merge.place[1]) {
            (offset, 1) => earlier.term(offset, merge),
            (offset, _) if has_groups => input.term(offset, merge),
            (offset, _) => Term { pitch: None, ..input.term(offset, merge) },
        };
        let terms: Vec<_> = level.merges.iter().map(term).collect();
        // SAFETY: no term reaches beyond `steps`, but for the block that groups have room for.
        unsafe { later.merge(&terms, (steps + 1 - level.width) * lanes) };
        std::mem::swap(earlier, later);
    }
    earlier
}
