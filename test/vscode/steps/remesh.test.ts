import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { modelPath } from '../../support/files';
import { expectText } from '../preview/support';
import { eventually, Panel, useVsCode } from '../rig';
import { keep, meshlens, savedAs } from './support';

describe('the job "Simulate", in the panel', () => {
  const window = useVsCode();
  const panel = new Panel(window);

  it('remeshes a CAD part, draws the new edges, and measures what is kept', async function () {
    window.writeFile('part.stl', readFileSync(modelPath(this, 'featuretype.STL')));
    await panel.open('part.stl');
    await panel.showView('Remesh');
    await eventually(async () => assert.ok((await panel.number('Smallest angle')) > 15));
    await expectText(panel.frame.locator('.new-defects'), /No new defects/);
    await panel.settled();
    const even = await panel.picture();
    await window.screenshotThemes('remesh');

    // The shape stays, so only drawn edges can tell the two apart.
    await panel.type('Triangles', '3000');
    await eventually(async () => assert.ok((await panel.number('Mean edge')) > 0.15));
    await panel.settled();
    assert.ok((await panel.picture()).difference(even) > 0.02);

    await panel.type('Edge', '3%');
    await keep(panel, 'Remeshed');
    await panel.click('Save Result As…');
    const saved = await savedAs(window, 'even.stl');
    meshlens(window, 'remesh', 'part.stl', '-o', 'even-again.stl', '--edge', '3%');
    assert.ok(saved.equals(readFileSync(window.path('even-again.stl'))));
    await window.palette('Notifications: Clear All Notifications');

    await panel.showView('Measure');
    const { centreOfMass } = JSON.parse(meshlens(window, 'measure', 'even.stl', '--json'));
    await panel.expectFigure('Centre', new RegExp(centreOfMass[2].toFixed(3).slice(0, -1)));
    await window.screenshotThemes('remesh-measured');
  });
});
