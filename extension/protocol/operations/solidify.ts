import * as z from 'zod';
import type { MeshInfo } from '../mesh';
import { defineOperation, opaque } from '../table/define';
import { choice, count, length } from '../table/options';
import { formatMeasure, unitNamed, UNITS, unitScale } from '../units';
import { counted } from '../words';
import type { Highlight } from './inspect';
import { deviationResult, fillOption } from './repair';

const solidOptions = {
  thickness: length('positive')
    .default('0.5%')
    .describe('The thickness given to sheets that enclose nothing.'),
  fill: fillOption(),
  precision: choice(['auto', 'single', 'double']).describe(
    'The numbers in which the result is sound. Auto is single, which every format holds, unless the mesh needs double.',
  ),
  /** Of mending what rounding broke, before a part is rebuilt on a grid. Real files take up to three. */
  rounds: count().max(16).default(12),
};

export const precisionResult = () =>
  z.enum(['single', 'double']).describe('With `double`, the result may not be sound as STL or glTF.');

const solidResult = z.object({
  mesh: opaque<MeshInfo>(),
  changed: z.boolean().describe('False where the mesh was sound already, and every face is as it was.'),
  precision: precisionResult(),
  rebuiltParts: count().describe('Parts that could not be made sound exactly, and were rebuilt on a grid.'),
  thickenedSheets: count().describe('Sheets that enclosed nothing, and were given a thickness.'),
  thickness: z.number().describe('That thickness.'),
  subtractedParts: count()
    .optional()
    .describe("For a slicer's project that has some: the negative parts that were cut out."),
  counts: z
    .object({ cut: count(), added: count(), flipped: count(), removed: count() })
    .describe(
      "Triangles of the result that are pieces of the input's, new or turned over, and of the input that are gone.",
    ),
  /** Triangles to draw over the result. */
  preview: opaque<{ cut: Highlight; added: Highlight; removed: Highlight }>(),
});

function tell({
  mesh,
  changed,
  counts,
  thickenedSheets,
  thickness,
  rebuiltParts,
  subtractedParts = 0,
}: z.output<typeof solidResult>) {
  if (!changed) return ['Nothing was changed: it is a solid already'];
  const sentences: [number, string][] = [
    [subtractedParts, `Cut out ${counted(subtractedParts, ['negative part'])}`],
    [
      thickenedSheets,
      `Thickened ${counted(thickenedSheets, ['sheet'])} to ${formatMeasure(thickness, 1, mesh.unit)}`,
    ],
    [counts.added, `Added ${counted(counts.added, ['triangle'])}`],
    [counts.cut, `Cut faces into ${counted(counts.cut, ['piece'])}`],
    [counts.flipped, `Turned over ${counted(counts.flipped, ['triangle'])}`],
    [counts.removed, `Removed ${counted(counts.removed, ['triangle'])}`],
    [rebuiltParts, `Rebuilt ${counted(rebuiltParts, ['part'])} on a grid`],
  ];
  const told = sentences.filter(([times]) => times > 0).map(([, sentence]) => sentence);
  return told.length > 0 ? told : ['Kept every face whole'];
}

/** For each unit that a second mesh may have, what brings it to the first one's. */
function scalesTo({ unit }: MeshInfo): Record<string, number> {
  const target = unitNamed(unit);
  return Object.fromEntries(
    Object.entries(UNITS).map(([name, own]) => [name, target ? unitScale(own, target) : 1]),
  );
}

export const operations = {
  solidify: defineOperation({
    title: 'Make solid',
    summary: 'Close the mesh, cut it exactly where it crosses itself, and drop what is inside.',
    inputs: ['mesh'],
    yields: 'mesh',
    mends: true,
    makesSolid: true,
    options: z.strictObject({
      ...solidOptions,
      maxDeviation: length().optional().describe('Fail if the outer surface would move by more than this.'),
    }),
    result: solidResult.extend({ deviation: deviationResult() }),
    tell,
  }),

  boolean: defineOperation({
    title: 'Boolean',
    summary: 'Join two meshes, take the second from the first, or keep what they share.',
    inputs: ['mesh', 'other'],
    yields: 'mesh',
    mends: true,
    makesSolid: true,
    options: z.strictObject({
      kind: choice(['union', 'difference', 'intersection']).meta({
        positional: true,
        description: 'What to keep.',
      }),
      ...solidOptions,
    }),
    prepare: (options, source) => ({ ...options, scales: scalesTo(source) }),
    result: solidResult,
    tell,
  }),
};
