// Writes the .vsix for Linux, with CUDA code for every supported GPU; the universal .vsix; and the command
// line's tarball. All three hold the WebAssembly engine.
import { statSync } from 'node:fs';
import path from 'node:path';
import { buildJs } from './lib/build-js';
import { buildNative } from './lib/build-native';
import { buildWasm } from './lib/build-wasm';
import { excessNeeds } from './lib/linkage';
import { filesUnder, main, output, root, run } from './lib/shell';
import { findToolchain } from './lib/toolchain';
import { writeVsix } from './lib/vsix';

const sizeLimit = 20e6;

/** Strips the addon and oneTBB, and checks that they load wherever VS Code runs. */
function finishNative(): void {
  const { binutilsPrefix } = findToolchain();
  const files = filesUnder(['dist/native'], /./);
  run(`${binutilsPrefix}strip`, ['--strip-unneeded', ...files]);
  const headers = output(`${binutilsPrefix}objdump`, ['-p', ...files]);
  if (!headers) throw new Error('objdump failed');
  const excess = excessNeeds(headers);
  if (excess.length > 0)
    throw new Error(
      `The addon needs ${excess.join(', ')}, which users may lack. Build it with environment.yml.`,
    );
}

function report(file: string): void {
  const { size } = statSync(file);
  console.log(`${path.basename(file)} (${(size / 1e6).toFixed(1)} MB)`);
  if (size > sizeLimit) throw new Error(`That is over the limit of ${sizeLimit / 1e6} MB.`);
}

main(async () => {
  const native = process.platform === 'linux';
  if (native) {
    buildNative({ release: true });
    finishNative();
  }
  buildWasm();
  await buildJs({ release: true });
  run('npm', ['pack', '--ignore-scripts', '--loglevel=warn']);
  report(writeVsix(root, { universal: true }));
  if (native) report(writeVsix(root));
});
