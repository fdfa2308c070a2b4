import * as z from 'zod';
import type { Layer, Vec3 } from '../mesh';
import { defineQuery, opaque } from '../table/define';
import { count, vec3 } from '../table/options';

/**
 * - `thickness`, on faces and in tiles: how far it is straight through the wall. NaN where the way leads out
 *   through a hole.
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
  /** At the point that was picked, or else at the face's middle. */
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

/** How wall thickness is spread over the surface. */
export interface ThicknessAreas {
  /** Ascending. Each stands for an equal share of the area that has a thickness. */
  quantiles: Float32Array;
  /** The share of the area that has none. */
  missing: number;
}

/** For overhang. */
const up = vec3().default([0, 0, 1]);
const ray = { origin: vec3(), direction: vec3() };

export const operations = {
  /** The first face along a ray. A point cloud gives null. */
  pick: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({
      ...ray,
      up,
      /** As in three.js: what is on the side that `normal` points to is kept. */
      clip: z.strictObject({ point: vec3(), normal: vec3() }).optional(),
      /** Indices into MeshInfo.parts that the ray passes through. */
      hiddenParts: z.array(count()).default([]),
    }),
    result: opaque<{ hit: Hit | null }>(),
  }),

  /** The first of a point cloud's points within `radius` + `spread` × distance of the ray. */
  pickPoint: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ ...ray, radius: z.number().default(0), spread: z.number().default(0) }),
    result: opaque<{ vertex: ProbedVertex | null }>(),
  }),

  /** An index past the end is a `usage` error that says how many there are. */
  probeVertex: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ index: count() }),
    result: opaque<{ vertex: ProbedVertex }>(),
  }),

  probeFace: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ index: count(), up }),
    result: opaque<{ face: ProbedFace }>(),
  }),

  map: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ kind: z.enum(MAP_KINDS), up }),
    result: opaque<{
      layer: Layer;
      /** Null where no element has a value. `low` and `high` leave out 2% at each end: of the area, for thickness. */
      range: { min: number; low: number; median: number; high: number; max: number } | null;
      areas?: ThicknessAreas;
    }>(),
  }),
};
