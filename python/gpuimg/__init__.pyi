"""Image filtering and labelling for microscopy, on CUDA, OpenCL and the CPU.

Arrays are indexed (z, y, x), and parameters run x, y, z, as in clEsperanto:

>>> import gpuimg as cle
>>> blurred = cle.gaussian_blur(cle.sample_nuclei(count=60), sigma_x=1, sigma_y=1)
>>> labels = cle.connected_components_labeling_box(cle.threshold_otsu(blurred))
>>> cle.maximum_of_all_pixels(labels)
60.0
"""
# Written by docs/generate.py.

import builtins
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gpuimg._array import Array as Array
from gpuimg._core import Device as Device
from gpuimg._destination import Canvas, Destination, Target
from gpuimg._devices import DeviceLike, ScoreKey
from gpuimg._errors import ArgumentError as ArgumentError
from gpuimg._errors import ArgumentTypeError as ArgumentTypeError
from gpuimg._errors import AxisError as AxisError
from gpuimg._errors import DeviceError as DeviceError
from gpuimg._errors import FileError as FileError
from gpuimg._errors import GpuimgError as GpuimgError
from gpuimg._errors import GpuimgWarning as GpuimgWarning
from gpuimg._errors import IndexingError as IndexingError
from gpuimg._errors import InternalError as InternalError
from gpuimg._errors import MissingExtraError as MissingExtraError
from gpuimg._errors import MissingFileError as MissingFileError
from gpuimg._errors import OutOfMemoryError as OutOfMemoryError
from gpuimg._inputs import ImageLike, TableLike
from gpuimg._operations._objects import Column
from gpuimg._operations.labels.components import Connectivity
from gpuimg._operations.transforms.matrix import AffineTransform3D as AffineTransform3D
from gpuimg._profiling import Profile as Profile

__version__: str

def absolute(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The absolute value."""

fabs = absolute

def absolute_difference(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``abs(source1 - source2)``.

    The two images must have the same shape.
    """

def acos(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The inverse cosine, in radians.

    The last few bits may differ between devices.
    """

def add_image_and_scalar(
    source: ImageLike,
    destination: Destination = None,
    scalar: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source + scalar``."""

def add_images(
    summand1: ImageLike,
    summand2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``summand1 + summand2``.

    The two images must have the same shape.
    """

def add_images_weighted(
    summand1: ImageLike,
    summand2: ImageLike,
    destination: Destination = None,
    factor1: float = 1,
    factor2: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``factor1 * summand1 + factor2 * summand2``.

    Examples
    --------
    >>> print(gpuimg.add_images_weighted([1, 2], [10, 20], factor1=3, factor2=-1))
    [ -7. -14.]
    """

def affine_transform(
    source: ImageLike,
    destination: Canvas = None,
    transform: Any = None,
    linear_interpolation: bool = False,
    auto_size: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Move each pixel by a transform, which is anything that ``AffineTransform3D`` takes.

    The result has the shape of ``destination`` if that is given. Otherwise it has the source's, or
    with ``auto_size`` one that just holds the moved image. ``auto_size`` also cancels any
    translation, and is ignored for a plain matrix.

    Each pixel is copied from the nearest one, so labels stay labels, unless
    ``linear_interpolation`` blends its neighbours. Beyond its border the source is 0.

    Examples
    --------
    >>> print(gpuimg.affine_transform([[1, 2, 3]], transform="translate_x=1"))
    [[0. 1. 2.]]
    """

def apply_vector_field(
    source: ImageLike,
    vector_x: ImageLike,
    vector_y: ImageLike,
    vector_z: ImageLike | None = None,
    destination: Destination = None,
    linear_interpolation: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Take each pixel from its own place plus the vector there; see ``affine_transform``.

    A vector that points out of the image gives 0.

    Examples
    --------
    >>> print(gpuimg.apply_vector_field([[1, 2, 3]], [[2, 0, 1]], [[0, 0, 0]]))
    [[3. 2. 0.]]
    """

def arg_maximum_x_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The x coordinate of the first largest pixel along that axis.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

x_position_of_maximum_x_projection = arg_maximum_x_projection

def arg_maximum_y_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The y coordinate of the first largest pixel along that axis.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

y_position_of_maximum_y_projection = arg_maximum_y_projection

def arg_maximum_z_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The z coordinate of the first largest pixel along that axis.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

z_position_of_maximum_z_projection = arg_maximum_z_projection

def arg_minimum_x_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The x coordinate of the first smallest pixel along that axis.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

x_position_of_minimum_x_projection = arg_minimum_x_projection

def arg_minimum_y_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The y coordinate of the first smallest pixel along that axis.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

y_position_of_minimum_y_projection = arg_minimum_y_projection

def arg_minimum_z_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The z coordinate of the first smallest pixel along that axis.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

z_position_of_minimum_z_projection = arg_minimum_z_projection

def array(
    data: ImageLike,
    *,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """Copy an image to a device, keeping its dtype.

    Bool, 8-, 16- and 32-bit integers and float32 stay as they are. Other floats become float32.
    64-bit integers become 32-bit if all values fit; otherwise that is an error.

    Parameters
    ----------
    axes
        A letter of ``"tczyx"`` for each axis, in that order. Operations take each time point and
        channel on its own. Up to three unnamed axes are z, y and x. A last ``"s"`` holds the
        colours of an RGB picture, which count as channels.
    spacing, unit
        The size of a pixel along each spatial axis, in array order. Results keep them.
    device
        As in ``select_device``. The default is the current device, or that of an ``Array``.

    Examples
    --------
    >>> gpuimg.array(np.zeros((2, 5, 6), np.uint16), axes="cyx", device="cpu")
    gpuimg.Array(shape=(2, 5, 6), dtype=uint16, axes='cyx', device='cpu')
    """

def array_equal(source1: ImageLike, source2: ImageLike) -> bool:
    """Whether two images have the same shape and pixels. NaN equals nothing."""

array_equiv = array_equal

def artificial_objects_2d() -> Array:
    """A 512 × 512 test card, with lines, blobs, membranes and nuclei in its four quarters."""

def artificial_tissue_2d(
    width: int = 256,
    height: int = 256,
    delta_x: float = 24,
    delta_y: float = 16,
    random_sigma_x: float = 3,
    random_sigma_y: float = 3,
) -> Array:
    """Labels of cells that fill the image, around a honeycomb of points ``delta_x`` and ``delta_y``
    apart.

    The points are shaken by the two sigmas, with NumPy's global generator; ``np.random.seed``
    repeats it.
    """

def push(any_array: ImageLike) -> Array:
    """Copy an image to the current device as float32.

    Integers beyond ±2²⁴, which float32 would round, stay 32-bit integers. An ``Array`` keeps its
    dtype. Operations take NumPy arrays directly, so this only saves repeated transfers.

    Examples
    --------
    >>> print(gpuimg.push([1, 2]))
    [1. 2.]
    """

asarray = push
push_zyx = push

def asin(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The inverse sine, in radians.

    The last few bits may differ between devices.
    """

def atan(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The inverse tangent, in radians.

    The last few bits may differ between devices.
    """

def available_device_names(
    dev_type: str | None = None, score_key: ScoreKey | None = None
) -> list[str]:
    """The names of the devices that this process may use, best first.

    A card that both CUDA and OpenCL can drive is listed once for each. ``dev_type`` and
    ``score_key`` are as in ``select_device``.
    """

def average_distance_of_n_closest_neighbors_map(
    labels: ImageLike,
    distance_map: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean distance from its centroid to the ``n`` nearest others."""

average_distance_of_n_nearest_neighbors_map = average_distance_of_n_closest_neighbors_map

def average_distance_of_n_shortest_distances(
    distance_matrix: TableLike,
    distance_vector_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the mean of the ``n`` shortest distances in each column.

    The diagonal does not count; the background never does.
    """

average_distance_of_n_closest_points = average_distance_of_n_shortest_distances

def average_distance_of_n_far_off_distances(
    distance_matrix: TableLike,
    distance_vector_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the mean of the ``n`` longest distances in each column.

    The diagonal does not count; the background never does.
    """

average_distance_of_n_far_off_points = average_distance_of_n_far_off_distances

def average_distance_of_n_nearest_distances(
    distance_matrix: TableLike,
    distance_vector_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the mean of the ``n`` shortest distances in each column.

    The diagonal counts; the background never does.
    """

def average_distance_of_touching_neighbors(
    distance_matrix: TableLike,
    touch_matrix: TableLike,
    average_distancelist_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with each object's mean distance to those that it touches, or else 0."""

def average_distance_to_n_nearest_other_labels_map(
    labels: ImageLike,
    other_labels: ImageLike,
    distance_map: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean distance from its centroid to another image's ``n`` nearest."""

def average_neighbor_distance_map(
    labels: ImageLike, distance_map: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with
    the mean distance to the centroids of the objects that it touches.
    """

def binary_and(
    operand1: ImageLike,
    operand2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where both images are non-zero.

    The two images must have the same shape.
    """

binary_intersection = binary_and
logical_and = binary_and

def binary_edge_detection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask of the non-zero pixels that share a face with a pixel of 0.

    Borders repeat the edge pixel.
    """

def binary_not(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask that is 1 where the image is 0."""

logical_not = binary_not

def binary_or(
    operand1: ImageLike,
    operand2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where either image is non-zero.

    The two images must have the same shape.
    """

binary_union = binary_or
logical_or = binary_or

def binary_subtract(
    minuend: ImageLike,
    subtrahend: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where only ``minuend`` is non-zero.

    The two images must have the same shape.
    """

def binary_xor(
    operand1: ImageLike,
    operand2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where exactly one image is non-zero.

    The two images must have the same shape.
    """

logical_xor = binary_xor

def bottom_hat_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The closing minus the image: keeps dark details smaller than a box.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def bottom_hat_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The closing minus the image: keeps dark details smaller than a sphere.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def bounding_box(source: ImageLike) -> list[int]:
    """The smallest x, y and z of the non-zero pixels, then the largest. All 0 if there is none.

    Examples
    --------
    >>> gpuimg.bounding_box([[0, 0, 0], [0, 5, 5]])
    [1, 1, 0, 2, 1, 0]
    """

def categories() -> builtins.set[str]:
    """The names that ``operations`` can select by. They are clEsperanto's.

    Examples
    --------
    >>> "denoise" in gpuimg.categories()
    True
    """

def cubic_root(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The cube root.

    The last few bits may differ between devices.
    """

cbrt = cubic_root

def ceil(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Round up."""

def center_of_mass(source: ImageLike) -> list[float]:
    """The mean x, y and z, weighted by the pixels. NaN if those add up to 0.

    Examples
    --------
    >>> gpuimg.center_of_mass([[0, 1, 3]])
    [1.75, 0.0, 0.0]
    """

def centroids_of_background_and_labels(
    source: ImageLike, pointlist_destination: Destination = None
) -> Array:
    """``centroids_of_labels``, with a first column for the background."""

def centroids_of_labels(
    labels: ImageLike,
    pointlist_destination: Destination = None,
    include_background: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The centroids as a list of points: a column of x, y and in 3D z for each id up to the
    largest.

    Absent ids are NaN. Coordinates count pixels.

    Examples
    --------
    >>> print(gpuimg.centroids_of_labels([[1, 1, 0], [0, 0, 2]]))
    [[0.5 2. ]
     [0.  1. ]]
    """

label_centroids_to_pointlist = centroids_of_labels

def cl_info() -> str:
    """The text of ``gpuimg info``: the devices and their drivers, and why any are missing."""

def clahe(
    input_image: ImageLike,
    output_image: Destination = None,
    tile_size: int = 8,
    clip_limit: float = 0.01,
    minimum_intensity: float = ...,
    maximum_intensity: float = ...,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Contrast-limited adaptive histogram equalisation.

    Each tile, ``tile_size`` pixels wide, gets a histogram of 256 bins between the two intensities,
    which default to the image's range. No bin keeps more than the share ``clip_limit`` of the
    tile's pixels, and the excess is spread over all bins; 0 or 1 sets no limit. A pixel becomes its
    place in the histograms of the nearest tiles, blended linearly and scaled to the same range.
    NaN stays NaN.
    """

def clip(
    source: ImageLike,
    destination: Destination = None,
    a_min: float | None = None,
    a_max: float | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Limit the pixels to the range from ``a_min`` to ``a_max``; ``None`` leaves a side open."""

def relabel_sequential(
    source: ImageLike,
    output: Destination = None,
    blocksize: int = 4096,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Number the objects from 1 without gaps, in the order of their ids. ``blocksize`` is ignored.

    Examples
    --------
    >>> print(gpuimg.relabel_sequential([42, 0, 7, 7]))
    [2 0 1 1]
    """

close_index_gaps_in_label_map = relabel_sequential

def closing_box(
    input_image: ImageLike,
    destination: Destination = None,
    radius_x: float = 0,
    radius_y: float = 0,
    radius_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A maximum, then a minimum filter: removes dark details smaller than a box.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def closing_labels(
    labels_input: ImageLike,
    labels_destination: Destination = None,
    radius: int = 0,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """``dilate_labels``, then shrink all objects as one: fills narrow gaps. Ids stay.

    With ``relabel=False``, or a radius of 0, no id changes.
    """

def closing_sphere(
    input_image: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A maximum, then a minimum filter: removes dark details smaller than a sphere.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def cluster(
    workers: int | None = None,
    *,
    site: str | os.PathLike[str] | None = None,
    threads: int = 2,
    memory: str | None = None,
    gpu_type: str | None = None,
    cpus: int | None = None,
    time: str | None = None,
    **options: Any,
) -> Any:
    """Start Dask workers, one for each GPU, and return their ``distributed.Client``.

    Lazy images are computed there until the client is closed, which also stops the workers.

    Parameters
    ----------
    workers
        On this machine the default is one for each granted GPU, or one on the CPU if there is none.
        On Slurm it is one.
    site
        A site file or the name of an example, as for ``gpuimg submit``, or ``"slurm"`` for your
        configured site. Each worker is then a Slurm job that asks for one GPU.
    threads
        The chunks that a worker has in hand at once. With two, one is read while the other is
        computed.
    memory
        For each worker, such as ``"16G"``.
    gpu_type, cpus, time
        For each Slurm job, overruling the site's.
    options
        For Dask's ``Scheduler`` on this machine, or for dask-jobqueue's ``SLURMCluster``.
    """

def combine_horizontally(
    stack1: ImageLike,
    stack2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Join two images, with the second to the right of the first.

    Where one is shorter along another axis, the rest is 0.
    """

def combine_labels(
    labels_input1: ImageLike,
    labels_input2: ImageLike,
    labels_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lay the objects of the second image over those of the first, and number them after those."""

def combine_vertically(
    stack1: ImageLike,
    stack2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Join two images, with the second below the first.

    Where one is shorter along another axis, the rest is 0.
    """

def concatenate_stacks(
    stack1: ImageLike,
    stack2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Join two images, with the second as the planes after those of the first.

    Where one is shorter along another axis, the rest is 0.
    """

def connected_component_labeling(
    input_image: ImageLike,
    output_image: Destination = None,
    connectivity: str = "box",
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``connected_components_labeling_box``, or ``_diamond`` for ``"diamond"`` or ``"sphere"``."""

def connected_components_labeling_box(
    binary_input: ImageLike,
    labeling_destination: Destination = None,
    flagged_nonzero_minimum_filter: Callable[..., object] | None = ...,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Number the objects whose pixels touch by a face, an edge or a corner (8 or 26 neighbours).

    Any non-zero pixel is foreground. The uint32 labels run from 1, in the row-major order of each
    object's first pixel, exactly as in ``scipy.ndimage.label``. A ``dtype`` or destination too
    small for them is an error.

    With ``flagged_nonzero_minimum_filter=nonzero_minimum_diamond``, only faces count.

    Examples
    --------
    >>> print(gpuimg.connected_components_labeling_box([[1, 0, 0, 1], [0, 1, 0, 1]]))
    [[1 0 0 2]
     [0 1 0 2]]
    """

label = connected_components_labeling_box

def connected_components_labeling_diamond(
    binary_input: ImageLike,
    labeling_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Number the objects whose pixels touch by a face (4 or 6 neighbours).

    Otherwise as ``connected_components_labeling_box``.

    Examples
    --------
    >>> print(gpuimg.connected_components_labeling_diamond([[1, 0, 0, 1], [0, 1, 0, 1]]))
    [[1 0 0 2]
     [0 3 0 2]]
    """

def convolve(
    source: ImageLike,
    convolution_kernel: TableLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Weight each pixel's neighbours by a kernel, and add them up.

    The kernel is not mirrored, so this is ``scipy.ndimage.correlate`` with ``mode="nearest"``. Its
    centre is its pixel ``length // 2``. A 2D kernel works on each plane of a stack.

    Examples
    --------
    >>> print(gpuimg.convolve([0, 0, 1, 0, 0], [1, 2, 3]))
    [0. 3. 2. 1. 0.]
    """

def copy(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A copy, or a conversion to the type of the destination."""

def copy_horizontal_slice(
    source: ImageLike,
    destination: Canvas = None,
    slice_index: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The (z, x) plane of a stack at y = ``slice_index``.

    If ``source`` is 2D and ``destination`` 3D, it is written into that plane instead, and
    the other planes stay. Reading beyond a stack gives its nearest plane.
    """

def copy_slice(
    source: ImageLike,
    destination: Canvas = None,
    slice_index: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The (y, x) plane of a stack at z = ``slice_index``.

    If ``source`` is 2D and ``destination`` 3D, it is written into that plane instead, and
    the other planes stay. Reading beyond a stack gives its nearest plane.
    """

def copy_vertical_slice(
    source: ImageLike,
    destination: Canvas = None,
    slice_index: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The (z, y) plane of a stack at x = ``slice_index``.

    If ``source`` is 2D and ``destination`` 3D, it is written into that plane instead, and
    the other planes stay. Reading beyond a stack gives its nearest plane.
    """

def cos(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The cosine of angles in radians.

    The last few bits may differ between devices.
    """

def cosh(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The hyperbolic cosine.

    The last few bits may differ between devices.
    """

def count_touching_neighbors(
    touch_matrix: TableLike,
    touching_neighbors_count_destination: Destination = None,
    ignore_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the number of non-zero entries in each column, off the diagonal."""

def create(dimensions: Sequence[int] | int | Array, dtype: DTypeLike = ...) -> Array:
    """An array of zeros on the current device, to use as a destination.

    ``dimensions`` is a shape in array order, or an ``Array`` whose shape, axes and device to take.

    Examples
    --------
    >>> print(gpuimg.create((1, 3), np.uint8))
    [[0 0 0]]
    """

def create_2d_xy(source: ImageLike) -> Array:
    """A float32 plane of zeros, with the image's lengths along x and y."""

def create_2d_xz(source: ImageLike) -> Array:
    """A float32 plane of zeros, with the image's lengths along x and z."""

def create_2d_yx(source: ImageLike) -> Array:
    """A float32 plane of zeros, with the image's lengths along y and x."""

def create_2d_yz(source: ImageLike) -> Array:
    """A float32 plane of zeros, with the image's lengths along y and z."""

def create_2d_zx(source: ImageLike) -> Array:
    """A float32 plane of zeros, with the image's lengths along z and x."""

def create_2d_zy(source: ImageLike) -> Array:
    """A float32 plane of zeros, with the image's lengths along z and y."""

def create_binary_like(*args: Any) -> Array:
    """Zeros in uint8, with the shape and on the device of an image.

    A tuple or list is taken as the shape itself. Further arguments are ignored.
    """

def create_from_pointlist(pointlist: ImageLike, *args: Any) -> Array:
    """Float32 zeros, just large enough for points whose rows hold x, y and perhaps z."""

def create_labels_like(*args: Any) -> Array:
    """Zeros in uint32, with the shape and on the device of an image.

    A tuple or list is taken as the shape itself. Further arguments are ignored.
    """

def create_like(*args: Any) -> Array:
    """Zeros in float32, with the shape and on the device of an image.

    A tuple or list is taken as the shape itself. Further arguments are ignored.
    """

def create_matrix_from_pointlists(pointlist1: ImageLike, pointlist2: ImageLike) -> Array:
    """Float32 zeros with a column for each point of the first list, and a row for each of the
    second.

    Row and column 0 are reserved for the background.
    """

def create_pointlist_from_labelmap(source: ImageLike, *args: Any) -> Array:
    """Float32 zeros with a row for each axis, and a column for each id from 1 to the largest."""

def create_square_matrix_from_labelmap(labelmap: ImageLike) -> Array:
    """Float32 zeros with a row and a column for each id from 0 to the largest."""

def create_square_matrix_from_pointlist(pointlist1: ImageLike) -> Array:
    """Float32 zeros with a row and a column for each point, and for the background."""

def create_square_matrix_from_two_labelmaps(labelmap1: ImageLike, labelmap2: ImageLike) -> Array:
    """Float32 zeros with a column for each id of the first image from 0, and a row for the
    second's.
    """

def create_vector_from_labelmap(source: ImageLike, *args: Any) -> Array:
    """One row of float32 zeros, with an entry for each id from 0 to the largest."""

def create_vector_from_square_matrix(square_matrix: ImageLike, *args: Any) -> Array:
    """One row of float32 zeros, as wide as the matrix."""

def create_zyx(dimensions: Sequence[int]) -> Array:
    """Float32 zeros whose shape is ``dimensions`` in reverse."""

def crop(
    source: ImageLike,
    output: Canvas = None,
    start_x: int = 0,
    start_y: int = 0,
    start_z: int = 0,
    width: int = 1,
    height: int = 1,
    depth: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Cut out a box. If ``output`` is given, the box has its shape.

    Beyond the image, the edge pixels repeat.

    Examples
    --------
    >>> print(gpuimg.crop([[1, 2, 3], [4, 5, 6]], start_x=1, start_y=1, width=2))
    [[5. 6.]]
    """

def crop_border(
    input_image: ImageLike,
    destination_image: Destination = None,
    border_size: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Cut ``border_size`` pixels off both ends of every axis."""

def degrees_to_radians(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Convert degrees to radians."""

def deskew_x(
    input_image: ImageLike,
    output_image: Canvas = None,
    angle_in_degrees: float = 31.8,
    voxel_size_x: float = 1,
    voxel_size_y: float = 1,
    voxel_size_z: float = 1,
    scale_factor: float = 1,
    linear_interpolation: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Straighten a light-sheet stack that is skewed along x.

    The planes lie at ``angle_in_degrees`` to the coverslip, and the sample moves by
    ``voxel_size_z`` between them. The result's planes are parallel to the coverslip, and its
    pixels have the size of those along the skewed axis, divided by ``scale_factor``.

    ``linear_interpolation`` blends the two nearest planes along their normal, and gives 0 where
    one is missing. Otherwise each pixel is copied from the nearest one.
    """

def deskew_y(
    input_image: ImageLike,
    output_image: Canvas = None,
    angle_in_degrees: float = 30,
    voxel_size_x: float = 1,
    voxel_size_y: float = 1,
    voxel_size_z: float = 1,
    scale_factor: float = 1,
    linear_interpolation: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Straighten a light-sheet stack that is skewed along y.

    The planes lie at ``angle_in_degrees`` to the coverslip, and the sample moves by
    ``voxel_size_z`` between them. The result's planes are parallel to the coverslip, and its
    pixels have the size of those along the skewed axis, divided by ``scale_factor``.

    ``linear_interpolation`` blends the two nearest planes along their normal, and gives 0 where
    one is missing. Otherwise each pixel is copied from the nearest one.
    """

def detect_label_edges(
    label_source: ImageLike,
    binary_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask of the pixels that share a face with another label, on both sides of each edge.

    Borders repeat the edge pixel.
    """

def detect_maxima_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 0,
    radius_y: float = 0,
    radius_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask of the pixels that are the maximum among their 8 or 26 neighbours.

    The radii are those of a ``mean_box`` that smooths the image first. Of equal neighbours
    the first counts, by x, then y, then z; so a flat area marks its corner.
    """

def detect_minima_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 0,
    radius_y: float = 0,
    radius_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask of the pixels that are the minimum among their 8 or 26 neighbours.

    The radii are those of a ``mean_box`` that smooths the image first. Of equal neighbours
    the first counts, by x, then y, then z; so a flat area marks its corner.
    """

def device(
    name: DeviceLike | None = None, *, strict: bool | None = None
) -> AbstractContextManager[Device]:
    """Select a device for one ``with`` block, in this thread only. See ``select_device``.

    Examples
    --------
    >>> with gpuimg.device("cpu"):
    ...     gpuimg.push([1, 2]).device.backend
    'cpu'
    """

def difference_of_gaussian(
    source: ImageLike,
    destination: Destination = None,
    sigma1_x: float = 2,
    sigma1_y: float = 2,
    sigma1_z: float = 2,
    sigma2_x: float = 2,
    sigma2_y: float = 2,
    sigma2_z: float = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``gaussian_blur`` with the first sigmas minus that with the second: a band-pass filter."""

def dilate_box(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Grow a mask by one pixel, across faces, edges and corners.

    Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
    repeat the edge pixel.
    """

def dilate_box_slice_by_slice(
    src: ImageLike, dst: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Grow a mask by one pixel within each plane, across faces, edges and corners.

    Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
    repeat the edge pixel.
    """

def dilate_labels(
    labeling_source: ImageLike,
    labeling_destination: Destination = None,
    radius: int = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Grow objects into the background by ``radius`` steps, into the shape of an octagon.

    Steps go to all neighbours and to those across faces in turn. The larger id wins a tie.
    ``expand_labels`` grows by a true distance instead.

    Examples
    --------
    >>> print(gpuimg.dilate_labels([0, 0, 7, 0, 42, 0, 0], radius=1))
    [ 0  7  7 42 42 42  0]
    """

extend_labels_with_maximum_radius = dilate_labels

def dilate_sphere(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Grow a mask by one pixel, across faces only.

    Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
    repeat the edge pixel.
    """

def dilate_sphere_slice_by_slice(
    src: ImageLike, dst: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Grow a mask by one pixel within each plane, across faces only.

    Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
    repeat the edge pixel.
    """

def distance_matrix_to_mesh(
    pointlist: TableLike,
    distance_matrix: TableLike,
    mesh_destination: Canvas = None,
    maximum_distance: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines of 1 between the points that are at most ``maximum_distance`` apart."""

def distance_transform(
    binary: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The exact Euclidean distance from each pixel to the nearest pixel of 0.

    It is in the image's unit if that has a spacing. The image's border is no background, so an
    image without a 0 gives inf. The time follows the pixels, not the distances.

    Examples
    --------
    >>> print(gpuimg.distance_transform(gpuimg.array([1, 1, 0, 1], spacing=[0.5])))
    [1.  0.5 0.  0.5]
    """

def divide_by_gaussian_background(
    source: ImageLike,
    destination: Destination = None,
    sigma_x: float = 2,
    sigma_y: float = 2,
    sigma_z: float = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The image divided by its ``gaussian_blur``."""

def divide_images(
    divident: ImageLike,
    divisor: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``divident / divisor``; dividing by 0 gives ±inf or NaN.

    The two images must have the same shape.
    """

def divide_scalar_by_image(
    source: ImageLike,
    destination: Destination = None,
    scalar: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``scalar / source``."""

def downsample_slice_by_slice_half_median(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Halve the width and height: each 2 × 2 block becomes the mean of its two middle values.

    An odd last row or column is dropped.
    """

downsample_xy_by_half_median = downsample_slice_by_slice_half_median

def draw_angle_mesh_between_touching_labels(
    labels: ImageLike, angle_mesh_destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Lines between the centroids of objects that touch.

    Each has its angle to x in degrees as its value.
    """

def draw_box(
    destination: Target,
    x: float = 0,
    y: float = 0,
    z: float = 0,
    width: float = 1,
    height: float = 1,
    depth: float = 1,
    value: float = 1,
) -> Array:
    """Set the pixels from ``x`` to ``x + width``, both included, and so along y and z; in place."""

def draw_distance_mesh_between_n_nearest_labels(
    labels: ImageLike,
    distance_mesh_destination: Destination = None,
    n: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines from each centroid to its ``n`` nearest.

    Each has its length as its value.
    """

def draw_distance_mesh_between_proximal_labels(
    labels: ImageLike,
    distance_mesh_destination: Destination = None,
    maximum_distance: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines between the centroids that are at most ``maximum_distance`` apart.

    Each has its length as its value.
    """

def draw_distance_mesh_between_touching_labels(
    labels: ImageLike,
    distance_mesh_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines between the centroids of objects that touch.

    Each has its length as its value.
    """

def draw_line(
    destination: Target,
    x1: float = 0,
    y1: float = 0,
    z1: float = 0,
    x2: float = 1,
    y2: float = 1,
    z2: float = 1,
    thickness: float = 1,
    value: float = 1,
) -> Array:
    """Set the pixels closer than ``thickness`` to the line through two points, in place.

    It ends ``thickness`` beyond the points along each axis. Two equal points draw nothing.
    """

def draw_mesh_between_labels_with_touch_portion_in_range(
    labels: ImageLike,
    mesh_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines of 1 between objects whose contact, as a portion of either, is within the range."""

def draw_mesh_between_n_closest_labels(
    labels: ImageLike,
    mesh_target: Destination = None,
    n: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines from each centroid to its ``n`` nearest.

    Each has the value 1.
    """

def draw_mesh_between_n_most_touching_labels(
    labels: ImageLike,
    mesh_destination: Destination = None,
    n: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines from each centroid to those of the ``n`` objects that it touches most.

    Each has the value 1.
    """

def draw_mesh_between_proximal_labels(
    labels: ImageLike,
    mesh_target: Destination = None,
    maximum_distance: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines between the centroids that are at most ``maximum_distance`` apart.

    Each has the value 1.
    """

def draw_mesh_between_touching_labels(
    labels: ImageLike,
    distance_mesh_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines between the centroids of objects that touch.

    Each has the value 1.
    """

def draw_sphere(
    destination: Target,
    x: float = 0,
    y: float = 0,
    z: float = 0,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    value: float = 1,
) -> Array:
    """Set the pixels with Σ(d / r)² ≤ 1 around a centre, in place. A radius of 0 draws nothing.

    Examples
    --------
    >>> print(gpuimg.draw_sphere(gpuimg.create((2, 5), "uint8"), x=2, radius_x=2, value=7))
    [[7 7 7 7 7]
     [0 0 7 0 0]]
    """

def draw_touch_portion_mesh_between_touching_labels(
    labels: ImageLike,
    touch_portion_mesh_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines between the centroids of objects that touch.

    Each has the mean of the contact's portions of the two surfaces as its value.
    """

def draw_touch_portion_ratio_mesh_between_touching_labels(
    labels: ImageLike,
    touch_portion_ratio_mesh_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines between the centroids of objects that touch.

    Each has the larger over the smaller of the contact's portions of the two surfaces.
    """

def equal(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source1 == source2``.

    The two images must have the same shape.
    """

def equal_constant(
    source: ImageLike,
    destination: Destination = None,
    constant: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source == constant``."""

label_to_mask = equal_constant

def erode_box(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Shrink a mask by one pixel, across faces, edges and corners.

    Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
    repeat the edge pixel.
    """

def erode_box_slice_by_slice(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Shrink a mask by one pixel within each plane, across faces, edges and corners.

    Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
    repeat the edge pixel.
    """

def erode_connected_labels(
    labels_input: ImageLike,
    labels_destination: Destination = None,
    radius: int = 1,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Shrink objects from the background, but not from each other, and renumber.

    With ``relabel=False``, or a radius of 0, no id changes.
    """

def erode_labels(
    labels_input: ImageLike,
    labels_destination: Destination = None,
    radius: int = 1,
    relabel_islands: bool = False,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Shrink each object by ``radius`` steps, from the background and from its neighbours.

    The image's border does not erode. What remains is renumbered, unless ``relabel`` is false. With
    ``relabel_islands``, each connected part gets an id of its own.

    Examples
    --------
    >>> print(gpuimg.erode_labels([0, 7, 7, 7, 42, 42], relabel=False))
    [ 0  0  7  0  0 42]
    """

def erode_sphere(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Shrink a mask by one pixel, across faces only.

    Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
    repeat the edge pixel.
    """

def erode_sphere_slice_by_slice(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Shrink a mask by one pixel within each plane, across faces only.

    Any non-zero pixel is foreground, and the result is a uint8 mask of 0 and 1. Borders
    repeat the edge pixel.
    """

def eroded_otsu_labeling(
    image: ImageLike,
    labels_destination: Destination = None,
    number_of_erosions: int = 5,
    outline_sigma: float = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label bright objects, split where ``number_of_erosions`` steps of erosion part them.

    The outlines are those of ``gauss_otsu_labeling``. Objects that erode away are lost.
    """

def euclidean_distance_from_label_centroid_map(
    labels: ImageLike,
    centroids_pointlist: TableLike | None = None,
    distance_map_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each pixel's distance from the centroid of its object; the background is 0.

    Other centres can be given as by ``centroids_of_background_and_labels``.
    """

def evaluate(
    expression: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    dtype: DTypeLike | None = None,
    **operands: Any,
) -> Array:
    """Compute a formula for every pixel, in one pass and with no intermediate image.

    The formula is in Python's syntax, but is never run by Python. Its names are images and numbers,
    given by keyword or in ``parameters``; images are broadcast as in NumPy. It may use:

    - arithmetic, comparisons, ``& | ^ ~ << >>``, ``and``, ``or``, ``not``, and ``x if c else y``;
    - NumPy's ``where``, ``clip``, ``minimum``, ``maximum``, ``abs``, ``sqrt``, ``exp``, ``log``,
      ``sin``, ``arctan2``, ``floor``, ``isnan`` and their like, and ``pi``, ``inf`` and ``nan``;
    - a conversion such as ``uint8(x)``; ``table[index]``, which is 0 beyond the table's end; and
      the coordinates ``ramp_x()``, ``ramp_y()`` and ``ramp_z()``;
    - lines of the form ``name = value`` before the last.

    Arithmetic is in float32. Comparing and choosing are exact and keep integer types, and a
    comparison gives bool. On a GPU each new formula compiles a kernel, so pass a number that
    varies as a name.

    Examples
    --------
    >>> print(gpuimg.evaluate("(a - b) / c", a=[5, 9], b=1, c=[2, 4]))
    [2. 2.]
    """

def exclude_labels(
    binary_flaglist: TableLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects with a non-zero entry in a vector that starts with the background.

    The others are renumbered, unless ``relabel`` is false.

    Examples
    --------
    >>> print(gpuimg.exclude_labels([0, 1, 0], [1, 1, 0, 2]))
    [0 0 0 1]
    """

def exclude_labels_on_edges(
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    exclude_in_x: bool = True,
    exclude_in_y: bool = True,
    exclude_in_z: bool = True,
    exlude_in_x: bool | None = None,
    exlude_in_y: bool | None = None,
    exlude_in_z: bool | None = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects that touch the image's border along the chosen axes.

    The others are renumbered, unless ``relabel`` is false. The misspelt options overrule the
    others.
    """

def exclude_labels_outside_size_range(
    source: ImageLike,
    destination: Destination = None,
    minimum_size: float = 0,
    maximum_size: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Keep only the objects of ``minimum_size`` to ``maximum_size`` pixels, both included.

    They are renumbered, unless ``relabel`` is false.
    """

exclude_labels_out_of_size_range = exclude_labels_outside_size_range

def exclude_labels_with_average_values_out_of_range(
    values_image: ImageLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    minimum_value_range: float = 0,
    maximum_value_range: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose mean in ``values_image`` lies outside of the range, which includes its ends.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_average_values_within_range(
    values_image: ImageLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    minimum_value_range: float = 0,
    maximum_value_range: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose mean in ``values_image`` lies within the range, which includes its ends.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_map_values_equal_to_constant(
    values_map: ImageLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    constant: float = 0,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose value in the image ``values_map`` equals ``constant``.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_map_values_not_equal_to_constant(
    values_map: ImageLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    constant: float = 0,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose value in the image ``values_map`` differs from ``constant``.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_map_values_out_of_range(
    values_map: ImageLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    minimum_value_range: float = 0,
    maximum_value_range: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose value in the image ``values_map`` lies outside of the range, which includes its ends.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_map_values_within_range(
    values_map: ImageLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    minimum_value_range: float = 0,
    maximum_value_range: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose value in the image ``values_map`` lies within the range, which includes its ends.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_values_equal_to_constant(
    values_vector: TableLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    constant: float = 0,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose entry in ``values_vector``, which starts with the background, equals ``constant``.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_values_not_equal_to_constant(
    values_vector: TableLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    constant: float = 0,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose entry in ``values_vector``, which starts with the background, differs from ``constant``.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_values_out_of_range(
    values_vector: TableLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    minimum_value_range: float = 0,
    maximum_value_range: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose entry in ``values_vector``, which starts with the background, lies outside of the range, which includes its ends.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_labels_with_values_within_range(
    values_vector: TableLike,
    label_map_input: ImageLike,
    label_map_destination: Destination = None,
    minimum_value_range: float = 0,
    maximum_value_range: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects whose entry in ``values_vector``, which starts with the background, lies within the range, which includes its ends.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_large_labels(
    source: ImageLike,
    destination: Destination = None,
    minimum_size: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects of more than ``minimum_size`` pixels.

    The others are renumbered, unless ``relabel`` is false.
    """

def exclude_small_labels(
    source: ImageLike,
    destination: Destination = None,
    maximum_size: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects of fewer than ``maximum_size`` pixels.

    The others are renumbered, unless ``relabel`` is false.
    """

def execute(
    anchor: str | os.PathLike[str] | None,
    opencl_kernel_filename: str | os.PathLike[str],
    kernel_name: str,
    global_size: Sequence[int],
    parameters: Mapping[str, Any],
    prog: object = None,
    constants: Mapping[str, object] | None = None,
    image_size_independent_kernel_compilation: bool | None = None,
    device: DeviceLike | None = None,
) -> None:
    """Run a kernel of your own, written in CLIJ's dialect of OpenCL C, on an OpenCL device.

    Parameters
    ----------
    anchor, opencl_kernel_filename
        The kernel's file, relative to the folder of the file ``anchor``: usually ``__file__``, or
        ``None`` for the working folder.
    global_size
        The number of threads along each axis, in array order: usually the destination's shape.
    parameters
        The kernel's arguments by name, in its order. An ``int`` or ``float`` has 32 bits, and a
        NumPy scalar its own type. The kernel may write to any array.
    constants
        Names to ``#define``.
    prog, image_size_independent_kernel_compilation
        Ignored. A kernel is compiled once for each combination of shapes and types.
    """

def exponential(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """e to the power of each pixel.

    The last few bits may differ between devices.
    """

exp = exponential

def expand_labels(
    labels: ImageLike,
    destination: Destination = None,
    *,
    distance: float = 1,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Give each background pixel within ``distance`` of an object the id of the nearest one.

    The distance is Euclidean, follows the spacing, and counts pixels along x unless ``unit`` is
    given. The larger id wins a tie.

    Examples
    --------
    >>> print(gpuimg.expand_labels([0, 0, 7, 0, 42, 0, 0]))
    [ 0  7  7 42 42 42  0]
    """

def exponential10(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """10 to the power of each pixel.

    The last few bits may differ between devices.
    """

def exponential2(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """2 to the power of each pixel.

    The last few bits may differ between devices.
    """

def extend_labeling_via_voronoi(
    labeling_source: ImageLike,
    labeling_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Grow objects as ``dilate_labels`` does, until no background is left."""

def extended_depth_of_focus_variance_projection(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 10,
    radius_y: float = 10,
    sigma: float = 5,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Take each pixel from the plane in which it is sharpest.

    Sharpness is the variance in a disc of these radii, blurred within its plane by ``sigma``.
    """

def extension_ratio_map(
    labels: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with the largest over the mean distance from its centroid; the background is 0."""

label_maximum_extension_ratio_map = extension_ratio_map

def set_where_x_equals_y(source: Target, value: float = 0) -> Array:
    """Set the pixels of ``source`` with ``x == y`` to ``value``, in place."""

fill_diagonal = set_where_x_equals_y

def fill_holes(
    binary: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask of the non-zero pixels, and of all background that they cut off from the border.

    Background is connected across faces, as in ``scipy.ndimage.binary_fill_holes``.

    Examples
    --------
    >>> print(gpuimg.fill_holes([0, 1, 0, 0, 1, 0]))
    [0 1 1 1 1 0]
    """

def fill_zeros_inpainting(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Grow the positive pixels into those of 0, until none is left that they can reach.

    Steps go to all neighbours and to those across faces in turn. The larger value wins a tie.

    Examples
    --------
    >>> print(gpuimg.fill_zeros_inpainting([0, 2, 0, 0, 0, 8]))
    [2. 2. 2. 8. 8. 8.]
    """

def filter_labels(
    labels: ImageLike,
    destination: Destination = None,
    *,
    min_size: float | None = None,
    max_size: float | None = None,
    unit: str | None = None,
    exclude_border: bool = False,
    intensity: ImageLike | None = None,
    where: Mapping[str, tuple[float | None, float | None]] | None = None,
    relabel: bool = False,
    dtype: DTypeLike | None = None,
) -> Array:
    """Keep the objects that meet all the given conditions. Ids stay, unless ``relabel`` is true.

    Sizes count pixels, or with ``unit`` are an area or volume in that unit. ``where`` gives the
    lowest and highest value, or ``None``, for any column of ``measure``, which may use
    ``intensity``. All limits are included.

    Examples
    --------
    >>> print(gpuimg.filter_labels([7, 0, 9, 9, 42, 42], min_size=2, exclude_border=True))
    [0 0 9 9 0 0]
    """

def find_peaks(
    image: ImageLike,
    *,
    min_distance: float = 1,
    unit: str | None = None,
    threshold: float | None = None,
    mask: ImageLike | None = None,
    as_labels: bool = False,
) -> Any:
    """The local maxima above ``threshold``, from the highest down, at least ``min_distance`` apart.

    A peak is dropped if a higher one that stays is closer than that. The distance is Euclidean,
    follows the spacing, and counts pixels along x unless ``unit`` is given. A flat maximum counts
    once, at its pixel nearest to its centre. ``threshold`` defaults to the image's lowest value,
    and only peaks within ``mask`` count.

    The result is a NumPy array with a row of indices for each peak. With ``as_labels`` it is a
    uint32 image in which the peaks are numbered, as seeds for ``watershed``.

    Examples
    --------
    >>> gpuimg.find_peaks([0, 5, 0, 9, 0, 0, 3, 0], min_distance=3).tolist()
    [[3], [6]]
    """

def flag_existing_labels(
    label_src: ImageLike,
    flag_vector_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with an entry for each id from 0 to the largest: 1 if it occurs, else 0."""

flag_existing_intensities = flag_existing_labels

def flip(
    source: ImageLike,
    destination: Destination = None,
    flip_x: bool = True,
    flip_y: bool = True,
    flip_z: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Reverse the order of the pixels along the chosen axes."""

def floor(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Round down."""

def from_dlpack(
    source: Any,
    *,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    copy: bool | None = None,
) -> Array:
    """An ``Array`` over the memory of a PyTorch, CuPy, JAX, TensorFlow or NumPy array.

    It stays on the CPU or the CUDA device where it is. ``source`` may also be a DLPack capsule, or
    have only ``__cuda_array_interface__``. The other way round, pass an ``Array`` to that library's
    own ``from_dlpack``. ``axes``, ``spacing`` and ``unit`` are as in ``array``.

    Pixels that do not lie in a row are copied, and so are 64-bit ones on the CPU; on a GPU those
    are refused. ``copy=False`` makes any copy an error, and ``copy=True`` always makes one.

    Examples
    --------
    >>> theirs = np.zeros(2, np.uint8)
    >>> gpuimg.from_dlpack(theirs)[0] = 7
    >>> theirs
    array([7, 0], dtype=uint8)
    """

def gamma_correction(
    source: ImageLike,
    target: Destination = None,
    gamma: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``(source / top) ** gamma * top``, where ``top`` is the largest pixel."""

def gauss_otsu_labeling(
    source: ImageLike,
    label_image_destination: Destination = None,
    outline_sigma: float = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Blur, apply Otsu's threshold, and label. Objects that touch stay one."""

def gaussian_blur(
    source: ImageLike,
    destination: Destination = None,
    sigma_x: float = 0,
    sigma_y: float = 0,
    sigma_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Blur with a Gaussian, in float32.

    Each sigma is in pixels, and 0 leaves its axis alone. The kernel reaches floor(4σ) pixels and
    sums to 1. Borders repeat the edge pixel. A NaN spreads as far as the kernel reaches.
    An integer ``dtype`` or destination truncates toward zero, then saturates.

    Examples
    --------
    >>> print(gpuimg.gaussian_blur([0, 0, 100, 0, 0], sigma_x=1, dtype="uint8"))
    [ 5 24 39 24  5]
    """

def gaussian_derivative(
    input_image: ImageLike,
    output_image: Destination = None,
    sigma_x: float = 0,
    sigma_y: float = 0,
    sigma_z: float = 0,
    order_x: int = 0,
    order_y: int = 0,
    order_z: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A derivative of the blurred image, per pixel, of the order 0, 1 or 2 along each axis.

    The kernel reaches as far as that of ``gaussian_blur``, and is scaled to be exact for a
    parabola. A sigma below 0.5 gives central differences.

    Examples
    --------
    >>> print(gpuimg.gaussian_derivative([0, 1, 4, 9, 16], order_x=1))
    [0.5 2.  4.  6.  3.5]
    """

def generate_angle_matrix(
    coordinate_list1: TableLike,
    coordinate_list2: TableLike,
    angle_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix of the angles in radians between x and the lines that join two lists of points.

    It has a column for each point of the first list and a row for each of the second, after
    a first one of zeros for the background.
    """

def generate_binary_overlap_matrix(
    label_map1: ImageLike,
    label_map2: ImageLike,
    binary_overlap_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that is 1 where the first image's id (column) overlaps the second's (row)."""

def generate_proximal_neighbors_matrix(
    distance_matrix: TableLike,
    touch_matrix_destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that is 1 for each two objects whose distance is in the range, ends included."""

generate_distal_neighbors_matrix = generate_proximal_neighbors_matrix

def generate_distance_matrix(
    coordinate_list1: TableLike,
    coordinate_list2: TableLike,
    distance_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix of the distances between two lists of points.

    It has a column for each point of the first list and a row for each of the second, after
    a first one of zeros for the background.
    """

def generate_maximum_intensity_between_points_matrix(
    intensity_image: ImageLike,
    pointlist: TableLike,
    touch_matrix: TableLike | None = None,
    maximum_intensity_matrix_destination: Destination = None,
    num_samples: int = 10,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with the maximum of an image between the points that a matrix joins.

    The samples are the pixels nearest to ``num_samples`` places from one point to the other.

    Without a matrix, all pairs count.
    """

def generate_mean_intensity_between_points_matrix(
    intensity_image: ImageLike,
    pointlist: TableLike,
    touch_matrix: TableLike | None = None,
    mean_intensity_matrix_destination: Destination = None,
    num_samples: int = 10,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with the mean of an image between the points that a matrix joins.

    The samples are the pixels nearest to ``num_samples`` places from one point to the other.

    Without a matrix, all pairs count.
    """

def generate_minimum_intensity_between_points_matrix(
    intensity_image: ImageLike,
    pointlist: TableLike,
    touch_matrix: TableLike | None = None,
    minimum_intensity_matrix_destination: Destination = None,
    num_samples: int = 10,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with the minimum of an image between the points that a matrix joins.

    The samples are the pixels nearest to ``num_samples`` places from one point to the other.

    Without a matrix, all pairs count.
    """

def generate_n_most_touching_neighbors_matrix(
    touch_amount_matrix: TableLike,
    touch_matrix_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that joins each object to the ``n`` that it touches most, with a 1 below the
    diagonal.
    """

def generate_n_nearest_neighbors_matrix(
    distance_matrix: TableLike,
    touch_matrix_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that joins each object to its ``n`` nearest, with a 1 below the diagonal."""

def generate_should_touch_matrix(
    labels: ImageLike,
    annotation_binary_mask: ImageLike,
    destination_touch_matrix: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``generate_touch_matrix``, for the objects that touch within the mask."""

def generate_standard_deviation_intensity_between_points_matrix(
    intensity_image: ImageLike,
    pointlist: TableLike,
    touch_matrix: TableLike | None = None,
    standard_deviation_intensity_matrix_destination: Destination = None,
    num_samples: int = 10,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with the standard deviation of an image between the points that a matrix joins.

    The samples are the pixels nearest to ``num_samples`` places from one point to the other.

    Without a matrix, all pairs count.
    """

def generate_touch_count_matrix(
    label_map: ImageLike,
    touch_count_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with, for each two ids, the number of faces that they share.

    Row and column 0 are the background's. ``neighbor_graph`` lists the same without a
    matrix.
    """

def generate_touch_matrix(
    label_map: ImageLike,
    touch_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with, for each two ids, 1 if they share a face.

    Row and column 0 are the background's. ``neighbor_graph`` lists the same without a
    matrix.
    """

def generate_touch_mean_intensity_matrix(
    intensity_image: ImageLike,
    label_map: ImageLike,
    touch_mean_intensity_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with, for each two ids, the mean on both sides of their shared faces, or NaN."""

def generate_touch_mean_intensity_within_range_matrix(
    image: ImageLike,
    labels: ImageLike,
    touch_matrix_destination: Destination = None,
    minimum_intensity: float = 0,
    maximum_intensity: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 matrix that is 1 for objects whose ``generate_touch_mean_intensity_matrix`` is in
    range.
    """

def generate_touch_portion_matrix(
    label_map: ImageLike,
    touch_portion_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix with, for each two ids, their shared faces as a portion of all that the column's id shares.

    Row and column 0 are the background's. ``neighbor_graph`` lists the same without a
    matrix.
    """

def generate_touch_portion_within_range_neighbors_matrix(
    touch_portion_matrix: TableLike,
    touch_matrix_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that is 1 where a portion lies strictly between the two."""

def get_device() -> Device:
    """The device on which new arrays are made. The first call chooses the default."""

def gradient_x(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The next pixel along x minus the one before. It is not halved.

    Borders repeat the edge pixel.
    """

def gradient_y(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The next pixel along y minus the one before. It is not halved.

    Borders repeat the edge pixel.
    """

def gradient_z(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The next pixel along z minus the one before. It is not halved.

    Borders repeat the edge pixel.
    """

def greater(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source1 > source2``.

    The two images must have the same shape.
    """

def greater_constant(
    source: ImageLike,
    destination: Destination = None,
    constant: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source > constant``."""

threshold = greater_constant

def greater_or_equal(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source1 >= source2``.

    The two images must have the same shape.
    """

def greater_or_equal_constant(
    source: ImageLike,
    destination: Destination = None,
    constant: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source >= constant``."""

def h_maxima(
    image: ImageLike, destination: Destination = None, *, h: float, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask of the maxima from which every way to a higher pixel descends by ``h`` or more.

    All pixels of a flat maximum are marked. NaN counts as lower than anything.

    Examples
    --------
    >>> print(gpuimg.h_maxima([0, 5, 4, 9, 0, 3, 0], h=2))
    [0 0 0 1 0 1 0]
    """

def hessian_eigenvalues(
    source: ImageLike,
    small_eigenvalue_destination: Destination = None,
    middle_eigenvalue_destination: Destination = None,
    large_eigenvalue_destination: Destination = None,
) -> tuple[Array, Array | None, Array]:
    """The lowest, middle and highest eigenvalue of each pixel's Hessian matrix.

    It is taken from central differences, with the edge pixels repeated. A 2D image has ``None``
    for the middle one.
    """

def histogram(
    source: ImageLike,
    destination: Destination = None,
    num_bins: int = 256,
    minimum_intensity: float | None = None,
    maximum_intensity: float | None = None,
    determine_min_max: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Count the pixels in ``num_bins`` bins.

    A pixel goes to bin ``floor((v - min) / (max - min) * (num_bins - 1) + 0.5)``, or to an end bin
    if it is out of range. NaN is not counted. ``min`` and ``max`` are those of the finite pixels,
    unless both intensities are given and ``determine_min_max`` is false.

    Counts are float32, which rounds those above 2²⁴; ``dtype="uint32"`` keeps them exact.

    Examples
    --------
    >>> print(gpuimg.histogram([0, 1, 2, 3, 4, 10], num_bins=4))
    [2. 3. 0. 1.]
    """

def imread(
    filename: str | os.PathLike[str],
    *,
    channel: int | None = None,
    time: int | None = None,
    series: int | None = None,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
    device: DeviceLike | None = None,
    lazy: bool = False,
    chunks: Sequence[int] | None = None,
) -> Any:
    """Read an image as an ``Array``, with its dtype, axis names, spacing and unit.

    It opens TIFF, OME-TIFF, OME-Zarr, PNG, GIF, JPEG, NPY, CZI, ND2 and LIF, a folder of slices,
    and ``http(s)://`` addresses. The axes come in the order time, channel, z, y, x, colour; those
    of length 1 are dropped. A stack that names none is z.

    Parameters
    ----------
    channel, time
        Read only this one, counting from 0. In an RGB picture a colour is a channel.
    series
        Which image to take, if the file holds several.
    axes
        A letter of ``"tczyxs"`` for each axis in the file's own order, to overrule its names.
    spacing, unit
        As in ``array``, to overrule the file's. A unit alone converts the file's spacing.
    lazy, chunks
        Read nothing yet, and give an xarray ``DataArray`` over a Dask array. ``chunks`` are the
        lengths of its parts along the spatial axes.
    """

def imwrite(
    filename: str | os.PathLike[str],
    image: ImageLike,
    *,
    axes: str | None = None,
    spacing: Sequence[float] | None = None,
    unit: str | None = None,
) -> None:
    """Write an image with its axis names, its spacing and ``provenance()``.

    The name chooses the format: ``.tif`` is an ImageJ hyperstack, ``.ome.tif`` compressed OME-TIFF,
    ``.zarr`` OME-Zarr and ``.png`` PNG. No value is ever changed to fit. The file appears whole or
    not at all. A Dask array is computed part by part, and needs ``.zarr``.

    ``axes``, ``spacing`` and ``unit`` are as in ``array``, and overrule the image's own.
    """

imsave = imwrite

def imshow(
    image: ImageLike,
    title: str | None = None,
    labels: bool = False,
    min_display_intensity: float | None = None,
    max_display_intensity: float | None = None,
    color_map: Any = None,
    plot: Any = None,
    colorbar: bool = False,
    colormap: Any = None,
    alpha: float | None = None,
    continue_drawing: bool = False,
    mute_warning: bool = False,
    *,
    outlines: ImageLike | None = None,
    scale_bar: bool = True,
) -> None:
    """Show an image: a stack as its maximum along z, and a time-lapse by its first frame.

    RGB stays RGB, and channels are mixed in cyan, magenta and yellow. An image with a spacing is
    drawn at its true aspect ratio. The ticks count pixels.

    Parameters
    ----------
    labels
        Give each id its own colour, the same in every picture, on black. With ``alpha`` the
        background is clear.
    plot
        Matplotlib axes to draw in; the figure is then yours to show.
    colormap, color_map
        Matplotlib's name or object. The default is grey.
    continue_drawing
        Do not show the figure yet, so that the next call draws over this one.
    mute_warning
        Has no effect; it is here for older notebooks.
    outlines
        Labels of the image's shape, whose rims are drawn over it.
    scale_bar
        Whether to add one if the image has a spacing and a unit.
    """

def imshow_orthogonal(
    image: ImageLike,
    *,
    position: Sequence[int] | None = None,
    projection: bool = False,
    labels: bool = False,
    outlines: ImageLike | None = None,
    title: str | None = None,
    colormap: Any = None,
    min_display_intensity: float | None = None,
    max_display_intensity: float | None = None,
    figure: Any = None,
) -> None:
    """Show a stack from above, from the side and from the front, at its true aspect ratio.

    The planes pass through ``position``, in array order, or else the centre. With ``projection``
    each view is the maximum along its axis. ``figure`` is a Matplotlib figure to draw in, which is
    then yours to show. The other options are those of ``imshow``.
    """

def invert(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """``-source``. For a mask, use ``binary_not``."""

def is_matrix_symmetric(matrix: TableLike) -> bool:
    """Whether a matrix equals its transpose."""

def jaccard_index(source1: ImageLike, source2: ImageLike) -> float:
    """The pixels that are non-zero in both images, as a share of those in either; NaN if none is.

    Examples
    --------
    >>> gpuimg.jaccard_index([1, 1, 0], [0, 5, 0])
    0.5
    """

def maximum_extension_map(
    labels: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with its pixels' largest distance from its centroid; the background is 0."""

label_maximum_extension_map = maximum_extension_map

def maximum_intensity_map(
    intensity_image: ImageLike,
    labels: ImageLike,
    maximum_intensity_map: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the largest of its intensities; the background is 0."""

label_maximum_intensity_map = maximum_intensity_map

def mean_extension_map(
    labels: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with its pixels' mean distance from its centroid; the background is 0."""

label_mean_extension_map = mean_extension_map

def mean_intensity_map(
    source: ImageLike,
    label_map: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean of its intensities; the background is 0."""

label_mean_intensity_map = mean_intensity_map

def minimum_intensity_map(
    intensity_image: ImageLike,
    labels: ImageLike,
    minimum_intensity_map: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the smallest of its intensities; the background is 0."""

label_minimum_intensity_map = minimum_intensity_map

def label_nonzero_pixel_count_map(
    label_map1: ImageLike,
    label_map2: ImageLike,
    overlap_count_map_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object of the first image with how many of its pixels are not 0 in the second."""

def label_nonzero_pixel_count_ratio_map(
    label_map1: ImageLike,
    label_map2: ImageLike,
    overlap_count_map_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object of the first image with the share of its pixels that are not 0 in the second."""

def label_overlap_count_map(
    label_map1: ImageLike,
    label_map2: ImageLike,
    overlap_count_map_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object of the first image with how many objects it overlaps in the second."""

def pixel_count_map(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with its number of pixels; the background is 0."""

label_pixel_count_map = pixel_count_map

def label_spots(
    input_spots: ImageLike,
    labelled_spots_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Give each non-zero pixel an id of its own, in row-major order."""

def standard_deviation_intensity_map(
    intensity_image: ImageLike,
    labels: ImageLike,
    standard_deviation_intensity_map: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the population standard deviation of its intensities; the background is 0."""

label_standard_deviation_intensity_map = standard_deviation_intensity_map

def labelled_spots_to_pointlist(
    input_labelled_spots: ImageLike, destination_pointlist: Destination = None
) -> Array:
    """The places of objects of one pixel each, as ``centroids_of_labels`` gives them."""

def laplace_box(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The sum of a pixel's excess over each of its 8 or 26 neighbours.

    Borders repeat the edge pixel.
    """

def laplace_diamond(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The sum of a pixel's excess over each of its 4 or 6 neighbours.

    Borders repeat the edge pixel.
    """

def large_hessian_eigenvalue(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The highest eigenvalue of each pixel's Hessian matrix, from central differences.

    Borders repeat the edge pixel.
    """

def local_cross_correlation(
    source: ImageLike,
    kernel: TableLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """How well each neighbourhood matches the kernel: Σ(v·k) / √(Σv² · Σk²), from −1 to 1.

    It is NaN where all neighbours are 0. The kernel lies as in ``convolve``.
    """

def local_maximum_touching_neighbor_count_map(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with
    the maximum of the neighbour counts of itself and all that it touches.

    The background takes part, with a count of 0.
    """

def local_mean_touching_neighbor_count_map(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with
    the mean of the neighbour counts of itself and all that it touches.

    The background takes part, with a count of 0.
    """

def local_median_touching_neighbor_count_map(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with
    the median of the neighbour counts of itself and all that it touches.

    The background takes part, with a count of 0.
    """

def local_minimum_touching_neighbor_count_map(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with
    the minimum of the neighbour counts of itself and all that it touches.

    The background takes part, with a count of 0.
    """

def local_standard_deviation_touching_neighbor_count_map(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with
    the standard deviation of the neighbour counts of itself and all that it touches.

    The background takes part, with a count of 0.
    """

def logarithm(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The natural logarithm.

    The last few bits may differ between devices.
    """

log = logarithm

def logarithm10(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The logarithm to the base 10.

    The last few bits may differ between devices.
    """

def logarithm2(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The logarithm to the base 2.

    The last few bits may differ between devices.
    """

def replace_intensities(
    source: ImageLike,
    new_values_vector: TableLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Replace each id by its entry in a vector, whose entry 0 is for the background.

    Ids beyond the vector get its last entry.

    Examples
    --------
    >>> print(gpuimg.replace_intensities([0, 2, 1, 2], [0, 10, 2.5]))
    [ 0.   2.5 10.   2.5]
    """

map_array = replace_intensities

def map_frames(function: Callable[..., Any], image: ImageLike, *args: Any, **kwargs: Any) -> Any:
    """Call ``function(frame, *args, **kwargs)`` on each time point and channel; join the results.

    Other ``Array`` arguments with time or channel axes are split along with ``image``. A progress
    bar appears if it takes long. What ``function`` returns decides the result:

    - Images are stacked, with the same time and channel axes.
    - Tables (dicts of columns or of numbers, or pandas frames) are joined into a dict of columns,
      with ``frame`` and ``channel`` first.
    - Numbers become a NumPy array, and the parts of a tuple are each joined in these ways.

    Examples
    --------
    >>> movie = gpuimg.array([[[1, 2]], [[3, 9]]], axes="tyx")
    >>> gpuimg.map_frames(lambda frame: {"top": frame.max()}, movie)
    {'frame': array([0, 1]), 'top': array([2, 9], dtype=int32)}
    """

def mask(
    source: ImageLike,
    mask: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source`` where ``mask`` is not 0, and 0 elsewhere.

    The two images must have the same shape.
    """

def mask_label(
    source: ImageLike,
    label_map: ImageLike,
    destination: Destination = None,
    label_index: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source`` within the object ``label_index``, and 0 elsewhere."""

def masked_voronoi_labeling(
    binary_source: ImageLike,
    mask_image: ImageLike,
    labeling_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``voronoi_labeling``, but growing only through the non-zero pixels of ``mask_image``."""

def maximum_images(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The larger of each pair of pixels; NaN wins.

    The two images must have the same shape.
    """

maximum = maximum_images

def maximum_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The largest pixel in a box around each pixel.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def maximum_distance_of_n_shortest_distances(
    distance_matrix: TableLike,
    distance_vector_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the maximum of the ``n`` shortest distances in each column.

    The diagonal does not count; the background never does.
    """

maximum_distance_of_n_closest_points = maximum_distance_of_n_shortest_distances

def maximum_distance_of_touching_neighbors(
    distance_matrix: TableLike,
    touch_matrix: TableLike,
    distancelist_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with each object's maximum distance to those that it touches, or else 0."""

def maximum_image_and_scalar(
    source: ImageLike,
    destination: Destination = None,
    scalar: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Raise pixels below ``scalar`` to it."""

def maximum_of_all_pixels(source: ImageLike) -> float:
    """The largest pixel, or NaN if any pixel is NaN. Of a label image, the number of objects.

    Examples
    --------
    >>> gpuimg.maximum_of_all_pixels([[3, 1], [4, 2]])
    4.0
    """

def maximum_of_proximal_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the maximum of a map's values in itself and in
    the objects whose centroids lie between the two distances from its own.
    """

maximum_of_distal_neighbors_map = maximum_of_proximal_neighbors_map

def maximum_of_n_most_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the maximum of a map's values in itself and in
    the ``n`` objects that it touches most, and those that have it among their ``n``.

    The background is never a neighbour here.
    """

def maximum_of_n_nearest_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the maximum of a map's values in itself and in
    its ``n`` nearest objects, and those that have it among their ``n`` nearest.
    """

def maximum_of_touch_portion_within_range_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the maximum of a map's values in itself and in
    the objects whose contact with it is a portion of the surface within the range.

    As in clEsperanto, the portion of a pair is that of its lower id.
    """

def maximum_of_touching_neighbors(
    values: TableLike,
    touch_matrix: TableLike,
    maximum_values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the maximum of each id's own value and those of its neighbours.

    Only the entries below the matrix's diagonal count, those of the background too.
    """

def maximum_of_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    radius: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the maximum of a map's values in itself and in
    the objects that it shares a face with.

    A ``radius`` of 2 takes in the neighbours' neighbours, and so on; 0 gives the map.
    """

def maximum_position(source: ImageLike) -> tuple[int, ...]:
    """The index of the first largest pixel, in array order.

    Examples
    --------
    >>> gpuimg.maximum_position([[3, 1], [4, 2]])
    (1, 0)
    """

def maximum_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The largest pixel in a sphere around each pixel.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def maximum_x_projection(
    source: ImageLike, destination_max: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The largest pixel along x; NaN wins.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def maximum_y_projection(
    source: ImageLike, destination_max: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The largest pixel along y; NaN wins.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def maximum_z_projection(
    source: ImageLike, destination_max: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The largest pixel along z; NaN wins.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def mean_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The mean of a box around each pixel.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def mean_of_all_pixels(source: ImageLike) -> float:
    """``sum_of_all_pixels`` divided by the number of pixels.

    Examples
    --------
    >>> gpuimg.mean_of_all_pixels([[3, 1], [4, 2]])
    2.5
    """

def mean_of_proximal_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean of a map's values in itself and in
    the objects whose centroids lie between the two distances from its own.
    """

mean_of_distal_neighbors_map = mean_of_proximal_neighbors_map

def mean_of_n_most_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean of a map's values in itself and in
    the ``n`` objects that it touches most, and those that have it among their ``n``.

    The background is never a neighbour here.
    """

def mean_of_n_nearest_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean of a map's values in itself and in
    its ``n`` nearest objects, and those that have it among their ``n`` nearest.
    """

def mean_of_touch_portion_within_range_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean of a map's values in itself and in
    the objects whose contact with it is a portion of the surface within the range.

    As in clEsperanto, the portion of a pair is that of its lower id.
    """

def mean_of_touching_neighbors(
    values: TableLike,
    touch_matrix: TableLike,
    mean_values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the mean of each id's own value and those of its neighbours.

    Only the entries below the matrix's diagonal count, those of the background too.
    """

def mean_of_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    radius: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mean of a map's values in itself and in
    the objects that it shares a face with.

    A ``radius`` of 2 takes in the neighbours' neighbours, and so on; 0 gives the map.
    """

def mean_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The mean of a sphere around each pixel.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def mean_squared_error(source1: ImageLike, source2: ImageLike) -> float:
    """The mean of ``(source1 - source2) ** 2``.

    Examples
    --------
    >>> gpuimg.mean_squared_error([1, 2], [1, 5])
    4.5
    """

def mean_x_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The mean along x.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def mean_y_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The mean along y.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def mean_z_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The mean along z.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def measure(
    labels: ImageLike,
    intensity: ImageLike | Mapping[str, ImageLike] | None = None,
    *,
    properties: Sequence[str] | None = None,
    percentiles: Sequence[float] = (),
) -> dict[str, Column]:
    """A dict of NumPy columns with a row for each object, which ``pandas.DataFrame`` takes as it
    is.

    Lengths, areas and volumes follow the spacing of the labels or the intensities. Columns that
    scikit-image's ``regionprops_table`` has too carry its names and values.

    - ``label``: the ids that exist, in rising order.
    - ``area`` in 2D, ``volume`` in 3D; ``centroid-0``, ``-1`` and so on, in array order.
    - ``bbox-0`` and so on: the first index along each axis, then the one after the last.
    - ``axis_major_length``, ``axis_minor_length`` and in 3D ``axis_middle_length``, of the
      ellipse or ellipsoid with the same second moments.
    - ``perimeter`` in 2D, ``surface_area`` in 3D. The area, and the perimeter of pixels that are
      not square, are estimated from how often the grid's lines enter the object.
    - ``touches_border``, and ``unit`` if the image has one.
    - ``intensity_sum``, ``_mean``, ``_std``, ``_min``, ``_max`` and ``_median``, and ``_p90`` and
      the like for ``percentiles``. If ``intensity`` is a dict of channels, each name follows, as in
      ``intensity_mean-dapi``. A NaN makes its object's values NaN.

    Time points are measured one by one, and a first column ``frame`` tells them apart; so does
    ``channel`` if the labels have channels. If only ``intensity`` has, they are named by number.

    ``properties`` names the columns to compute, with or without the part after the dash; it may
    also ask for ``num_pixels``. ``label`` and ``unit`` always come along.

    Examples
    --------
    >>> table = gpuimg.measure([0, 2, 2, 9], [1, 4, 6, 8], properties=["area", "intensity_mean"])
    >>> {name: column.tolist() for name, column in table.items()}
    {'label': [2, 9], 'area': [2.0, 1.0], 'intensity_mean': [5.0, 8.0]}
    """

def median_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The median of a box around each pixel.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def median_of_touching_neighbors(
    values: TableLike,
    touch_matrix: TableLike,
    median_values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the median of each id's own value and those of its neighbours.

    Only the entries below the matrix's diagonal count, those of the background too.
    """

def median_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The median of a sphere around each pixel.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def merge_annotated_touching_labels(
    labels: ImageLike,
    annotation_binary_mask: ImageLike,
    destination_labels: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``merge_touching_labels``, for the objects that touch within the mask."""

def merge_labels_according_to_touch_matrix(
    labels: ImageLike,
    touch_matrix: TableLike,
    labels_destination: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``merge_touching_labels``, for the pairs of ids with a non-zero entry in a matrix."""

def merge_labels_with_border_intensity_within_range(
    image: ImageLike,
    labels: ImageLike,
    labels_destination: Destination = None,
    minimum_intensity: float = 0,
    maximum_intensity: float = 3.4028234663852886e38,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """As ``merge_touching_labels``, where the mean on both sides of the shared faces is in the
    range.
    """

def merge_touching_labels(
    labels_input: ImageLike,
    labels_destination: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Join the objects that share a face, and renumber. With ``relabel=False`` the largest id
    stays.

    Examples
    --------
    >>> print(gpuimg.merge_touching_labels([1, 2, 0, 3]))
    [1 1 0 2]
    """

def minimum_images(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The smaller of each pair of pixels; NaN wins.

    The two images must have the same shape.
    """

minimum = minimum_images

def minimum_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 0,
    radius_y: float = 0,
    radius_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The smallest pixel in a box around each pixel.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def minimum_distance_of_touching_neighbors(
    distance_matrix: TableLike,
    touch_matrix: TableLike,
    distancelist_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with each object's minimum distance to those that it touches, or else 0."""

def minimum_image_and_scalar(
    source: ImageLike,
    destination: Destination = None,
    scalar: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lower pixels above ``scalar`` to it."""

def minimum_of_all_pixels(source: ImageLike) -> float:
    """The smallest pixel, or NaN if any pixel is NaN.

    Examples
    --------
    >>> gpuimg.minimum_of_all_pixels([[3, 1], [4, 2]])
    1.0
    """

def minimum_of_proximal_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the minimum of a map's values in itself and in
    the objects whose centroids lie between the two distances from its own.
    """

minimum_of_distal_neighbors_map = minimum_of_proximal_neighbors_map

def minimum_of_masked_pixels(source: ImageLike, mask: ImageLike) -> float:
    """The smallest pixel where ``mask`` is not 0, or NaN if there is none."""

def minimum_of_n_most_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the minimum of a map's values in itself and in
    the ``n`` objects that it touches most, and those that have it among their ``n``.

    The background is never a neighbour here.
    """

def minimum_of_n_nearest_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the minimum of a map's values in itself and in
    its ``n`` nearest objects, and those that have it among their ``n`` nearest.
    """

def minimum_of_touch_portion_within_range_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the minimum of a map's values in itself and in
    the objects whose contact with it is a portion of the surface within the range.

    As in clEsperanto, the portion of a pair is that of its lower id.
    """

def minimum_of_touching_neighbors(
    values: TableLike,
    touch_matrix: TableLike,
    minimum_values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the minimum of each id's own value and those of its neighbours.

    Only the entries below the matrix's diagonal count, those of the background too.
    """

def minimum_of_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    radius: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the minimum of a map's values in itself and in
    the objects that it shares a face with.

    A ``radius`` of 2 takes in the neighbours' neighbours, and so on; 0 gives the map.
    """

def minimum_position(source: ImageLike) -> tuple[int, ...]:
    """The index of the first smallest pixel, in array order."""

def minimum_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The smallest pixel in a sphere around each pixel.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def minimum_x_projection(
    source: ImageLike, destination_min: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The smallest pixel along x; NaN wins.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def minimum_y_projection(
    source: ImageLike, destination_min: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The smallest pixel along y; NaN wins.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def minimum_z_projection(
    source: ImageLike, destination_min: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The smallest pixel along z; NaN wins.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def modulo_images(
    image1: ImageLike,
    image2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The remainder of ``image1 / image2``, with the sign of ``image1``.

    The two images must have the same shape.
    """

mod = modulo_images
remainder = modulo_images

def mode_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The most frequent value in a box around each pixel; the smallest wins a tie.

    Floats are first truncated to whole numbers. The result is uint8 if that holds all values of the
    image, and otherwise has the image's type.

    The box is 2r + 1 pixels wide along each axis. It ends at the image's border.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def mode_of_proximal_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mode of a map's values in itself and in
    the objects whose centroids lie between the two distances from its own.
    """

mode_of_distal_neighbors_map = mode_of_proximal_neighbors_map

def mode_of_n_most_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mode of a map's values in itself and in
    the ``n`` objects that it touches most, and those that have it among their ``n``.

    The background is never a neighbour here.
    """

def mode_of_n_nearest_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mode of a map's values in itself and in
    its ``n`` nearest objects, and those that have it among their ``n`` nearest.
    """

def mode_of_touch_portion_within_range_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mode of a map's values in itself and in
    the objects whose contact with it is a portion of the surface within the range.

    As in clEsperanto, the portion of a pair is that of its lower id.
    """

def mode_of_touching_neighbors(
    src_values: TableLike,
    touch_matrix: TableLike,
    dst_values: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the mode of each id's own value and those of its neighbours.

    Only the entries below the matrix's diagonal count, those of the background too.
    """

def mode_of_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    radius: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the mode of a map's values in itself and in
    the objects that it shares a face with.

    A ``radius`` of 2 takes in the neighbours' neighbours, and so on; 0 gives the map.
    """

def mode_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The most frequent value in a sphere around each pixel; the smallest wins a tie.

    Floats are first truncated to whole numbers. The result is uint8 if that holds all values of the
    image, and otherwise has the image's type.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. It ends at the image's border.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def multiply_image_and_coordinate(
    source: ImageLike,
    destination: Destination = None,
    dimension: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Multiply each pixel by its coordinate along x, y or z, for a ``dimension`` of 0, 1 or 2."""

def multiply_image_and_scalar(
    source: ImageLike,
    destination: Destination = None,
    scalar: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source * scalar``."""

def multiply_images(
    factor1: ImageLike,
    factor2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``factor1 * factor2``.

    The two images must have the same shape.
    """

def multiply_matrix(
    matrix1: ImageLike,
    matrix2: ImageLike,
    matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The matrix product ``matrix1 @ matrix2``, in float32."""

def n_closest_points(
    distance_matrix: TableLike,
    indexlist_destination: Destination = None,
    n: int = 1,
    ignore_background: bool = True,
    ignore_self: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """For each object's column, the ids of its ``n`` closest in ``n`` rows, or 0 for none."""

def n_nearest_labels_to_igraph(label_image: ImageLike, n: int = 1) -> Any:
    """A graph of igraph that joins each object to its ``n`` nearest.

    Node n is the id n + 1, with its centroid as ``x``, ``y`` and ``z``.
    """

def n_nearest_labels_to_networkx(label_image: ImageLike, n: int = 1) -> Any:
    """A graph of networkx that joins each object to its ``n`` nearest.

    Node n is the id n + 1, with its centroid as ``pos``.
    """

def nan_to_num(
    source: ImageLike,
    destination: Destination = None,
    nan: float = 0,
    posinf: float = 1.7976931348623157e308,
    neginf: float = -1.7976931348623157e308,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Replace NaN and the two infinities. By default those become the ends of float32's range."""

def neighbor_graph(labels: ImageLike) -> dict[str, Column]:
    """The pairs of objects that share a face, as a dict of NumPy columns with a row for each.

    ``label_a`` is below ``label_b``. ``contact_area`` is the area of their shared faces, or the
    length in 2D, by the image's spacing; a column ``unit`` names that if there is one.

    Examples
    --------
    >>> {n: column.tolist() for n, column in gpuimg.neighbor_graph([[1, 7], [1, 7]]).items()}
    {'label_a': [1], 'label_b': [7], 'contact_area': [2.0]}
    """

def neighbors_of_neighbors(
    touch_matrix: TableLike,
    neighbor_matrix_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A matrix that is 1 for ids up to two steps apart. The background counts as a step."""

def nonzero_maximum_box(
    source: ImageLike,
    flag_dst: Any,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> tuple[Any, Array]:
    """Raise each non-zero pixel to the largest positive one among its 8 or 26 neighbours.

    If any pixel changes, the first pixel of the array ``flag_dst`` is set to 1. Returns
    ``flag_dst`` and the result.
    """

def nonzero_maximum_diamond(
    source: ImageLike,
    flag_dst: Any,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> tuple[Any, Array]:
    """Raise each non-zero pixel to the largest positive one among its 4 or 6 neighbours.

    If any pixel changes, the first pixel of the array ``flag_dst`` is set to 1. Returns
    ``flag_dst`` and the result.
    """

def nonzero_minimum_box(
    source: ImageLike,
    flag_dst: Any,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> tuple[Any, Array]:
    """Lower each non-zero pixel to the smallest positive one among its 8 or 26 neighbours.

    If any pixel changes, the first pixel of the array ``flag_dst`` is set to 1. Returns
    ``flag_dst`` and the result.
    """

def nonzero_minimum_diamond(
    source: ImageLike,
    flag_dst: Any,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> tuple[Any, Array]:
    """Lower each non-zero pixel to the smallest positive one among its 4 or 6 neighbours.

    If any pixel changes, the first pixel of the array ``flag_dst`` is set to 1. Returns
    ``flag_dst`` and the result.
    """

def normalize(
    input_image: ImageLike,
    output_image: Destination = None,
    low_percentile: float = -1,
    high_percentile: float = -1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Stretch the range between two percentiles to that from 0 to 1, and clip the rest.

    −1 stands for the smallest or largest pixel. A constant image gives zeros, and any NaN makes all
    pixels NaN; ``nan_to_num`` removes those.

    Examples
    --------
    >>> print(gpuimg.normalize([10, 15, 30]))
    [0.   0.25 1.  ]
    """

def not_equal(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source1 != source2``.

    The two images must have the same shape.
    """

def not_equal_constant(
    source: ImageLike,
    destination: Destination = None,
    constant: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source != constant``."""

def pull(gpu_array: ImageLike) -> NDArray[Any]:
    """Copy an array from its device to a new NumPy array of the same dtype.

    Examples
    --------
    >>> gpuimg.pull(gpuimg.push([1, 2]))
    array([1., 2.], dtype=float32)
    """

nparray = pull
pull_zyx = pull

def onlyzero_overwrite_maximum_box(
    source: ImageLike,
    flag_dst: Any,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> tuple[Any, Array]:
    """Raise each pixel of 0 to the largest among its 8 or 26 neighbours.

    If any pixel changes, the first pixel of the array ``flag_dst`` is set to 1. Returns
    ``flag_dst`` and the result.
    """

def onlyzero_overwrite_maximum_diamond(
    source: ImageLike,
    flag_dst: Any,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> tuple[Any, Array]:
    """Raise each pixel of 0 to the largest among its 4 or 6 neighbours.

    If any pixel changes, the first pixel of the array ``flag_dst`` is set to 1. Returns
    ``flag_dst`` and the result.
    """

def opening_box(
    input_image: ImageLike,
    destination: Destination = None,
    radius_x: float = 0,
    radius_y: float = 0,
    radius_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A minimum, then a maximum filter: removes bright details smaller than a box.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def opening_labels(
    labels_input: ImageLike,
    labels_destination: Destination = None,
    radius: int = 0,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """``erode_labels``, then ``dilate_labels``: removes thin parts, and renumbers.

    With ``relabel=False``, or a radius of 0, no id changes.
    """

def opening_sphere(
    input_image: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A minimum, then a maximum filter: removes bright details smaller than a sphere.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def operation(name: str) -> Callable[..., Any]:
    """The function of this name; a ``KeyError`` if there is none.

    Examples
    --------
    >>> gpuimg.operation("sobel") is gpuimg.sobel
    True
    """

def operations(
    must_have_categories: Iterable[str] | str | None = None,
    must_not_have_categories: Iterable[str] | str | None = None,
) -> dict[str, Callable[..., Any]]:
    """The functions that are in all of the first categories and in none of the second, by name.

    Examples
    --------
    >>> list(gpuimg.operations("denoise"))
    ['gaussian_blur', 'mean_box', 'mean_sphere', 'median_box', 'median_sphere']
    """

def pad(
    input_image: ImageLike,
    output_image: Destination = None,
    size_x: int = 0,
    size_y: int = 0,
    size_z: int = 0,
    value: float = 0,
    center: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Enlarge an image to the given sizes, with new pixels of ``value``. A size of 0 keeps an axis.

    The new pixels follow the image, or with ``center`` surround it; an odd one then goes before it.

    Examples
    --------
    >>> print(gpuimg.pad([1, 2], size_x=5, value=9, center=True))
    [9. 9. 1. 2. 9.]
    """

def paste(
    source: ImageLike,
    destination: Canvas = None,
    destination_x: int = 0,
    destination_y: int = 0,
    destination_z: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Write an image into ``destination``, with its first pixel at the given place.

    What does not fit is left out, and the other pixels stay. The default destination is zeros of
    the source's shape.

    Examples
    --------
    >>> print(gpuimg.paste([[1, 2]], gpuimg.create((2, 3)), 1, 1))
    [[0. 0. 0.]
     [0. 1. 2.]]
    """

def percentile(input_image: ImageLike, percentile: float | Sequence[float] = 50.0) -> Any:
    """The value below which this percentage of the pixels lies, or a list for several.

    It is exact, and interpolates between two pixels as ``numpy.percentile`` does. Any NaN gives
    NaN.

    Examples
    --------
    >>> gpuimg.percentile([[1, 2], [3, 10]], [0, 50])
    [1.0, 2.5]
    """

def point_index_list_to_mesh(
    pointlist: TableLike,
    indexlist: TableLike,
    mesh_destination: Canvas = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines of 1 from each point to those in its column of a list from ``n_closest_points``."""

def point_index_list_to_touch_matrix(
    indexlist: TableLike, matrix_destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A matrix that joins the pairs in a list from ``n_closest_points``, with a 1 below the
    diagonal.
    """

def pointlist_to_labelled_spots(
    pointlist: TableLike, spots_destination: Canvas = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Write each point's number, from 1, at its place.

    The other pixels of a destination stay; the default is zeros that just hold the points.
    """

def power(
    source: ImageLike,
    destination: Destination = None,
    exponent: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source ** exponent``."""

def power_images(
    source: ImageLike,
    exponent: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source ** exponent``.

    The two images must have the same shape.
    """

def prefix_in_x(
    source: ImageLike,
    destination: Destination = None,
    scalar: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Put a column of ``scalar`` before the first, as for the background in a look-up vector."""

def profile() -> Profile:
    """Measure a ``with`` block: the time, transfers and launches of each operation, the peak
    memory, and the share of the wall time in which the device was busy.

    Within the block each step waits for the device, so that its time is its own; a GPU runs a
    little slower for that. The counts cover the whole process, so threads blur the rows.

    Examples
    --------
    >>> with gpuimg.profile() as p:
    ...     blurred = gpuimg.gaussian_blur(np.ones((9, 9)), sigma_x=1)
    >>> p.table["operation"], p.table["calls"]
    (['gaussian_blur'], [1])
    """

def provenance() -> dict[str, str | None]:
    """Return the software and hardware that compute the results, for a notebook to record.

    Returns
    -------
    dict
        Plain strings, ready for JSON:

        - ``version``: the version of gpuimg.
        - ``image_digest``: the SHA-256 of the container image, as ``"sha256:…"``, or ``None``
          when the process was not started by ``gpuimg-kernel``'s container launcher.
        - ``device``, ``backend`` and ``driver``: the device now selected.

    Examples
    --------
    >>> import gpuimg
    >>> gpuimg.provenance()["version"] == gpuimg.__version__
    True
    """

def proximal_labels_to_igraph(
    label_image: ImageLike,
    minimum_distance: float = 0,
    maximum_distance: float = 3.4028234663852886e38,
) -> Any:
    """A graph of igraph that joins the objects whose centroids lie between the two distances.

    Node n is the id n + 1, with its centroid as ``x``, ``y`` and ``z``.
    """

def proximal_labels_to_networkx(
    label_image: ImageLike,
    minimum_distance: float = 0,
    maximum_distance: float = 3.4028234663852886e38,
) -> Any:
    """A graph of networkx that joins the objects whose centroids lie between the two distances.

    Node n is the id n + 1, with its centroid as ``pos``.
    """

def proximal_neighbor_count(
    source: ImageLike,
    destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row, from the background on, with each id's value for
    the number of other centroids within the range of distances.
    """

def proximal_neighbor_count_map(
    source: ImageLike,
    destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with
    the number of other centroids within the range of distances.
    """

def proximal_other_labels_count(
    label_image: ImageLike,
    other_label_image: ImageLike,
    count_vector: Destination = None,
    maximum_distance: float = 25,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row, from the background on, with each id's value for
    the number of the other image's centroids within the distance.
    """

def proximal_other_labels_count_map(
    label_image: ImageLike,
    other_label_image: ImageLike,
    count_map: Destination = None,
    maximum_distance: float = 25,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with
    the number of the other image's centroids within the distance.
    """

def push_regionprops(props: Mapping[str, Any] | Sequence[Any], first_row_index: int = 0) -> Array:
    """A table from ``statistics_of_labelled_pixels`` or ``regionprops`` as an array.

    It has a column for each row of the table, and CLIJ's 36 statistics as its rows. Regions get a
    first column of zeros for the background. ``first_row_index`` is ignored.
    """

def push_regionprops_column(regionprops: Mapping[str, Any] | Sequence[Any], column: str) -> Array:
    """One column of a table as an array of one row. For ``regionprops``, a 0 goes first."""

def radians_to_degrees(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Convert radians to degrees."""

def radius_to_kernel_size(radius: float) -> int:
    """``2 * radius + 1``, rounded down."""

def range(
    source: ImageLike,
    destination: Destination = None,
    start_x: int | None = None,
    stop_x: int | None = None,
    step_x: int | None = None,
    start_y: int | None = None,
    stop_y: int | None = None,
    step_y: int | None = None,
    start_z: int | None = None,
    stop_z: int | None = None,
    step_z: int | None = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``source[start_z:stop_z:step_z, start_y:stop_y:step_y, start_x:stop_x:step_x]``."""

def read_intensities_from_map(
    labels: ImageLike,
    map_image: ImageLike,
    values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the map's value for each id, from 0 for the background to the largest.

    Where an object's pixels differ, its last one counts. Absent ids get 0.
    """

def read_intensities_from_positions(
    pointlist: TableLike,
    intensity_image: ImageLike,
    values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the pixel at each point. Coordinates are truncated, and limited to the image."""

def reciprocal(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """``1 / source``."""

def reconstruction(
    seed: ImageLike,
    mask: ImageLike,
    destination: Destination = None,
    *,
    method: str = "dilation",
    connectivity: Connectivity = "box",
    dtype: DTypeLike | None = None,
) -> Array:
    """Spread the high values of ``seed`` to their neighbours, but never above ``mask``.

    With ``method="erosion"``, the low values spread, but never below it.

    Examples
    --------
    >>> print(gpuimg.reconstruction([0, 4, 0, 0, 0], [2, 5, 5, 1, 9]))
    [2. 4. 4. 1. 1.]
    """

def reduce_labels_to_centroids(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Keep one pixel of each object, at its centroid rounded down. The larger id wins a tie."""

def reduce_labels_to_label_edges(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Keep only the pixels of each object that share a face with another label."""

def reduce_stack(
    source: ImageLike,
    destination: Destination = None,
    reduction_factor: int = 2,
    offset: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Every ``reduction_factor``-th plane from ``offset`` on, ``depth // reduction_factor`` in all.

    Beyond the stack, its last plane repeats.
    """

def regionprops(
    labelmap: ImageLike,
    intensity_image: ImageLike | None = None,
    cache: bool = True,
    extra_properties: Sequence[Callable[..., Any]] = [],
) -> list[Any]:
    """Copy the images to the host, and return scikit-image's ``regionprops`` of them.

    That library must be installed, and measures on the CPU. ``measure`` works on the device.
    """

def release_memory() -> int:
    """Give back the memory that gpuimg keeps for reuse, on the host and on every device.

    Returns its size in bytes. Arrays that you still hold stay as they are. Call it before another
    library, such as PyTorch, needs most of the GPU.
    """

def remove_labels(
    input_image: ImageLike,
    list: TableLike,
    output_image: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """``exclude_labels``, with the parameters of pyclesperanto."""

def remove_labels_on_edges(
    input_image: ImageLike,
    output_image: Destination = None,
    exclude_x: bool = True,
    exclude_y: bool = True,
    exclude_z: bool = True,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """``exclude_labels_on_edges``, with the parameters of pyclesperanto."""

def remove_labels_with_map_values_out_of_range(
    input_image: ImageLike,
    values: ImageLike,
    output_image: Destination = None,
    min_value: float = 0,
    max_value: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """``exclude_labels_with_map_values_out_of_range``, with the parameters of pyclesperanto.

    ``values`` is a map of the labels' shape, or a vector from the background on.
    """

def remove_labels_with_map_values_within_range(
    input_image: ImageLike,
    values: ImageLike,
    output_image: Destination = None,
    min_value: float = 0,
    max_value: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """``exclude_labels_with_map_values_within_range``, with the parameters of pyclesperanto.

    ``values`` is a map of the labels' shape, or a vector from the background on.
    """

def remove_large_labels(
    input_image: ImageLike,
    output_image: Destination = None,
    maximum_size: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects of more than ``maximum_size`` pixels.

    The others are renumbered, unless ``relabel`` is false.
    """

def remove_small_labels(
    input_image: ImageLike,
    output_image: Destination = None,
    minimum_size: float = 100,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the objects of fewer than ``minimum_size`` pixels.

    The others are renumbered, unless ``relabel`` is false.
    """

def replace_intensity(
    source: ImageLike,
    destination: Destination = None,
    value_to_replace: float = 0,
    value_replacement: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Replace one value by another."""

def resample(
    source: ImageLike,
    destination: Canvas = None,
    factor_x: float = 1,
    factor_y: float = 1,
    factor_z: float = 1,
    linear_interpolation: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Resize an image: each length is multiplied by its factor and rounded down.

    The spacing changes to match. Pixels are sampled as in ``affine_transform``.
    """

def rigid_transform(
    source: ImageLike,
    destination: Canvas = None,
    translate_x: float = 0,
    translate_y: float = 0,
    translate_z: float = 0,
    angle_around_x_in_degrees: float = 0,
    angle_around_y_in_degrees: float = 0,
    angle_around_z_in_degrees: float = 0,
    rotate_around_center: bool = True,
    linear_interpolation: bool = False,
    auto_size: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``rotate``, then ``translate``, with the image sampled only once."""

def rotate(
    source: ImageLike,
    destination: Canvas = None,
    angle_around_x_in_degrees: float = 0,
    angle_around_y_in_degrees: float = 0,
    angle_around_z_in_degrees: float = 0,
    rotate_around_center: bool = True,
    linear_interpolation: bool = False,
    auto_size: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Rotate about x, then y, then z; see ``affine_transform``. About z, it is clockwise on screen.

    Examples
    --------
    >>> print(gpuimg.rotate([[1, 2], [3, 4]], angle_around_z_in_degrees=90))
    [[3. 1.]
     [4. 2.]]
    """

def round(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Round to the nearest integer, and halves away from 0. ``Array.round`` rounds them to even."""

def sample_nuclei(
    shape: Sequence[int] = (512, 512), count: int = 60, seed: int = 0
) -> NDArray[np.uint16]:
    """A noisy 2D or 3D uint16 image of ``count`` bright, elliptical nuclei that do not touch.

    A blur of σ = 1, Otsu's threshold and labelling find exactly ``count`` objects.

    Examples
    --------
    >>> gpuimg.sample_nuclei((32, 96, 96), count=20).shape
    (32, 96, 96)
    """

def sato_filter(
    input_image: ImageLike,
    output_image: Destination = None,
    sigma_minimum: float = 1,
    sigma_maximum: float = 3,
    sigma_step: float = 1,
    *,
    black_ridges: bool = False,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Enhance bright lines and tubes, such as vessels and neurites, or dark ones with
    ``black_ridges``.

    At each σ from ``sigma_minimum`` up to but without ``sigma_maximum``, the response is σ² times
    the curvature across the line; in 3D, the geometric mean of both. The result is the largest
    response. Sigmas count pixels along x unless ``unit`` is given, and follow the image's spacing.
    """

def scale(
    source: ImageLike,
    destination: Canvas = None,
    factor_x: float = 1,
    factor_y: float = 1,
    factor_z: float = 1,
    centered: bool = True,
    linear_interpolation: bool = False,
    auto_size: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Stretch an image about its centre, or else its first corner; see ``affine_transform``.

    Examples
    --------
    >>> print(gpuimg.scale([[1, 2]], factor_x=2, auto_size=True))
    [[1. 1. 2. 2.]]
    """

def search_operation_names(name: str) -> list[str]:
    """The names of the functions that contain this text.

    Examples
    --------
    >>> gpuimg.search_operation_names("skel")
    ['skeletonize']
    """

def segment_nuclei(
    image: ImageLike,
    destination: Destination = None,
    *,
    diameter: float,
    unit: str | None = None,
    max_extent: float | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label bright, roundish objects of about this ``diameter``, and split those that touch.

    The diameter counts pixels along x unless ``unit`` is given. All steps follow the image's
    spacing, so a stack is segmented on its own grid. They are: blur, ``subtract_background``,
    Otsu's threshold, ``fill_holes``, and a ``watershed`` from the peaks of the smoothed distance to
    the background. Specks under a quarter of the diameter are dropped. Ids run from 1 without gaps.

    Otsu's threshold always finds some foreground, so an image without objects gives false ones.

    In a lazy image, a clump of touching nuclei longer than ``max_extent`` is an error. It is in the
    unit of the diameter, and five times that by default.

    Examples
    --------
    >>> int(gpuimg.segment_nuclei(gpuimg.sample_nuclei(count=60), diameter=36).max())
    60
    """

def select_device(
    name: DeviceLike | None = None,
    dev_type: str | None = None,
    score_key: ScoreKey | None = None,
    device_index: int = -1,
    *,
    strict: bool | None = None,
) -> Device:
    """Choose the device for the operations that follow, and return it.

    Parameters
    ----------
    name
        A part of a device's name in any case, its index in ``available_device_names()``, its
        UUID, or ``"cpu"``, ``"opencl"``, ``"cuda"`` or ``"cuda:1"``. ``"cpu"`` is the native
        backend. The default is ``GPUIMG_DEVICE`` if that is set, else the first of: CUDA, a
        discrete OpenCL GPU, an integrated GPU, the CPU.
    dev_type
        ``"gpu"`` or ``"cpu"``, to consider only those.
    score_key
        A function of a device; the highest score is preferred.
    device_index
        Which of several matches to take, counting from the best at 0. -1 is the best too.
    strict
        If nothing matches, raise ``DeviceError`` instead of warning and taking the default.
        ``GPUIMG_STRICT_DEVICE=1`` makes that the rule.

    Examples
    --------
    >>> gpuimg.select_device("cpu").backend
    'cpu'
    """

def set(source: Target, scalar: float = 0) -> Array:
    """Set every pixel of ``source`` to ``scalar``, in place."""

def set_column(source: Target, column_index: int = 0, value: float = 0) -> Array:
    """Set one column of ``source`` to ``value``, in place.

    An index outside of the image changes nothing.
    """

def set_image_borders(destination: Target, value: float = 0) -> Array:
    """Set the first and last pixel along each axis to ``value``, in place."""

def set_nonzero_pixels_to_pixelindex(
    source: ImageLike,
    output: Destination = None,
    offset: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Number the non-zero pixels by their place, from ``offset``, with z fastest and x slowest.

    The result is float32, or uint32 if that would round the numbers.
    """

set_non_zero_pixels_to_pixel_index = set_nonzero_pixels_to_pixelindex

def set_plane(source: Target, plane_index: int = 0, value: float = 0) -> Array:
    """Set one plane of ``source`` to ``value``, in place.

    An index outside of the image changes nothing.
    """

def set_ramp_x(source: Target) -> Array:
    """Set each pixel of ``source`` to its x coordinate, in place."""

def set_ramp_y(source: Target) -> Array:
    """Set each pixel of ``source`` to its y coordinate, in place."""

def set_ramp_z(source: Target) -> Array:
    """Set each pixel of ``source`` to its z coordinate, in place."""

def set_row(source: Target, row_index: int = 0, value: float = 0) -> Array:
    """Set one row of ``source`` to ``value``, in place.

    An index outside of the image changes nothing.
    """

def set_wait_for_kernel_finish(wait_for_kernel_finish: bool | None = None) -> None:
    """Make each operation wait until its device has finished, so that a timer sees all its work.

    By default a GPU works in the background, and only a call that needs its result waits.
    """

def set_where_x_greater_than_y(source: Target, value: float = 0) -> Array:
    """Set the pixels of ``source`` with ``x > y`` to ``value``, in place."""

def set_where_x_smaller_than_y(source: Target, value: float = 0) -> Array:
    """Set the pixels of ``source`` with ``x < y`` to ``value``, in place."""

def sigma_to_kernel_size(sigma: float) -> int:
    """``8 * sigma``, rounded down and then up to an odd number."""

def sign(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """−1, 0 or 1 by the sign of each pixel; NaN stays."""

def sin(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The sine of angles in radians.

    The last few bits may differ between devices.
    """

def sinh(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The hyperbolic sine.

    The last few bits may differ between devices.
    """

def skeletonize(
    binary: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask of the objects' centre lines, one pixel thin, in 2D or 3D.

    Pixels are peeled from each side in turn. Objects, holes and cavities keep their number, and
    lines keep their ends. Pixels are counted, whatever the spacing.

    Examples
    --------
    >>> print(gpuimg.skeletonize(np.ones((3, 7)))[:, 3])
    [0 1 0]
    """

def small_hessian_eigenvalue(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The lowest eigenvalue of each pixel's Hessian matrix, from central differences.

    Borders repeat the edge pixel.
    """

def smaller(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source1 < source2``.

    The two images must have the same shape.
    """

def smaller_constant(
    source: ImageLike,
    destination: Destination = None,
    constant: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source < constant``."""

def smaller_or_equal(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source1 <= source2``.

    The two images must have the same shape.
    """

def smaller_or_equal_constant(
    source: ImageLike,
    destination: Destination = None,
    constant: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where ``source <= constant``."""

def smooth_labels(
    labels_input: ImageLike,
    labels_destination: Destination = None,
    radius: int = 0,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Straighten the edges between objects by an opening, and renumber. The background stays.

    With ``relabel=False``, or a radius of 0, no id changes.
    """

def sobel(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The length of the gradient, smoothed by 1, 2, 1 along each other axis.

    Borders repeat the edge pixel.
    """

def sorensen_dice_coefficient(source1: ImageLike, source2: ImageLike) -> float:
    """Twice the pixels that are non-zero in both images, over the sum of those in each."""

def spots_to_pointlist(input_spots: ImageLike, destination_pointlist: Destination = None) -> Array:
    """The non-zero pixels in row-major order, as a list of points like ``centroids_of_labels``."""

def square_root(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The square root."""

sqrt = square_root

def square(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The square."""

def squared_difference(
    source1: ImageLike,
    source2: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``(source1 - source2) ** 2``.

    The two images must have the same shape.
    """

def standard_deviation_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The population standard deviation of a box around each pixel.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def standard_deviation_of_proximal_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    min_distance: float = 0,
    max_distance: float = 3.4028234663852886e38,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the population standard deviation of a map's values in itself and in
    the objects whose centroids lie between the two distances from its own.
    """

standard_deviation_of_distal_neighbors_map = standard_deviation_of_proximal_neighbors_map

def standard_deviation_of_n_most_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the population standard deviation of a map's values in itself and in
    the ``n`` objects that it touches most, and those that have it among their ``n``.

    The background is never a neighbour here.
    """

def standard_deviation_of_n_nearest_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    n: int = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the population standard deviation of a map's values in itself and in
    its ``n`` nearest objects, and those that have it among their ``n`` nearest.
    """

def standard_deviation_of_touch_portion_within_range_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the population standard deviation of a map's values in itself and in
    the objects whose contact with it is a portion of the surface within the range.

    As in clEsperanto, the portion of a pair is that of its lower id.
    """

def standard_deviation_of_touching_neighbors(
    values: TableLike,
    touch_matrix: TableLike,
    standard_deviation_values_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row with the standard deviation of each id's own value and those of its neighbours.

    Only the entries below the matrix's diagonal count, those of the background too.
    """

def standard_deviation_of_touching_neighbors_map(
    parametric_map: ImageLike,
    label_map: ImageLike,
    parametric_map_destination: Destination = None,
    radius: int = 1,
    ignore_touching_background: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with the population standard deviation of a map's values in itself and in
    the objects that it shares a face with.

    A ``radius`` of 2 takes in the neighbours' neighbours, and so on; 0 gives the map.
    """

def standard_deviation_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The population standard deviation of a sphere around each pixel.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def standard_deviation_touch_portion(
    labels: ImageLike,
    std_touch_portion_vector_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row, from the background on, with each id's value for
    the standard deviation of the portions of its surface that it shares with each neighbour.
    """

def standard_deviation_touch_portion_map(
    labels: ImageLike,
    std_touch_portion_map_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with
    the standard deviation of the portions of its surface that it shares with each neighbour.
    """

def standard_deviation_z_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The sample standard deviation along z, which divides by n − 1.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def statistics_of_background_and_labelled_pixels(
    source: ImageLike | None = None, labelmap: ImageLike | None = None
) -> dict[str, Column]:
    """As ``statistics_of_labelled_pixels``, with a first row for the background.

    ``original_label`` holds the ids, and ``label`` counts the rows from 1.
    """

def statistics_of_image(image: ImageLike) -> dict[str, Column]:
    """``statistics_of_labelled_pixels`` for the whole image as one object."""

def statistics_of_labelled_neighbors(
    label_image: ImageLike,
    proximal_distances: Sequence[float] = (10, 20, 40, 80, 160),
    nearest_neighbor_ns: Sequence[int] = (1, 2, 3, 4, 5, 6, 7, 8, 10, 20),
    dilation_radii: Sequence[int] = (5, 10),
) -> dict[str, Column]:
    """A dict of float32 columns on each object's neighbours, for each id from 1 to the largest.

    They count the objects that touch it, also after ``dilate_labels`` by each radius, and those
    within each distance; and they give the distances between centroids, and the sizes of contacts.
    All count pixels. An absent id is NaN.
    """

def statistics_of_labelled_pixels(
    intensity_image: ImageLike | None = None, label_image: ImageLike | None = None
) -> dict[str, Column]:
    """A dict of float32 columns, with a row for each id from 1 to the largest.

    They give the bounding box, whose maxima are included; the area; the intensities' smallest,
    largest, sum, mean and population standard deviation; the centroid and the centre of mass; and
    the pixels' distances from those. All count pixels. An absent id has the area 0, and NaN
    elsewhere. ``measure`` follows the spacing, and has rows only for ids that exist.

    Examples
    --------
    >>> gpuimg.statistics_of_labelled_pixels([5, 7, 1], [1, 1, 3])["mean_intensity"].tolist()
    [6.0, nan, 1.0]
    """

def stitch_horizontally_linear_blending(
    image1: ImageLike,
    image2: ImageLike,
    destination: Destination = None,
    num_pixels_overlap: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Join two overlapping images, with the second to the right of the first.

    Across the overlap the first fades linearly into the second. Along the other axes they
    must be equally long.
    """

def stitch_vertically_linear_blending(
    image1: ImageLike,
    image2: ImageLike,
    destination: Destination = None,
    num_pixels_overlap: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Join two overlapping images, with the second below the first.

    Across the overlap the first fades linearly into the second. Along the other axes they
    must be equally long.
    """

def sub_stack(
    source: ImageLike,
    destination: Destination = None,
    start_z: int = 0,
    end_z: int = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The planes from ``start_z`` to ``end_z``, both included. A 2D image stays as it is."""

def subtract_background(
    image: ImageLike,
    destination: Destination = None,
    *,
    radius: float = 50,
    unit: str | None = None,
    light_background: bool = False,
    dtype: DTypeLike | None = None,
) -> Array:
    """Subtract a smooth background, as with a rolling ball, at about the same cost for any radius.

    Choose a ``radius`` larger than that of the objects to keep. It counts pixels along x unless
    ``unit`` is given, and follows the image's spacing along the other axes.

    The background is the image averaged over 3 pixels, opened by a box of that radius, and averaged
    over half of it. So, unlike a ball's, it does not depend on the scale of the intensities.
    Results below 0 become 0. With ``light_background``, the result is how much darker the objects
    are.

    Examples
    --------
    >>> print(gpuimg.subtract_background([5, 5, 5, 5, 50, 5, 5, 5, 5], radius=3))
    [ 0.  0.  0.  0. 45.  0.  0.  0.  0.]
    """

def subtract_gaussian_background(
    source: ImageLike,
    destination: Destination = None,
    sigma_x: float = 2,
    sigma_y: float = 2,
    sigma_z: float = 2,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The image minus its ``gaussian_blur``."""

def subtract_image_from_scalar(
    source: ImageLike,
    destination: Destination = None,
    scalar: float = 0,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """``scalar - source``.

    Examples
    --------
    >>> print(gpuimg.subtract_image_from_scalar([0, 55, 300], scalar=255))
    [255. 200. -45.]
    """

def subtract_images(
    subtrahend: ImageLike,
    minuend: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The first image minus the second, whatever their names say.

    The two images must have the same shape.
    """

def subtract_labels(
    labels_input1: ImageLike,
    labels_input2: ImageLike,
    labels_destination: Destination = None,
    *,
    relabel: bool = True,
    dtype: DTypeLike | None = None,
) -> Array:
    """Remove the first image's objects that share any pixel with one of the second.

    The others are renumbered, unless ``relabel`` is false.
    """

def sum_of_all_pixels(source: ImageLike) -> int | float:
    """The exact sum: an ``int`` for integer pixels, and for floats rounded once to a ``float``.

    Examples
    --------
    >>> gpuimg.sum_of_all_pixels([2.0**60, 1.0, -(2.0**60)])
    1.0
    """

def sum_x_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The sum along x, rounded only once.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def sum_y_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The sum along y, rounded only once.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def sum_z_projection(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The sum along z, rounded only once.

    A stack (z, y, x) gives (y, x) along z, (z, x) along y, and (y, z) along x. A 2D image
    counts as a stack of one plane.
    """

def symmetric_maximum_matrix(
    source_matrix: TableLike,
    destination_matrix: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The maximum of a matrix and its transpose."""

def symmetric_mean_matrix(
    source_matrix: TableLike,
    destination_matrix: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The mean of a matrix and its transpose."""

def symmetric_minimum_matrix(
    source_matrix: TableLike,
    destination_matrix: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The minimum of a matrix and its transpose."""

def symmetric_sum_matrix(
    source_matrix: TableLike,
    destination_matrix: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The sum of a matrix and its transpose."""

def tan(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The tangent of angles in radians.

    The last few bits may differ between devices.
    """

def tanh(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The hyperbolic tangent.

    The last few bits may differ between devices.
    """

def threshold_isodata(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask that is 1 where the image is above the level midway between the means of both sides.

    The threshold is that of scikit-image's function of this name, for the finite pixels.
    NaN is background, and a constant image gives zeros.
    """

def threshold_li(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask that is 1 where the image is above Li's level of minimum cross entropy.

    The threshold is that of scikit-image's function of this name, for the finite pixels.
    NaN is background, and a constant image gives zeros.
    """

def threshold_local(
    image: ImageLike,
    destination: Destination = None,
    *,
    block_size: float = 3,
    method: Literal["gaussian", "mean", "median"] = "gaussian",
    offset: float = 0,
    unit: str | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """A uint8 mask that is 1 where a pixel is above its neighbourhood's average minus ``offset``.

    The average is over a box ``block_size`` wide, or by a Gaussian with σ = (``block_size`` − 1) /
    6. The size counts pixels along x unless ``unit`` is given, and follows the image's spacing.
    This is ``image > skimage.filters.threshold_local(image, …, mode="nearest")``.

    Examples
    --------
    >>> print(gpuimg.threshold_local([1, 9, 1, 50, 59, 50], method="median"))
    [0 1 0 0 1 0]
    """

def threshold_mean(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask that is 1 where the image is above its mean.

    The threshold is that of scikit-image's function of this name, for the finite pixels.
    NaN is background, and a constant image gives zeros.
    """

def threshold_otsu(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask that is 1 where the image is above Otsu's threshold.

    The threshold is ``min + k * (max - min) / 255`` for the bin ``k`` of a 256-bin ``histogram``
    that best separates dark from bright; the lowest such bin wins a tie. NaN is background, and a
    constant image gives zeros.

    Examples
    --------
    >>> print(gpuimg.threshold_otsu([10, 10, 200, 210, 10]))
    [0 0 1 1 0]
    """

def threshold_triangle(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask that is 1 where the image is above the knee of its histogram's longer tail.

    The threshold is that of scikit-image's function of this name, for the finite pixels.
    NaN is background, and a constant image gives zeros.
    """

def threshold_yen(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """A uint8 mask that is 1 where the image is above Yen's level of maximum correlation.

    The threshold is that of scikit-image's function of this name, for the finite pixels.
    NaN is background, and a constant image gives zeros.
    """

def to_igraph(adjacency_matrix: TableLike, centroids: TableLike | None = None) -> Any:
    """A graph of igraph that joins the ids with a non-zero entry in a matrix.

    Node n is the id n + 1, with its centroid as ``x``, ``y`` and ``z``.
    """

def to_networkx(adjacency_matrix: TableLike, centroids: TableLike | None = None) -> Any:
    """A graph of networkx that joins the ids with a non-zero entry in a matrix.

    Node n is the id n + 1, with its centroid as ``pos``.
    """

def top_hat_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The image minus its opening: keeps bright details smaller than a box.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def top_hat_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The image minus its opening: keeps bright details smaller than a sphere.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def touch_matrix_to_adjacency_matrix(
    touch_matrix: TableLike,
    adjacency_matrix_destination: Destination = None,
    self_adjacent: bool = True,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A symmetric matrix of 0 and 1, whose diagonal is all 1 with ``self_adjacent``."""

def touch_matrix_to_mesh(
    pointlist: TableLike,
    touch_matrix: TableLike,
    mesh_destination: Canvas = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Lines between the points that a matrix joins, each with the value of its entry.

    A destination gives the shape, and is cleared first.
    """

def touch_portion_within_range_neighbor_count(
    labels: ImageLike,
    count_vector_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """One row, from the background on, with each id's value for
    the number of contacts whose portion is within the range.
    """

def touch_portion_within_range_neighbor_count_map(
    labels: ImageLike,
    map_destination: Destination = None,
    minimum_touch_portion: float = 0,
    maximum_touch_portion: float = 1.1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Each object with
    the number of contacts whose portion is within the range.
    """

def touching_labels_to_igraph(label_image: ImageLike) -> Any:
    """A graph of igraph that joins the objects that share a face.

    Node n is the id n + 1, with its centroid as ``x``, ``y`` and ``z``.
    """

def touching_labels_to_networkx(label_image: ImageLike) -> Any:
    """A graph of networkx that joins the objects that share a face.

    Node n is the id n + 1, with its centroid as ``pos``.
    """

def touching_neighbor_count_map(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Each object with
    the number of objects that it shares a face with.
    """

def translate(
    source: ImageLike,
    destination: Canvas = None,
    translate_x: float = 0,
    translate_y: float = 0,
    translate_z: float = 0,
    linear_interpolation: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Move an image by this many pixels; see ``affine_transform``."""

def transpose_xy(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Swap the axes x and y.

    An image that lacks one of them counts as one pixel long along it.
    """

def transpose_xz(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Swap the axes x and z.

    An image that lacks one of them counts as one pixel long along it.
    """

def transpose_yz(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Swap the axes y and z.

    An image that lacks one of them counts as one pixel long along it.
    """

def truncate(
    input_image: ImageLike, output_image: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Round toward 0."""

def undefined_to_zero(
    source: ImageLike, destination: Destination = None, *, dtype: DTypeLike | None = None
) -> Array:
    """Replace NaN and ±inf with 0."""

def variance_box(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The population variance of a box around each pixel, accurate on a bright background too.

    The box is 2r + 1 pixels wide along each axis. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def variance_sphere(
    source: ImageLike,
    destination: Destination = None,
    radius_x: float = 1,
    radius_y: float = 1,
    radius_z: float = 1,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The population variance of a sphere around each pixel, accurate on a bright background too.

    The sphere holds the pixels with Σ(d / r)² ≤ 1. Borders repeat the edge pixel.

    Radii are truncated to whole pixels, and 0 leaves an axis alone. A NaN spreads as far as
    the filter reaches.
    """

def voronoi_labeling(
    binary_source: ImageLike,
    labeling_destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label the objects of a mask, and grow them as ``dilate_labels`` does until they fill the
    image.
    """

def voronoi_otsu_labeling(
    source: ImageLike,
    label_image_destination: Destination = None,
    spot_sigma: float = 2,
    outline_sigma: float = 2,
    *,
    max_extent: float = 100,
    dtype: DTypeLike | None = None,
) -> Array:
    """Label bright objects, with one for each maximum.

    Otsu's threshold of the image blurred by ``outline_sigma`` gives the outlines. The maxima of the
    image blurred by ``spot_sigma`` then grow within those; raise it if objects are split too often.
    Sigmas count pixels along every axis, whatever the spacing; ``segment_nuclei`` follows that.

    In a lazy image, a clump of touching objects longer than ``max_extent`` pixels is an error.

    Examples
    --------
    >>> int(gpuimg.voronoi_otsu_labeling(gpuimg.sample_nuclei(count=60), spot_sigma=10).max())
    60
    """

def watershed(
    image: ImageLike,
    seeds: ImageLike,
    destination: Destination = None,
    *,
    mask: ImageLike | None = None,
    connectivity: Connectivity = "diamond",
    dtype: DTypeLike | None = None,
) -> Array:
    """Flood an image from labelled seeds, lowest pixels first, within the non-zero pixels of
    ``mask``.

    To split touching objects, flood their negated ``distance_transform``. Each pixel takes the id
    of the neighbour that was flooded first. On a plateau the water advances one pixel at a time
    from all sides; of neighbours flooded together, the first in row-major order counts. NaN is
    flooded last. Seeds outside of the mask are dropped, and pixels that no seed reaches are 0.

    Examples
    --------
    >>> print(gpuimg.watershed([0, 1, 2, 9, 3, 0], [7, 0, 0, 0, 0, 42]))
    [ 7  7  7  7 42 42]
    """

def write_values_to_positions(positions_and_values: ImageLike, destination: Canvas = None) -> Array:
    """Write values at points. The rows hold x, y, perhaps z, and the values.

    Coordinates are truncated, and points outside of ``destination`` are left out. Of several values
    for one pixel the last stays. The default destination is zeros that just hold the points.

    Examples
    --------
    >>> print(gpuimg.write_values_to_positions([[0, 2], [1, 0], [7, 8]]))
    [[0. 0. 8.]
     [7. 0. 0.]]
    """

def z_position_projection(
    source_stack: ImageLike,
    z_position: ImageLike,
    destination: Destination = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """For each pixel of the plane ``z_position``, the stack's pixel at that z.

    Positions are truncated, and limited to the stack.
    """

def z_position_range_projection(
    source_stack: ImageLike,
    z_position: ImageLike,
    destination: Destination = None,
    start_z: int = -5,
    end_z: int = 5,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """A stack of ``z_position_projection`` at each offset from ``start_z`` to ``end_z``, both
    included.
    """
