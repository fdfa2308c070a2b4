// Fuzzes the native readers under AddressSanitizer and UBSan.
//   tsx test/fuzz/run.ts                        a short run with a fixed seed, for CI
//   tsx test/fuzz/run.ts --seconds 600 obj ply  that much processor time for each reader named
// Inputs that break a reader are left in build/fuzz, and `FUZZ_FORMAT=obj build/fuzz/fuzz_readers FILE` replays one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  cpSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { condaEnvironment } from '../../scripts/lib/conda';
import { main, root, run, which } from '../../scripts/lib/shell';
import { findToolchain } from '../../scripts/lib/toolchain';
import { SAMPLES } from '../io/samples';

/** The inputs of a short run. Those of simulations and scans are longer, and slower to read. */
const SHORT_RUNS: Record<string, number> = {
  stl: 15_000,
  obj: 15_000,
  ply: 15_000,
  off: 15_000,
  vtk: 3000,
  msh: 3000,
  csv: 2000,
  pcd: 2000,
  laz: 1000,
};
const ALSO_READS: Record<string, string[]> = { csv: ['xyz', 'pts'], laz: ['las'] };
const folder = path.join(root, 'build/fuzz');

function build() {
  const prefix = condaEnvironment('fuzz', path.join(__dirname, 'environment.yml'));
  const compiler = prefix ? path.join(prefix, 'bin/clang++') : which('clang++');
  if (!compiler)
    throw new Error('Fuzzing needs clang++ with libFuzzer, or micromamba, mamba or conda to install it.');
  const { cmake, ninja } = findToolchain();
  const settings = {
    CMAKE_CXX_COMPILER: compiler,
    CMAKE_MAKE_PROGRAM: ninja,
    CMAKE_PREFIX_PATH: prefix ?? '',
    CMAKE_BUILD_RPATH: prefix ? path.join(prefix, 'lib') : '',
  };
  const defines = Object.entries(settings).map(([name, value]) => `-D${name}=${value}`);
  run(cmake, ['-S', __dirname, '-B', folder, '-G', 'Ninja', '--log-level=WARNING', ...defines]);
  run(cmake, ['--build', folder, '--', '--quiet']);
}

/** A long run goes on from what earlier ones found. A short one starts from the samples alone, so that it repeats. */
function corpusFor(format: string, long: boolean) {
  const corpus = path.join(folder, `${format}-${long ? 'corpus' : 'short'}`);
  if (!long) rmSync(corpus, { recursive: true, force: true });
  mkdirSync(corpus, { recursive: true });
  const extensions = [format, ...(ALSO_READS[format] ?? [])];
  const isOfFormat = (name: string) => extensions.some((end) => name.toLowerCase().endsWith(`.${end}`));
  for (const cases of ['test/cases', 'test/cases/simulation', 'test/cases/scans'].map((name) =>
    path.join(root, name),
  )) {
    for (const name of readdirSync(cases).filter(isOfFormat))
      cpSync(path.join(cases, name), path.join(corpus, name));
  }
  for (const [name, content] of Object.entries(SAMPLES)) {
    if (isOfFormat(name)) writeFileSync(path.join(corpus, name), content);
  }
  return corpus;
}

async function fuzz(format: string, seconds?: string) {
  const log = path.join(folder, `${format}.log`);
  const flags = {
    dict: path.join(__dirname, 'words.dict'),
    artifact_prefix: path.join(folder, `${format}-`),
    // A Gmsh file that is cut short is refused before its cells are looked at.
    max_len: format === 'msh' ? 12_288 : 4096,
    // No input this small has a reason to ask for more, whatever counts it declares. But a byte of LAZ may hold
    // 2,048 points.
    malloc_limit_mb: format === 'laz' ? 256 : 16,
    timeout: 120,
    print_final_stats: 1,
    ...(seconds ? {} : { seed: 1, runs: SHORT_RUNS[format] }),
  };
  const args = [
    corpusFor(format, Boolean(seconds)),
    ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`),
  ];
  const output = openSync(log, 'w');
  const env = {
    ...process.env,
    FUZZ_FORMAT: format,
    FUZZ_CPU_SECONDS: seconds,
    UBSAN_OPTIONS: 'print_stacktrace=1',
  };
  const [status] = await once(
    spawn(path.join(folder, 'fuzz_readers'), args, { env, stdio: ['ignore', output, output] }),
    'exit',
  );
  closeSync(output);

  const text = readFileSync(log, 'utf8');
  if (status !== 0) {
    process.exitCode = 1;
    return console.error(`FAIL  ${format}\n${text.split('\n').slice(-60).join('\n')}`);
  }
  const last = (label: string) => [...text.matchAll(new RegExp(`${label}: +(\\d+)`, 'g'))].at(-1)?.[1];
  const time = seconds ? `, ${last('cpu_seconds')} s of processor time` : '';
  console.log(`ok    ${format}: ${last('executed_units')} inputs, ${last('cov')} edges${time}`);
}

main(async (args) => {
  const { values, positionals } = parseArgs({
    args,
    options: { seconds: { type: 'string' } },
    allowPositionals: true,
  });
  build();
  const waiting = positionals.length > 0 ? positionals : Object.keys(SHORT_RUNS);
  const work = async () => {
    while (waiting.length > 0) await fuzz(waiting.shift()!, values.seconds);
  };
  await work();
});
