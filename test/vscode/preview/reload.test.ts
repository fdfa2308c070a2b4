import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { merge, moved, sphere } from '../../support/shapes';
import { scale } from '../../support/vectors';
import { describeThoroughly, eventually, Panel, type Picture, useVsCode } from '../rig';
import { assertShare, expectPicture, expectText, isMesh, objText, plyText } from './support';

const ball = (levels: number, radius = 1) => moved(sphere(levels), (point) => scale(point, radius));

describeThoroughly('a file that keeps changing', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const expectNoNotice = () => eventually(async () => assert.equal(await panel.notices.count(), 0));
  let first: Picture;

  it('is followed, with the camera, the view and its settings kept', async () => {
    window.writeFile('live.obj', objText(ball(3)));
    await panel.open('live.obj', 'Show Normals');
    await panel.type('Density', '100');
    await panel.press('ArrowLeft', 'Shift+ArrowUp', 'w');
    first = await panel.picture();

    window.writeFile('live.obj', objText(ball(2, 0.5)));
    await panel.expectFigure('Triangles', '128');
    assertShare(await panel.picture(), isMesh, first.share(isMesh) / 6, first.share(isMesh) / 3);

    window.writeFile('live.tmp', objText(ball(3)));
    renameSync(window.path('live.tmp'), window.path('live.obj'));
    await panel.expectFigure('Triangles', '512');
    await expectPicture(panel, first);
  });

  it('keeps the last good picture while it is half written or gone, and recovers', async () => {
    const text = objText(ball(4));
    const states: [() => void, RegExp][] = [
      [() => window.writeFile('live.obj', text.slice(0, text.indexOf('f '))), /half written/],
      [() => rmSync(window.path('live.obj')), /does not exist/],
      [
        () => window.writeFile('live.obj', text.slice(0, text.indexOf('\n', text.length - 9000))),
        /half written/,
      ],
      [() => window.writeFile('live.obj', ''), /is empty/],
    ];
    for (const [change, cause] of states) {
      change();
      await expectText(panel.notices, cause);
      assert.equal(await panel.figure('Triangles'), '512');
    }
    // It is greyed, and under that the same.
    await eventually(async () => assert.ok((await panel.picture()).difference(first) > 0.1));
    const canvas = panel.canvas.locator('canvas');
    await canvas.evaluate(({ style }) => void Object.assign(style, { opacity: '1', filter: 'none' }));
    await expectPicture(panel, first);
    await canvas.evaluate(({ style }) => void Object.assign(style, { opacity: '', filter: '' }));

    window.writeFile('live.obj', text.trimEnd());
    await panel.expectFigure('Triangles', '2,048');
    await expectNoNotice();
    window.writeFile('live.obj', objText(merge(ball(1), ball(1, 0.5))));
    await panel.expectFigure('Triangles', '64');
  });

  it('takes up a material file that is written after it', async () => {
    window.writeFile('live.obj', `mtllib live.mtl\nusemtl leaf\n${objText(ball(3))}`);
    await expectText(panel.notices, /live\.mtl/);
    window.writeFile('live.mtl', 'newmtl leaf\nKd 0 1 0\n');
    await expectNoNotice();
    await panel.expectFigure('Has', /1\smaterial/);
  });

  it('is stepped through by number, with the camera fixed', async () => {
    for (const [step, radius] of [
      [1, 1],
      [2, 0.5],
      [10, 0.25],
    ])
      window.writeFile(`step_${step}.ply`, plyText(ball(3, radius)));
    await panel.open('step_1.ply');
    const full = (await panel.picture()).share(isMesh);
    await panel.press(']');
    await panel.expectFigure('File', 'step_2.ply');
    const tab = window.page.locator('.tab.active .label-name');
    await expectText(tab, /^step_2\.ply$/);
    assertShare(await panel.picture(), isMesh, full / 5, full / 3.5);

    window.writeFile('step_11.ply', plyText(ball(2)));
    await expectText(panel.frame.getByRole('navigation', { name: 'Numbered files' }), /2 of 4/);
    await panel.press('}');
    await panel.expectFigure('File', 'step_11.ply');
    await panel.press('[');
    await panel.expectFigure('File', 'step_10.ply');
    await panel.press('{');
    await expectText(tab, /^step_1\.ply$/);
  });
});
