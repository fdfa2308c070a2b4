// Writes the .vsix for Linux, with CUDA code for every supported GPU; the universal .vsix; and the command
// line's tarball. All three hold the WebAssembly engine.
import { statSync } from 'node:fs';
import path from 'node:path';
import { buildJs } from './lib/build-js';
import { buildNative } from './lib/build-native';
import { buildWasm } from './lib/build-wasm';
import { main, root, run } from './lib/shell';
import { writeVsix } from './lib/vsix';

const sizeLimit = 30e6;

function report(file: string): void {
  const { size } = statSync(file);
  console.log(`${path.basename(file)} (${(size / 1e6).toFixed(1)} MB)`);
  if (size > sizeLimit) throw new Error(`That is over the limit of ${sizeLimit / 1e6} MB.`);
}

main(async () => {
  process.env.MESHLENS_INSTRUMENTS = 'OFF';
  const native = process.platform === 'linux';
  if (native) buildNative({ release: true });
  buildWasm();
  await buildJs({ release: true });
  run('npm', ['pack', '--ignore-scripts', '--loglevel=warn']);
  report(writeVsix(root, { universal: true }));
  if (native) report(writeVsix(root));
});
