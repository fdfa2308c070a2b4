// The steps that reshape a solid for printing.
import * as z from 'zod';
import { AXES, type MeshInfo } from '../mesh';
import { parsePlane, planeOption, positionOf } from '../plane';
import { defineOperation, opaque } from '../table/define';
import { figure, formatShare } from '../table/figures';
import { count, length, vec3 } from '../table/options';
import { formatMeasure } from '../units';
import { counted } from '../words';
import { precisionResult } from './solidify';

const solidResult = z.object({ mesh: opaque<MeshInfo>(), precision: precisionResult() });

const cellSize = (distance: string) =>
  length('positive')
    .optional()
    .describe(
      `The side of the grid's cells. By default at most half the ${distance}, unless that would take long.`,
    );

/** How well a new surface keeps its distance, from samples that are spread evenly over it. */
const offsetResult = solidResult.extend({
  cellSize: figure('length', 'Cell size', 'What is thinner than this may be lost.'),
  error: z.object({
    rms: figure(
      'length',
      'RMS error',
      "Of the new surface's distance from the input, against what was asked.",
    ),
    max: figure('length', 'Largest error', 'The most among the samples.'),
  }),
  within: figure('share', 'Within 5%', 'The share of the new surface that is within 5% of that distance.'),
});

const volume = (description: string) => z.number().nullable().describe(description);

export const operations = {
  offset: defineOperation({
    title: 'Offset',
    summary: 'Grow or shrink a solid by the same distance all over.',
    inputs: ['mesh'],
    yields: 'mesh',
    makesSolid: true,
    options: z.strictObject({
      distance: length('nonzero').describe('How far outward, or below zero inward.'),
      cellSize: cellSize('distance'),
    }),
    result: offsetResult.extend({
      lostArea: figure(
        'share',
        'Surface lost',
        'The share of the true offset that was too thin for the cells.',
      ),
    }),
  }),

  hollow: defineOperation({
    title: 'Hollow',
    summary: 'Empty a solid down to a wall of even thickness, and keep its outside as it is.',
    inputs: ['mesh'],
    yields: 'mesh',
    makesSolid: true,
    options: z.strictObject({
      wall: length('positive').describe("The wall's thickness."),
      drain: length('positive')
        .optional()
        .describe('Drill a hole of this diameter into each cavity, as low as it fits.'),
      up: z.enum(AXES).optional().meta({
        title: 'Up axis',
        description:
          'The axis that is up, for the drains. By default that of the file or its format: z for STL, y for OBJ.',
      }),
      cellSize: cellSize('wall'),
    }),
    prepare: ({ up, ...options }, source) => ({ ...options, up: up ?? source.up }),
    result: offsetResult.extend({
      wall: z.object({
        min: figure('length', 'Thinnest wall', 'From samples of the cavities to the outer surface.'),
        max: figure('length', 'Thickest wall', 'The same. What is too thin to hold a cavity stays solid.'),
      }),
      cavities: count().describe('How many were made.'),
      drains: z
        .array(z.object({ position: vec3(), direction: vec3(), rise: z.number() }))
        .describe(
          "For each: its `position` on the outside, its `direction` outward, and its `rise` above its cavity's lowest point.",
        ),
      volume: z.number().describe('Of the material that is left.'),
      saved: z.number().describe('The share of the volume that was taken out.'),
    }),
    tell: ({ mesh, cavities, drains, volume, saved }) => [
      `Made ${counted(cavities, ['cavity', 'cavities'])}, with ${drains.length > 0 ? counted(drains.length, ['drain']) : 'no drain'}`,
      `Saved ${formatShare(saved)} of the volume, which is now ${formatMeasure(volume, 3, mesh.unit)}`,
    ],
  }),

  cut: defineOperation({
    title: 'Cut',
    summary: 'Cut a solid along a plane, and cap the pieces.',
    inputs: ['mesh'],
    yields: 'mesh',
    makesSolid: true,
    options: z.strictObject({
      plane: planeOption().describe('The plane: an axis, and a coordinate or a share of the way through.'),
      keep: z.enum(['above', 'below', 'both']).default('both').describe('The side of the plane to keep.'),
      gap: length('positive')
        .default('3%')
        .describe('With both, how far the upper piece is moved away, so that they are two in any format.'),
    }),
    prepare: ({ plane, ...options }, source) => {
      const parsed = parsePlane(`${plane}`)!;
      return { ...options, axis: parsed.axis, at: positionOf(parsed, source) };
    },
    result: solidResult.extend({
      axis: z.enum(AXES).describe("The plane's axis."),
      at: z.number().describe('Its coordinate.'),
      gap: z.number().describe('How far the upper piece was moved along that axis.'),
      capArea: z.number().describe('Of the caps on one side.'),
      pieces: count().describe('How many loose pieces were kept. A side may fall into several.'),
      volumeBelow: volume('Of the lower side, or null where it was not kept.'),
      volumeAbove: volume('The same for the upper side.'),
      error: z.object({
        max: figure('length', 'Largest error', 'The farthest that rounding left a cap from the plane.'),
      }),
    }),
    tell: ({ mesh: { unit }, axis, at, gap, capArea, pieces, volumeBelow, volumeAbove }) => {
      const kept = Object.entries({ below: volumeBelow, above: volumeAbove }).flatMap(([side, volume]) =>
        volume === null ? [] : `${formatMeasure(volume, 3, unit)} ${side}`,
      );
      return [
        `Cut at ${axis} = ${formatMeasure(at, 1, unit)}, through an area of ${formatMeasure(capArea, 2, unit)}`,
        `Kept ${counted(pieces, ['piece'])}, with a volume of ${kept.join(' and ')}`,
        ...(gap > 0 ? [`Moved what is above by ${formatMeasure(gap, 1, unit)}`] : []),
      ];
    },
  }),
};
