// The engine that all tests in a process share, on each back end in turn.
import assert from 'node:assert/strict';

import { Engine } from '../../extension/engine/engine';
import type { Backend, RunOptions } from '../../extension/protocol/engine';
import type { MeshId } from '../../extension/protocol/mesh';
import type { OperationName, Params } from '../../extension/protocol/operations';
import { instruments } from './instruments';
import type { Shape } from './shapes';

export const engine = new Engine({ idleMilliseconds: 600_000, moreOperations: instruments });

/** The engine, bound to one back end. */
export function on(backend: Backend) {
  const run = <Name extends OperationName>(name: Name, params: Params<Name>, options: RunOptions = {}) =>
    engine.run(name, params, { backend, ...options });
  return {
    backend,
    run,
    open: async (path: string) => (await run('open', { path })).mesh.id,
    load: async (
      { points, faces }: Shape,
      Precision: typeof Float32Array | typeof Float64Array = Float64Array,
    ) => {
      const faceStarts = new Uint32Array(faces.length + 1);
      faces.forEach((face, i) => (faceStarts[i + 1] = faceStarts[i] + face.length));
      const params = {
        positions: new Precision(points.flat()),
        corners: new Uint32Array(faces.flat()),
        faceStarts,
      };
      return (await run('create', params)).mesh.id;
    },
    /** With `cut`, polygons come as their triangles. */
    shapeOf: async (mesh: MeshId, cut = true): Promise<Shape> => {
      const { positions, corners, faceStarts, triangles } = await run('arrays', { mesh });
      const faces =
        cut || faceStarts.length === 0
          ? triples(triangles)
          : Array.from(faceStarts.subarray(1), (end, face) => [...corners.subarray(faceStarts[face], end)]);
      return { points: triples(positions), faces };
    },
  };
}

export type Bound = ReturnType<typeof on>;

export function triples(values: ArrayLike<number>): [number, number, number][] {
  return Array.from({ length: values.length / 3 }, (_, i) => [
    values[3 * i],
    values[3 * i + 1],
    values[3 * i + 2],
  ]);
}

/** Skips the tests of a `describe` where there is no GPU, unless MESHLENS_REQUIRE_CUDA says there must be one. */
export function needsCuda() {
  before(async function () {
    const { backend, reason } = await engine.devices();
    if (backend === 'cuda') return;
    assert.ok(!process.env.MESHLENS_REQUIRE_CUDA, reason);
    this.skip();
  });
}

export function describeOnBackends(title: string, body: (bound: Bound) => void) {
  describe(`${title} [cpu]`, () => body(on('cpu')));
  describe(`${title} [cuda]`, () => {
    needsCuda();
    body(on('cuda'));
  });
}

/** For tests that CUDA and the CPU agree. */
export function describeAgreement(title: string, body: (cpu: Bound, cuda: Bound) => void) {
  describe(`${title} [cuda against cpu]`, () => {
    needsCuda();
    body(on('cpu'), on('cuda'));
  });
}
