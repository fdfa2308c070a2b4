// Emscripten libraries that are shipped as their makers built them, each in a folder of dist/libraries with its
// licence, so that users can replace one.
import { readFile } from 'node:fs/promises';
import Module from 'node:module';
import { basename, join } from 'node:path';

/** The files of each npm package, its loader and its WebAssembly first. */
export const LIBRARIES = {
  'occt-import-js': [
    'dist/occt-import-js.js',
    'dist/occt-import-js.wasm',
    'dist/license.occt-import-js.txt',
    'dist/license.occt.txt',
  ],
};

export interface CompiledLibrary {
  loader: string;
  code: WebAssembly.Module;
}

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** In the engine's thread, which keeps the code: compiling takes longer than reading most files. */
export async function compileLibrary(folder: string, name: keyof typeof LIBRARIES): Promise<CompiledLibrary> {
  const [loader, binary] = LIBRARIES[name].map((file) => join(folder, 'libraries', name, basename(file)));
  if (!compiled.has(name)) compiled.set(name, WebAssembly.compile(await readFile(binary)));
  return { loader, code: await compiled.get(name)! };
}

/** In a task, with memory of its own. `settings` are those of an Emscripten module. */
export function loadLibrary<Library>({ loader, code }: CompiledLibrary, settings: object): Promise<Library> {
  const instantiateWasm = (imports: WebAssembly.Imports, receive: (...made: object[]) => void) => {
    void WebAssembly.instantiate(code, imports).then((instance) => receive(instance, code));
    return {};
  };
  const start = Module.createRequire(loader)(loader) as (settings: object) => Promise<Library>;
  return start({ ...settings, instantiateWasm });
}
