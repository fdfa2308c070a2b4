// Runs the tests on the WebAssembly engine: those of the mocha arguments given, or else all that compute.
import { main, run } from './lib/shell';

const folders = ['test/wasm', 'test/ops', 'test/io', 'test/engine', 'test/cli'];

main((args) => {
  const mocha = [require.resolve('mocha/bin/mocha.js'), '--fail-zero', ...(args.length > 0 ? args : folders)];
  run(process.execPath, mocha, { env: { ...process.env, MESHLENS_ENGINE: 'wasm' } });
});
