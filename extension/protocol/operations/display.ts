import type { MeshId } from '../mesh';

export interface DisplayOperations {
  /** What the webview draws. */
  display: { params: { mesh: MeshId }; result: { positions: Float32Array; triangles: Uint32Array } };
}
