// Emscripten libraries that are shipped as their makers built them, each in a folder of dist/libraries with its
// licence, so that users can replace one.
import Module from 'node:module';
import { basename, join } from 'node:path';
import { workerData } from 'node:worker_threads';
import type { TaskRequest } from './messages';

/** The files of each npm package, its loader first. */
export const LIBRARIES = {
  'occt-import-js': [
    'dist/occt-import-js.js',
    'dist/occt-import-js.wasm',
    'dist/license.occt-import-js.txt',
    'dist/license.occt.txt',
  ],
};

/** For tasks. `settings` are those of an Emscripten module. */
export function loadLibrary<Library>(name: keyof typeof LIBRARIES, settings: object = {}): Promise<Library> {
  const file = join((workerData as TaskRequest).libraries, name, basename(LIBRARIES[name][0]));
  return (Module.createRequire(file)(file) as (settings: object) => Promise<Library>)(settings);
}
