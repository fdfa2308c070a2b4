// Builds the named parts (native, js), or all of them.
import { buildNative } from './lib/build-native';
import { main } from './lib/shell';

main(async (parts) => {
  const wanted = (part: string) => parts.length === 0 || parts.includes(part);
  if (wanted('native')) buildNative();
  if (wanted('js')) await (await import('./lib/build-js')).buildJs();
});
