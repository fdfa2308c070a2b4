// npm run bench -- [SUITE...] [--backend cpu|cuda] [--only PATTERN] [--repeats N] [--json FILE]
import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';

import { engine } from '../support/engine';
import { alignment } from './alignment';
import { auto } from './auto';
import { cancelling } from './cancelling';
import { cliffs } from './cliffs';
import { gltf } from './gltf';
import { huge } from './huge';
import { kernels } from './kernels';
import { leaks } from './leaks';
import { memory } from './memory';
import { peers } from './peers';
import { pictures } from './pictures';
import { readers } from './readers';
import type { Suite } from './suite';

const SUITES: Record<string, Suite> = {
  kernels,
  peers,
  cliffs,
  auto,
  alignment,
  pictures,
  readers,
  gltf,
  huge,
  cancelling,
  memory,
  leaks,
};

const { values: options, positionals: named } = parseArgs({
  allowPositionals: true,
  options: {
    backend: { type: 'string', default: 'auto' },
    only: { type: 'string' },
    repeats: { type: 'string' },
    json: { type: 'string' },
  },
});

async function main() {
  if (!named.every((name) => name in SUITES))
    throw new Error(`The suites are ${Object.keys(SUITES).join(', ')}.`);
  const { backend, reason, threads, devices, device } = await engine.devices({
    backend: options.backend as never,
  });
  if (options.backend === 'cuda' && backend !== 'cuda') throw new Error(reason);
  const onGpu = backend === 'cuda';
  const hardware = { cpu: cpus()[0].model, threads, gpu: onGpu ? devices[device!].name : null };
  console.log(`${reason} (${hardware.cpu})`);

  const results: Record<string, object> = {};
  for (const name of named.length > 0 ? named : onGpu ? ['kernels'] : ['kernels', 'peers']) {
    console.log(`\n# ${name}`);
    results[name] = await SUITES[name]({
      backend,
      wanted: (row, byDefault = true) => (options.only ? new RegExp(options.only).test(row) : byDefault),
      repeats: options.repeats ? Number(options.repeats) : undefined,
    });
  }

  const json = JSON.stringify({ backend, hardware, ...results });
  if (options.json) writeFileSync(options.json, json);
  else console.log(`\n${json}`);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
