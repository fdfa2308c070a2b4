// Operations for the tests and benchmarks alone. The product's table lacks them, so nothing else can ask for them.
import * as z from 'zod';
import { fillOption } from '../../extension/protocol/operations/repair';
import { defineQuery, opaque } from '../../extension/protocol/table/define';
import { box, count, flag } from '../../extension/protocol/table/options';

const instrument = (inputs: 'mesh'[], options = {}) =>
  defineQuery({ inputs, options: z.strictObject(options), result: opaque() });

const unlimited = () => count().default(Number.MAX_SAFE_INTEGER);

export const instruments = {
  /** Builds one of the mesh's cached structures, and those that it rests on. */
  prepare: instrument(['mesh'], { structure: z.enum(['surface', 'adjacency', 'bvh']) }),
  /** The first step of `solidify` alone. */
  close: instrument(['mesh'], { thickness: z.number(), fill: fillOption() }),
  /** Winding numbers as other tools compute them: first-order dipoles with β = 2. At points, or on a grid. */
  dipoleBaseline: instrument(['mesh'], {
    points: opaque().optional(),
    size: count().optional(),
    bounds: box().optional(),
  }),
  /** The chunks that a device with `freeBytes` would get, if chunks above `failAbove` items ran out of memory. */
  planChunks: instrument([], {
    items: z.number(),
    bytesPerItem: count(),
    freeBytes: count(),
    fixedBytes: count().default(0),
    overlap: count().default(0),
    mostItems: unlimited(),
    failAbove: unlimited(),
    multiprocessors: count().default(128),
    watchdog: flag(),
  }),
  /** Fails unless the back end could hold that many bytes. */
  requireMemory: instrument([], { bytes: count() }),
  /** Makes a CUDA kernel fail. */
  provokeFault: instrument([]),
  /** Takes all but `leave` bytes of the GPU's memory, until the mesh is released. */
  hoardMemory: instrument(['mesh'], { leave: count() }),
};
