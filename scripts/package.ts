// Writes this platform's .vsix, with CUDA code for every supported GPU.
import { buildJs } from './lib/build-js';
import { buildNative } from './lib/build-native';
import { main, root } from './lib/shell';
import { writeVsix } from './lib/vsix';

main(async () => {
  buildNative({ release: true });
  await buildJs({ release: true });
  await writeVsix(root);
});
