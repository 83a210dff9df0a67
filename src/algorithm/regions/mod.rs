//! The objects of a label image, as the rows of tables in the rising order of their ids. Nothing
//! here depends on how large ids are.

mod columns;
mod outlines;
mod overlaps;

use std::sync::OnceLock;

pub use columns::{Distances, Ends, Extents, Intensities, Measured, Request};
pub use overlaps::Overlap;

use crate::cpu::memory::{collected, filled};
use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::image::{Image, Shape};
use crate::primitive::Backend;
use crate::primitive::reduce::from_order_key;
use crate::primitive::regions::{Extent, Found, LabelRun, Totals, Wanted};

pub struct Objects {
    shape: Shape,
    /// Where the image lies in a larger one, along x, y and z. Measured coordinates include it.
    pub origin: [u32; 3],
    pub count: usize,
    /// Unless there is no pixel, or no object.
    found: Option<Found>,
    /// These two come with the first tables that are taken, which spares a wait for the device.
    order: OnceLock<Order>,
    extents: OnceLock<Vec<Extent>>,
    /// In row-major order. A run's `label` is its object's row.
    runs: OnceLock<Vec<LabelRun>>,
}

/// How the rows relate to the backend's own order of the objects.
struct Order {
    ids: Vec<u32>,
    /// The backend's place for each row, unless that is the row's own.
    places: Option<Vec<u32>>,
}

impl Order {
    fn new(ids: Vec<u32>) -> Self {
        if ids.is_sorted() {
            return Self { ids, places: None };
        }
        let mut pairs = collected(ids.into_iter().zip(0..));
        pairs.sort_unstable_by_key(|&(id, _)| id);
        let places = Some(collected(pairs.iter().map(|&(_, place)| place)));
        Self { ids: collected(pairs.iter().map(|&(id, _)| id)), places }
    }

    #[inline(always)]
    fn place(&self, row: usize) -> usize {
        self.places.as_ref().map_or(row, |places| places[row] as usize)
    }

    /// From a value for each row to one for each place.
    fn by_place<T: Copy + Default>(&self, values: impl Iterator<Item = T>) -> Vec<T> {
        let mut placed = filled(T::default(), self.ids.len());
        values.enumerate().for_each(|(row, value)| placed[self.place(row)] = value);
        placed
    }
}

impl Objects {
    /// With `with_background`, id 0 is the first object even if it has no pixel. The labels must not
    /// change while the objects are measured.
    pub fn find(backend: &dyn Backend, labels: &Image, with_background: bool) -> Result<Self> {
        let shape = labels.shape;
        shape.check_coordinates()?;
        if labels.dtype != DType::U32 || u32::try_from(shape.rows()).is_err() {
            return Err(Error::Argument("labels must be uint32, in under 2³² rows".into()));
        }
        let longest = shape.lengths().into_iter().max().unwrap_or(0);
        if shape.pixels().checked_mul(longest / 2).is_none() {
            let cause =
                format!("the coordinates in the shape {:?} overflow a sum", shape.lengths());
            return Err(Error::Argument(cause));
        }
        let found = match shape.pixels() {
            0 => None,
            _ => Some(backend.find_objects(labels, with_background)?),
        };
        let count = found.as_ref().map_or(with_background.into(), |found| found.count);
        let found = found.filter(|found| found.count > 0);
        let (order, extents, runs) = Default::default();
        Ok(Self { shape, origin: [0; 3], count, found, order, extents, runs })
    }

    pub fn ids(&self, backend: &dyn Backend) -> Result<&[u32]> {
        Ok(&self.order(backend)?.ids)
    }

    /// An image of 32-bit values, one for each object, with zeros elsewhere.
    pub fn paint(&self, backend: &dyn Backend, values: &[u32]) -> Result<Image> {
        self.check_rows(values.len())?;
        let Some(found) = &self.found else { return backend.zeros(DType::U32, self.shape) };
        backend.paint_objects(found, &self.order(backend)?.by_place(values.iter().copied()))
    }

    /// `ranks` holds lists with a rank for each object. For each, the pixel that has that many before
    /// it in the object; and the next, or the same if it is the last. NaNs lie beyond the infinities.
    pub fn pixels_at_ranks(
        &self,
        backend: &dyn Backend,
        image: &Image,
        ranks: &[u32],
    ) -> Result<Vec<[f64; 2]>> {
        self.check_shape(image.shape)?;
        let Some(found) = self.found.as_ref().filter(|_| !ranks.is_empty()) else {
            return Ok(Vec::new());
        };
        self.add_up(backend, Wanted { extents: true, ..Wanted::default() })?;
        let (order, extents) = (self.order(backend)?, self.known_extents());
        let total: u64 = extents.iter().map(|extent| extent.area).sum();
        if u32::try_from(total.max(2 * ranks.len() as u64)).is_err() {
            let cause = "percentiles need objects of under 2³² pixels in all";
            return Err(Error::Argument(cause.into()));
        }
        let areas = collected(extents.iter().map(|extent| extent.area as u32));
        let mut placed = Vec::new();
        for list in ranks.chunks(found.count) {
            self.check_rows(list.len())?;
            placed.append(&mut order.by_place(list.iter().copied()));
        }
        if placed.iter().zip(areas.iter().cycle()).any(|(rank, area)| rank >= area) {
            return Err(Error::Argument("a rank lies beyond its object".into()));
        }
        let keys = backend.keys_at_ranks(found, image, &areas, &placed)?;
        let by_row = (keys.chunks(found.count))
            .flat_map(|list| (0..list.len()).map(|row| list[order.place(row)]));
        Ok(collected(by_row.map(|pair| pair.map(|key| from_order_key(key, image.dtype)))))
    }

    /// Keeps the ids and the extents, and takes neither twice.
    fn add_up(&self, backend: &dyn Backend, mut wanted: Wanted) -> Result<Totals> {
        wanted.ids = self.order.get().is_none();
        wanted.extents &= self.extents.get().is_none();
        let mut totals = match &self.found {
            _ if wanted.is_nothing() => Totals::default(),
            Some(found) => backend.add_up(found, &wanted)?,
            None => Totals::of_no_pixels(self.count, &wanted),
        };
        if wanted.ids {
            self.order.get_or_init(|| Order::new(std::mem::take(&mut totals.ids)));
        }
        if wanted.extents {
            self.extents.get_or_init(|| std::mem::take(&mut totals.extents));
        }
        Ok(totals)
    }

    fn order(&self, backend: &dyn Backend) -> Result<&Order> {
        self.add_up(backend, Wanted::default())?;
        Ok(self.order.get().expect("any tables bring the ids"))
    }

    fn known_extents(&self) -> &[Extent] {
        self.extents.get().map_or(&[], |extents| extents)
    }

    fn runs(&self, backend: &dyn Backend) -> Result<&[LabelRun]> {
        if let Some(runs) = self.runs.get() {
            return Ok(runs);
        }
        let Some(found) = &self.found else { return Ok(&[]) };
        let (order, mut runs) = (self.order(backend)?, backend.fetch_runs(found)?);
        if order.places.is_some() {
            let rows = order.by_place(0..found.count as u32);
            runs.iter_mut().for_each(|run| run.label = rows[run.label as usize]);
        }
        Ok(self.runs.get_or_init(|| runs))
    }

    fn check_rows(&self, count: usize) -> Result<()> {
        match self.count {
            objects if objects == count => Ok(()),
            objects => Err(Error::Argument(format!("{count} values do not fit {objects} objects"))),
        }
    }

    fn check_shape(&self, shape: Shape) -> Result<()> {
        let (own, other) = (self.shape.lengths(), shape.lengths());
        match own == other {
            true => Ok(()),
            false => Err(Error::Argument(format!("the shapes {own:?} and {other:?} differ"))),
        }
    }
}
