//! A contiguous image in the memory of some device.

use std::any::Any;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, OnceLock};

use crate::dtype::DType;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub depth: usize,
    pub height: usize,
    pub width: usize,
}

impl Shape {
    pub fn line(width: usize) -> Self {
        Self { depth: 1, height: 1, width }
    }

    /// From lengths in array order. Axes before the last three fold into the depth.
    pub fn from_lengths(lengths: &[usize]) -> Result<Self> {
        let mut nonzero = lengths.iter().filter(|&&length| length != 0);
        // Leaves room to multiply by a pixel's size and to round up.
        let fits = |pixels: &usize| *pixels < 1 << 56;
        if nonzero.try_fold(1, |pixels, &length| length.checked_mul(pixels).filter(fits)).is_none()
        {
            return Err(Error::OutOfMemory(format!("no memory can hold the shape {lengths:?}")));
        }
        let mut last_first = lengths.iter().rev().copied();
        let width = last_first.next().unwrap_or(1);
        let height = last_first.next().unwrap_or(1);
        Ok(Self { depth: last_first.product(), height, width })
    }

    pub fn lengths(self) -> [usize; 3] {
        [self.depth, self.height, self.width]
    }

    pub fn rows(self) -> usize {
        self.depth * self.height
    }

    pub fn pixels(self) -> usize {
        self.rows() * self.width
    }

    /// The same pixels in the same order, with axes of length 1 moved to the front.
    pub fn squeezed(self) -> Self {
        let mut long = self.lengths().into_iter().rev().filter(|&length| length != 1);
        let mut next = || long.next().unwrap_or(1);
        let (width, height, depth) = (next(), next(), next());
        Self { depth, height, width }
    }

    /// Coordinates are 32-bit in primitives that look at neighbours; offsets are 64-bit.
    pub fn check_coordinates(self) -> Result<()> {
        const LONGEST: usize = (1 << 31) - (1 << 24);
        match self.lengths().into_iter().find(|&length| length > LONGEST) {
            Some(length) => Err(Error::Argument(format!(
                "an axis of {length} pixels is too long for this operation; the limit is {LONGEST}"
            ))),
            None => Ok(()),
        }
    }
}

/// The smallest and largest pixel, with −0 below +0. Both are NaN if any pixel is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremes {
    pub min: f64,
    pub max: f64,
}

/// Float32 holds every whole number up to this size.
pub const LARGEST_SMALL_INTEGER: usize = 1 << 24;

impl Extremes {
    pub fn are_small(self) -> bool {
        self.max.max(-self.min) <= LARGEST_SMALL_INTEGER as f64
    }
}

/// Who may change an image's pixels. It only ever moves down this list.
#[derive(Clone, Copy)]
enum Access {
    Constant,
    Writable,
    /// With another library, which holds no clone of the image.
    Shared,
    /// That library alone.
    ReadOnly,
}

struct Memory<S: ?Sized> {
    access: AtomicU8,
    /// Whether all pixels are small integers when they are read as this type.
    is_small_as: OnceLock<(DType, bool)>,
    storage: S,
}

/// Primitives return new images and leave their inputs alone, so an image is constant until it is
/// [made writable](Image::make_writable). Clones share their memory.
#[derive(Clone)]
pub struct Image {
    pub dtype: DType,
    pub shape: Shape,
    memory: Arc<Memory<dyn Any + Send + Sync>>,
    extremes: Option<Extremes>,
}

impl Image {
    pub fn new(dtype: DType, shape: Shape, storage: impl Any + Send + Sync) -> Self {
        let access = AtomicU8::new(Access::Constant as u8);
        let memory = Arc::new(Memory { access, is_small_as: OnceLock::new(), storage });
        Self { dtype, shape, memory, extremes: None }
    }

    /// Over the memory of another library.
    pub fn lent(
        dtype: DType,
        shape: Shape,
        storage: impl Any + Send + Sync,
        read_only: bool,
    ) -> Self {
        let image = Self::new(dtype, shape, storage);
        image.reach(if read_only { Access::ReadOnly } else { Access::Shared });
        image
    }

    pub fn byte_count(&self) -> usize {
        self.shape.pixels() * self.dtype.size()
    }

    /// The backend's own view of the memory. Callers check devices before they call a backend.
    pub fn storage<S: Any>(&self) -> &S {
        self.memory.storage.downcast_ref().expect("the image belongs to another backend")
    }

    /// The same memory with another shape of as many pixels.
    pub fn viewed_as(&self, shape: Shape) -> Result<Self> {
        if shape.pixels() != self.shape.pixels() {
            let (from, to) = (self.shape.lengths(), shape.lengths());
            return Err(Error::Argument(format!("cannot view the shape {from:?} as {to:?}")));
        }
        Ok(Self { shape, ..self.clone() })
    }

    pub fn shares_memory(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.memory, &other.memory)
    }

    pub fn has_other_holders(&self) -> bool {
        Arc::strong_count(&self.memory) > 1 || self.has_reached(Access::Shared)
    }

    /// Records extremes that the producer got for free, which spares a later pass.
    pub fn with_extremes(self, extremes: Option<Extremes>) -> Self {
        Self { extremes, ..self }
    }

    pub fn known_extremes(&self) -> Option<Extremes> {
        self.extremes.filter(|_| !self.is_writable())
    }

    /// Whether all pixels are integers within ±[`LARGEST_SMALL_INTEGER`], if that is known. The type
    /// of many results depends on it, and to look would make the host wait for a GPU.
    pub fn known_smallness(&self) -> Option<bool> {
        match self.memory.is_small_as.get() {
            _ if self.dtype.size() < 4 => Some(true),
            Some(&(dtype, is_small)) if dtype == self.dtype && !self.is_writable() => {
                Some(is_small)
            }
            _ => None,
        }
    }

    pub fn note_smallness(&self, is_small: bool) {
        if self.dtype != DType::F32 {
            self.memory.is_small_as.get_or_init(|| (self.dtype, is_small));
        }
    }

    /// For an image in which every pixel is 0, or no farther from 0 than some pixel of `source`.
    pub fn no_larger_than(self, source: &Self) -> Self {
        if source.known_smallness() == Some(true) {
            self.note_smallness(true);
        }
        self
    }

    /// Declares that the pixels may change from now on.
    pub fn make_writable(&self) {
        self.reach(Access::Writable);
    }

    pub fn share_for_good(&self) {
        self.reach(Access::Shared);
    }

    pub fn is_writable(&self) -> bool {
        self.has_reached(Access::Writable)
    }

    pub fn is_read_only(&self) -> bool {
        self.has_reached(Access::ReadOnly)
    }

    fn reach(&self, access: Access) {
        self.memory.access.fetch_max(access as u8, Ordering::AcqRel);
    }

    fn has_reached(&self, access: Access) -> bool {
        self.memory.access.load(Ordering::Acquire) >= access as u8
    }
}
