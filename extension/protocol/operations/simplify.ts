import * as z from 'zod';
import type { MeshInfo } from '../mesh';
import { defineOperation, opaque } from '../table/define';
import { figure } from '../table/figures';
import { choice, flag, length } from '../table/options';

const method = choice(['quadric', 'shortest-edge']).describe('Which edges collapse first.');

export type SimplifyMethod = z.output<typeof method>;

export const operations = {
  simplify: defineOperation({
    title: 'Simplify',
    summary: 'Reduce the number of triangles, and measure the error.',
    inputs: ['mesh'],
    yields: 'mesh',
    worksOn: 'pieces',
    options: z.strictObject({
      triangles: z.int().positive().optional().describe('Down to this many triangles.'),
      ratio: z.number().positive().max(1).optional().describe('Down to this share of them.'),
      maxError: length()
        .optional()
        .describe('As far as the surface, its borders and its colours stay this near.'),
      method,
      /** False skips measuring the error, whose figures are then NaN. */
      measure: flag(true),
    }),
    levels: ['triangles', 'ratio', 'maxError'],
    alternatives: [{ of: ['triangles', 'ratio', 'maxError'] }],
    result: z.object({
      mesh: opaque<MeshInfo>(),
      reachedTarget: z.boolean().describe('It has N or N − 1 triangles. Always true for a largest error.'),
      largestAtBorder: z
        .boolean()
        .describe('`error.max` is how far a border moved, and the surface moved less.'),
      error: z.object({
        rms: figure('length', 'RMS error', 'The root mean square of the two-way distance.'),
        max: figure(
          'length',
          'Largest error',
          'Its largest value, or the farthest that an open edge, or a border of a material or UV island, moved.',
        ),
        colour: figure(
          'share',
          'Colour error',
          'The largest change in a channel of a vertex or face colour, from 0 to 1.',
        ),
      }),
    }),
    tell: ({ largestAtBorder }) =>
      largestAtBorder
        ? ['The largest error is that of an open edge or a seam, which slid. The surface moved less']
        : [],
  }),
};
