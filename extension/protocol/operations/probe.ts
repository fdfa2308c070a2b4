import type { Layer, MeshId, Vec3 } from '../mesh';

/**
 * - `thickness`, on faces: how far it is from the face's middle straight through the wall. NaN where the way
 *   leads out through a hole.
 * - `overhang`, on faces, in degrees: 0 for a wall, 90 for a ceiling, −90 for a floor. NaN for faces that rest
 *   on the build plate.
 * - `curvature`, on vertices: the mean curvature, 1/r on a sphere and negative in hollows. NaN on a boundary.
 * - `quality`, on faces: 1 for an equilateral triangle and 0 for one with no area. A polygon has its worst.
 */
export const MAP_KINDS = ['thickness', 'overhang', 'curvature', 'quality'] as const;

export type MapKind = (typeof MAP_KINDS)[number];

interface Probed {
  /** In the file, from 0. */
  index: number;
  /** A vertex's coordinates as the file has them, or the mean of a face's. */
  position: Vec3;
  /** Computed, and zero where undefined. The file's own is among the attributes. */
  normal: Vec3;
  /** The file's values here. Those on corners come with a picked vertex, for the corner in the picked face. */
  attributes: { name: string; values: number[] }[];
}

export interface ProbedVertex extends Probed {
  curvature: number | null;
}

export interface ProbedFace extends Probed {
  /** The file's indices of its vertices, and where they are: the first 256 of them. */
  vertices: number[];
  outline: Vec3[];
  area: number;
  part: string | null;
  material: string | null;
  thickness: number | null;
  overhang: number | null;
  quality: number;
}

export interface Hit {
  position: Vec3;
  /** The ray met the face from behind. */
  fromBehind: boolean;
  face: ProbedFace;
  /** The face's vertex that is nearest to `position`. */
  vertex: ProbedVertex;
}

interface ProbeOptions {
  mesh: MeshId;
  /** For overhang. Defaults to +z. */
  up?: Vec3;
}

export interface ProbeOperations {
  /** The first face along a ray. A point cloud gives null. */
  pick: {
    params: ProbeOptions & {
      origin: Vec3;
      direction: Vec3;
      /** As in three.js: what is on the side that `normal` points to is kept. */
      clip?: { point: Vec3; normal: Vec3 };
      /** Indices into MeshInfo.parts that the ray passes through. */
      hiddenParts?: number[];
    };
    result: { hit: Hit | null };
  };
  /** The first of a point cloud's points within `radius` + `spread` × distance of the ray. */
  pickPoint: {
    params: { mesh: MeshId; origin: Vec3; direction: Vec3; radius?: number; spread?: number };
    result: { vertex: ProbedVertex | null };
  };
  /** An index past the end is a `usage` error that says how many there are. */
  probeVertex: { params: { mesh: MeshId; index: number }; result: { vertex: ProbedVertex } };
  probeFace: { params: ProbeOptions & { index: number }; result: { face: ProbedFace } };
  map: {
    params: ProbeOptions & { kind: MapKind };
    result: {
      layer: Layer;
      /** Null where no element has a value. `low` and `high` leave out 2% at each end, for a legend. */
      range: { min: number; low: number; median: number; high: number; max: number } | null;
    };
  };
}
