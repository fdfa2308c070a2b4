// Builds the named parts (native, js), or all of them. With --minify, the bundles are as users get them.
import { parseArgs } from 'node:util';
import { buildNative } from './lib/build-native';
import { main } from './lib/shell';

main(async (args) => {
  const { values, positionals: parts } = parseArgs({
    args,
    allowPositionals: true,
    options: { minify: { type: 'boolean' } },
  });
  const wanted = (part: string) => parts.length === 0 || parts.includes(part);
  if (wanted('native')) buildNative();
  if (wanted('js')) await (await import('./lib/build-js')).buildJs({ release: values.minify });
});
