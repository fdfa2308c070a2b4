import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { EngineError, toFailure } from '../protocol/errors';
import type { Addon } from './addon';
import { loadWasm } from './wasm';

const platform = `${process.platform}-${process.arch}`;

/** Beside the bundle that is running; from source, in the build's output. */
export const distFolder = existsSync(join(__dirname, 'cli.js')) ? __dirname : join(process.cwd(), 'dist');

/** The native addon, or why it does not run. */
function loadNative(): Addon | string {
  if (process.env.MESHLENS_ENGINE === 'wasm') return 'MESHLENS_ENGINE is set to wasm';
  const file = join(distFolder, 'native', 'meshlens.node');
  if (!existsSync(file) || process.platform !== 'linux')
    return `This package has no native engine for ${platform}`;
  try {
    const module = { exports: {} as Addon };
    process.dlopen(module, file);
    return module.exports;
  } catch (error) {
    const cause = toFailure(error).message.replaceAll(`${file}: `, '');
    return `The native engine needs linux-x64 with glibc 2.28 or later, and did not load on this ${platform} (${cause})`;
  }
}

function loadEither(): Addon {
  const native = loadNative();
  if (typeof native !== 'string') return native;
  try {
    return {
      ...loadWasm(join(distFolder, 'wasm', 'meshlens.cjs')),
      whyWasm: `${native}, so the WebAssembly engine runs, which has no CUDA.`,
    };
  } catch (error) {
    const [cause] = toFailure(error).message.split('\n');
    throw new EngineError('internal', `${native}, and the WebAssembly engine cannot start (${cause}).`);
  }
}

let loaded: Addon | undefined;

export const loadAddon = (): Addon => (loaded ??= loadEither());
