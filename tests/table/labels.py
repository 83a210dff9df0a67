import numpy as np
from scipy import ndimage
from support.images import noise
from support.rows import elsewhere, row
from support.samples import BLOBS, CELLS, CELLS_3D, FEW, SEEDS, SMOOTH, pushed, values_in

import gpuimg

MASK = noise((5, 9, 21), "uint8") < 70
INTENSITY, OTHER = np.abs(noise(CELLS.shape, "float32")), CELLS[::-1, ::-1].copy()
VECTOR = np.arange(CELLS.max() + 1, dtype="f4")[None] * 7 % 5
SPOTS = (noise((15, 20), "uint8") < 12).astype("u1")
POINTS = np.float32([[0, 3.7, 1, 6], [0, 1, 4.2, 4]])
CLOSE = {"tolerance": 1e-5}
SHAPE_ONLY = {"then": lambda made: made.shape}
BY_VALUES = {"values": VECTOR, "map_values": values_in(CELLS, VECTOR)}
MEASURED = ["area", "centroid", "intensity_mean", "intensity_max"]


def measured_by_scipy():
    ids, values = np.unique(CELLS[CELLS > 0]), INTENSITY.astype(float)
    y, x = np.transpose(ndimage.center_of_mass(CELLS > 0, CELLS, ids))
    return {
        "label": ids.astype(np.int64),
        "area": ndimage.sum_labels(CELLS > 0, CELLS, ids),
        "centroid-0": y,
        "centroid-1": x,
        "intensity_mean": ndimage.mean(values, CELLS, ids),
        "intensity_max": ndimage.maximum(values, CELLS, ids),
    }


def in_order(labels):
    """Numbered by first pixel, since the prototype counts by columns."""
    _, first, places = np.unique(
        np.r_[0, np.asarray(labels).ravel()], return_index=True, return_inverse=True
    )
    return np.argsort(np.argsort(first))[places[1:]]


def outline_and_count(labels):
    """Ties between growing objects follow the numbering, so only these must agree."""
    return np.asarray(labels) > 0, np.asarray(labels).max()


def kept(ids):
    return np.where(np.isin(CELLS, ids), np.searchsorted(ids, CELLS) + 1, 0).astype("u4")


IDS, AREAS = np.arange(1, CELLS.max() + 1), np.bincount(CELLS.ravel())[1:]
MEDIUM = float(np.median(AREAS))

ROWS = [
    row(
        "connected_components_labeling_box",
        MASK,
        expected=lambda: ndimage.label(MASK, np.ones((3, 3, 3)), np.uint32)[0],
    ),
    row(
        "connected_components_labeling_diamond",
        MASK,
        expected=lambda: ndimage.label(MASK, output=np.uint32)[0],
    ),
    row(
        "connected_component_labeling",
        MASK,
        None,
        "diamond",
        expected=lambda: ndimage.label(MASK, output=np.uint32)[0],
    ),
    row("gauss_otsu_labeling", SMOOTH, None, 1, then=in_order),
    row("voronoi_otsu_labeling", SMOOTH, None, 1.5, 1, then=outline_and_count),
    *(
        row("eroded_otsu_labeling", SMOOTH, None, steps, 1, then=outline_and_count)
        for steps in (1, 2, 3)
    ),
    row("voronoi_labeling", SEEDS),
    row("masked_voronoi_labeling", SEEDS, (SMOOTH > 10) | (SEEDS > 0)),
    *(row("extend_labeling_via_voronoi", labels) for labels in (CELLS, CELLS_3D)),
    *(
        row("dilate_labels", labels, None, radius)
        for labels, radius in [(CELLS, 1), (CELLS, 3), (CELLS_3D, 2)]
    ),
    *(
        row("erode_labels", labels, None, radius)
        for labels, radius in [(CELLS, 1), (CELLS, 2), (CELLS, 3), (CELLS_3D, 2)]
    ),
    row("erode_labels", BLOBS * 3, None, 1, True, then=in_order),
    *(
        row(name, CELLS, None, radius)
        for name in ["opening_labels", "closing_labels", "smooth_labels", "erode_connected_labels"]
        for radius in (1, 2, 3)
    ),
    *(
        row(name, labels)
        for name in ["detect_label_edges", "reduce_labels_to_label_edges"]
        for labels in (CELLS, CELLS_3D)
    ),
    row("relabel_sequential", CELLS * 3),
    row("exclude_labels", VECTOR % 2, CELLS),
    *(
        row("exclude_labels_on_edges", labels, None, True, False, False)
        for labels in (CELLS, CELLS_3D)
    ),
    row("exclude_labels_on_edges", CELLS),
    *(row(f"exclude_{size}_labels", CELLS, None, MEDIUM) for size in ["small", "large"]),
    row("exclude_labels_outside_size_range", CELLS, None, MEDIUM - 20, MEDIUM),
    *(
        row(f"exclude_labels_with_{kind}_{side}_range", values, CELLS, None, 1, 3)
        for kind, values in BY_VALUES.items()
        for side in ["out_of", "within"]
    ),
    *(
        row(f"exclude_labels_with_{kind}_{test}_to_constant", values, CELLS, None, 2)
        for kind, values in BY_VALUES.items()
        for test in ["equal", "not_equal"]
    ),
    *(
        row(f"exclude_labels_with_average_values_{side}_range", INTENSITY, CELLS, None, 70, 85)
        for side in ["out_of", "within"]
    ),
    row("remove_labels", CELLS, VECTOR % 2, expected=kept(IDS[VECTOR[0, 1:] % 2 == 0])),
    row(
        "remove_labels_on_edges",
        CELLS,
        None,
        False,
        expected=kept(np.setdiff1d(IDS, CELLS[[0, -1]])),
    ),
    row("remove_small_labels", CELLS, None, MEDIUM, expected=kept(IDS[AREAS >= MEDIUM])),
    row("remove_large_labels", CELLS, None, MEDIUM, expected=kept(IDS[AREAS <= MEDIUM])),
    row(
        "remove_labels_with_map_values_out_of_range",
        CELLS,
        VECTOR,
        None,
        0,
        2,
        expected=kept(IDS[VECTOR[0, 1:] <= 2]),
    ),
    row(
        "remove_labels_with_map_values_within_range",
        CELLS,
        BY_VALUES["map_values"],
        None,
        0,
        2,
        expected=kept(IDS[VECTOR[0, 1:] > 2]),
    ),
    row(
        "filter_labels",
        CELLS,
        min_size=MEDIUM,
        expected=CELLS * np.isin(CELLS, IDS[AREAS >= MEDIUM]),
    ),
    row(
        "merge_touching_labels",
        (CELLS * (CELLS % 3 > 0) * 2 + 1) // 3 * (CELLS % 3 > 0),
        then=in_order,
    ),
    row(
        "merge_labels_according_to_touch_matrix",
        CELLS,
        np.tril(noise([len(IDS) + 1] * 2, "uint8") < 9) * (np.arange(len(IDS) + 1) > 0),
    ),
    row("merge_annotated_touching_labels", CELLS, np.indices(CELLS.shape)[0] // 3 == 5),
    row("merge_labels_with_border_intensity_within_range", INTENSITY, CELLS, None, 0, 70),
    row("combine_labels", CELLS, OTHER * (OTHER % 4 == 0)),
    row("subtract_labels", CELLS, OTHER == 5),
    *(
        row(name, CELLS > 4, OTHER % 2, **CLOSE)
        for name in ["jaccard_index", "sorensen_dice_coefficient"]
    ),
    row("replace_intensities", CELLS, VECTOR),
    row(
        "map_column",
        CELLS,
        {"label": np.arange(1, VECTOR.size)[::-1], "class": VECTOR[0, :0:-1]},
        "class",
        expected=VECTOR[0][CELLS],
    ),
    row("replace_intensity", CELLS, None, 3, 0.5),
    row("mask_label", INTENSITY, CELLS, None, 4),
    *(
        row(f"{name}_intensity_map", INTENSITY, CELLS, **CLOSE)
        for name in ["mean", "minimum", "maximum", "standard_deviation"]
    ),
    *(
        row(f"{name}_map", CELLS_3D, **CLOSE)
        for name in [
            "pixel_count",
            "mean_extension",
            "maximum_extension",
            "extension_ratio",
            "euclidean_distance_from_label_centroid",
        ]
    ),
    *(
        row(f"label_{name}_map", CELLS, OTHER, **CLOSE)
        for name in ["overlap_count", "nonzero_pixel_count", "nonzero_pixel_count_ratio"]
    ),
    row("read_intensities_from_map", CELLS, values_in(CELLS, VECTOR + 1)),
    row("flag_existing_labels", CELLS * 2),
    *(row("centroids_of_labels", labels, **CLOSE) for labels in (CELLS, CELLS_3D)),
    row("centroids_of_background_and_labels", CELLS, **CLOSE),
    row("reduce_labels_to_centroids", CELLS),
    *(row(name, SPOTS) for name in ["label_spots", "spots_to_pointlist"]),
    row("labelled_spots_to_pointlist", ndimage.label(SEEDS[::-1])[0]),
    row("pointlist_to_labelled_spots", POINTS, pushed(np.zeros((6, 8)))),
    row("read_intensities_from_positions", POINTS, INTENSITY),
    *(
        row(f"create_{name}_from_labelmap", pushed(CELLS_3D), **SHAPE_ONLY)
        for name in ["pointlist", "vector"]
    ),
    row("statistics_of_labelled_pixels", np.abs(noise(CELLS_3D.shape, "f4")), CELLS_3D, **CLOSE),
    row("statistics_of_background_and_labelled_pixels", INTENSITY, CELLS, **CLOSE),
    row("statistics_of_image", FEW, **CLOSE),
    row(
        "push_regionprops", lambda: gpuimg.statistics_of_labelled_pixels(INTENSITY, CELLS), **CLOSE
    ),
    row(
        "push_regionprops_column",
        lambda: gpuimg.statistics_of_labelled_pixels(INTENSITY, CELLS),
        "area",
    ),
    row("artificial_tissue_2d", 50, 40, 10, 8, 0, 0),
    row("artificial_objects_2d", then=lambda image: (image.shape, float(image.max()))),
    row("measure", CELLS, INTENSITY, properties=MEASURED, expected=measured_by_scipy, **CLOSE),
    *elsewhere(
        "operations/test_measuring.py::test_scikit_images_regions_become_the_same_table",
        "regionprops",
    ),
]


def exercise(dtype):
    for shape in [(35, 69), (5, 7, 37), (130, 3, 2)]:
        mask = noise(shape, dtype) * noise(shape, bool, seed=1)
        yield gpuimg.connected_components_labeling_box(mask)
        yield gpuimg.connected_components_labeling_diamond(mask)
    labels = CELLS_3D[:3, :9, :11]
    yield gpuimg.statistics_of_labelled_pixels(noise(labels.shape, dtype), labels)
    yield gpuimg.erode_labels(labels)
    yield gpuimg.measure(labels, noise(labels.shape, dtype))
    yield gpuimg.read_intensities_from_map(labels, labels)
    yield gpuimg.generate_touch_mean_intensity_matrix(noise(labels.shape, dtype), labels)
    # One object too large for a group, beside small ones with sparse ids.
    plane = np.ones((34, 250), np.uint32)
    plane[0, :40] = np.arange(40) << 20
    yield gpuimg.measure(
        plane, noise(plane.shape, dtype), properties=["perimeter", "intensity_p40"]
    )
