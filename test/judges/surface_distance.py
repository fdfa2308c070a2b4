"""MeshLab's two-way distance from a mesh to each of the others. Arguments: a count of samples, then files."""

import json
import math
import sys

import pymeshlab

samples, *files = sys.argv[1:]
meshes = pymeshlab.MeshSet()
for file in files:
    meshes.load_new_mesh(file)


def one_way(sampled, target):
    return meshes.get_hausdorff_distance(
        sampledmesh=sampled, targetmesh=target, samplevert=False, sampleface=True, samplenum=int(samples)
    )


def both_ways(other):
    there, back = one_way(0, other), one_way(other, 0)
    return {
        "rms": math.hypot(there["RMS"], back["RMS"]) / math.sqrt(2),
        "max": max(there["max"], back["max"]),
    }


print(json.dumps([both_ways(other) for other in range(1, len(files))]))
