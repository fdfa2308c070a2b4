// Awkward shapes at two sizes, plain and changed. `--only` sees "NAME, VARIANT, SIZE".
import { type Bound, engine, on } from '../support/engine';
import type { Cliff } from './cliff';
import { CROWD_CLIFFS } from './crowd-cliffs';
import { SLIVER_CLIFFS } from './sliver-cliffs';
import { againstTarget, rounded, type Suite, table } from './suite';

const CLIFFS = [...SLIVER_CLIFFS, ...CROWD_CLIFFS];

/** How many times as long ten times the size may take, and a variant. */
const [MOST_GROWTH, MOST_CHANGE] = [15, 3];

/** The least of some runs: the processor's seconds on the CPU, which hold under load, and the clock's on a GPU. */
async function secondsOf(bound: Bound, cliff: Cliff, variant: string, size: number, repeats: number) {
  const plain = cliff.make(size);
  const shape = cliff.variants?.[variant]?.(plain) ?? plain;
  let least = Infinity;
  for (let i = 0; i < repeats; i++) {
    const mesh = await (cliff.open?.(bound, shape) ?? bound.load(shape, cliff.precision ?? Float32Array));
    const subject = { ...bound, mesh, shape, size, variant };
    const before = process.cpuUsage();
    const outcome = await cliff.run(subject);
    const { user, system } = process.cpuUsage(before);
    least = Math.min(least, bound.backend === 'cuda' ? outcome.milliseconds / 1e3 : (user + system) / 1e6);
    if (i === 0) await cliff.check(outcome, subject);
    engine.release(mesh);
  }
  return least;
}

export const cliffs: Suite = async ({ backend, wanted, repeats = 2 }) => {
  const print = table(
    ['job', 48],
    ['size', 7],
    ['seconds', 8],
    ['to smaller', 10],
    ['', 9],
    ['to plain', 8],
    ['', 8],
  );
  const against = (ratio: number, most: number) =>
    ratio ? [rounded(ratio), againstTarget(ratio, most)] : ['', ''];
  const results: { job: string; variant: string; size: number; seconds: number }[] = [];
  for (const cliff of CLIFFS) {
    const job = cliff.name;
    const earlier = (variant: string, size: number) =>
      results.find((row) => row.job === job && row.variant === variant && row.size === size)?.seconds ?? NaN;
    for (const variant of ['plain', ...Object.keys(cliff.variants ?? {})]) {
      for (const size of [cliff.size, 10 * cliff.size]) {
        if (!wanted(`${job}, ${variant}, ${size}`)) continue;
        try {
          const seconds = await secondsOf(on(backend), cliff, variant, size, repeats);
          print(
            `${job}, ${variant}`,
            String(size),
            rounded(seconds),
            ...against(seconds / earlier(variant, size / 10), MOST_GROWTH),
            ...against(seconds / earlier('plain', size), MOST_CHANGE),
          );
          results.push({ job, variant, size, seconds });
        } catch (error) {
          console.log(`${job}, ${variant}, ${size}: FAILED: ${(error as Error).message}`);
          process.exitCode = 1;
        }
      }
    }
  }
  return results;
};
