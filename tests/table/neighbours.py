import functools

import numpy as np
from scipy import ndimage
from support.images import noise
from support.rows import elsewhere, row
from support.samples import CELLS, CELLS_3D, filled, pushed, values_in

import gpuimg

close = functools.partial(row, tolerance=1e-5)
COUNT = int(CELLS.max()) + 1
INTENSITY, OTHER = np.abs(noise(CELLS.shape, "float32")), CELLS[::-1, ::-1].copy()
VECTOR = np.float32([[0, *noise(COUNT - 1, "uint8") % 4 + 1]])
MAP = values_in(CELLS, VECTOR)
WIDE = CELLS.repeat(3, axis=0).repeat(3, axis=1)
SQUARE = noise((5, 5), "float32")
KINDS = {
    "touching": [(), (2, False), (1, False)],
    "proximal": [(5, 17)],
    "n_nearest": [(2,)],
    "n_most_touching": [(2,)],
    "touch_portion_within_range": [(0.12, 0.4)],
}
TOUCHES = lambda: gpuimg.generate_touch_matrix(CELLS)  # noqa: E731
POINTS = lambda: gpuimg.centroids_of_labels(CELLS)  # noqa: E731
DISTANCES = lambda: gpuimg.generate_distance_matrix(POINTS(), POINTS())  # noqa: E731
PORTIONS = lambda: gpuimg.generate_touch_portion_matrix(CELLS)  # noqa: E731
CLOSEST = lambda: gpuimg.n_closest_points(DISTANCES(), None, 2)  # noqa: E731


def commonest(values):
    return np.bincount(values.astype(int)).argmax()


def faces():
    """How many each two ids share."""
    counts = np.zeros((COUNT, COUNT))
    for labels in (CELLS, CELLS.T):
        np.add.at(counts, (labels[1:], labels[:-1]), labels[1:] != labels[:-1])
    return counts + counts.T


def contacts():
    counts = np.triu(faces())[1:, 1:]
    first, second = np.argwhere(counts).T + 1
    return {"label_a": first, "label_b": second, "contact_area": counts[counts > 0]}


def over(statistic, neighbours, values=VECTOR[0]):
    """The prototype's mode leaves out the object itself, and its deviation divides by 2n - 1."""
    joined = (neighbours != 0) | (neighbours.T != 0) | np.eye(COUNT, dtype=bool)
    return np.float32([[statistic(values[others]) for others in joined]])


def without_background(matrix):
    return np.pad(np.asarray(matrix)[1:, 1:], (1, 0))


MATRICES = {
    "touching": faces,
    "proximal": lambda: gpuimg.generate_proximal_neighbors_matrix(DISTANCES(), None, 5, 17),
    "n_nearest": lambda: gpuimg.generate_n_nearest_neighbors_matrix(DISTANCES(), None, 2),
    "n_most_touching": lambda: gpuimg.generate_n_most_touching_neighbors_matrix(
        PORTIONS(), None, 2
    ),
    "touch_portion_within_range": lambda: np.tril(
        gpuimg.generate_touch_portion_within_range_neighbors_matrix(PORTIONS(), None, 0.12, 0.4)
    ),
}
CORRECTED = {"mode": commonest, "standard_deviation": np.std}


def three_steps_apart():
    steps = np.linalg.matrix_power(without_background(faces()) + np.eye(COUNT), 3)
    return values_in(CELLS, over(np.mean, steps))


def mesh(name, *args):
    """The prototype's lines cut corners differently, so only values and courses must agree."""
    yield close(name, *args, then=np.unique)
    yield row(
        name,
        *args,
        then=lambda lines: ndimage.gaussian_filter((np.asarray(lines) != 0) * 1.0, 2),
        tolerance=0.25,
    )


def portion_spread():
    return np.float32([[np.std(column[column > 0] / column.sum()) for column in faces()]])


def count_spread():
    return values_in(CELLS, over(np.std, faces(), (without_background(faces()) > 0).sum(axis=0)))


def without_spread(table):
    return {name: column for name, column in table.items() if not name.startswith("standard_dev")}


ROWS = [
    *(
        close(f"generate_touch{kind}_matrix", labels)
        for kind in ["", "_count", "_portion"]
        for labels in (CELLS, CELLS_3D)
    ),
    row("generate_should_touch_matrix", CELLS, np.indices(CELLS.shape)[1] > 20),
    close("generate_touch_mean_intensity_matrix", INTENSITY.round() * 2, CELLS),
    row("generate_touch_mean_intensity_within_range_matrix", INTENSITY, CELLS, None, 60, 90),
    row("generate_binary_overlap_matrix", CELLS, OTHER // 2),
    row("create_square_matrix_from_labelmap", pushed(CELLS), then=np.shape),
    row("create_square_matrix_from_two_labelmaps", pushed(CELLS), pushed(CELLS_3D), then=np.shape),
    close("generate_distance_matrix", SQUARE[:3], SQUARE[2:, :3]),
    close("generate_angle_matrix", SQUARE[:2], SQUARE[3:, :3], same_bits=False),
    row("generate_proximal_neighbors_matrix", DISTANCES, None, 5, 17),
    row("generate_touch_portion_within_range_neighbors_matrix", PORTIONS, None, 0.12, 0.4),
    row("generate_n_nearest_neighbors_matrix", DISTANCES, None, 2),
    row("generate_n_most_touching_neighbors_matrix", PORTIONS, None, 2),
    *(row("n_closest_points", DISTANCES, None, 3, True, skips) for skips in (True, False)),
    row("point_index_list_to_touch_matrix", CLOSEST),
    *(
        row("touch_matrix_to_adjacency_matrix", np.tril(SQUARE > 0), None, own)
        for own in (True, False)
    ),
    row("neighbors_of_neighbors", lambda: without_background(TOUCHES())),
    *(close(f"symmetric_{name}_matrix", SQUARE) for name in ["maximum", "mean", "minimum", "sum"]),
    *(row("is_matrix_symmetric", matrix) for matrix in (SQUARE, TOUCHES)),
    *(
        close(
            f"generate_{name}_intensity_between_points_matrix",
            INTENSITY,
            lambda: POINTS() + 0.03,
            TOUCHES,
            None,
            4,
        )
        for name in ["maximum", "mean", "minimum", "standard_deviation"]
    ),
    *(row("count_touching_neighbors", TOUCHES, None, ignores) for ignores in (True, False)),
    *(
        close(f"{name}_of_touching_neighbors", VECTOR, TOUCHES)
        for name in ["maximum", "mean", "median", "minimum"]
    ),
    *(
        close(f"{name}_of_touching_neighbors", VECTOR, TOUCHES, expected=over(f, faces()))
        for name, f in CORRECTED.items()
    ),
    *(
        close(f"{name}_distance_of_touching_neighbors", DISTANCES, TOUCHES)
        for name in ["average", "maximum", "minimum"]
    ),
    *(
        close(name, DISTANCES, None, 3)
        for name in [
            "average_distance_of_n_closest_points",
            "average_distance_of_n_nearest_distances",
            "average_distance_of_n_far_off_points",
            "maximum_distance_of_n_closest_points",
        ]
    ),
    *(
        close(f"{name}_of_{kind}_neighbors_map", MAP, CELLS, None, *options)
        for name in ["maximum", "mean", "minimum"]
        for kind, choices in KINDS.items()
        for options in choices
    ),
    close("mean_of_touching_neighbors_map", MAP, CELLS, None, 3, expected=three_steps_apart),
    *(
        close(
            f"{name}_of_{kind}_neighbors_map",
            MAP,
            CELLS,
            None,
            *KINDS[kind][0],
            expected=lambda f=f, m=matrix: values_in(CELLS, over(f, without_background(m()))),
        )
        for name, f in CORRECTED.items()
        for kind, matrix in MATRICES.items()
    ),
    *(
        close(f"local_{name}_touching_neighbor_count_map", CELLS)
        for name in ["maximum", "mean", "median", "minimum"]
    ),
    close("local_standard_deviation_touching_neighbor_count_map", CELLS, expected=count_spread),
    *(
        close(name, CELLS_3D)
        for name in ["touching_neighbor_count_map", "average_neighbor_distance_map"]
    ),
    close("standard_deviation_touch_portion", CELLS, expected=portion_spread),
    close(
        "standard_deviation_touch_portion_map",
        CELLS,
        expected=lambda: values_in(CELLS, portion_spread()),
    ),
    *(row(f"proximal_neighbor_count{form}", CELLS, None, 5, 17) for form in ["", "_map"]),
    *(row(f"proximal_other_labels_count{form}", CELLS, OTHER, None, 12) for form in ["", "_map"]),
    *(
        row(f"touch_portion_within_range_neighbor_count{form}", CELLS, None, 0.12, 0.4)
        for form in ["", "_map"]
    ),
    close("average_distance_of_n_closest_neighbors_map", CELLS, None, 3),
    close("average_distance_to_n_nearest_other_labels_map", CELLS, OTHER, None, 2),
    close("statistics_of_labelled_neighbors", CELLS, (9, 20), (1, 3), (2,), then=without_spread),
    *mesh("touch_matrix_to_mesh", POINTS, TOUCHES, filled(*CELLS.shape)),
    *mesh("distance_matrix_to_mesh", POINTS, DISTANCES, filled(*CELLS.shape), 14),
    *mesh("point_index_list_to_mesh", POINTS, CLOSEST, filled(*CELLS.shape)),
    *(
        each
        for kind in ["", "distance_", "angle_", "touch_portion_", "touch_portion_ratio_"]
        for each in mesh(f"draw_{kind}mesh_between_touching_labels", WIDE)
    ),
    *mesh("draw_mesh_between_touching_labels", CELLS_3D),
    *mesh("draw_mesh_between_proximal_labels", WIDE, None, 42),
    *mesh("draw_distance_mesh_between_proximal_labels", WIDE, None, 42),
    *mesh("draw_mesh_between_n_closest_labels", WIDE, None, 2),
    *mesh("draw_distance_mesh_between_n_nearest_labels", WIDE, None, 2),
    *mesh("draw_mesh_between_n_most_touching_labels", WIDE, None, 2),
    *mesh("draw_mesh_between_labels_with_touch_portion_in_range", WIDE, None, 0.2, 0.4),
    row(
        "neighbor_graph",
        CELLS,
        expected=contacts,
        then=lambda made: {n: made[n] for n in contacts()},
    ),
    *elsewhere(
        "operations/test_measuring.py::test_graphs_for_other_libraries",
        *(
            f"{kind}to_{library}"
            for kind in ["", "touching_labels_", "n_nearest_labels_", "proximal_labels_"]
            for library in ["networkx", "igraph"]
        ),
    ),
]
