"""Generated stacks of nuclei that touch, with their true labels."""

import numpy as np
from scipy import ndimage

SPACING = (1.0, 0.4, 0.4)
DIAMETER = 8.0


def touching_nuclei(shape=(28, 150, 150), count=60, seed=0):
    """Turned ellipsoids in clumps, textured, unevenly lit, blurred and noisy."""
    random = np.random.default_rng(seed)
    size, centres = np.multiply(shape, SPACING), []
    while len(centres) < count:
        way = random.normal(size=3)
        is_in_clump = centres and random.random() < 0.7
        beside = (
            is_in_clump and centres[random.integers(len(centres))] + way / np.linalg.norm(way) * 7.4
        )
        centre = beside if is_in_clump else random.random(3) * size
        is_free = all(np.linalg.norm(centre - other) > 7.3 for other in centres)
        if is_free and (centre > 4).all() and (centre < size - 4).all():
            centres.append(centre)
    places = np.moveaxis(np.indices(shape), 0, -1) * SPACING
    labels, nearest = np.zeros(shape, np.uint32), np.ones(shape)
    for label, centre in enumerate(centres, 1):
        box = tuple(
            slice(max(int((c - 6) / s), 0), int((c + 6) / s) + 1)
            for c, s in zip(centre, SPACING, strict=True)
        )
        turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
        depth = np.linalg.norm((places[box] - centre) @ turn / random.uniform(3.3, 5, 3), axis=-1)
        labels[box][depth < nearest[box]] = label
        nearest[box] = np.minimum(depth, nearest[box])
    brightness = np.r_[0, random.uniform(600, 1100, count)][labels]
    texture = 1 + 1.5 * ndimage.gaussian_filter(random.normal(size=shape), (1, 2, 2))
    light = (
        ndimage.gaussian_filter(brightness * texture, (0.6, 0.8, 0.8)) + 200 + 4 * places[..., 2]
    )
    return (random.poisson(light.clip(0)) + random.normal(0, 20, shape)).clip(0).astype(
        np.uint16
    ), labels


def matched_share(found, truth, least_iou=0.75):
    found = np.asarray(found)
    shared = np.zeros((truth.max() + 1, found.max() + 1))
    np.add.at(shared, (truth, found), 1)
    either = shared.sum(axis=0) + shared.sum(axis=1)[:, None] - shared
    return ((shared / either.clip(1))[1:, 1:].max(axis=1, initial=0) >= least_iou).mean()


def discs(shape, centres, diameter, heights):
    """Without background or noise, and their labels."""
    y, x = np.indices(shape)
    away = np.array([np.hypot(y - row, x - column) for row, column in centres])
    labels = np.uint32((away.min(0) <= diameter / 2) * (away.argmin(0) + 1))
    return ndimage.gaussian_filter(np.r_[0.0, np.resize(heights, len(away))][labels], 1), labels
