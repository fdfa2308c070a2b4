// Runs tests on another platform's Node, with the WebAssembly engine that is in dist/.
//   test-port.ts wine|arm [FILE OR FOLDER...] [--grep PATTERN] [--invert] [--bail] [--reporter NAME]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { TEST_OPTIONS } from './lib/run-bundled-tests';
import { filesUnder, main, root } from './lib/shell';
import { stageTests } from './lib/stage-tests';
import { arm } from './ports/arm';
import type { Port } from './ports/port';
import { wine } from './ports/wine';

const ports: Record<string, () => Port> = { wine, arm };

/** Shows the output by way of a file, since Node under wine cannot write to a Linux pipe. */
async function runShowing([program, ...args]: string[], cwd: string, env: NodeJS.ProcessEnv, log: string) {
  const descriptor = openSync(log, 'w');
  const child = spawn(program, args, { cwd, env, stdio: ['ignore', descriptor, descriptor] });
  closeSync(descriptor);
  let shown = 0;
  const show = () => {
    const bytes = readFileSync(log);
    process.stdout.write(bytes.subarray(shown));
    shown = bytes.length;
  };
  const timer = setInterval(show, 500);
  const [status] = await once(child, 'exit').finally(() => clearInterval(timer));
  show();
  return status ?? 1;
}

main(async ([name, ...args]) => {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: TEST_OPTIONS });
  if (!existsSync(path.join(root, 'dist/wasm'))) throw new Error('Run `npm run build:wasm` first.');
  const { command, env, usual } = ports[name]();
  const files = (positionals.length > 0 ? positionals : usual).flatMap((entry) =>
    statSync(entry).isDirectory() ? filesUnder([entry], /\.test\.ts$/) : entry,
  );

  // Named as a user's folder may be.
  const stage = path.join(root, 'build/ports', `Zoë ${name}`);
  await stageTests(
    stage,
    files.map((file) => path.relative(root, file)),
  );
  rmSync(path.join(stage, 'dist/native'), { recursive: true, force: true });

  const flags = Object.entries(values).map(
    ([flag, value]) => `--${flag}${value === true ? '' : `=${value}`}`,
  );
  // The public models take long, so they are used only where they are asked for.
  const meshes = path.resolve(process.env.MESHLENS_MESHES ?? path.join(stage, 'no-meshes'));
  process.exitCode = await runShowing(
    [...command, 'dist/tests.js', '--no-timeouts', ...flags],
    stage,
    // Relative, so that it holds whatever the platform calls the root.
    { ...env, MESHLENS_ENGINE: 'wasm', MESHLENS_MESHES: path.relative(stage, meshes) },
    path.join(root, `build/ports/${name}.log`),
  );
});
