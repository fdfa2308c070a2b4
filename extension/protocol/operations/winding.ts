import * as z from 'zod';
import type { Bounds, Layer } from '../mesh';
import { defineQuery, opaque } from '../table/define';
import { box, count, flag, vec3 } from '../table/options';

export const fieldOptions = z.strictObject({
  signedDistance: flag().describe('Give the distance to the surface instead, negative inside.'),
  toSolid: flag().describe('Make the mesh solid first, so that no face is buried or inside out.'),
  exact: flag().describe('Forbid approximation, whatever it costs.'),
  /** Appends the float32 values to this file, chunk by chunk, and leaves the layer empty. */
  streamTo: z.string().optional(),
});

export interface Field {
  layer: Layer;
  chunks: number;
  /** False where far parts were approximated. */
  exact: boolean;
}

/** Native code knows the limit on each axis. */
const cells = count();

export const operations = {
  windingAtPoints: defineQuery({
    inputs: ['mesh'],
    options: fieldOptions.extend({ points: opaque<Float32Array | Float64Array>() }),
    result: opaque<Field>(),
  }),

  /**
   * At cell centres, z fastest. Without bounds, the grid is the mesh's box grown by 5% on each side. `cubic` grows
   * either until the cells are cubes.
   */
  windingOnGrid: defineQuery({
    inputs: ['mesh'],
    options: fieldOptions.extend({
      size: z.tuple([cells, cells, cells]),
      bounds: box().optional(),
      cubic: flag(),
    }),
    result: opaque<Field & { bounds: Bounds }>(),
  }),

  /**
   * On the rectangle with perpendicular sides `u` and `v` from `corner`. Value j × width + i is at
   * corner + u (i + ½) / width + v (j + ½) / height, as in a texture.
   */
  windingOnPlane: defineQuery({
    inputs: ['mesh'],
    options: fieldOptions.extend({ corner: vec3(), u: vec3(), v: vec3(), width: cells, height: cells }),
    result: opaque<Field>(),
  }),
};
