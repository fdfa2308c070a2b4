import assert from 'node:assert/strict';
import { histogramOf } from '../../extension/protocol/color-scale';
import { sampleMap } from '../../webview/layers/histogram';
import { fitOn, parseBed, standingSize } from '../../webview/panels/measure/bed';
import { on } from '../support/engine';
import { cube, merge, moved, reversed } from '../support/shapes';
import { assertClose } from '../support/vectors';

describe("the panel's measures", () => {
  it('count a histogram by area, within large triangles too', async () => {
    const { run, load } = on('cpu');
    const cavity = moved(reversed(cube()), ([x, y, z]) => [3 + 4 * x, 3 + 4 * y, 8.5 + z]);
    const mesh = await load(merge(cube([0, 0, 0], 10), cavity));
    const { display } = await run('display', { mesh });
    const { layer } = await run('runAndPack', { mesh, operation: 'map', kind: 'thickness', key: 'a' });
    const shares = histogramOf(sampleMap(display, layer), { min: -0.25, max: 31.75 });
    // Each wall counts on both its sides: 0.5 above the cavity, 3 around it and 8.5 below. The rest is 10.
    const areas = { 0: 32, 3: 32, 8: 32, 10: 552 };
    assertClose(
      shares,
      shares.map((_, bin) => (areas[bin] ?? 0) / 648),
      0.004,
    );
  });

  it('turn a part on the bed, and say what else would make it fit', () => {
    const bed = parseBed('250 x 210 × 220 mm');
    assert.deepEqual(
      [bed, parseBed('180'), parseBed('1x2'), parseBed('1x0x2')],
      [[250, 210, 220], [180, 180, 180], null, null],
    );
    assert.deepEqual(standingSize({ min: [0, 0, 0], max: [1, 2, 3] }, 'y', 10), [10, 30, 20]);
    assert.equal(fitOn(bed, [210, 250, 220]).fits, true);
    const tall = fitOn(bed, [10, 10, 240]);
    assert.deepEqual([tall.fits, tall.onItsSide, fitOn(bed, [10, 10, 260]).onItsSide], [false, true, false]);
    assertClose(tall.largest, 220 / 240, 1e-5);
  });
});
