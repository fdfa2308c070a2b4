import * as z from 'zod';
import type { MeshInfo } from '../mesh';
import { describeStep, REPAIR_STEPS } from '../repair-words';
import { defineOperation, opaque } from '../table/define';
import { figure } from '../table/figures';
import { count, length } from '../table/options';
import type { Highlight } from './inspect';

export const fillOption = () =>
  z
    .enum(['auto', 'flat', 'smooth'])
    .default('auto')
    .describe('Cover holes flat, or continue the surface over them. Auto is flat where a base was cut off.');

/** How far a mended mesh is from its input. Surface that was buried does not count as lost. */
export const deviationResult = () =>
  z.object({
    max: figure('length', 'Deviation', "The farthest that the input's outer surface is from the result."),
    lostArea: figure(
      'share',
      'Surface lost',
      "The share of the input's outer surface that the result has left.",
    ),
    addedArea: figure('share', 'Surface added', "The share of the result's surface that is new."),
  });

const repairOptions = z.strictObject({
  skip: z.array(z.enum(REPAIR_STEPS)).default([]).describe('Parts of the repair to leave out.'),
  weldTolerance: length()
    .optional()
    .describe('Weld open edges that are this near. By default, only rounding cracks.'),
  fill: fillOption(),
  maxHoleEdges: z.int().positive().optional().describe('Leave holes with more edges open.'),
  debrisSize: z
    .number()
    .min(0)
    .max(1)
    .default(0.01)
    .describe('Drop parts that are less than this share of the mesh across.'),
});

export type RepairOptions = z.input<typeof repairOptions>;

export const operations = {
  repair: defineOperation({
    title: 'Repair',
    summary: 'Weld cracks, drop bad faces, orient, and fill holes.',
    inputs: ['mesh'],
    yields: 'mesh',
    worksOn: 'pieces',
    mends: true,
    options: repairOptions,
    prepare: ({ skip, ...options }) => ({
      ...options,
      ...Object.fromEntries(REPAIR_STEPS.map((step) => [step, !skip.includes(step)])),
    }),
    result: z.object({
      mesh: opaque<MeshInfo>(),
      changed: z.boolean().describe('False where there was nothing to do, and every value is as it was.'),
      steps: z.record(z.enum(REPAIR_STEPS), count()).describe('For each part of the repair, what it mended.'),
      weldTolerance: z.number().describe('The tolerance that was used.'),
      droppedParts: z.array(z.string()).describe('The names of the parts of which nothing is left.'),
      deviation: deviationResult(),
      /** Triangles to draw over the result. */
      preview: opaque<{ added: Highlight; flipped: Highlight; removed: Highlight }>(),
    }),
    tell: ({ changed, steps }) =>
      changed
        ? REPAIR_STEPS.filter((step) => steps[step] > 0).map((step) => describeStep(step, steps[step]))
        : ['Nothing was changed'],
  }),

  /** It keeps the unit and nothing else. */
  rebuild: defineOperation({
    title: 'Rebuild',
    summary: 'Wrap all that is inside in a new closed surface, on a grid.',
    inputs: ['mesh'],
    yields: 'mesh',
    mends: true,
    options: z.strictObject({
      resolution: z
        .int()
        .min(8)
        .max(2048)
        .default(128)
        .describe(
          'Cells along the longest side. Memory grows as the square: about 0.6 GB for a ball at 512, and 9 GB at 2,048.',
        ),
      triangles: count()
        .optional()
        .describe('Simplify to this many; 0 keeps all. By default, as few as stay within a tenth of a cell.'),
    }),
    result: z.object({
      mesh: opaque<MeshInfo>(),
      cellSize: figure('length', 'Cell size', 'Detail that is finer than this is lost.'),
      chunks: count().describe('How many pieces the grid was worked in.'),
      deviation: deviationResult(),
    }),
  }),
};
