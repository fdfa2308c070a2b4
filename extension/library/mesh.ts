import path from 'node:path';
import { types } from 'node:util';
import * as z from 'zod';
import { EngineClient } from '../engine/client';
import type { ComputeOptions, MeshEngine, RunOptions } from '../protocol/engine';
import { at } from '../protocol/errors';
import { AXES, type MeshId } from '../protocol/mesh';
import type { StepName } from '../protocol/steps';
import { checkOptions } from '../protocol/table/check';
import { publicOptionsOf, withoutFlags } from '../protocol/table/fields';
import { jsonOf } from '../protocol/table/figures';
import { box, choice, count, tessellation, unit } from '../protocol/table/options';
import { arraysFrom, misuse, optionsFrom, pathFrom } from './arguments';
import { publicError } from './errors';
import { type Held, type Method, METHODS } from './methods';

export const openOptions = z.strictObject({
  assumeUnit: unit().optional().describe('The unit of arrays, and of a file whose format has none.'),
  tessellation: tessellation(),
  backend: choice(['auto', 'cuda', 'cpu']).describe(
    'Where to compute, for this mesh and those made from it.',
  ),
  device: count().optional().describe('The GPU to use. By default, the one with the most free memory.'),
  memoryLimit: z.int().positive().optional().describe('The bytes that work done in chunks may use.'),
});

export const meshInfo = z.object({
  vertices: count().describe('As the file lists them, so three a triangle in STL.'),
  faces: count().describe('None in a point cloud.'),
  triangles: count().describe('An n-gon counts n − 2.'),
  bounds: box().describe('The least and the greatest coordinates.'),
  unit: z.string().nullable().describe('Such as `millimeter`. Null where the format has none.'),
  up: z.enum(AXES).describe("Its file's up axis, or its format's usual one, until `transform` turns it."),
  parts: z.array(z.string()).describe('Their names, where the file has them.'),
  materials: z.array(z.string()).describe('Their names.'),
});

// In a process of its own, which starts with the first call: neither a crash nor a CUDA fault reaches the caller's.
const engine = new EngineClient({ script: path.join(__dirname, '..', 'engine.js') });

const forgotten = new FinalizationRegistry<MeshId>((id) => engine.release(id));

interface State extends Held {
  compute: ComputeOptions;
}

const states = new WeakMap<object, State>();

const stateOf = (mesh: unknown): State => states.get(mesh as object) ?? misuse('needs a mesh from open()');

/** Its other methods come from METHODS. */
class Mesh {
  readonly info: object;

  constructor(
    state: State,
    readonly warnings: string[],
    readonly result?: object,
  ) {
    this.info = structuredClone(jsonOf(meshInfo, state.info));
    states.set(this, state);
    forgotten.register(this, state.info.id);
  }

  async close(): Promise<void> {
    engine.release(stateOf(this).info.id);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/** The declared fields alone. An array arrives as a view of a whole message, and gets a buffer of its own. */
function publicResult(schema: z.ZodObject, outcome: Record<string, unknown>): object {
  const arrays = Object.keys(schema.shape).flatMap((name) => {
    const value = outcome[name];
    return types.isTypedArray(value) ? [[name, value.slice()]] : [];
  });
  const fields = Object.entries(jsonOf(schema, outcome)).filter(([, value]) => value !== undefined);
  return Object.fromEntries([...fields, ...arrays]);
}

/** Does a call's work with its options checked, and fails only with a MeshLensError. */
async function withOptions<T>(
  name: string,
  definition: Pick<Method, 'options' | 'alternatives'>,
  given: unknown,
  work: (options: Record<string, unknown>, control: RunOptions) => Promise<T>,
): Promise<T> {
  try {
    const [options, control] = at(name, () => optionsFrom(given));
    at(name, () => checkOptions({ ...definition, options: publicOptionsOf(definition) }, options));
    return await work(options, control);
  } catch (error) {
    throw publicError(error, (given as RunOptions | undefined)?.signal);
  }
}

function callMethod(mesh: Mesh, name: string, method: Method, args: unknown[]): Promise<object> {
  const [first, given] = method.argument ? args : [undefined, ...args];
  return withOptions(name, method, given, async (options, control) => {
    const state = at(name, () => stateOf(mesh));
    const argument = method.argument?.[1] === 'Mesh' ? at(name, () => stateOf(first)).info.id : first;
    const run: MeshEngine['run'] = (query, params) =>
      engine.run(query, params, { ...state.compute, ...control });
    const outcome = await at(`${state.name}, ${name}`, () =>
      method.perform({ ...state, run, argument, options }),
    );
    const result = publicResult(method.result, outcome);
    const warnings = outcome.warnings.map(withoutFlags);
    if (method.yields === 'figures') return { ...result, warnings };
    const steps = [...state.steps, { operation: name as StepName, options }];
    return new Mesh({ ...state, info: outcome.mesh!, steps }, warnings, result);
  });
}

for (const [name, method] of Object.entries(METHODS)) {
  function value(this: Mesh, ...args: unknown[]) {
    return callMethod(this, name, method, args);
  }
  Object.defineProperty(Mesh.prototype, name, { value, writable: true, configurable: true });
}

export function open(source: unknown, given?: unknown): Promise<Mesh> {
  return withOptions('open', { options: openOptions }, given, async (options, control) => {
    const { assumeUnit, ...compute } = openOptions.parse(options);
    const running = { ...compute, ...control };
    const isArrays =
      source !== null && typeof source === 'object' && !(source instanceof URL || Symbol.iterator in source);
    const file = isArrays
      ? undefined
      : at('open', () => pathFrom(source, 'a path, a file: URL, or { positions, triangles }'));
    const name = file === undefined ? 'arrays' : typeof source === 'string' ? source : file;
    const { mesh, warnings } = await at(name, () =>
      file === undefined
        ? engine.run(
            'fromData',
            { data: { ...arraysFrom({ ...Object(source) }), unit: assumeUnit ?? null } },
            running,
          )
        : engine.run('open', { path: file, assumeUnit }, running),
    );
    return new Mesh({ name, info: mesh, steps: [], assumeUnit, compute }, warnings);
  });
}
