import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';

import { Shell } from '../cli/support';
import { judge } from '../judges';
import { writeScannedPart } from '../support/scanned-part';
import { assertClose } from '../support/vectors';
import { commandsOf, runJob } from './manual';

describe('the job "Check a scan"', () => {
  it('passes a true scan of a CAD part, saves its map, and fails a swollen one', async function () {
    const shell = new Shell();
    const at = (name: string) => join(shell.folder, name);
    const { errorOf } = await writeScannedPart(this, shell.folder);
    const [[checked], , [placed]] = runJob('Check a scan', shell);
    assertClose([errorOf(checked.matrix), errorOf(placed.matrix)], [0, 0], 0.001);
    assertClose(checked.within, 0.95, 0.005);
    const map = judge(this, 'scores.py', 'map', at('deviation.ply'), at('part.stl'));
    assertClose(
      [map.vertices, map.error, ...map.range],
      [30_000, 0, checked.signedMin, checked.signedMax],
      1e-4,
    );
    assertClose(map.plain, checked.within, 0.001);

    renameSync(at('swollen.ply'), at('scan.ply'));
    const gate = commandsOf('Check a scan')[0].replaceAll("'", '').split(/ +/).slice(1);
    const { status, stdout, stderr } = shell.run([...gate, '--json']);
    assert.equal(status, 1);
    assert.match(stderr, /scan\.ply: does not meet within>=0\.94/);
    assertClose(errorOf(JSON.parse(stdout).matrix), 0, 0.001);
  });
});
