import * as z from 'zod';
import type { Layer } from '../mesh';
import { defineOperation, defineQuery, opaque } from '../table/define';
import { figure } from '../table/figures';
import { flag } from '../table/options';
import { type UnitName, UNITS } from '../units';

const distanceSummary = z.object({ rms: z.number(), mean: z.number(), max: z.number() });

export type DistanceSummary = z.output<typeof distanceSummary>;

const isUnit = (name: string | null): name is UnitName => name !== null && Object.hasOwn(UNITS, name);

/** Null unless both units are known, and differ. */
export const conversionBetween = (from: string | null, to: string | null) =>
  isUnit(from) && isUnit(to) && from !== to ? { from, to } : null;

export const operations = {
  compare: defineOperation({
    title: 'Compare',
    summary: 'Measure the distance between two surfaces, and the volume that they share.',
    inputs: ['mesh', 'other'],
    yields: 'figures',
    options: z.strictObject({
      ignoreUnits: flag().describe(
        "Compare the numbers as they stand, without converting to the first mesh's unit.",
      ),
    }),
    result: z.object({
      rms: figure('length', 'RMS distance', 'The root mean square of the two-way distance.'),
      mean: figure('length', 'Mean distance', 'Its mean.'),
      max: figure('length', 'Hausdorff distance', 'Its largest value.'),
      aToB: distanceSummary.describe('`rms`, `mean` and `max` from the first surface to the second.'),
      bToA: distanceSummary.describe('The same from the second to the first.'),
      volumeIoU: z.number().nullable().describe('The shared volume over the union; null if neither has any.'),
      converted: z
        .object({ from: z.string(), to: z.string() })
        .nullable()
        .describe('The units that the second mesh was converted `from` and `to`; null if it was not.'),
    }),
  }),

  /**
   * From `mesh` to the surface of `other`, on vertices and in tiles, whatever their units. Signed distances are
   * negative inside `other`.
   */
  distanceMap: defineQuery({
    inputs: ['mesh', 'other'],
    options: z.strictObject({ signed: flag() }),
    result: opaque<{ layer: Layer }>(),
  }),
};
