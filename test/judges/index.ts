// Python programs that are not ours judge the files that we write.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { condaEnvironment } from '../../scripts/lib/conda';

/** The interpreter that has them, installed on first use. Without one the test is skipped, or in CI fails. */
export function judgesPython(test?: Mocha.Context) {
  test?.timeout(600_000);
  const prefix =
    process.env.MESHLENS_JUDGES ?? condaEnvironment('judges', join(__dirname, 'environment.yml'));
  if (prefix) return join(prefix, 'bin/python');
  if (process.env.CI || !test)
    throw new Error('The judges need micromamba, mamba or conda, or MESHLENS_JUDGES.');
  return test.skip();
}

/** Runs a script of this folder, and returns the JSON on the last line that it prints. */
export function judge(test: Mocha.Context, script: string, ...args: (string | number)[]) {
  const printed = execFileSync(judgesPython(test), ['-B', join(__dirname, script), ...args.map(String)], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return JSON.parse(printed.trimEnd().split('\n').at(-1));
}
