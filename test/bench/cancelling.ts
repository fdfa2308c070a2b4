// How long each operation keeps the engine after it is cancelled, at moments spread over its run.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

import { isCancellation } from '../../extension/protocol/errors';
import { on } from '../support/engine';
import { scratchFolder } from '../support/files';
import { Bench } from './measure';
import { everyOperation } from './operations';
import { againstTarget, rounded, type Suite, table } from './suite';

const TARGET = 250;
/** In milliseconds after the start, until the operation finishes first. */
const MOMENTS = [1, 5, 15, 40, 100, 250, 600, 1500, 4000];

export const cancelling: Suite = async ({ backend, wanted }) => {
  const bench = new Bench(on(backend));
  const path = `${scratchFolder()}/mesh.obj`;
  const print = table(['cancelled, on large', 24], ['times', 6], ['longest ms', 11], ['target', 11]);
  const results = [];
  for (const { job, name, params } of everyOperation) {
    if (!wanted(job)) continue;
    const waits = [];
    for (const moment of MOMENTS) {
      bench.releaseAll();
      const subject = await bench.load('large');
      if (job === 'open' && waits.length === 0) await subject.run('save', { mesh: subject.mesh, path });
      const controller = new AbortController();
      const running = subject
        .run(name, { mesh: subject.mesh, ...params(subject, path) }, { signal: controller.signal })
        .catch((error) => assert.ok(isCancellation(error), error));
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
