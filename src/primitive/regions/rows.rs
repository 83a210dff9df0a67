//! What one run adds to its object's row of each table. `kernels/regions/` does the same arithmetic.
//!
//! A row is sums, and then maxima. So all zeros is the row of no pixel, and a minimum is held as the
//! maximum of the complements.

use bytemuck::{Pod, Zeroable};

use super::runs::{LabelRun, RunSums, in_units, power_of_two, square_shift, unit_exponent};
use crate::dtype::DType;
use crate::image::Shape;
use crate::primitive::reduce::from_order_key;

pub trait Row: Copy + Zeroable + Send + Sync {
    fn add(&mut self, other: Self);
}

impl Row for u64 {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        *self += other;
    }
}

/// Wrapping, in case another thread changes an image between two passes.
impl Row for i128 {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        *self = self.wrapping_add(other);
    }
}

impl<T: Row, const N: usize> Row for [T; N]
where
    Self: Zeroable,
{
    #[inline(always)]
    fn add(&mut self, other: Self) {
        for index in 0..N {
            self[index].add(other[index]);
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Extent {
    pub area: u64,
    /// Of x, y and z, as the other arrays are.
    pub sums: [u64; 3],
    pub lowest_complement: [u32; 3],
    pub highest: [u32; 3],
}

impl Extent {
    #[inline(always)]
    pub fn of(run: LabelRun, shape: Shape) -> Self {
        let ([x, y, z], area) = (run.corner(shape), u64::from(run.length));
        let steps = area * (area - 1) / 2;
        let sums = [area * u64::from(x) + steps, area * u64::from(y), area * u64::from(z)];
        Self { area, sums, lowest_complement: [!x, !y, !z], highest: [x + run.length - 1, y, z] }
    }
}

impl Row for Extent {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.area += other.area;
        self.sums.add(other.sums);
        for axis in 0..3 {
            self.highest[axis] = self.highest[axis].max(other.highest[axis]);
            self.lowest_complement[axis] =
                self.lowest_complement[axis].max(other.lowest_complement[axis]);
        }
    }
}

/// The indices of an object's first and last pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ends {
    pub first_complement: u64,
    pub last: u64,
}

impl Ends {
    #[inline(always)]
    pub fn of(run: LabelRun, shape: Shape) -> Self {
        let first = run.start(shape) as u64;
        Self { first_complement: !first, last: first + u64::from(run.length) - 1 }
    }
}

impl Row for Ends {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.first_complement = self.first_complement.max(other.first_complement);
        self.last = self.last.max(other.last);
    }
}

/// The sums of the products of two coordinates, for each of [`AXIS_PAIRS`].
pub type Products = [i128; 6];
pub const AXIS_PAIRS: [[usize; 2]; 6] = [[0, 0], [0, 1], [0, 2], [1, 1], [1, 2], [2, 2]];

#[inline(always)]
pub fn products_of(run: LabelRun, shape: Shape) -> Products {
    let (corner, Extent { area, sums, .. }) = (run.corner(shape), Extent::of(run, shape));
    let mut products = [0; 6];
    for (index, &[a, b]) in AXIS_PAIRS.iter().enumerate() {
        products[index] = i128::from(sums[a]) * i128::from(corner[b]);
    }
    // Along x each pixel lies some steps beyond the corner.
    let steps = area * (area - 1) / 2;
    products[0] += i128::from(steps * u64::from(run.x) + steps * (2 * area - 1) / 3);
    products
}

/// The line through the centres of a 2D object's rim pixels (Benkrid and Crookes), in half links.
/// A rim pixel shares a face with another id or with the outside.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Rim {
    pub straight: u64,
    pub slanted: u64,
}

/// What a rim pixel adds, by how many of its object's rim pixels it meets across corners, and then
/// across faces.
pub const STRAIGHT_HALVES: u64 = packed([[0, 0, 2, 2], [0, 1, 2, 2], [0, 1, 2, 2], [0, 0, 0, 0]]);
pub const SLANTED_HALVES: u64 = packed([[0, 0, 0, 0], [0, 1, 0, 0], [2, 1, 0, 0], [0, 2, 0, 0]]);

/// Two bits for each entry, in rows of five. Four links of either kind add nothing.
const fn packed(halves: [[u64; 4]; 4]) -> u64 {
    let (mut bits, mut entry) = (0, 0);
    while entry < 16 {
        let (corners, faces) = (entry / 4, entry % 4);
        bits |= halves[corners][faces] << (2 * (5 * corners + faces));
        entry += 1;
    }
    bits
}

impl Rim {
    #[inline(always)]
    pub fn of_pixel(corners: u32, faces: u32) -> Self {
        let shift = 2 * (5 * corners + faces);
        Self { straight: STRAIGHT_HALVES >> shift & 3, slanted: SLANTED_HALVES >> shift & 3 }
    }
}

impl Row for Rim {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.straight += other.straight;
        self.slanted += other.slanted;
    }
}

/// How many of an object's pixels have another of its own at each of the offsets (z, y, x) that
/// follow (0, 0, 0) in a box of 3 × 3 × 3.
pub type SelfOverlaps = [u64; 13];

/// The smallest and largest order key.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct KeyRange {
    pub low_complement: u32,
    pub high: u32,
}

impl KeyRange {
    #[inline(always)]
    pub fn new([low, high]: [u32; 2]) -> Self {
        Self { low_complement: !low, high }
    }

    #[inline(always)]
    pub fn values(self, dtype: DType) -> [f64; 2] {
        [from_order_key(!self.low_complement, dtype), from_order_key(self.high, dtype)]
    }

    /// The exponent of the unit in which these pixels are counted, unless one is not finite.
    #[inline(always)]
    pub fn unit(self, dtype: DType) -> Option<i32> {
        if !matches!(dtype, DType::F32) {
            return Some(0);
        }
        let [low, high] = self.values(DType::F32);
        if (low + high).is_finite() { Some(unit_exponent(low as f32, high as f32)) } else { None }
    }
}

impl Row for KeyRange {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.low_complement = self.low_complement.max(other.low_complement);
        self.high = self.high.max(other.high);
    }
}

/// A run of floats has a unit of its own, which may be finer than its object's. The object's sum
/// keeps this many bits of that.
pub const SUM_FRACTION_BITS: i32 = 40;
pub const MOMENT_FRACTION_BITS: i32 = 16;

/// Times 2^`bits`, rounded down.
#[inline(always)]
fn shifted(value: i128, bits: i32) -> i128 {
    if bits >= 0 { value << bits.min(127) } else { value >> (-bits).min(127) }
}

/// The sums of the pixels and of their squares, in the object's [unit](KeyRange::unit). They are 0
/// if it has none.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Powers {
    pub sum: i128,
    pub squares: i128,
}

impl Powers {
    #[inline(always)]
    pub fn of_integers(run: LabelRun, sums: RunSums, key_of_zero: u32) -> Self {
        let ([low, high], zero) = (sums.keys, i64::from(key_of_zero));
        Self::in_own_unit(run, sums, [i64::from(low) - zero, i64::from(high) - zero])
    }

    /// `unit` is the object's.
    #[inline(always)]
    pub fn of_floats(run: LabelRun, sums: RunSums, unit: Option<i32>) -> Self {
        let range = KeyRange::new(sums.keys);
        let Some((unit, own_unit)) = unit.zip(range.unit(DType::F32)) else {
            return Self::zeroed();
        };
        let [low, high] = range.values(DType::F32);
        let ends = [in_units(low as f32, own_unit), in_units(high as f32, own_unit)];
        let Self { sum, squares } = Self::in_own_unit(run, sums, ends);
        Self {
            sum: shifted(sum, SUM_FRACTION_BITS + own_unit - unit),
            squares: shifted(squares, 2 * (own_unit - unit)),
        }
    }

    /// Σv² = Σ(v − least)² + least × (2 Σv − n × least)
    #[inline(always)]
    fn in_own_unit(run: LabelRun, sums: RunSums, [least, most]: [i64; 2]) -> Self {
        let excess_squares = i128::from(sums.squares) << (2 * square_shift(most.abs_diff(least)));
        let factor = sums.sum.wrapping_mul(2).wrapping_sub(i64::from(run.length) * least);
        let squares = excess_squares + i128::from(least) * i128::from(factor);
        Self { sum: sums.sum.into(), squares }
    }
}

impl Row for Powers {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.sum.add(other.sum);
        self.squares.add(other.squares);
    }
}

/// The sums of the pixels times x, y and z, in the object's unit. If it has none, they are 0 where
/// they are infinite, and positive where they are NaN: along x, and where an infinity lies at 0.
pub type Moments = [i128; 3];

#[inline(always)]
pub fn moments_of(corner: [u32; 3], sums: RunSums, dtype: DType, unit: Option<i32>) -> Moments {
    let sum = i128::from(sums.sum);
    let x = sum * i128::from(corner[0]) + i128::from(sums.moment);
    let (y, z) = (sum * i128::from(corner[1]), sum * i128::from(corner[2]));
    match (unit, KeyRange::new(sums.keys).unit(dtype)) {
        _ if !matches!(dtype, DType::F32) => [x, y, z],
        (Some(unit), Some(own_unit)) => {
            let bits = MOMENT_FRACTION_BITS + own_unit - unit;
            [shifted(x, bits), shifted(y, bits), shifted(z, bits)]
        }
        (_, Some(_)) => [0; 3],
        (_, None) => [1, (corner[1] == 0).into(), (corner[2] == 0).into()],
    }
}

/// The bits of the largest distance from a centre, `sqrt(fma(dx, dx, dy * dy + dz * dz))`, without
/// the sign that a NaN may have.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Farthest(pub u32);

impl Farthest {
    #[inline(always)]
    pub fn distance(self) -> f32 {
        f32::from_bits(self.0)
    }

    /// The exponent of a unit that leaves 54 bits for this distance.
    #[inline(always)]
    pub fn unit(self) -> i32 {
        (self.0 >> 23) as i32 - 180
    }

    /// The sum of a run's distances, rounded down; or 0 if this distance is not finite.
    #[inline(always)]
    pub fn in_units(self, sum: f32) -> i64 {
        let units = f64::from(sum) * power_of_two(-self.unit());
        if self.distance().is_finite() { units as i64 } else { 0 }
    }
}

impl Row for Farthest {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.0 = self.0.max(other.0);
    }
}

/// Each run adds its distances from left to right in float32, and that in its object's
/// [unit](Farthest::in_units).
pub type DistanceSum = i128;
