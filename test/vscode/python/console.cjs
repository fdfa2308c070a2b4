/* eslint-disable @typescript-eslint/no-require-imports, no-undef -- VS Code loads this as it is */
const { spawn } = require('node:child_process');
const { join } = require('node:path');
const { createInterface } = require('node:readline');

/** A running Python. `run` gives the error that the code raised, or null. */
exports.startConsole = (python) => {
  const script = join(__dirname, '../../judges/console.py');
  const child = spawn(python, ['-B', script], { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async run(code) {
      child.stdin.write(`${JSON.stringify(code)}\n`);
      return JSON.parse((await answers.next()).value);
    },
    end: () => child.stdin.end(),
  };
};
