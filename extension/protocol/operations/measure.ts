import * as z from 'zod';
import type { Ramp } from '../color-scale';
import { parseDensity, resolveDensity } from '../density';
import { AXES, type MeshInfo } from '../mesh';
import { defineOperation, defineQuery, opaque } from '../table/define';
import { box, count, length, text, vec3 } from '../table/options';

const up = z
  .enum(AXES)
  .optional()
  .describe(
    'The axis that is up, for overhang. By default that of the file or its format: z for STL, y for OBJ.',
  );

const number = (description: string) => z.number().describe(description);
const numberOrNull = (description: string) => z.number().nullable().describe(description);

/** Thin readings that lie near each other. `position` is the thinnest, and `direction` leads to a camera. */
const thinPlace = z.object({
  thickness: z.number(),
  position: vec3(),
  area: z.number(),
  bounds: box(),
  direction: vec3(),
});

export type ThinPlace = z.output<typeof thinPlace>;

const thickness = z.object({
  min: numberOrNull(
    'The thinnest wall. A sharp edge, where any solid thins to nothing, is not counted as one.',
  ),
  p1: numberOrNull('1% of the surface is thinner.'),
  median: numberOrNull('Half of it is.'),
  max: numberOrNull('The thickest.'),
  thinnestAt: vec3().nullable().describe('Where `min` is.'),
  shareUnknown: number('The share of the area that has no wall behind it, as opposite a hole.'),
  minWall: numberOrNull("`--min-wall` in the mesh's unit. Without it, the next three are null too."),
  areaBelow: numberOrNull('The area that is thinner than that. It is 0 exactly where `min` meets it.'),
  shareBelow: numberOrNull('The same as a share of the surface.'),
  thinPlaces: count().nullable().describe('How many separate places are thinner.'),
  places: z
    .array(thinPlace)
    .describe(
      'The thinnest 20, with `thickness`, `position`, `area`, `bounds` and a `direction` to see it from.',
    ),
});

const overhang = z.object({
  areaAbove: number('The area that leans out by more than `limit`. Faces on the plate are left out.'),
  shareAbove: number('The same as a share of the surface.'),
  max: number('The largest overhang, in degrees: 0 for a wall, and 90 for a ceiling.'),
  limit: z.number(),
  up: z.enum(AXES),
});

export const operations = {
  measure: defineOperation({
    title: 'Measure',
    summary: 'Give mass, inertia, wall thickness, overhang and triangle quality as figures.',
    inputs: ['mesh'],
    yields: 'figures',
    options: z.strictObject({
      density: text('a density above 0, such as 1.24g/cm3, or 1.24 for each cubic unit', parseDensity)
        .optional()
        .describe('By default 1. With it, a mesh that has no inside is an error.'),
      minWall: length('positive').optional().describe('Find where walls are thinner than this.'),
      overhang: z
        .number()
        .min(0)
        .max(90)
        .default(45)
        .describe('The degrees from upright that need no support.'),
      up,
    }),
    prepare: ({ density, up, ...limits }, source) => ({
      ...limits,
      ...(density !== undefined && resolveDensity(density, source.unit)),
      up: up ?? source.up,
    }),
    result: z.object({
      area: number('Of all the triangles.'),
      volume: numberOrNull('Signed. Null for an open surface, though rounding cracks count as shut.'),
      mass: numberOrNull('Null unless the volume is above 0, as are the centre and the inertia.'),
      massUnit: z.string().nullable().describe("The density's `g`, `kg` or `lb`, or null."),
      centreOfMass: vec3().nullable().describe('At an even density.'),
      inertia: z
        .tuple([vec3(), vec3(), vec3()])
        .nullable()
        .describe("The tensor's three rows, about the centre, in mass times the mesh's unit squared."),
      principalMoments: vec3().nullable().describe("The tensor's eigenvalues, ascending."),
      thickness,
      overhang,
      angles: z.object({
        min: number('The smallest angle of any triangle, in degrees.'),
        max: number('The largest.'),
        shareUnder10: number('The share of the triangles that have an angle under 10°.'),
      }),
      edgeLength: z
        .object({ min: z.number(), mean: z.number(), max: z.number() })
        .describe('`min`, `mean` and `max` of the distinct edges.'),
    }),
  }),

  /** The same surface with the maps on its faces, which are cut where one value would be false. `ramp` colours the thickness. */
  withMaps: defineQuery({
    inputs: ['mesh'],
    hostOnly: true,
    options: z.strictObject({ up, ramp: opaque<Ramp>() }),
    prepare: ({ up, ramp }, source) => ({ ramp, up: up ?? source.up }),
    result: opaque<{ mesh: MeshInfo }>(),
  }),
};
