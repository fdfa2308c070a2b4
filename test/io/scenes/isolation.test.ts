// Threads that fail in each way in which a library can.
import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';

import { supervise, type Supervision } from '../../../extension/engine/files/isolation/supervise';
import { LIMITS } from '../../../extension/engine/files/limits';
import { assertRefused, folderWith, open } from '../support';

function run(source: string, limits: Partial<Supervision> = {}, controller = new AbortController()) {
  const script = join(
    folderWith({ 'a.cjs': `const { parentPort } = require('worker_threads'); ${source}` }),
    'a.cjs',
  );
  const call = { warn() {}, progress: () => controller.abort(), signal: controller.signal };
  const request = { name: '', input: null as unknown };
  return supervise(call, script, request, {
    reader: 'the reader',
    seconds: 50,
    memoryBytes: 2 ** 31,
    ...limits,
  });
}

describe("a reader's thread", () => {
  it('costs only its file when it throws', () =>
    assertRefused(run('throw Error("bang")'), /^the reader failed on it \(bang\)/));
  it('or exits', () => assertRefused(run('process.exit(3)'), /ended with code 3/));
  it('or hangs', () => assertRefused(run('for (;;);', { seconds: 0.2 }), /made no progress/));
  it('or takes memory without end', function () {
    if (process.memoryUsage.rss() === 0) this.skip(); // qemu-user does not tell.
    return assertRefused(
      run('const all = []; setInterval(() => all.push(Buffer.alloc(2 ** 23, 1)), 10)', {
        memoryBytes: 2 ** 26,
      }),
      /^needs more memory than the reader may take/,
    );
  });
  it('can be cancelled in an endless loop', () =>
    assert.rejects(run('parentPort.postMessage({ type: "progress" }); for (;;);'), { kind: 'cancelled' }));
});

describe('a text file past the limit', () => {
  const STARTS = { gltf: '{"asset":', step: 'ISO-10303-21;', dae: '<COLLADA>', usda: '#usda 1.0' };
  for (const [extension, start] of Object.entries(STARTS)) {
    it(`is refused as ${extension} before it is read`, async () => {
      const path = join(folderWith({ [`a.${extension}`]: start.padEnd(70_000) }), `a.${extension}`);
      truncateSync(path, LIMITS.textBytes + 1);
      const before = process.memoryUsage().arrayBuffers;
      await assertRefused(open(path), /^has 524,288,001 bytes of text, past the limit/);
      assert.ok(process.memoryUsage().arrayBuffers < before + LIMITS.textBytes / 2);
    });
  }
});
