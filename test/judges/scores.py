"""The formulas of docs/methods/compare.md in NumPy, by brute force. trimesh only reads the files.

usage: scores.py scores TOLERANCE A B [A B ...]
       scores.py map MAP B
"""

import json
import sys

import numpy as np
import trimesh

SAMPLES, BLOCK = 60_000, 500


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def rowwise(a, b):
    return np.einsum("ij,ij->i", a, b)


class Shape:
    def __init__(self, path):
        loaded = trimesh.load(path, process=False)
        self.points = np.asarray(loaded.vertices, float)
        self.raw = loaded.metadata.get("_ply_raw", {}).get("vertex", {}).get("data")
        self.corners = self.points[loaded.faces] if hasattr(loaded, "faces") else None
        if self.corners is None:
            has_normals = "nx" in self.raw.dtype.names
            self.normals = np.column_stack([self.raw[n] for n in ("nx", "ny", "nz")]) if has_normals else None
        else:
            a, b, c = self.corners.transpose(1, 0, 2)
            self.areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
            self.normals = unit(np.cross(b - a, c - a))

    def samples(self):
        if self.corners is None:
            return self.points, self.normals
        places = (np.arange(SAMPLES) + 0.5) / SAMPLES * self.areas.sum()
        faces = np.searchsorted(np.cumsum(self.areas), places)
        # An even sequence in the square, folded onto the triangle, is far less noisy than random points.
        pairs = np.outer(np.arange(SAMPLES), [0.7548776662466927, 0.5698402909980532]) % 1
        pairs = np.where(pairs.sum(1, keepdims=True) > 1, 1 - pairs, pairs)
        weights = np.column_stack([pairs, 1 - pairs.sum(1)])
        return np.einsum("ik,ikj->ij", weights, self.corners[faces]), self.normals[faces]

    def nearest(self, points):
        """The distances, and the faces or points that they are to."""
        found = [self.nearest_of_few(points[first : first + BLOCK]) for first in range(0, len(points), BLOCK)]
        return [np.concatenate(parts) for parts in zip(*found, strict=True)]

    def nearest_of_few(self, points):
        def along(starts, directions):
            return points @ directions.T - rowwise(starts, directions)

        def squared_to(places):
            return rowwise(points, points)[:, None] - 2 * points @ places.T + rowwise(places, places)

        if self.corners is None:
            squared = squared_to(self.points)
            return np.sqrt(np.maximum(squared.min(1), 0)), squared.argmin(1)
        height, inside, squared = along(self.corners[:, 0], self.normals), True, np.inf
        for k in range(3):
            start, side = self.corners[:, k], self.corners[:, (k + 1) % 3] - self.corners[:, k]
            inside = inside & (along(start, np.cross(self.normals, side)) >= 0)
            reach = along(start, unit(side))
            held = np.clip(reach, 0, np.linalg.norm(side, axis=1))
            squared = np.minimum(squared, squared_to(start) - held * (2 * reach - held))
        squared = np.where(inside, height**2, squared)
        least = squared.min(1)
        tied = squared <= least[:, None] + 1e-12
        return np.sqrt(np.maximum(least, 0)), np.where(tied, np.abs(height), -1).argmax(1)

    def signs(self, points):
        """By the sum of the triangles' solid angles."""
        a, b, c = (unit(self.corners[None, :, k] - points[:, None]) for k in range(3))
        below = 1 + (a * b).sum(2) + (b * c).sum(2) + (c * a).sum(2)
        return np.where(np.arctan2((a * np.cross(b, c)).sum(2), below).sum(1) > np.pi, -1, 1)


def scores(a, b, tolerance):
    distances, cosines = [], []
    for source, target in ((a, b), (b, a)):
        points, normals = source.samples()
        distance, nearest = target.nearest(points)
        distances.append(distance)
        cosines.append(np.abs(rowwise(unit(normals), unit(target.normals[nearest]))).mean())
    precision, recall = ((distance <= tolerance).mean() for distance in distances)
    weights = np.concatenate([np.full(len(distance), 1 / len(distance)) for distance in distances])
    median, p95, p99 = np.quantile(
        np.concatenate(distances), [0.5, 0.95, 0.99], weights=weights, method="inverted_cdf"
    )
    return {
        "chamferL1": np.mean([distance.mean() for distance in distances]),
        "chamferL2": np.mean([(distance**2).mean() for distance in distances]),
        "normalConsistency": np.mean(cosines),
        "within": precision,
        "fScore": 2 * precision * recall / (precision + recall),
        "median": median,
        "p95": p95,
        "p99": p99,
    }


def read_map(saved, other):
    """How far some of the saved deviations are from the truth, and what else the file holds."""
    some = np.linspace(0, len(saved.points) - 1, 200).astype(int)
    truth = other.nearest(saved.points[some])[0] * other.signs(saved.points[some])
    values = saved.raw["deviation"]
    colours = np.column_stack([saved.raw[name] for name in ("red", "green", "blue")])
    return {
        "vertices": len(values),
        "error": float(np.abs(values[some] - truth).max()),
        "range": [float(values.min()), float(values.max())],
        "plain": float((np.ptp(colours, axis=1) == 0).mean()),
        "colours": [colours[values.argmin()].tolist(), colours[values.argmax()].tolist()],
    }


def main(job, *words):
    if job == "map":
        return read_map(*map(Shape, words))
    shapes = [Shape(path) for path in words[1:]]
    return [scores(a, b, float(words[0])) for a, b in zip(shapes[::2], shapes[1::2], strict=True)]


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
