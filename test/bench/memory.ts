// Each operation's peak, against what the engine expects of it before it starts.
import { bytesPerTriangle } from '../../extension/engine/memory';
import { on } from '../support/engine';
import { Bench } from './measure';
import { everyOperation } from './operations';
import { rounded, type Suite, table } from './suite';

export const memory: Suite = async ({ backend, wanted }) => {
  const bench = new Bench(on(backend));
  const workload = backend === 'cuda' ? 'large' : 'closed';
  const print = table([`bytes a triangle, on ${workload}`, 28], ['measured', 9], ['expected', 9], ['ms', 7]);
  const results = [];
  for (const { job, name, params } of everyOperation) {
    if (!wanted(job) || name === 'open' || name === 'save') continue;
    const subject = await bench.load(workload);
    const { peakBytes, milliseconds } = await subject.run(name, {
      mesh: subject.mesh,
      ...params(subject, ''),
    });
    bench.releaseAll();
    const measured = peakBytes / (subject.arrays.corners.length / 3);
    print(job, rounded(measured), String(bytesPerTriangle(name, params(subject, ''))), rounded(milliseconds));
    results.push({ job, measured, milliseconds });
  }
  return results;
};
