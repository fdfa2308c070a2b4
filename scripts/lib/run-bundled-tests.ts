import { parseArgs } from 'node:util';
import Mocha from 'mocha';
import { timeout, slow } from '../../.mocharc.json';

export const TEST_OPTIONS = {
  grep: { type: 'string', short: 'g' },
  fgrep: { type: 'string', short: 'f' },
  invert: { type: 'boolean', short: 'i' },
  bail: { type: 'boolean', short: 'b' },
  reporter: { type: 'string', short: 'R' },
  'no-timeouts': { type: 'boolean' },
} as const;

/** Mocha's command line in brief, over test files that are bundled: each one's path, and what loads it. */
export function runTests(files: Record<string, () => void>): void {
  const { values, positionals: paths } = parseArgs({ allowPositionals: true, options: TEST_OPTIONS });
  const mocha = new Mocha({ ...values, timeout: values['no-timeouts'] ? 0 : timeout, slow, failZero: true });
  mocha.suite.emit('pre-require', globalThis, 'tests', mocha);
  for (const [file, load] of Object.entries(files)) {
    if (paths.length === 0 || paths.some((path) => file.includes(path))) load();
  }
  // Suites set time-outs of their own, which no option overrides.
  if (values['no-timeouts']) mocha.suite.eachTest((test) => test.timeout(0));
  mocha.run((failures) => process.exit(failures ? 1 : 0));
}
