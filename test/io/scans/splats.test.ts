import assert from 'node:assert/strict';

import { casePath } from '../../support/files';
import { assertClose } from '../../support/vectors';
import { assertRefused } from '../support';
import {
  assertSurvivesDamage,
  bytesOfCase,
  coloursOf,
  namesOf,
  open,
  read,
  scanCase,
  valuesOf,
} from './support';

const PACKED = 'splats.compressed.ply';

describe('compressed splats', () => {
  it("have the values that PlayCanvas's own tool unpacks", async () => {
    const [ours, theirs] = [await open(scanCase(PACKED)), await open(scanCase('splats-unpacked.ply'))];
    assert.deepEqual([namesOf(ours).sort(), ours.warnings], [namesOf(theirs).sort(), []]);
    assertClose([...ours.positions], [...theirs.positions], 1e-5);
    for (const name of namesOf(theirs)) assertClose(valuesOf(ours, name), valuesOf(theirs, name), 1e-5);
  });

  it('are read from an older file, without ranges of colour', async () => {
    const cloud = await open(casePath('faults/compressed-splat.ply'));
    assert.deepEqual([...cloud.positions], [0, 0, 0, 1, 2, 3, 1, 0, 0]);
    assert.deepEqual(coloursOf(cloud), [255, 0, 0, 255, 0, 0, 255, 0, 0]);
  });

  it('are refused when they are cut, or lack a range', async () => {
    const bytes = bytesOfCase(PACKED);
    await assertRefused(read(PACKED, bytes.subarray(0, 3000)), /truncated/);
    bytes.write('top_x', bytes.indexOf('max_x'));
    await assertRefused(read(PACKED, bytes), /no range of "x"/);
  });

  it('give a cloud or one line, whichever bytes are changed', () => assertSurvivesDamage([PACKED]));
});
