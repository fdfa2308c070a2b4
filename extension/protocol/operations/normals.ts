import type { Layer, MeshId, MeshInfo } from '../mesh';

export interface NormalOptions {
  mesh: MeshId;
  /** Defaults to vertex. */
  per?: 'vertex' | 'face';
  /** Defaults to angle. */
  weight?: 'angle' | 'area' | 'uniform';
  /** Defaults to single. */
  precision?: 'single' | 'double';
}

export interface NormalOperations {
  /** Unit normals in the mesh's own vertex or face order; zero where undefined. */
  normals: { params: NormalOptions; result: { layer: Layer<Float32Array | Float64Array> } };
  /** The same mesh, with those normals as its "normal" attribute. */
  withNormals: { params: NormalOptions; result: { mesh: MeshInfo } };
}
