"""Geometry: where words go on the page, and where their labels go. Nothing here is random."""

from itertools import count

import numpy as np

from cooc.base.arrays import F64

_ROUNDS = 400  # after which 300 points no longer move visibly
_NEAREST = 0.1  # of the mean distance, so that identical words get a dot each
_STEP = 4.0  # points between the rings on which a label looks for room
_GAP = 1.5  # points between any two boxes
# Right, left, above and below read best, so they are tried before the directions in between.
_ANGLES = np.pi / 8 * np.array([0, 8, 4, 12, 2, 6, 10, 14, *range(1, 16, 2)])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def embed(distances: F64) -> F64:
    """Points in a plane at about these distances, the short ones above all (stress majorization).

    They have a root mean square of 1 and lie widest from left to right.
    """
    size = len(distances)
    if size == 1:
        return np.zeros((1, 2))
    wanted = np.maximum(distances / (distances.mean() or 1), _NEAREST)
    # Start from classical scaling, which gets the long distances right.
    centring = np.eye(size) - 1 / size
    values, axes = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    points = axes[:, -2:] * np.sqrt(np.abs(values[-2:]))
    # Identical words start at one spot and would never part, so each is nudged in its own
    # direction. Turning by the golden angle never repeats one.
    turns = np.arange(size) * np.pi * (3 - np.sqrt(5))
    points += 0.05 * np.column_stack([np.cos(turns), np.sin(turns)])

    # Each round moves every point to where the others, as they lie, would have it be.
    weights = wanted**-2
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, rcond=1e-10, hermitian=True)
    for _ in range(_ROUNDS):
        apart = np.hypot(*(column[:, None] - column for column in points.T))
        pulls = np.divide(weights * wanted, apart, out=np.zeros_like(apart), where=apart > 0)
        points = solver @ (pulls.sum(axis=1)[:, None] * points - pulls @ points)
    return lying_level(points) / np.sqrt(np.mean(points**2))


def lying_level(points: F64) -> F64:
    """Centred, and turned so that they are widest from left to right, with the first lower left."""
    points = points - points.mean(axis=0)
    points = points @ np.linalg.svd(points.T @ points)[2].T
    return points * np.where(points[0] > 0, -1, 1)


def place(anchors: F64, sizes: F64, dot: float = 0) -> F64:
    """The centres of boxes that do not touch, each as near its anchor as earlier boxes allow.

    With `dot`, every anchor is a dot that wide, and the boxes go beside the dots.
    """
    taken = anchors if dot else anchors[:0]  # the centre of each thing that is on the page so far
    taken_sizes = np.full(taken.shape, float(dot))
    # Each direction, lengthened until it reaches the edge of a square.
    to_edge = _DIRECTIONS / np.abs(_DIRECTIONS).max(axis=1)[:, None]
    for anchor, size in zip(anchors, sizes, strict=True):
        beside_dot = to_edge * ((size + dot) / 2 + 2) if dot else 0
        for ring in count():
            spots = anchor + beside_dot + _DIRECTIONS * ring * _STEP
            # Two boxes are clear of each other if they are far enough apart along either axis.
            apart = np.abs(spots[:, None] - taken) >= (size + taken_sizes) / 2 + _GAP
            if (free := apart.any(axis=2).all(axis=1)).any():
                break
        taken = np.vstack([taken, spots[free.argmax()]])
        taken_sizes = np.vstack([taken_sizes, size])
    return taken[-len(anchors) :]
