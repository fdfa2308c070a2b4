import { writeFileSync } from 'node:fs';
import { cube } from '../../support/shapes';
import { expectText, objText } from '../preview/support';
import { describeThoroughly, Panel, requireVsCode } from '../rig';
import { Installation } from '../rig/installation';
import { Window } from '../rig/window';

describeThoroughly('a recipe in a workspace that is not trusted', () => {
  const window = new Window();
  const panel = new Panel(window);
  let installation: Installation;

  before(async function () {
    requireVsCode(this);
    installation = await Installation.start({ trusting: false });
    await window.open(installation);
  });
  after(() => installation?.stop());

  it('reads files in the workspace, and none outside it', async function () {
    this.timeout(180_000);
    const doubling = '2 0 0 0\n0 2 0 0\n0 0 2 0\n0 0 0 1\n';
    window.writeFile('inside.txt', doubling);
    writeFileSync(window.path('../outside.txt'), doubling);
    const steps = ['../inside.txt', '../../outside.txt'].map((matrix) => ({
      operation: 'transform',
      matrix,
    }));
    window.writeFile('recipes/twice.meshlens.json', JSON.stringify({ version: 1, steps }));
    window.writeFile('cube.obj', objText(cube()));
    await panel.open('cube.obj');
    await panel.addStep('Load Recipe…');
    await window.pick('twice.meshlens.json');
    await expectText(panel.notices, /Step 2, Transform, failed: .*outside\.txt: is outside .* not trusted/);
    await panel.expectFigure('Size', '2 × 2 × 2');

    await window.explorerMenu('cube.obj', 'Mesh Lens', 'Apply Recipe…');
    await window.pick('twice.meshlens.json');
    await expectText(window.notifications, /outside\.txt: is outside .* not trusted/);
  });
});
