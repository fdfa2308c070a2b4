// Pictures of a million triangles, each on a mesh with nothing cached.
import assert from 'node:assert/strict';
import { PNG } from 'pngjs';
import { on } from '../support/engine';
import { Bench, median } from './measure';
import { againstTarget, rounded, type Suite, table } from './suite';

/** The target is in milliseconds, on two cores. */
const PICTURES = [
  { view: 'shaded', target: 500 },
  { view: 'shaded', unwelded: true, target: 500 },
  { view: 'normals' },
  { view: 'section' },
  { view: 'findings' },
  { view: 'thickness' },
] as const;

export const pictures: Suite = async ({ backend, wanted, repeats = 5 }) => {
  const bench = new Bench(on(backend));
  const print = table(['512² of closed', 20], ['whole', 7], ['processor', 9], ['target', 10], ['covered', 7]);
  const results = [];
  for (const { view, unwelded, target } of PICTURES) {
    const job = view + (unwelded ? ', unwelded' : '');
    if (!wanted(job)) continue;
    const [wall, processor] = [[], []];
    let covered;
    for (let i = 0; i < repeats; i++) {
      const { run, mesh } = await bench.load('closed', unwelded);
      const before = process.cpuUsage();
      const { png, milliseconds } = await run('render', { mesh, view, size: '512x512' });
      const { user, system } = process.cpuUsage(before);
      wall.push(milliseconds);
      processor.push((user + system) / 1000);
      const { data } = PNG.sync.read(Buffer.from(png));
      covered = data.filter((level, k) => k % 4 < 3 && level > 90).length / (0.75 * data.length);
      assert.ok(covered > 0.1 && covered < 0.5, `the head covers ${covered} of the picture`);
      bench.releaseAll();
    }
    const result = { job, whole: median(wall), processor: median(processor) };
    print(
      job,
      rounded(result.whole),
      rounded(result.processor),
      againstTarget(result.whole, target),
      covered.toFixed(2),
    );
    results.push(result);
  }
  return results;
};
