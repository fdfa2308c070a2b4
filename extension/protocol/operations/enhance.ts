import * as z from 'zod';
import type { Layer, MeshInfo } from '../mesh';
import { defineOperation, opaque } from '../table/define';
import { figure } from '../table/figures';

export const operations = {
  /** High-boost filtering. The vertices keep their order. */
  enhance: defineOperation({
    title: 'Enhance',
    summary: 'Boost fine detail, or smooth it away.',
    inputs: ['mesh'],
    yields: 'mesh',
    worksOn: 'pieces',
    options: z.strictObject({
      boost: z.number().min(-1).max(1000).default(1.5).describe('Above 0 sharpens, and down to -1 smooths.'),
    }),
    result: z.object({
      mesh: opaque<MeshInfo>(),
      /** How far each vertex moved, negative where it sank. */
      displacement: opaque<Layer>(),
      boost: z.number().describe('The boost that was used.'),
      maxDisplacement: figure('length', 'Largest move', 'The farthest that a vertex moved.'),
    }),
  }),
};
