import * as z from 'zod';
import type { MeshInfo } from '../mesh';
import { defineOperation, opaque } from '../table/define';
import { figure } from '../table/figures';
import { flag, length } from '../table/options';

export const operations = {
  remesh: defineOperation({
    title: 'Remesh',
    summary: 'Cover the surface with even, well-shaped triangles, keeping creases, borders and seams.',
    inputs: ['mesh'],
    yields: 'mesh',
    worksOn: 'pieces',
    options: z.strictObject({
      edge: length('positive')
        .optional()
        .describe('The edge length. Edges are shorter at tight bends and in narrow places.'),
      triangles: z.int().positive().optional().describe('About this many triangles.'),
      featureAngle: z
        .number()
        .min(0)
        .max(180)
        .default(30)
        .describe('Creases and corners that turn by more degrees than this are kept.'),
      /** False skips the deviation, the angles and the edge lengths, which are then left out. */
      measure: flag(true),
    }),
    alternatives: [{ of: ['edge', 'triangles'] }],
    result: z.object({
      mesh: opaque<MeshInfo>(),
      edge: z.number().describe('The edge length that was aimed for.'),
      deviation: z.object({
        max: figure('length', 'Deviation', "The farthest that the input's surface is from the result."),
        lostArea: figure(
          'share',
          'Surface lost',
          'The share of the input that is over a tenth of an edge from the result.',
        ),
        addedArea: figure('share', 'Surface added', 'The share of the result that is as far from the input.'),
      }),
      angles: z.object({
        min: figure('angle', 'Smallest angle', 'The smallest angle of any triangle, in degrees.'),
        max: figure('angle', 'Largest angle', 'The largest.'),
        shareUnder10: figure(
          'share',
          'Under 10°',
          'The share of the triangles that have an angle under 10°.',
        ),
      }),
      edgeLength: z.object({
        min: z.number().describe('The shortest edge.'),
        mean: figure('length', 'Mean edge', 'The mean length of the distinct edges.'),
        max: z.number().describe('The longest edge.'),
      }),
    }),
  }),
};
