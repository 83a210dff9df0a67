//! Labelled objects as runs along x, which stay on the device. What they add up to is counted in
//! integers, so neither the order of the runs nor their division among threads can matter.

mod rows;
mod runs;

use std::any::Any;

use bytemuck::Zeroable;
pub use rows::*;
pub use runs::*;

use crate::error::Result;
use crate::image::{Image, Shape};

/// Images have the shape of the labels. Lists of runs are not empty, and lie within their image.
/// Only [`Self::find_objects`] may meet labels without an object.
pub trait Regions {
    /// Of a uint32 image. With `with_background`, id 0 is an object even if it has no pixel.
    fn find_objects(&self, labels: &Image, with_background: bool) -> Result<Found>;

    /// All at once, because each call waits for the device.
    fn add_up(&self, objects: &Found, wanted: &Wanted) -> Result<Totals>;

    /// `ranks` holds one or more lists with a rank for each object, below its area. For each, the
    /// order key that has that many before it in the object; and the next, or the same if it is the
    /// last. The areas add up to under 2³².
    fn keys_at_ranks(
        &self,
        objects: &Found,
        image: &Image,
        areas: &[u32],
        ranks: &[u32],
    ) -> Result<Vec<[u32; 2]>>;

    /// A uint32 image with a value for each object, and zeros elsewhere.
    fn paint_objects(&self, objects: &Found, values: &[u32]) -> Result<Image>;

    /// In row-major order, each with its object's place as its `label`.
    fn fetch_runs(&self, objects: &Found) -> Result<Vec<LabelRun>>;

    fn measure_runs(&self, image: &Image, runs: &[LabelRun]) -> Result<Vec<RunSums>>;

    /// A uint32 image of zeros, but for the `label` of each run. They are in row-major order.
    fn paint_runs(&self, shape: Shape, runs: &[LabelRun]) -> Result<Image>;
}

/// Objects in an order of the backend's choosing, which all their tables follow.
pub struct Found {
    pub labels: Image,
    pub count: usize,
    storage: Box<dyn Any + Send + Sync>,
}

impl Found {
    pub fn new(labels: &Image, count: usize, storage: impl Any + Send + Sync) -> Self {
        Self { labels: labels.clone(), count, storage: Box::new(storage) }
    }

    /// The backend's own record of the runs.
    pub fn storage<S: Any>(&self) -> &S {
        self.storage.downcast_ref().expect("the objects belong to another backend")
    }
}

/// Which of the [`Totals`] to take.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub ids: bool,
    pub extents: bool,
    pub ends: bool,
    pub products: bool,
    pub rims: bool,
    pub self_overlaps: bool,
    pub intensities: &'a [&'a Image],
    /// Of each image in `intensities`.
    pub moments: bool,
    /// Lists with a centre (x, y, z) for each object.
    pub distances: &'a [Vec<[f32; 3]>],
}

impl Wanted<'_> {
    pub fn is_nothing(&self) -> bool {
        let flags =
            [self.ids, self.extents, self.ends, self.products, self.rims, self.self_overlaps];
        !flags.contains(&true) && self.intensities.is_empty() && self.distances.is_empty()
    }
}

/// A row for each object in the tables that were wanted. The others are empty.
#[derive(Default)]
pub struct Totals {
    pub ids: Vec<u32>,
    pub extents: Vec<Extent>,
    pub ends: Vec<Ends>,
    pub products: Vec<Products>,
    pub rims: Vec<Rim>,
    pub self_overlaps: Vec<SelfOverlaps>,
    pub intensities: Vec<IntensityTotals>,
    pub distances: Vec<DistanceTotals>,
}

impl Totals {
    /// `count` is 1 for the background of an empty image, and else 0.
    pub fn of_no_pixels(count: usize, wanted: &Wanted) -> Self {
        let intensities = wanted.intensities.iter().map(|_| IntensityTotals {
            ranges: zeros(count),
            powers: zeros(count),
            moments: zeros(count),
        });
        let distances = wanted
            .distances
            .iter()
            .map(|_| DistanceTotals { farthest: zeros(count), sums: zeros(count) });
        Self {
            ids: zeros(count),
            extents: zeros(count),
            ends: zeros(count),
            products: zeros(count),
            rims: zeros(count),
            self_overlaps: zeros(count),
            intensities: intensities.collect(),
            distances: distances.collect(),
        }
    }
}

fn zeros<T: Copy + Zeroable>(count: usize) -> Vec<T> {
    vec![T::zeroed(); count]
}

#[derive(Default)]
pub struct IntensityTotals {
    pub ranges: Vec<KeyRange>,
    pub powers: Vec<Powers>,
    pub moments: Vec<Moments>,
}

#[derive(Default)]
pub struct DistanceTotals {
    pub farthest: Vec<Farthest>,
    pub sums: Vec<DistanceSum>,
}
