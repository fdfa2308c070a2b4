"""Has laspy write a LAZ file like an airborne scan of 20 million points, and times it reading that.

usage: survey.py FILE REPEATS
Prints the runs, each of which ends with the coordinates in doubles, and the cloud's count and bounds.
"""

import json
import sys
import time

import laspy
import numpy as np

COUNT, BATCH, LINE = 20_000_000, 1_000_000, 4000


def batch(header, first):
    """Scan lines over hills, of which a fifth of the returns come from trees."""
    random, index = np.random.default_rng(first), np.arange(first, first + BATCH)
    points = laspy.ScaleAwarePointRecord.zeros(BATCH, header=header)
    across = np.abs(index % (2 * LINE) - LINE)
    x, y = 0.25 * across + random.normal(0, 0.03, BATCH), 0.25 * index / LINE + random.normal(0, 0.03, BATCH)
    in_tree = random.random(BATCH) < 0.2
    ground = 20 * np.sin(x / 90) * np.cos(y / 130) + random.normal(0, 0.02, BATCH)
    points.x, points.y, points.z = 665000 + x, 5648000 + y, 240 + ground + 15 * in_tree * random.random(BATCH)
    points.intensity = random.normal(900, 60, BATCH)
    points.return_number, points.number_of_returns = np.ones(BATCH, "u1"), 1 + in_tree
    points.classification = 2 + 3 * in_tree
    points.scan_angle = (across - LINE // 2) // 10 * 10
    points.gps_time = 4e8 + index * 2e-6
    shade = (120 + 3 * ground + random.normal(0, 6, BATCH)).astype("u2")
    points.red, points.green, points.blue = 256 * shade, 256 * (shade + 30 * in_tree), 256 * (shade // 2)
    return points


def read(path):
    clock, processor = time.perf_counter(), time.process_time()
    las = laspy.read(path, laz_backend=laspy.LazBackend.LazrsParallel)
    axes = [np.asarray(axis) for axis in (las.x, las.y, las.z)]
    times = {
        "clock": 1000 * (time.perf_counter() - clock),
        "processor": 1000 * (time.process_time() - processor),
    }
    return times, {
        "count": len(las),
        "min": [axis.min() for axis in axes],
        "max": [axis.max() for axis in axes],
    }


path, repeats = sys.argv[1:]
header = laspy.LasHeader(point_format=7, version="1.4")
header.scales, header.offsets = [0.001] * 3, [665000, 5648000, 0]
with laspy.open(path, "w", header=header) as writer:
    for first in range(0, COUNT, BATCH):
        writer.write_points(batch(header, first))
runs = [read(path) for _ in range(int(repeats))]
print(json.dumps({"reading": [times for times, _ in runs], **runs[0][1]}))
