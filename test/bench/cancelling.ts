// How long each operation keeps the engine after it is cancelled, at moments spread over its run.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

import type { RunOptions } from '../../extension/protocol/engine';
import { isCancellation } from '../../extension/protocol/errors';
import { on } from '../support/engine';
import { scratchFolder } from '../support/files';
import { Bench } from './measure';
import type { Subject } from './row';
import { againstTarget, rounded, type Suite, table } from './suite';

const TARGET = 250;
/** In milliseconds after the start, until the operation finishes first. */
const MOMENTS = [1, 5, 15, 40, 100, 250, 600, 1500, 4000];

type Start = (subject: Subject, options: RunOptions) => Promise<unknown>;

const onMesh =
  (name: string, params: object = {}): Start =>
  ({ run, mesh }, options) =>
    run(name as 'inspect', { mesh, ...params }, options);

function operations(folder: string): Record<string, Start> {
  const path = `${folder}/mesh.obj`;
  return {
    normals: onMesh('normals'),
    'winding grid': onMesh('windingOnGrid', { size: [512, 512, 512] }),
    'signed distance': onMesh('windingOnGrid', { size: [256, 256, 256], signedDistance: true }),
    simplify: onMesh('simplify', { ratio: 0.01 }),
    'simplify to an error': (subject, options) =>
      onMesh('simplify', { maxError: (subject.bounds.max[0] - subject.bounds.min[0]) / 1000 })(
        subject,
        options,
      ),
    enhance: onMesh('enhance'),
    inspect: onMesh('inspect'),
    repair: onMesh('repair'),
    rebuild: onMesh('rebuild', { resolution: 512 }),
    thickness: onMesh('map', { kind: 'thickness' }),
    compare: (subject, options) => onMesh('compare', { other: subject.mesh })(subject, options),
    display: onMesh('display', { budget: 2e6 }),
    save: onMesh('save', { path }),
    open: ({ run }, options) => run('open', { path }, options),
  };
}

export const cancelling: Suite = async ({ backend, wanted }) => {
  const bench = new Bench(on(backend));
  const folder = scratchFolder();
  const print = table(['cancelled, on large', 24], ['times', 6], ['longest ms', 11], ['target', 11]);
  const results = [];
  for (const [job, start] of Object.entries(operations(folder))) {
    if (!wanted(job)) continue;
    const waits = [];
    for (const moment of MOMENTS) {
      bench.releaseAll();
      const subject = await bench.load('large');
      if (job === 'open' && waits.length === 0) await operations(folder).save(subject, {});
      const controller = new AbortController();
      const running = start(subject, { signal: controller.signal }).catch((error) =>
        assert.ok(isCancellation(error), error),
      );
      if (await Promise.race([running.then(() => true), sleep(moment, false)])) break;
      const cancelledAt = performance.now();
      controller.abort();
      await running;
      // Kernels that were already launched hold up the next job, so it is that one's end that counts.
      await subject.run('requireMemory', { bytes: 0 });
      waits.push(performance.now() - cancelledAt);
    }
    const longest = Math.max(...waits);
    print(job, String(waits.length), rounded(longest), againstTarget(longest, TARGET));
    results.push({ job, waits });
  }
  bench.releaseAll();
  return results;
};
