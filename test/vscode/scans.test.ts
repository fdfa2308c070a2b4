import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { casePath } from '../support/files';
import { describeThoroughly, eventually, Panel, useVsCode } from './rig';

/** A red hill in survey coordinates, as a German spreadsheet saves it. */
function hill() {
  const rows = ['Hill;;;;;', 'X;Y;Z;R;G;B'];
  for (let index = 0; index < 10_000; index++) {
    const [x, y] = [(index % 100) / 100 - 0.5, Math.floor(index / 100) / 100 - 0.5];
    const z = 0.4 * Math.exp(-20 * (x * x + y * y));
    const place = [665187 + x, 5648349 + y, 241 + z].map((value) => value.toFixed(3).replace('.', ','));
    rows.push([...place, 220, Math.round(400 * z), 30].join(';'));
  }
  return rows.join('\r\n');
}

describeThoroughly('a scan in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const expectRed = () =>
    eventually(async () =>
      assert.ok((await panel.picture()).share(([red, , blue]) => red > blue + 60) > 0.002),
    );
  afterEach(() => window.closeEditors());

  it('opens from the menu as CSV, in its colours', async () => {
    window.writeFile('hill.csv', hill());
    await panel.open('hill.csv');
    await panel.expectFigure('Points', '10,000');
    await expectRed();
    await window.screenshot('scan-csv');
  });

  it('opens at a double-click as LAZ', async () => {
    window.writeFile('tile.laz', readFileSync(casePath('scans/chunks-7.laz')));
    await window.doubleClick('tile.laz');
    await panel.expectFigure('Points', '110,000');
    await expectRed();
    await window.screenshot('scan-laz');
  });
});
