// Builds, and runs mocha on every test or on what the arguments select.
import { buildJs } from './lib/build-js';
import { buildNative } from './lib/build-native';
import { main, run } from './lib/shell';

main(async (args) => {
  buildNative();
  await buildJs({ release: true }); // the bundles as users get them
  run(process.execPath, [require.resolve('mocha/bin/mocha.js'), '--fail-zero', ...args]);
});
