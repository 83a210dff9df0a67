//! The product of two matrices, in blocks of the result that stay in registers.

use fearless_simd::prelude::*;

use crate::cpu::memory::{Scratch, pixels};
use crate::cpu::neighbourhood::Tiling;
use crate::cpu::output::Output;
use crate::cpu::simd::{has_many_registers, store_all};
use crate::cpu::threads::nth_range;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Image, Shape};
use crate::interrupt;

const ROWS: usize = 6;
const COLUMNS: usize = 64;
/// So many rows and columns of the right matrix stay in L2 for all rows of the left one.
const DEPTH: usize = 256;
const STRIP: usize = 4 * COLUMNS;

type Block = [[f32; COLUMNS]; ROWS];

pub fn product(left: &Image, right: &Image) -> Result<Image> {
    let (shared, width) = (left.shape.width, right.shape.width);
    let shape = Shape { width, ..left.shape };
    let (output, left, right) =
        (Output::new(DType::F32, shape)?, pixels(left), pixels::<f32>(right));
    let tiling = Tiling::new(shape, STRIP, 32, shared);
    let new_panels = || Scratch::new::<f32>(shared.min(DEPTH) * tiling.strip);
    tiling.for_each(new_panels, |panels, tile| {
        let panels = panels.get_mut::<f32>().as_chunks_mut::<COLUMNS>().0;
        let mut block: Block = [[0.0; COLUMNS]; ROWS];
        for part in (0..shared.div_ceil(DEPTH)).map(|index| nth_range(index, DEPTH, shared)) {
            let firsts = tile.columns.clone().step_by(COLUMNS);
            let columns = firsts.map(|x| x..tile.columns.end.min(x + COLUMNS));
            for (columns, panel) in columns.clone().zip(panels.chunks_exact_mut(part.len())) {
                for (copy, row) in panel.iter_mut().zip(part.clone()) {
                    copy[..columns.len()].copy_from_slice(&right[row * width..][columns.clone()]);
                }
            }
            for top in tile.rows.clone().step_by(ROWS) {
                interrupt::check();
                let rows = top..tile.rows.end.min(top + ROWS);
                let factors: [&[f32]; ROWS] = std::array::from_fn(|row| {
                    &left[(top + row).min(rows.end - 1) * shared..][part.clone()]
                });
                for (columns, panel) in columns.clone().zip(panels.chunks_exact(part.len())) {
                    // SAFETY: tiles do not overlap, and each is given to one thread.
                    let result =
                        |y: usize| unsafe { output.part(y * width + columns.start, columns.len()) };
                    for (sums, y) in block.iter_mut().zip(rows.clone()) {
                        match part.start {
                            0 => sums.fill(0.0),
                            _ => sums[..columns.len()].copy_from_slice(result(y)),
                        }
                    }
                    vectorized!(simd => match has_many_registers(simd) {
                        true => add_products::<_, 4>(simd, factors, panel, &mut block),
                        false => add_products::<_, 2>(simd, factors, panel, &mut block),
                    });
                    for (sums, y) in block.iter().zip(rows.clone()) {
                        result(y).copy_from_slice(&sums[..columns.len()]);
                    }
                }
            }
        }
    });
    Ok(output.finish())
}

#[inline(always)]
fn add_products<S: Simd, const VECTORS: usize>(
    simd: S,
    factors: [&[f32]; ROWS],
    panel: &[[f32; COLUMNS]],
    block: &mut Block,
) {
    assert!(factors.iter().all(|row| row.len() == panel.len()));
    for x in (0..COLUMNS).step_by(VECTORS * S::f32s::LEN) {
        let mut sums = [[S::f32s::splat(simd, 0.0); VECTORS]; ROWS];
        for (sums, row) in sums.iter_mut().zip(&*block) {
            *sums = vectors(simd, &row[x..]);
        }
        for (step, row) in panel.iter().enumerate() {
            let values: [S::f32s; VECTORS] = vectors(simd, &row[x..]);
            for (sums, factors) in sums.iter_mut().zip(factors) {
                // SAFETY: by the assertion above.
                let factor = unsafe { *factors.get_unchecked(step) };
                for (sum, value) in sums.iter_mut().zip(values) {
                    *sum = value.mul_add_precise(factor, *sum);
                }
            }
        }
        for (sums, row) in sums.iter().zip(&mut *block) {
            store_all(sums, &mut row[x..][..VECTORS * S::f32s::LEN]);
        }
    }
}

#[inline(always)]
fn vectors<S: Simd, const N: usize>(simd: S, values: &[f32]) -> [S::f32s; N] {
    let (lanes, mut vectors) = (S::f32s::LEN, [S::f32s::splat(simd, 0.0); N]);
    for (vector, values) in vectors.iter_mut().zip(values[..N * lanes].chunks_exact(lanes)) {
        *vector = S::f32s::from_slice(simd, values);
    }
    vectors
}
