import assert from 'node:assert/strict';
import { modelPath } from '../../support/files';
import { assertShare, expectText } from '../preview/support';
import { Panel, useVsCode } from '../rig';
import { keep, meshlens, savedAs } from './support';

const isBlue = ([red, , blue]: number[]) => blue > red + 40;

describe('the job Print in the panel', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const result = () => panel.frame.getByRole('region', { name: 'Result' });

  it('makes a scan solid, sizes it, hollows it with a drain, cuts it in two and weighs it', async function () {
    this.timeout(300_000);
    await panel.open(window.copyFile(modelPath(this, 'fertility.off')));
    await panel.showView('Make solid');
    await keep(panel, 'Solid');
    await panel.showView('Transform');
    await panel.frame.getByRole('combobox', { name: 'Up axis', exact: true }).selectOption('Z');
    await panel.type('Scale to height', '80mm');
    await panel.check('On the plate');
    await keep(panel, 'Solid', 'Transformed');

    await panel.addStep('Hollow');
    await panel.type('Wall', '2');
    await panel.type('Drain', '4mm');
    await expectText(result(), /Made 1 cavity, with 1 drain/);
    assert.ok((await panel.number('Within 5%')) >= 99);
    assertShare(await panel.picture(), isBlue, 0.003);
    await window.screenshotThemes('hollow');
    await keep(panel, 'Solid', 'Transformed', 'Hollowed');

    await panel.addStep('Cut');
    await expectText(result(), /Cut at z = 40 mm[^]*Kept 2 pieces/);
    assertShare(await panel.picture(), isBlue, 0.01);
    const handle = await panel.frame.locator('.handle').boundingBox();
    await window.page.mouse.move(handle.x + handle.width / 2, handle.y + handle.height / 2);
    await window.page.mouse.down();
    await window.page.mouse.move(handle.x + handle.width / 2, handle.y + 40, { steps: 2 });
    await window.page.mouse.up();
    await expectText(result(), /Cut at z = [123]\d/);
    await panel.type('Position', '30');
    await expectText(result(), /Cut at z = 30 mm/);
    await window.screenshotThemes('cut');
    await keep(panel, 'Solid', 'Transformed', 'Hollowed', 'Cut');

    await panel.showView('Measure');
    await panel.expectFigure('Mass', /^\d/);
    await window.screenshotThemes('print-check');
    await window.palette('Mesh Lens: Save Result As…');
    await savedAs(window, 'pieces.stl');
    const { sound, components, cavities } = JSON.parse(meshlens(window, 'inspect', 'pieces.stl', '--json'));
    assert.deepEqual([sound, components, cavities], [true, 2, 0]);
    await window.palette('Notifications: Clear All Notifications');
  });
});
