import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** A second extension, which shares the extension host's event loop and notes each tick that comes late. */
export class StallMeter {
  private readonly log: string;

  constructor(readonly folder: string) {
    this.log = path.join(folder, 'stalls.txt');
    const manifest = {
      name: 'stalls',
      publisher: 'meshlens',
      version: '0.0.0',
      engines: { vscode: '^1.90.0' },
    };
    const entry = { main: 'main.js', activationEvents: ['*'], extensionKind: ['workspace'] };
    writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, ...entry }));
    writeFileSync(
      path.join(folder, entry.main),
      `exports.activate = () => {
        const log = require('fs').createWriteStream(${JSON.stringify(this.log)});
        let last = Date.now();
        setInterval(() => {
          const now = Date.now();
          if (now - last > 10) log.write(last + ' ' + (now - last) + '\\n');
          last = now;
        }, 5);
      };`,
    );
  }

  /** In milliseconds, and at least the 10 below which nothing is noted. It throws until the extension runs. */
  longestSince(time: number) {
    const stalls = readFileSync(this.log, 'utf8')
      .split('\n')
      .map((line) => line.split(' ').map(Number));
    return Math.max(10, ...stalls.filter(([start]) => start >= time).map(([, length]) => length));
  }
}
