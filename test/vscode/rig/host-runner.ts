// Runs inside the extension host, bundled with the suites that `load` brings in.
import { writeFileSync } from 'node:fs';
import { Mocha } from 'mocha';

export interface HostResult {
  title: string;
  state: 'passed' | 'failed' | 'pending';
  error?: string;
}

export async function runSuites(load: () => void, resultsFile: string) {
  const mocha = new Mocha({ timeout: 120_000, reporter: class {} as never });
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  load();

  const results: HostResult[] = [];
  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on('pass', (test) => results.push({ title: test.fullTitle(), state: 'passed' }))
      .on('pending', (test) => results.push({ title: test.fullTitle(), state: 'pending' }))
      .on('fail', (test, error) =>
        results.push({ title: test.fullTitle(), state: 'failed', error: error.stack }),
      );
  });
  writeFileSync(resultsFile, JSON.stringify(results));
}
