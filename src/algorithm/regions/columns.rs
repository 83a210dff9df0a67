//! From the exact totals of objects to columns of measurements, each rounded once or twice.

use super::{Objects, Order};
use crate::cpu::regions::filled_in_chunks;
use crate::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::image::{Extremes, Image};
use crate::primitive::Backend;
use crate::primitive::regions::{
    AXIS_PAIRS, DistanceTotals, Extent, IntensityTotals, MOMENT_FRACTION_BITS, Powers, Products,
    SUM_FRACTION_BITS, SelfOverlaps, Wanted, power_of_two,
};

/// Making an entry costs about as much as a simple pass over this many pixels.
const WORK_PER_ENTRY: usize = 32;
const ENTRIES_PER_TASK: usize = 1 << 13;

/// What to measure. Asking for all at once spares waits for the device.
#[derive(Default)]
pub struct Request<'a> {
    pub extents: bool,
    pub ends: bool,
    pub second_moments: bool,
    pub perimeters: bool,
    pub self_overlaps: bool,
    pub intensities: Vec<&'a Image>,
    /// Of each image in `intensities`.
    pub moments: bool,
    /// Lists with a centre (x, y, z) for each object.
    pub distances: Vec<Vec<[f32; 3]>>,
}

pub struct Measured {
    pub extents: Option<Extents>,
    pub ends: Option<Ends>,
    /// The sums of the products of x, y and z with each other, counted from the centroid.
    pub second_moments: Option<Vec<[[f64; 3]; 3]>>,
    /// The length of the line through the centres of a 2D object's rim pixels.
    pub perimeters: Option<Vec<f64>>,
    pub self_overlaps: Option<Vec<SelfOverlaps>>,
    pub intensities: Vec<Intensities>,
    pub distances: Vec<Distances>,
}

/// Coordinates are x, y and z.
pub struct Extents {
    pub area: Vec<f64>,
    pub lowest: Vec<[f64; 3]>,
    pub highest: Vec<[f64; 3]>,
    pub sums: Vec<[f64; 3]>,
}

/// Indices of pixels. Those of an object without any are 0.
pub struct Ends {
    pub first: Vec<i64>,
    pub last: Vec<i64>,
}

pub struct Intensities {
    pub min: Vec<f64>,
    pub max: Vec<f64>,
    pub sum: Vec<f64>,
    pub squared_deviations: Vec<f64>,
    /// The sums of the pixels times x, y and z.
    pub moments: Option<Vec<[f64; 3]>>,
}

pub struct Distances {
    pub sum: Vec<f64>,
    pub largest: Vec<f64>,
}

impl Objects {
    pub fn measure(&self, backend: &dyn Backend, request: &Request) -> Result<Measured> {
        request.intensities.iter().try_for_each(|image| self.check_shape(image.shape))?;
        let mut centres = Vec::new();
        for list in &request.distances {
            self.check_rows(list.len())?;
            centres.push(self.order(backend)?.by_place(list.iter().copied()));
        }
        let wanted = Wanted {
            ids: false,
            extents: request.extents || request.second_moments || !request.intensities.is_empty(),
            ends: request.ends,
            products: request.second_moments,
            rims: request.perimeters,
            self_overlaps: request.self_overlaps,
            intensities: &request.intensities,
            moments: request.moments,
            distances: &centres,
        };
        let totals = self.add_up(backend, wanted)?;
        let (order, extents) = (self.order(backend)?, self.known_extents());
        let columns = Columns { order, extents, origin: self.origin };
        let perimeter = |at: usize| {
            let rim = totals.rims[at];
            (rim.straight as f64 + std::f64::consts::SQRT_2 * rim.slanted as f64) / 2.0
        };
        let ends = || Ends {
            first: columns.of(|at| match totals.ends[at].first_complement {
                0 => 0,
                complement => !complement as i64,
            }),
            last: columns.of(|at| totals.ends[at].last as i64),
        };
        let intensities = totals.intensities.iter().zip(&request.intensities);
        Ok(Measured {
            extents: request.extents.then(|| columns.extents()),
            ends: request.ends.then(ends),
            second_moments: (request.second_moments)
                .then(|| columns.of(|at| second_moments(&extents[at], &totals.products[at]))),
            perimeters: request.perimeters.then(|| columns.of(perimeter)),
            self_overlaps: request.self_overlaps.then(|| columns.of(|at| totals.self_overlaps[at])),
            intensities: intensities
                .map(|(totals, image)| columns.intensities(totals, image.dtype, request.moments))
                .collect(),
            distances: totals.distances.iter().map(|totals| columns.distances(totals)).collect(),
        })
    }
}

struct Columns<'a> {
    order: &'a Order,
    extents: &'a [Extent],
    origin: [u32; 3],
}

impl Columns<'_> {
    /// `entry` gets the backend's place of each row's object.
    fn of<T: Copy + Default + Send + Sync>(&self, entry: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let rows = self.order.ids.len();
        let threads = threads::count_for(WORK_PER_ENTRY * rows);
        filled_in_chunks(threads, T::default(), rows, ENTRIES_PER_TASK, |first, entries| {
            for (value, row) in entries.iter_mut().zip(first..) {
                *value = entry(self.order.place(row));
            }
        })
    }

    fn per_axis(&self, entry: impl Fn(usize, usize) -> f64 + Sync) -> Vec<[f64; 3]> {
        self.of(|at| [entry(at, 0), entry(at, 1), entry(at, 2)])
    }

    fn extents(&self) -> Extents {
        let (all, origin) = (self.extents, self.origin);
        let moved = |coordinate: u32, axis: usize| f64::from(coordinate) + f64::from(origin[axis]);
        Extents {
            area: self.of(|at| all[at].area as f64),
            lowest: self.per_axis(|at, axis| moved(!all[at].lowest_complement[axis], axis)),
            highest: self.per_axis(|at, axis| moved(all[at].highest[axis], axis)),
            sums: self.per_axis(|at, axis| {
                let Extent { area, sums, .. } = all[at];
                rounded(i128::from(sums[axis]) + i128::from(area) * i128::from(origin[axis]))
            }),
        }
    }

    fn intensities(&self, totals: &IntensityTotals, dtype: DType, moments: bool) -> Intensities {
        let IntensityTotals { ranges, powers, .. } = totals;
        let (sum_bits, moment_bits) =
            if dtype == DType::F32 { (SUM_FRACTION_BITS, MOMENT_FRACTION_BITS) } else { (0, 0) };
        let area = |at: usize| self.extents[at].area;
        let extremes = |at: usize| match ranges[at].values(dtype) {
            [low, high] if area(at) > 0 => Extremes::new(low, high),
            _ => Extremes::new(f64::NAN, f64::NAN),
        };
        let unit = |at: usize| if area(at) > 0 { ranges[at].unit(dtype) } else { Some(0) };
        let sum = |at: usize| match unit(at) {
            Some(unit) => rounded(powers[at].sum) * power_of_two(unit - sum_bits),
            None => extremes(at).min + extremes(at).max,
        };
        let deviations = |at: usize| match (unit(at), extremes(at)) {
            (Some(_), Extremes { min, max }) if min == max => 0.0,
            (Some(unit), _) if area(at) > 0 => {
                squared_deviations(powers[at], area(at), sum_bits) * power_of_two(2 * unit)
            }
            _ => f64::NAN,
        };
        let moment = |at: usize, axis: usize| match (unit(at), totals.moments[at][axis]) {
            (Some(unit), moment) => {
                let weight = powers[at].sum >> (sum_bits - moment_bits);
                let moved = moment + weight * i128::from(self.origin[axis]);
                rounded(moved) * power_of_two(unit - moment_bits)
            }
            (None, 0) => sum(at),
            (None, _) => f64::NAN,
        };
        Intensities {
            min: self.of(|at| extremes(at).min),
            max: self.of(|at| extremes(at).max),
            sum: self.of(sum),
            squared_deviations: self.of(deviations),
            moments: moments.then(|| self.per_axis(moment)),
        }
    }

    fn distances(&self, DistanceTotals { farthest, sums }: &DistanceTotals) -> Distances {
        let sum = |at: usize| match farthest[at].distance() {
            largest if largest.is_finite() => rounded(sums[at]) * power_of_two(farthest[at].unit()),
            largest => largest.into(),
        };
        Distances { sum: self.of(sum), largest: self.of(|at| farthest[at].distance().into()) }
    }
}

/// As `value as f64`, which is slow.
#[inline(always)]
fn rounded(value: i128) -> f64 {
    i64::try_from(value).map_or_else(|_| rounded_wide(value), |narrow| narrow as f64)
}

#[inline(never)]
fn rounded_wide(value: i128) -> f64 {
    value as f64
}

/// The sums are first moved, exactly, to the whole number nearest the mean. So little cancels after.
fn squared_deviations(Powers { sum, squares }: Powers, area: u64, fraction_bits: i32) -> f64 {
    let (count, fraction_unit) = (i128::from(area), power_of_two(-fraction_bits));
    let mean = rounded(sum) * fraction_unit / area as f64;
    let middle = i128::from((mean + 0.5f64.copysign(mean)) as i64);
    let (whole, fraction) = (sum >> fraction_bits, sum & ((1 << fraction_bits) - 1));
    let about_middle =
        rounded(squares.wrapping_sub(middle.wrapping_mul(2 * whole - count * middle)))
            - rounded(2 * middle * fraction) * fraction_unit;
    let excess = rounded(sum - ((count * middle) << fraction_bits)) * fraction_unit;
    (about_middle - excess * excess / area as f64).max(0.0)
}

/// By way of the pixel nearest the centroid, so the object's place makes no difference.
fn second_moments(&Extent { area, sums, .. }: &Extent, products: &Products) -> [[f64; 3]; 3] {
    let middle = sums.map(|sum| i128::from((sum + area / 2) / area.max(1)));
    let excess: [i128; 3] =
        std::array::from_fn(|axis| i128::from(sums[axis]) - i128::from(area) * middle[axis]);
    let mut moments = [[0.0; 3]; 3];
    for ([a, b], product) in AXIS_PAIRS.into_iter().zip(products) {
        let about_middle = product - middle[a] * i128::from(sums[b]) - middle[b] * excess[a];
        moments[a][b] = rounded(about_middle) - rounded(excess[a] * excess[b]) / area as f64;
        moments[b][a] = moments[a][b];
    }
    moments
}
