import * as z from 'zod';
import type { Layer, MeshInfo } from '../mesh';
import { defineOperation, defineQuery, opaque } from '../table/define';
import { choice } from '../table/options';

export const normalOptions = z.strictObject({
  per: choice(['vertex', 'face']).describe('What gets a normal.'),
  weight: choice(['angle', 'area', 'uniform']).describe("How a vertex weighs its faces' normals."),
  precision: choice(['single', 'double']).describe('float32 or float64.'),
});

export type NormalOptions = z.input<typeof normalOptions>;

export const operations = {
  /** The same mesh, with new normals as its "normal" attribute. */
  normals: defineOperation({
    title: 'Compute normals',
    summary: "Compute unit normals, in place of the file's own.",
    inputs: ['mesh'],
    yields: 'mesh',
    worksOn: 'pieces',
    options: normalOptions,
    result: z.object({ mesh: opaque<MeshInfo>(), ...normalOptions.shape }),
  }),

  /** Unit normals in the mesh's own vertex or face order; zero where undefined. */
  normalLayer: defineQuery({
    inputs: ['mesh'],
    options: normalOptions,
    result: opaque<{ layer: Layer<Float32Array | Float64Array> }>(),
  }),
};
