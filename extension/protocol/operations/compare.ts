import type { Layer, MeshId } from '../mesh';

export interface DistanceSummary {
  rms: number;
  mean: number;
  max: number;
}

export interface CompareOperations {
  /** From each vertex of `mesh` to the surface of `other`. Signed distances are negative inside `other`. */
  distanceMap: { params: { mesh: MeshId; other: MeshId; signed?: boolean }; result: { layer: Layer } };
  compare: {
    params: { mesh: MeshId; other: MeshId };
    result: DistanceSummary & { aToB: DistanceSummary; bToA: DistanceSummary; volumeIoU: number | null };
  };
}
