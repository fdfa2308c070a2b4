import { realpathSync } from 'node:fs';
import path from 'node:path';
import { cmakeBuild } from './cmake';
import { condaEnvironment } from './conda';
import { root } from './shell';

/** The conda environment, and Emscripten's own folder in it. */
export function findEmscripten(): { prefix: string; home: string } {
  const prefix = condaEnvironment('emscripten', path.join(root, 'scripts/emscripten.yml'));
  if (!prefix) throw new Error('The WebAssembly build needs micromamba, mamba or conda on the PATH.');
  return { prefix, home: path.dirname(realpathSync(path.join(prefix, 'bin/emcc'))) };
}

/** Builds the portable addon into dist/wasm. The first link also builds Emscripten's libraries, for minutes. */
export function buildWasm(): void {
  const { prefix, home } = findEmscripten();
  cmakeBuild({
    tools: { cmake: path.join(prefix, 'bin/cmake'), ninja: path.join(prefix, 'bin/ninja') },
    folder: 'build/wasm',
    options: {
      CMAKE_TOOLCHAIN_FILE: path.join(home, 'cmake/Modules/Platform/Emscripten.cmake'),
      FAST_FLOAT_INCLUDE: path.join(prefix, 'include'),
    },
    destination: 'dist/wasm',
  });
}
