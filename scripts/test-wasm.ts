// Runs the tests on the WebAssembly engine: those of the mocha arguments given, or else all that compute.
// --short runs the few that between them reach every operation and format.
import { main, run } from './lib/shell';

const all = ['test/wasm', 'test/ops', 'test/io', 'test/engine', 'test/cli'];
const short = [
  'test/engine/threads.test.ts',
  'test/ops/transform.test.ts',
  'test/io/round-trip.test.ts',
  'test/wasm',
];

main((args) => {
  const chosen = args.length === 0 ? all : args.flatMap((arg) => (arg === '--short' ? short : arg));
  const mocha = [require.resolve('mocha/bin/mocha.js'), '--fail-zero', ...chosen];
  run(process.execPath, mocha, { env: { ...process.env, MESHLENS_ENGINE: 'wasm' } });
});
