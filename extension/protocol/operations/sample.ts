import * as z from 'zod';
import { defineOperation, typedArray } from '../table/define';
import { box, count, flag, length } from '../table/options';
import { fieldOptions } from './winding';

/** All three kinds then fit in a .npz file's 4 GiB. */
const points = () => z.int().min(1).max(50_000_000).optional();

/** Of each kind, where no count is given. */
const USUAL = 100_000;

const floats = (description: string) => typedArray('Float32Array', description).optional();
const inside = (kind: string) =>
  z.number().optional().describe(`The share of the ${kind} points that are inside.`);

export const operations = {
  sample: defineOperation({
    title: 'Sample',
    summary: 'Draw random points on the surface, near it and around it, with normals and signed distances.',
    inputs: ['mesh'],
    yields: 'figures',
    options: z.strictObject({
      surface: points().describe(
        `Points on the surface, evenly by area. With no count at all, each kind gets ${USUAL}.`,
      ),
      near: points().describe('Points of the surface that are moved by Gaussian noise.'),
      sigma: length('positive').default('1%').describe("That noise's standard deviation on each axis."),
      uniform: points().describe("Points in the mesh's box, grown by 5% a side."),
      cubic: flag().describe('Grow that box into a cube.'),
      seed: count().default(0).describe('The same seed gives the same points, on any back end.'),
      toSolid: fieldOptions.shape.toSolid,
    }),
    prepare: ({ surface, near, uniform, ...options }) => {
      const unasked = (surface ?? near ?? uniform) ? 0 : USUAL;
      return { ...options, surface: surface ?? unasked, near: near ?? unasked, uniform: uniform ?? unasked };
    },
    result: z.object({
      surface: floats('The points on the surface: x, y and z for each.'),
      surfaceNormal: floats('For each, the unit normal of its face.'),
      near: floats('The points near the surface.'),
      nearDistance: floats('For each, the distance to the surface, negative inside.'),
      uniform: floats('The points in the box.'),
      uniformDistance: floats('For each, the distance to the surface, negative inside.'),
      counts: z.object({ surface: count(), near: count(), uniform: count() }).describe('Of each kind.'),
      sigma: z.number().describe("The noise, in the mesh's unit."),
      bounds: box().describe('The box of the uniform points.'),
      nearInside: inside('near'),
      uniformInside: inside('uniform'),
    }),
  }),
};
