import * as z from 'zod';
import type { Bounds, Layer, Meaning, Vec3 } from '../mesh';
import type { TextureData } from '../mesh-data';
import { defineQuery, opaque } from '../table/define';
import { count, flag, vec3 } from '../table/options';
import { normalOptions } from './normals';

/** A stored position p, from 0 to 1 on each axis, stands for origin + size × p in the file. */
export interface Placement {
  origin: Vec3;
  size: number;
}

export interface DisplayMaterial {
  /** sRGB and alpha. */
  color: [number, number, number, number];
  emissive: Vec3;
  metallic: number;
  roughness: number;
  alphaMode: 'opaque' | 'mask' | 'blend';
  alphaCutoff: number;
  unlit: boolean;
  colorTexture: number | null;
  emissiveTexture: number | null;
  normalTexture: number | null;
}

export interface DisplayTexture extends Omit<TextureData, 'mimeType' | 'bytes'> {
  /** Equal for equal images, also between meshes. */
  digest: string;
}

/** A run of triangles of one part and one material. */
export interface DisplayGroup {
  start: number;
  count: number;
  part: number;
  material: number | null;
}

/** What the webview draws. Its vertices and triangles are not the file's. An absent array is empty. */
export interface DisplayMesh extends Placement {
  /** Fractions of 65535 where that is too fine to see. */
  positions: Uint16Array | Float32Array;
  /** Octahedral, two a vertex. They are for shading, and split along creases. */
  normals: Int16Array;
  /** sRGB and alpha. */
  colors: Uint8Array;
  uvs: Float32Array;
  triangles: Uint16Array | Uint32Array;
  /** For each triangle, bit k is set where the edge opposite corner k lies inside a polygon. */
  diagonals: Uint8Array;
  groups: DisplayGroup[];
  materials: DisplayMaterial[];
  textures: DisplayTexture[];
  /** Whether detail was left out to stay within the budget. */
  standIn: boolean;
}

/** The most negative half float, which marks an element without a value. */
export const MISSING_HALF = 0xfbff;

/** A layer for drawing: in the display mesh's order, with value = offset + scale × half float. */
export interface PackedLayer extends Omit<Layer<Uint16Array>, 'meaning'> {
  meaning: Meaning | 'angle';
  offset: number;
  scale: number;
  range: [number, number];
  /** The 2nd and 98th percentiles. */
  typical: [number, number];
  /** On a stand-in: what `repackLayer` knows the full layer by. */
  key?: string;
}

/** What a winding number says about a place, in the order of the values in `windingCells`. */
export const REGIONS = ['outside', 'inside', 'overlap', 'inverted', 'leak'] as const;
export type Region = (typeof REGIONS)[number];
/** A winding number further than this from a whole number is a leak. */
export const LEAK_THRESHOLD = 0.25;

export interface Glyphs extends Placement {
  positions: Float32Array;
  /** Fractions of 127. A point cloud has no computed normals, and many files store none. */
  computed: Int8Array;
  stored: Int8Array;
}

/** The ball that the user has zoomed into, in the file's coordinates. */
export interface Focus {
  centre: Vec3;
  radius: number;
}

/** The most triangles, or points, to draw; all of them without it. A layer needs its display mesh's budget. */
const budget = count().optional();
/** Leaves out what does not reach into this ball. */
const focus = z.strictObject({ centre: vec3(), radius: z.number() }).optional();

export const operations = {
  display: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ budget, focus }),
    result: opaque<{ display: DisplayMesh }>(),
  }),

  displayTexture: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ texture: count() }),
    result: opaque<{ mimeType: string; bytes: Uint8Array }>(),
  }),

  /** Runs `operation` on the other parameters. Its layers come back packed, with keys that start with `key`. */
  runAndPack: defineQuery({
    inputs: ['mesh'],
    hostOnly: true,
    options: z.strictObject({ operation: z.string(), key: z.string(), budget }),
    result: opaque<object>(),
  }),

  /** A stand-in's layer for another display mesh. Null once newer layers have taken its place. */
  repackLayer: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ key: z.string(), budget, focus }),
    result: opaque<{ packed: PackedLayer | null }>(),
  }),

  /** One component of an attribute. Values on corners are averaged over their face. */
  attributeLayer: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({
      name: z.string(),
      component: count().default(0),
      /** The length of all the components, in place of one. */
      magnitude: flag(),
    }),
    result: opaque<{ layer: Layer<Float64Array> }>(),
  }),

  /** About `count` normals, spread evenly over the surface; all of them where there are no more. */
  normalGlyphs: defineQuery({
    inputs: ['mesh'],
    options: normalOptions
      .omit({ precision: true })
      .extend({ count: count(), hiddenParts: z.array(count()).default([]) }),
    result: opaque<{ glyphs: Glyphs }>(),
  }),

  /**
   * For each face, the largest angle in degrees between its stored normals and the computed ones. A stored
   * normal is held against the nearer of its face's and its vertex's, so that hard edges are no fault.
   */
  normalDeviation: defineQuery({
    inputs: ['mesh'],
    options: normalOptions.pick({ weight: true }),
    result: opaque<{ layer: Layer }>(),
  }),

  /** Cubic cells, `resolution` of them along the longest side, z fastest. Each holds an index into REGIONS. */
  windingCells: defineQuery({
    inputs: ['mesh'],
    options: z.strictObject({ resolution: count() }),
    result: opaque<{ cells: Uint8Array; size: Vec3; bounds: Bounds; counts: number[]; exact: boolean }>(),
  }),
};
