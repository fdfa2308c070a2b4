import type { Bounds, Layer, MeshId, Vec3 } from '../mesh';

interface FieldOptions {
  mesh: MeshId;
  /** Forbids approximation, whatever it costs. */
  exact?: boolean;
  /** Gives the distance to the surface instead, negative where the winding number is above 0.5. */
  signedDistance?: boolean;
  /** Appends the float32 values to this file, chunk by chunk, and leaves the layer empty. */
  streamTo?: string;
}

export interface Field {
  layer: Layer;
  chunks: number;
  /** False where far parts were approximated. */
  exact: boolean;
}

export interface WindingOperations {
  windingAtPoints: { params: FieldOptions & { points: Float32Array | Float64Array }; result: Field };
  /** At cell centres, z fastest. Bounds default to the mesh's box, grown by 5% of its size on each side. */
  windingOnGrid: {
    params: FieldOptions & { size: Vec3; bounds?: Bounds };
    result: Field & { bounds: Bounds };
  };
  /**
   * On the rectangle with perpendicular sides `u` and `v` from `corner`. Value j × width + i is at
   * corner + u (i + ½) / width + v (j + ½) / height, as in a texture.
   */
  windingOnPlane: {
    params: FieldOptions & { corner: Vec3; u: Vec3; v: Vec3; width: number; height: number };
    result: Field;
  };
}
