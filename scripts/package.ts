// Writes this platform's .vsix and the command line's tarball, with CUDA code for every supported GPU.
import { buildJs } from './lib/build-js';
import { buildNative } from './lib/build-native';
import { main, root, run } from './lib/shell';
import { writeVsix } from './lib/vsix';

main(async () => {
  buildNative({ release: true });
  await buildJs({ release: true });
  console.log(writeVsix(root));
  run('npm', ['pack', '--ignore-scripts', '--loglevel=warn']);
});
