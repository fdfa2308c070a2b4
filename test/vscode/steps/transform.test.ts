import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { cube, moved } from '../../support/shapes';
import { assertShare, expectText, isMesh, objText } from '../preview/support';
import { describeThoroughly, Panel, useVsCode } from '../rig';
import { keep, meshlens, recipeMenu, savedAs } from './support';

/** Of a binary STL. */
function highestCorner(stl: Buffer) {
  const corners = Array.from(
    { length: 3 * stl.readUInt32LE(80) },
    (_, k) => 96 + 50 * Math.floor(k / 3) + 12 * (k % 3),
  );
  return [0, 4, 8].map((axis) =>
    Number(Math.max(...corners.map((at) => stl.readFloatLE(at + axis))).toFixed(3)),
  );
}

describeThoroughly('a step with a plain form', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const expectUp = (axis: string) => panel.frame.getByRole('button', { name: `Up axis: ${axis}` }).waitFor();

  it('converts units and the up axis, and the panel follows', async () => {
    window.writeFile('post.obj', objText(moved(cube(), ([x, y, z]) => [x, 4 * y, 2 * z - 2])));
    await panel.open('post.obj');
    await panel.showView('Transform');
    await panel.select('Convert to', 'mm');
    await expectText(panel.notices, /the mesh has no unit/);
    await panel.select('Unit', 'inch');
    await panel.frame.getByRole('combobox', { name: 'Up axis', exact: true }).selectOption('Z');
    await panel.expectFigure('Size before', '1 × 4 × 2 in');
    await panel.expectFigure('Size after', '25.4 × 50.8 × 101.6 mm');
    assertShare(await panel.picture(), isMesh, 0.08, 0.5);
    await expectText(panel.frame.locator('.new-defects'), /No new defects/);

    await keep(panel, 'Transformed');
    await panel.expectFigure('Size', '25.4 × 50.8 × 101.6 mm');
    await expectText(panel.frame.locator('.verdict'), /131 cm³/);
    await expectUp('Z');
    await panel.press('Backspace');
    await panel.expectFigure('Size', '1 × 4 × 2 in');
    await expectUp('Y');
    assertShare(await panel.picture(), isMesh, 0.08, 0.5);
    await panel.press('Shift+Backspace');
  });

  it('scales to a height, which clears another scale, and saves what meshlens run does', async () => {
    await panel.click('Edit step 1');
    await panel.type('Scale by', '2');
    await panel.expectFigure('Size after', '50.8 × 101.6 × 203.2 mm');
    await panel.type('Scale to height', '6cm');
    await panel.expectFigure('Size after', '15 × 30 × 60 mm');
    assert.equal(await panel.frame.getByRole('textbox', { name: 'Scale by' }).inputValue(), '');
    await keep(panel, 'Transformed');

    await recipeMenu(panel, 'Save Recipe…');
    await savedAs(window, 'post.meshlens.json');
    await panel.click('Save Result As…');
    const saved = await savedAs(window, 'post.stl');
    assert.deepEqual(highestCorner(saved), [15, 30, 60]);
    meshlens(window, 'run', 'post.meshlens.json', 'post.obj', '-o', 'post-again.stl');
    assert.ok(saved.equals(readFileSync(window.path('post-again.stl'))));
    await window.palette('Notifications: Clear All Notifications');
  });
});
