"""Times Open3D's global registration: FPFH features, RANSAC, and then point-to-plane ICP.

usage: align.py FOLDER SCANS POINTS helped|plain
The mesh is in FOLDER's `positions` and `corners`, and the scans in `scan0`, `scan1` and so on. ICP uses
about POINTS of each. Prints each scan's matrix and times as JSON. Radii and criteria are those of Open3D's
tutorial, in voxels. The help is to drop outliers first, turn all normals the same way, and weigh by
Tukey's loss.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import open3d as o3d

registration = o3d.pipelines.registration
vectors = o3d.utility.Vector3dVector
VOXELS_IN_DIAGONAL = 50


def features_of(cloud, voxel, helped):
    thin = cloud.uniform_down_sample(max(1, len(cloud.points) // 16_000))
    coarse = (thin.remove_radius_outlier(4, voxel)[0] if helped else cloud).voxel_down_sample(voxel)
    coarse.estimate_normals(o3d.geometry.KDTreeSearchParamHybrid(2 * voxel, 30))
    if helped:
        coarse.orient_normals_towards_camera_location(coarse.get_center())
    return coarse, registration.compute_fpfh_feature(
        coarse, o3d.geometry.KDTreeSearchParamHybrid(5 * voxel, 100)
    )


def align(points, faces, scan, count, helped):
    mesh = o3d.geometry.TriangleMesh(vectors(points), o3d.utility.Vector3iVector(faces))
    target = mesh.sample_points_uniformly(count, use_triangle_normal=True)
    source = o3d.geometry.PointCloud(vectors(scan))
    voxel = np.linalg.norm(target.get_max_bound() - target.get_min_bound()) / VOXELS_IN_DIAGONAL
    coarse_source, ours = features_of(source, voxel, helped)
    coarse_target, theirs = features_of(target, voxel, helped)
    checks = [
        registration.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        registration.CorrespondenceCheckerBasedOnDistance(1.5 * voxel),
    ]
    rough = registration.registration_ransac_based_on_feature_matching(
        *(coarse_source, coarse_target, ours, theirs, True, 1.5 * voxel),
        *(registration.TransformationEstimationPointToPoint(False), 3, checks),
        registration.RANSACConvergenceCriteria(100_000, 0.999),
    )
    loss = registration.TukeyLoss(0.4 * voxel) if helped else registration.L2Loss()
    estimation = registration.TransformationEstimationPointToPlane(loss)
    source = source.uniform_down_sample(max(1, len(scan) // count))
    return registration.registration_icp(
        source, target, 0.4 * voxel, rough.transformation, estimation
    ).transformation


def main(folder, scans, count, how):
    def read(name, kind):
        return np.fromfile(Path(folder, name), kind).reshape(-1, 3)

    o3d.utility.set_verbosity_level(o3d.utility.VerbosityLevel.Error)
    o3d.utility.random.seed(1)
    points, faces = read("positions", np.float32).astype(np.float64), read("corners", np.int32)
    results = []
    for index in range(int(scans)):
        scan = read(f"scan{index}", np.float32).astype(np.float64)
        start, processor = time.perf_counter(), time.process_time()
        matrix = align(points, faces, scan, int(count), how == "helped")
        wall, busy = time.perf_counter() - start, time.process_time() - processor
        results.append({"matrix": matrix.tolist(), "milliseconds": 1000 * wall, "processor": 1000 * busy})
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
