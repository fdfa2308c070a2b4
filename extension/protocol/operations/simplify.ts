import type { MeshId, MeshInfo } from '../mesh';

export type SimplifyMethod = 'quadric' | 'shortest-edge';

export type SimplifyTarget = { triangles: number } | { ratio: number } | { maxError: number };

export interface SimplifyOperations {
  simplify: {
    params: SimplifyTarget & {
      mesh: MeshId;
      /** Defaults to quadric. */
      method?: SimplifyMethod;
      /** False skips measuring the error, whose figures are then NaN. */
      measure?: boolean;
    };
    result: {
      mesh: MeshInfo;
      /** Whether the result has N or N − 1 triangles. Always true for `maxError`. */
      reachedTarget: boolean;
      /** Of the two-way distance, in the file's units. */
      error: { rms: number; max: number };
    };
  };
}
