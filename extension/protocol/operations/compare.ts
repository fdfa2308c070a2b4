import * as z from 'zod';
import type { Layer, MeshInfo } from '../mesh';
import { defineOperation, defineQuery, opaque } from '../table/define';
import { figure } from '../table/figures';
import { flag, length } from '../table/options';
import { type UnitName, UNITS } from '../units';
import { fourByFour } from './transform';

const distanceSummary = z.object({
  rms: z.number(),
  mean: z.number(),
  max: z.number(),
  median: z.number(),
  p95: z.number(),
  p99: z.number(),
  within: z.number().nullable(),
});

export type DistanceSummary = z.output<typeof distanceSummary>;

const alignment = z.object({
  matrix: fourByFour.describe('With `--align`: four rows of four, which take A onto B.'),
  scale: z.number().describe('What the matrix scales by: 1 without `--fit-scale`.'),
  inliers: z.number().describe('The share of the points that the fit rests on. The others were trimmed.'),
  equalPoses: z
    .int()
    .describe('How many poses were found that fit equally well. Above 1 on a symmetric part.'),
});

export type Alignment = z.output<typeof alignment>;

const isUnit = (name: string | null): name is UnitName => name !== null && Object.hasOwn(UNITS, name);

/** Null unless both units are known, and differ. */
export const conversionBetween = (from: string | null, to: string | null) =>
  isUnit(from) && isUnit(to) && from !== to ? { from, to } : null;

interface Ways {
  bToA: DistanceSummary | null;
  partial: { side: 'A' | 'B' } | null;
}

/** The way whose figures lead, if not both: what a partial scan leaves out is no deviation. */
export const leadingWay = ({ bToA, partial }: Ways) =>
  partial?.side === 'B' ? 'bToA' : partial || !bToA ? 'aToB' : null;

/** In degrees. */
export function angleOf({ matrix, scale }: Pick<Alignment, 'matrix' | 'scale'>): number {
  const cosine = ((matrix[0][0] + matrix[1][1] + matrix[2][2]) / scale - 1) / 2;
  return (Math.acos(Math.max(-1, Math.min(1, cosine))) * 180) / Math.PI;
}

export const operations = {
  compare: defineOperation({
    title: 'Compare',
    summary: 'Measure the distance between two meshes or point clouds, in place or after aligning them.',
    inputs: ['mesh', 'other'],
    yields: 'figures',
    options: z.strictObject({
      align: flag().describe('First move A onto B, from any pose.'),
      fitScale: flag().describe("Align, and fit A's scale too. The figures are then at B's size."),
      oneWay: flag().describe('Measure only from A to B, as for a scan that covers part of B.'),
      tolerance: length('positive')
        .optional()
        .describe("Give the shares that lie within this distance. A percentage is of B's diagonal."),
      ignoreUnits: flag().describe(
        "Compare the numbers as they stand, without converting to the first mesh's unit.",
      ),
      /** Asks for the result's `mesh`. Its colours end at `mapReach`, or else at the usual reach. */
      map: flag(),
      mapReach: z.number().positive().optional(),
    }),
    // A's box changes with its pose and its outliers, so the tolerance waits for B.
    prepare: ({ tolerance, ...others }) => ({ ...others, toleranceAsWritten: tolerance }),
    result: z.object({
      rms: figure(
        'length',
        'RMS distance',
        'The root mean square of the distance, both ways unless `--one-way`.',
      ),
      mean: figure('length', 'Mean distance', 'Its mean.'),
      max: figure('length', 'Hausdorff distance', 'Its largest value.'),
      median: figure('length', 'Median distance', 'Its median, which outliers hardly move.'),
      p95: figure('length', '95% within', 'Its 95th percentile.'),
      p99: figure('length', '99% within', 'Its 99th.'),
      signedMin: z
        .number()
        .nullable()
        .describe('The least distance from A, negative inside B; null if B is a cloud.'),
      signedMax: z.number().nullable().describe('The greatest.'),
      chamferL1: z.number().describe("The mean of the two ways' mean distances."),
      chamferL2: z.number().describe('The mean of their mean squared distances.'),
      normalConsistency: z
        .number()
        .nullable()
        .describe('The mean absolute cosine between nearest normals; null for a cloud that has none.'),
      tolerance: z.number().nullable().describe("In A's unit. Without one, the next two are null."),
      within: z.number().nullable().describe('The share of A that is within the tolerance of B.'),
      fScore: z
        .number()
        .nullable()
        .describe("The harmonic mean of that and B's share; null with `--one-way`."),
      aToB: distanceSummary.describe(
        '`rms`, `mean`, `max`, `median`, `p95`, `p99` and `within` from A to B alone.',
      ),
      bToA: distanceSummary.nullable().describe('The same from B to A; null with `--one-way`.'),
      partial: z
        .object({ side: z.enum(['A', 'B']), coverage: z.number() })
        .nullable()
        .describe('Where one is a partial scan of the other: its `side`, and its `coverage` as a share.'),
      volumeIoU: z
        .number()
        .nullable()
        .describe(
          'The shared volume over the union; null if neither has any, for a cloud, and with `--one-way`.',
        ),
      converted: z
        .object({ from: z.string(), to: z.string() })
        .nullable()
        .describe('The units that the second mesh was converted `from` and `to`; null if it was not.'),
      ...alignment.partial().shape,
      /** A where it was measured, with the signed `deviation` and its colour on each vertex. */
      mesh: opaque<MeshInfo>().optional(),
      mapReach: z.number().optional().describe("With `-o`: the distance at which the map's colours end."),
      /** B's box and the unit, as the figures have them. */
      reference: opaque<Pick<MeshInfo, 'bounds' | 'unit'>>(),
    }),
  }),

  /** The pose of `mesh` on `other`, whatever their units. */
  alignment: defineQuery({
    inputs: ['mesh', 'other'],
    options: z.strictObject({ fitScale: flag() }),
    result: alignment,
  }),

  /**
   * From `mesh` to the surface of `other`, on vertices and in tiles, whatever their units. Signed distances are
   * negative inside `other`, unless that is a cloud.
   */
  distanceMap: defineQuery({
    inputs: ['mesh', 'other'],
    options: z.strictObject({ signed: flag() }),
    result: opaque<{ layer: Layer }>(),
  }),
};
