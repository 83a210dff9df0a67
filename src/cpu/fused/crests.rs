//! Canny's gradient and its crests, through a ring of three rows.

use crate::cpu::memory::{Scratch, pixels};
use crate::cpu::neighbourhood::{Tiling, clamped};
use crate::cpu::output::Output;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::primitive::fused::Crests;

/// The slopes along x and y, and their magnitude.
type Gradients = [Scratch; 3];

/// Of a float32 plane with at least three rows and columns.
pub fn find(smooth: &Image, settings: Crests) -> Result<Image> {
    let (Shape { height, width, .. }, source) = (smooth.shape, pixels::<f32>(smooth));
    let output = Output::new(DType::U8, smooth.shape)?;
    let new_ring = || [(); 3].map(|()| [width; 3].map(Scratch::new::<f32>));
    Tiling::new(smooth.shape, usize::MAX, 8, 8).for_each(
        new_ring,
        |ring: &mut [Gradients; 3], tile| {
            let mut next = tile.rows.start.saturating_sub(1);
            for y in tile.rows {
                while next < height.min(y + 2) {
                    let rows =
                        [-1, 0, 1].map(|dy| &source[clamped(next, dy, height) * width..][..width]);
                    let [across, down, steepness] = &mut ring[next % 3];
                    gradients(
                        rows,
                        settings.aspect,
                        across.get_mut(),
                        down.get_mut(),
                        steepness.get_mut(),
                    );
                    next += 1;
                }
                // SAFETY: each row is given to one thread.
                let codes = unsafe { output.part::<u8>(y * width, width) };
                codes.fill(0);
                if y > 0 && y + 1 < height {
                    let [across, down, _] = ring[y % 3].each_ref().map(Scratch::get);
                    let steepness = [y - 1, y, y + 1].map(|row| ring[row % 3][2].get());
                    mark([across, down], steepness, settings, &mut codes[1..width - 1]);
                }
            }
        },
    );
    Ok(output.finish())
}

#[inline(always)]
fn gradient([above, own, below]: [[f32; 3]; 3], aspect: f32) -> (f32, f32, f32) {
    let across = ((above[2] - above[0]) + (below[2] - below[0])) + 2.0 * (own[2] - own[0]);
    let down = ((below[0] - above[0]) + (below[2] - above[2])) + 2.0 * (below[1] - above[1]);
    let down = down * aspect;
    (across, down, (across * across + down * down).sqrt())
}

#[inline(always)]
fn thirds(row: &[f32], count: usize) -> [&[f32]; 3] {
    [&row[..count], &row[1..][..count], &row[2..][..count]]
}

#[inline(always)]
fn at([left, middle, right]: [&[f32]; 3], x: usize) -> [f32; 3] {
    [left[x], middle[x], right[x]]
}

fn gradients(
    rows: [&[f32]; 3],
    aspect: f32,
    across: &mut [f32],
    down: &mut [f32],
    steepness: &mut [f32],
) {
    let (count, last) = (rows[0].len() - 2, rows[0].len() - 1);
    for (x, columns) in [(0, [0, 0, 1]), (last, [last - 1, last, last])] {
        (across[x], down[x], steepness[x]) =
            gradient(rows.map(|row| columns.map(|x| row[x])), aspect);
    }
    vectorized!(_ => {
        let ([above, own, below], aspect) =
            ([thirds(rows[0], count), thirds(rows[1], count), thirds(rows[2], count)], aspect);
        let (across, down, steepness) =
            (&mut across[1..][..count], &mut down[1..][..count], &mut steepness[1..][..count]);
        for x in 0..count {
            (across[x], down[x], steepness[x]) =
                gradient([at(above, x), at(own, x), at(below, x)], aspect);
        }
    });
}

fn mark(slopes: [&[f32]; 2], steepness: [&[f32]; 3], settings: Crests, codes: &mut [u8]) {
    use std::hint::select_unpredictable as choose;

    vectorized!(_ => {
        let (Crests { aspect, low, high }, count) = (settings, codes.len());
        let [above, own, below] =
            [thirds(steepness[0], count), thirds(steepness[1], count), thirds(steepness[2], count)];
        let (across, down) = (&slopes[0][1..][..count], &slopes[1][1..][..count]);
        for x in 0..count {
            let ([above, [left, own, right], below], across, down) =
                ([at(above, x), at(own, x), at(below, x)], across[x], down[x] * aspect);
            let (wide, tall) = (across.abs(), down.abs());
            let shares = [(wide - tall).max(0.0), (tall - wide).max(0.0), wide.min(tall)];
            let rise = |is_right: bool, is_down: bool| {
                let row = [choose(is_down, below[0], above[0]), choose(is_down, below[2], above[2])];
                shares[0] * (choose(is_right, right, left) - own)
                    + shares[1] * (choose(is_down, below[1], above[1]) - own)
                    + shares[2] * (choose(is_right, row[1], row[0]) - own)
            };
            let (is_right, is_down) = (across > 0.0, down > 0.0);
            let is_crest = (rise(is_right, is_down) <= 0.0) & (rise(!is_right, !is_down) <= 0.0);
            let value = choose(is_crest, own, 0.0);
            codes[x] = u8::from(value > low) + u8::from(value > high);
        }
    });
}
