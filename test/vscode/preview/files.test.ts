import assert from 'node:assert/strict';
import { PNG } from 'pngjs';
import { casePath } from '../../support/files';
import { moved, sphere } from '../../support/shapes';
import { add, scale } from '../../support/vectors';
import { describeThoroughly, Panel, useVsCode } from '../rig';
import { assertShare, expectText, isBlue, isGreen, isMesh, isOrange, isRed, plyText } from './support';

const MARKUP = '<img src=x>';

/** Red above blue. */
function texture() {
  const image = new PNG({ width: 1, height: 16 });
  for (let row = 0; row < 16; row++) image.data.set(row < 8 ? [255, 0, 0, 255] : [0, 0, 255, 255], 4 * row);
  return PNG.sync.write(image);
}

describeThoroughly('what a file shows', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  afterEach(() => window.closeEditors());

  it('is the cause, where it cannot be read, and its mesh once that is mended', async () => {
    await window.doubleClick(window.copyFile(casePath('cut-short.ply')));
    await expectText(panel.frame.getByRole('alert'), /cut-short\.ply: ends after 8 of 12 faces/);
    window.copyFile(casePath('float-colours.ply'), 'cut-short.ply');
    await panel.expectFigure('Triangles', '12');
    assertShare(await panel.picture(), isGreen, 0.005);
  });

  it('is its textures, materials and parts, a warning for what is missing, and its names as text', async () => {
    window.writeFile('flag.png', texture());
    window.writeFile(
      'flag.mtl',
      `newmtl flag\nKd 1 1 1\nmap_Kd flag.png\nnewmtl ${MARKUP}\nKd 0 1 0\nmap_Kd ${MARKUP}.png\n`,
    );
    window.writeFile(
      `${MARKUP}.obj`,
      [
        'mtllib flag.mtl',
        ...[0, 1, 2].flatMap((x) => [`v ${x} 0 0`, `v ${x} 2 0`]),
        'vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1',
        'o flag\nusemtl flag\nf 1/1 3/2 4/3 2/4',
        `o ${MARKUP}\nusemtl ${MARKUP}\nf 3/1 5/2 6/3 4/4\n`,
      ].join('\n'),
    );
    await panel.open(`${MARKUP}.obj`);
    const picture = await panel.picture();
    assert.ok(isRed(picture.at(0.4, 0.35)) && isBlue(picture.at(0.4, 0.65)) && isGreen(picture.at(0.6, 0.5)));
    await expectText(panel.notices, /<img src=x>\.png/);

    await panel.frame.getByRole('button', { name: `Isolate ${MARKUP}` }).hover();
    await expectText(panel.frame.getByRole('tooltip'), /Isolate <img src=x>/);
    assert.equal(await panel.frame.locator('img').count(), 0);
    await panel.click(`Isolate ${MARKUP}`);
    const isolated = await panel.picture();
    assertShare(isolated, isRed, 0, 0);
    assertShare(isolated, isGreen, 0.1);
    await panel.check(MARKUP, false);
    assertShare(await panel.picture(), isGreen, 0, 0);
  });

  it('is any property as a colour map, and its stored normals, also tiny and far from the origin', async () => {
    const centre = [4_500_000, 5_600_000, 300];
    const ball = moved(sphere(3), (point) => add(scale(point, 0.001), centre as never));
    const along = (axis: number) => (point: number[]) =>
      Math.round(1e6 * (point[axis] - centre[axis])) / 1000;
    // Its stored normals all point up.
    const [nx, ny, nz] = [0, 1, 0].map((value) => () => value);
    window.writeFile('heat.ply', plyText(ball, { '<b>heat</b>': along(1), nx, ny, nz }));
    await panel.open('heat.ply');
    assertShare(await panel.picture(), isMesh, 0.35, 0.5);
    await panel.select('Colour', '<b>heat</b>');
    await expectText(panel.legend, /<b>heat<\/b>\s+−1\s+1/);
    const picture = await panel.picture();
    const [top, bottom] = [picture.at(0.5, 0.2), picture.at(0.5, 0.85)];
    assert.ok(top[1] > top[2] + 80 && bottom[2] > bottom[1], 'yellow above and violet below');

    await panel.showView('Normals');
    await panel.select('Colour', 'Stored against computed');
    await panel.expectFigure('Largest difference', /^17\d°/);
    await panel.select('Colour', 'Plain');
    await panel.check("Also the file's stored normals");
    assertShare(await panel.picture(), isOrange, 0.001);
    await expectText(panel.legend, /stored in the file/);
  });

  it('is its points, where it has no faces', async () => {
    await panel.open(window.copyFile(casePath('points-only.ply')), 'Simplify');
    assert.equal(await panel.figure('Points'), '8');
    assertShare(await panel.picture(), isMesh, 0.0005, 0.002);
    assert.ok(await panel.frame.getByRole('tab', { name: 'Simplify' }).isDisabled());
  });
});
