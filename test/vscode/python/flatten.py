import sys

import numpy as np


def torus(around, across):
    u, v = np.mgrid[:around, :across]
    a, b = 2 * np.pi * u / around, 2 * np.pi * v / across
    ring = 1 + 0.4 * np.cos(b)
    points = np.dstack([ring * np.cos(a), 0.4 * np.sin(b), ring * np.sin(a)])
    p = u * across + v
    q, r = np.roll(p, -1, 0), np.roll(p, -1, 1)
    s = np.roll(q, -1, 1)
    return points.reshape(-1, 3), np.dstack([p, r, s, p, s, q]).reshape(-1, 3)


def flatten(verts, faces):
    for _ in range(3):
        weight = np.exp(2 * verts[:, 0] - 2)
        weight = weight / (1 + weight)
        breakpoint()
        verts[:, 1] *= 1 - 2.5 * weight
        faces = faces[2:]
    return verts, faces


flatten(*torus(int(sys.argv[1]), int(sys.argv[2])))
