import * as z from 'zod';
import { EngineError } from '../errors';
import { noUnit, parseLength, resolveLength } from '../length';
import { AXES, type Axis, type MeshInfo, sidesOf } from '../mesh';
import { defineOperation, opaque } from '../table/define';
import { flag, length, unit, valueOrFile } from '../table/options';
import { formatMeasure, unitNamed, UNITS, unitScale } from '../units';

const row = z.tuple([z.number(), z.number(), z.number(), z.number()]);
export const fourByFour = z.tuple([row, row, row, row]);

type Matrix = number[][];

const product = (a: Matrix, b: Matrix): Matrix =>
  a.map((line) => b.map((_, column) => line.reduce((sum, value, k) => sum + value * b[k][column], 0)));

const scaling = (factor: number): Matrix =>
  [factor, factor, factor, 1].map((value, i, all) => all.map((_, k) => (i === k ? value : 0)));

const determinant = ([[a, b, c], [d, e, f], [g, h, i]]: Matrix): number =>
  a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);

/** The quarter turn about the third axis that takes `from` onto `to`. */
function turn(from: Axis, to: Axis): Matrix {
  const [matrix, i, k] = [scaling(1), AXES.indexOf(from), AXES.indexOf(to)];
  if (i !== k) [matrix[i][i], matrix[k][k], matrix[k][i], matrix[i][k]] = [0, 0, 1, -1];
  return matrix;
}

/** JSON, alone or as the field `matrix` of a result, or rows of numbers as `numpy.savetxt` writes them. */
function readMatrix(text: string): unknown {
  if (/^\s*[[{]/.test(text)) {
    const json = JSON.parse(text) as { matrix?: unknown };
    return json.matrix ?? json;
  }
  const lines = text.split(/[\r\n]/).map((line) => line.replace(/#.*/, '').match(/[^\s,;]+/g) ?? []);
  const rows = lines.filter((words) => words.length > 0);
  const wrong = rows.find((words) => words.length !== 4 || words.some((word) => !Number.isFinite(+word)));
  if (!wrong && rows.length === 4) return rows.map((words) => words.map(Number));
  const cause = wrong ? `row ${rows.indexOf(wrong) + 1} is not four numbers` : `it has ${rows.length} rows`;
  throw new EngineError('input', `${cause}. A matrix is four rows of four numbers, with points for decimals`);
}

const affine = fourByFour
  .refine(
    (matrix) => matrix[3].join() === '0,0,0,1',
    'its last row must be 0 0 0 1, with moves in the last column',
  )
  .refine((matrix) => determinant(matrix) !== 0, 'it would flatten the mesh');

const options = z.strictObject({
  up: z
    .enum(AXES)
    .optional()
    .meta({ title: 'Up axis', description: 'Turn the mesh so that this axis is up.' }),
  fromUp: z.enum(AXES).optional().meta({
    title: 'Up axis now',
    description: 'The axis that is up now. By default that of the file or its format: z for STL, y for OBJ.',
  }),
  matrix: valueOrFile(affine, 'Then apply the four rows of four numbers in this file.', readMatrix),
  unit: unit().optional().meta({ title: 'Convert to', description: 'Convert to this unit.' }),
  scale: z
    .number()
    .positive()
    .optional()
    .meta({ title: 'Scale by', description: 'Multiply every coordinate by this.' }),
  height: length('positive')
    .optional()
    .meta({ title: 'Scale to height', description: 'Scale to be this tall.' }),
  normalize: z
    .enum(['cube', 'sphere'])
    .optional()
    .describe('Centre on zero, and fit a cube with sides of 1 or a sphere with a radius of 1.'),
  onPlate: flag().meta({
    title: 'On the plate',
    description: 'Move up or down until the lowest point is at zero.',
  }),
});

function prepare(given: z.output<typeof options>, source: MeshInfo): object {
  const { fromUp = source.up, up = fromUp, matrix = scaling(1), scale, height, normalize, onPlate } = given;
  if (typeof matrix === 'string') throw new EngineError('usage', `the matrix in ${matrix} has not been read`);

  // A height fixes the size whatever it was, so it can give a mesh its first unit.
  const heightUnit = height === undefined ? undefined : parseLength(height)?.unit;
  const sized = normalize !== undefined || (height !== undefined && heightUnit !== '%');
  const ownUnit = normalize ? null : (source.unit ?? (heightUnit === '%' ? null : heightUnit));
  const resultUnit = given.unit ?? ownUnit ?? null;
  const from = unitNamed(source.unit);
  if (given.unit && !from && !sized) throw noUnit(`it cannot be converted to ${UNITS[given.unit].symbol}`);
  const factor = given.unit && from ? unitScale(from, UNITS[given.unit]) : 1;

  const resolved = height && resolveLength(height, { bounds: source.bounds, unit: resultUnit });
  return {
    matrix: [scaling(factor), matrix, turn(fromUp, up)].reduce(product),
    height: resolved && heightUnit === '%' ? factor * Number(resolved) : resolved,
    unit: resultUnit,
    ...{ up, scale, normalize, onPlate },
  };
}

export const operations = {
  transform: defineOperation({
    title: 'Transform',
    summary: 'Turn the up axis, convert the unit, scale, or set on the plate.',
    inputs: ['mesh'],
    yields: 'mesh',
    worksOn: 'placement',
    options,
    alternatives: [{ of: ['scale', 'height', 'normalize'], optional: true }],
    prepare,
    result: z.object({
      mesh: opaque<MeshInfo>(),
      matrix: fourByFour.describe('Four rows of four, which take the input onto the result.'),
      up: z.enum(AXES).describe("The result's up axis."),
    }),
    tell: ({ mesh, up }) => {
      const sides = sidesOf(mesh.bounds).map((side) => formatMeasure(side, 1, mesh.unit));
      return [`Now ${sides.join(' × ')}, with ${up.toUpperCase()} up`];
    },
  }),
};
