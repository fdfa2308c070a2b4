import type { Bounds, Layer, MeshId } from '../mesh';

/** For `npm run bench` alone. */
export interface BenchmarkOperations {
  /** Builds one of the mesh's cached structures, and those that it rests on. */
  prepare: { params: { mesh: MeshId; structure: 'surface' | 'adjacency' | 'bvh' }; result: object };
  /** Winding numbers as other tools compute them: first-order dipoles with β = 2. */
  dipoleBaseline: {
    params: { mesh: MeshId } & ({ points: Float32Array } | { size: number; bounds: Bounds });
    result: { layer: Layer };
  };
}
