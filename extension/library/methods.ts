// A mesh's methods: one for each operation in the table, and a few that move files and arrays. The checks of their
// arguments and their declarations both follow from this.
import * as z from 'zod';
import { makeReady, savingAfter } from '../engine/steps';
import type { MeshEngine } from '../protocol/engine';
import { at } from '../protocol/errors';
import type { MeshInfo } from '../protocol/mesh';
import { OPERATIONS, type Params } from '../protocol/operations';
import { type FindingKind, place } from '../protocol/operations/inspect';
import { fieldOptions } from '../protocol/operations/winding';
import { type Step, type StepName, warnOfGltfAxis, warnOfLyingDown } from '../protocol/steps';
import { noOptions, type Operation, typedArray } from '../protocol/table/define';
import { choice, count } from '../protocol/table/options';
import { findingFields, withVerdict } from '../protocol/verdict';
import { coordinatesFrom, pathFrom } from './arguments';

/** A mesh in the engine, and how it came to be. */
export interface Held {
  /** What messages call the mesh: its file, where it has one. */
  name: string;
  info: MeshInfo;
  steps: { operation: StepName; options: object }[];
  assumeUnit?: string;
}

export interface Call extends Held {
  run: MeshEngine['run'];
  /** The argument before the options. A second mesh is its id. */
  argument: unknown;
  options: Record<string, unknown>;
}

export interface Method extends Pick<
  Operation,
  'summary' | 'options' | 'alternatives' | 'result' | 'yields'
> {
  /** As it is declared. */
  argument?: [name: string, type: string];
  perform(call: Call): Promise<{ warnings: string[]; mesh?: MeshInfo }>;
}

function methodOf(operation: StepName, definition: Operation): Method {
  const takesOther = definition.inputs.includes('other');
  return {
    ...definition,
    argument: takesOther ? ['other', 'Mesh'] : undefined,
    async perform({ run, info, argument, options }) {
      const ready = await makeReady({ operation, ...options } as Step, { folder: '.' });
      const meshes = { mesh: info.id, ...(takesOther && { other: argument }) };
      return run(operation, { ...ready.options, ...meshes } as Params<StepName>);
    },
  };
}

const inspect: Method = {
  summary: 'Count, measure, and find defects. `findings` tells where they are.',
  yields: 'figures',
  options: noOptions,
  result: findingFields,
  async perform({ run, info }) {
    const { inspection, warnings } = await run('inspect', { mesh: info.id });
    return { ...withVerdict(inspection), warnings };
  },
};

const findings: Method = {
  summary: 'List the places of one kind of defect, or the components, largest first.',
  yields: 'figures',
  argument: ['kind', 'FindingKind'],
  options: z.strictObject({
    first: count().default(0).describe('How many places to skip.'),
    count: count().max(1000).default(50).describe('The most to list.'),
  }),
  result: z.object({
    total: count().describe('How many places of this kind there are.'),
    places: z.array(place).describe('Each is findings that touch, such as one hole.'),
  }),
  perform: ({ run, info, argument, options }) =>
    run('findings', { ...options, mesh: info.id, kind: argument as FindingKind }),
};

const winding: Method = {
  summary: 'Compute generalized winding numbers, 1 inside and 0 outside, at points of three numbers each.',
  yields: 'figures',
  argument: ['points', 'ArrayLike<number>'],
  options: fieldOptions,
  result: z.object({
    values: typedArray('Float32Array', 'One for each point.'),
    exact: z.boolean().describe('False where far parts were approximated.'),
  }),
  async perform({ run, info, argument, options }) {
    const points = coordinatesFrom('points', argument);
    const { layer, ...rest } = await run('windingAtPoints', { ...options, mesh: info.id, points });
    return { ...rest, values: layer.values };
  },
};

const arrays: Method = {
  summary: 'Copy the mesh into typed arrays, which `open` takes too.',
  yields: 'figures',
  options: z.strictObject({
    layout: choice(['own', 'welded', 'split']).describe(
      "`own` has the file's vertices, which in STL are three a triangle. `welded` has one for each position, and no attributes. `split` has a vertex for each side of a seam, so that normals, colours and UVs are all on vertices.",
    ),
  }),
  result: z.object({
    positions: z.custom().meta({
      array: 'Float32Array | Float64Array',
      description: "x, y and z of each vertex, in the mesh's own precision.",
    }),
    triangles: typedArray('Uint32Array', 'Three vertices for each, from 0. Polygons are cut into triangles.'),
    attributes: z
      .record(z.string(), z.custom().meta({ array: 'Float32Array' }))
      .describe(
        "Values on the vertices: `normal`, `color`, `uv`, and the file's own. Each vertex has equally many.",
      ),
  }),
  async perform({ run, info: { id: mesh }, options }) {
    const { data, warnings } = await run('toData', { ...options, mesh });
    const hasPolygons =
      data.faceStarts.length > 0 && data.corners.length !== 3 * (data.faceStarts.length - 1);
    const triangles = hasPolygons ? (await run('arrays', { mesh })).triangles : data.corners;
    const onVertices = data.attributes.filter(({ domain }) => domain === 'vertex');
    const attributes = Object.fromEntries(onVertices.map(({ name, values }) => [name, values.slice()]));
    return { positions: data.positions, triangles, attributes, warnings };
  },
};

const save: Method = {
  summary:
    'Write the format that the name ends in, at the real size where the unit is known. An existing file is replaced, whole or not at all.',
  yields: 'figures',
  argument: ['path', 'string | URL'],
  options: OPERATIONS.save.options.pick({ text: true }),
  result: z.object({
    files: z.array(z.string()).describe("The mesh's file, and then any side files, such as textures."),
  }),
  async perform({ run, name, info, steps, assumeUnit, argument, options }) {
    const path = pathFrom(argument);
    const params = { ...options, ...savingAfter(steps, assumeUnit), mesh: info.id, path };
    const { files, warnings } = await at(path, () => run('save', params));
    const stepOptions = steps.map((step) => step.options);
    const onItsSide = [...warnOfLyingDown(stepOptions, info, path), ...warnOfGltfAxis(name, info, path)];
    return { files, warnings: [...warnings, ...onItsSide] };
  },
};

const fromTable = Object.entries(OPERATIONS).flatMap(([name, definition]): [string, Method][] =>
  'yields' in definition ? [[name, methodOf(name as StepName, definition)]] : [],
);

export const METHODS: Record<string, Method> = {
  inspect,
  findings,
  ...Object.fromEntries(fromTable),
  winding,
  arrays,
  save,
};
