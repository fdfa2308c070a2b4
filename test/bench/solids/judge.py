"""Judges repaired meshes by their binary STL, with libigl and CGAL and no code of the product.

usage: judge.py INPUT.stl RESULT.stl [INPUT.stl RESULT.stl ...]
Prints a line of JSON for each pair: the result's `faults`, the share of the input's outer surface that is
`inPlace`, and the share of what is seen of the input that is `lostSheets`.
"""

import functools
import json
import sys
from fractions import Fraction

import igl
import igl.copyleft.cgal
import igl.embree
import numpy as np
from stl import read_stl

SAMPLES = 6000
RAYS = 32
# These three are shares of the input's diagonal.
IN_PLACE = 1e-4
# A sheet may lie anywhere in what it was thickened to.
SHEET_KEPT = 5e-3
# Past faces that lie on each other up to the rounding of floats.
BESIDE = 2e-5


def area_vectors(points, faces):
    a, b, c = points[faces].transpose(1, 0, 2)
    return np.cross(b - a, c - a)


def count_degenerate(points, faces):
    """Exactly, for the faces that are near enough to it to be in doubt."""
    corners = points[faces]
    sides = ((corners - np.roll(corners, 1, axis=1)) ** 2).sum(axis=(1, 2))
    doubtful = corners[np.linalg.norm(area_vectors(points, faces), axis=1) <= 1e-12 * sides]
    exact = (np.array([[Fraction(x) for x in corner] for corner in face]) for face in doubtful)
    return sum(not np.cross(b - a, c - a).any() for a, b, c in exact)


def count_inside_out(points, faces):
    """Of parts that cross nothing, those whose largest face does not have the outside in front of it."""
    count, part = igl.facet_components(faces)
    normals = area_vectors(points, faces)
    order = np.lexsort((np.linalg.norm(normals, axis=1), part))
    largest = order[np.searchsorted(part[order], np.arange(count), side="right") - 1]
    points = points - points.mean(axis=0)
    step = 1e-11 * np.abs(points).max()
    units = normals[largest] / np.linalg.norm(normals[largest], axis=1, keepdims=True)
    before = points[faces[largest]].mean(axis=1) + step * units
    return int((np.abs(igl.winding_number(points, faces, before)) > 0.5).sum())


def faults_of(points, faces):
    if len(faces) == 0 or not np.isfinite(points).all():
        return {"empty": 1}
    halves = faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    _, edge, uses = np.unique(
        halves.min(1) * len(points) + halves.max(1), return_inverse=True, return_counts=True
    )
    surplus = np.bincount(edge, np.sign(halves[:, 0] - halves[:, 1]))
    faults = {
        "open edges": (uses == 1).sum(),
        "non-manifold edges": (uses > 2).sum(),
        "misoriented edges": ((uses == 2) & (surplus != 0)).sum(),
        "duplicate faces": len(faces) - len(np.unique(np.sort(faces, axis=1), axis=0)),
        "degenerate faces": count_degenerate(points, faces),
    }
    # Each of these needs what came before it to hold.
    later = {
        "non-manifold vertices": lambda: (~igl.is_vertex_manifold(faces)).sum(),
        "crossing pairs": lambda: len(
            igl.copyleft.cgal.remesh_self_intersections(points, faces, detect_only=True)[2]
        ),
        "parts inside out": lambda: count_inside_out(points, faces),
    }
    for name, count in later.items():
        if not any(faults.values()):
            faults[name] = count()
    return {name: int(count) for name, count in faults.items() if count}


class Input:
    """Area-uniform samples of what is seen from outside: the solid's boundary, and sheets."""

    def __init__(self, path):
        points, faces = read_stl(path)
        low, high = points.min(axis=0), points.max(axis=0)
        self.centre, self.diagonal = (low + high) / 2, np.linalg.norm(high - low)
        points = self.local(points)
        normals = area_vectors(points, faces)
        areas = np.linalg.norm(normals, axis=1)
        random = np.random.default_rng(0)
        chosen = np.searchsorted(np.cumsum(areas), (np.arange(SAMPLES) + 0.5) / SAMPLES * areas.sum())
        samples = np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], SAMPLES), points[faces[chosen]])
        units = normals[chosen] / areas[chosen, None]

        sides = np.concatenate([units, -units])
        beside = np.concatenate([samples, samples]) + BESIDE * sides
        outside = np.abs(igl.winding_number(points, faces, beside)) < 0.5
        seen = np.zeros_like(outside)
        seen[outside] = igl.embree.ambient_occlusion(points, faces, beside[outside], sides[outside], RAYS) < 1
        open_sides, seen = outside.reshape(2, -1).sum(axis=0), seen.reshape(2, -1).any(axis=0)
        self.outer, self.sheets = samples[seen & (open_sides == 1)], samples[seen & (open_sides == 2)]

    def local(self, points):
        return (points - self.centre) / self.diagonal

    def compare(self, points, faces):
        points = self.local(points)

        def further(samples, reach):
            if len(samples) == 0:
                return samples
            return samples[igl.point_mesh_squared_distance(samples, points, faces)[0] > reach**2]

        away = further(self.sheets, SHEET_KEPT)
        lost = (igl.winding_number(points, faces, away) < 0.5).sum() if len(away) else 0
        return {
            "inPlace": 1 - len(further(self.outer, IN_PLACE)) / max(len(self.outer), 1),
            "lostSheets": lost / max(len(self.outer) + len(self.sheets), 1),
        }


if __name__ == "__main__":
    input_at = functools.lru_cache(maxsize=1)(Input)
    for source, result in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        mesh = read_stl(result)
        faults = faults_of(*mesh)
        place = {"inPlace": 0, "lostSheets": 1} if "empty" in faults else input_at(source).compare(*mesh)
        print(json.dumps({"faults": faults, **place}), flush=True)
