import * as z from 'zod';
import type { Layer } from '../mesh';
import { defineOperation, defineQuery, noOptions, opaque } from '../table/define';
import { figure } from '../table/figures';
import { flag } from '../table/options';

const distanceSummary = z.object({ rms: z.number(), mean: z.number(), max: z.number() });

export type DistanceSummary = z.output<typeof distanceSummary>;

export const operations = {
  compare: defineOperation({
    title: 'Compare',
    summary: 'Measure the distance between two surfaces, and the volume that they share.',
    inputs: ['mesh', 'other'],
    yields: 'figures',
    options: noOptions,
    result: z.object({
      rms: figure('length', 'RMS distance', 'The root mean square of the two-way distance.'),
      mean: figure('length', 'Mean distance', 'Its mean.'),
      max: figure('length', 'Hausdorff distance', 'Its largest value.'),
      aToB: distanceSummary.describe('`rms`, `mean` and `max` from the first surface to the second.'),
      bToA: distanceSummary.describe('The same from the second to the first.'),
      volumeIoU: z.number().nullable().describe('The shared volume over the union; null if neither has any.'),
    }),
  }),

  /** From each vertex of `mesh` to the surface of `other`. Signed distances are negative inside `other`. */
  distanceMap: defineQuery({
    inputs: ['mesh', 'other'],
    options: z.strictObject({ signed: flag() }),
    result: opaque<{ layer: Layer }>(),
  }),
};
