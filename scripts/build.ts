// Builds the named parts (native, wasm, js), or those that this machine runs.
// With --minify, the bundles are as users get them.
import { parseArgs } from 'node:util';
import { buildNative } from './lib/build-native';
import { buildWasm } from './lib/build-wasm';
import { main } from './lib/shell';

main(async (args) => {
  const { values, positionals: parts } = parseArgs({
    args,
    allowPositionals: true,
    options: { minify: { type: 'boolean' } },
  });
  const usual = [process.platform === 'linux' ? 'native' : 'wasm', 'js'];
  const wanted = (part: string) => (parts.length > 0 ? parts : usual).includes(part);
  if (wanted('native')) buildNative();
  if (wanted('wasm')) buildWasm();
  if (wanted('js')) await (await import('./lib/build-js')).buildJs({ release: values.minify });
});
