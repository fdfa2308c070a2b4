import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { type Colour, eventually, isNear, Panel, useVsCode } from '../rig';
import { universal } from '../rig/installation';
import {
  assertColour,
  assertShare,
  expectPicture,
  expectText,
  FLAWED,
  isBlue,
  isMesh,
  isOrange,
  isPurple,
  isRed,
  objText,
} from './support';

describe('the preview', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const readout = () => panel.frame.locator('.readout');
  before(() => window.writeFile('flawed.obj', objText(FLAWED)));

  it('opens on a double-click, framed, with its counts, its size and the back end', async () => {
    await window.doubleClick('flawed.obj');
    await panel.expectFigure('Triangles', '4,120');
    assert.equal(await panel.figure('Size'), '3 × 3 × 2');
    const picture = await panel.picture();
    assertShare(picture, isMesh, 0.15, 0.5);
    assert.deepEqual([picture.at(0.5, 0.5), picture.at(0.5, 0.03), picture.at(0.03, 0.5)].map(isMesh), [
      true,
      false,
      false,
    ]);
    await expectText(
      window.statusBar,
      universal ? /CPU \(WebAssembly\), \d+ thread/ : /CPU, \d+ thread|CUDA, /,
    );
  });

  it('orbits, pans, zooms to the cursor and comes home', async () => {
    const home = await panel.picture();
    await panel.drag([0.5, 0.5], [0.7, 0.6]);
    assert.ok((await panel.picture()).difference(home) > 0.05);

    await panel.click('View from +Z');
    await panel.drag([0.5, 0.5], [0.85, 0.5], 'right');
    const panned = await panel.picture();
    assert.deepEqual([panned.at(0.3, 0.5), panned.at(0.95, 0.5)].map(isMesh), [false, true]);

    await panel.pointAt([0.95, 0.5]);
    for (let turn = 0; turn < 3; turn++) await window.page.mouse.wheel(0, 300);
    const zoomed = await panel.picture();
    assertShare(zoomed, isMesh, 0.005, 0.06);
    assert.ok(isMesh(zoomed.at(0.95, 0.5)), 'what was under the cursor has moved');

    await panel.click('Reset the camera');
    await expectPicture(panel, home);
  });

  it('has orthographic, wireframe and flat drawing, and an up axis', async () => {
    let last = await panel.picture();
    for (const tool of ['Orthographic', 'Flat shading', 'Wireframe', 'Up axis: Y']) {
      await panel.click(tool);
      const picture = await panel.picture();
      assert.ok(picture.difference(last, 3) > 0.01, `${tool} changes nothing`);
      last = picture;
    }
    await panel.press('s', 'w', 'u', 'u', 'z');
  });

  it('shows normals from the Explorer: arrows, back faces and colours', async () => {
    await panel.open('flawed.obj', 'Show Normals');
    await panel.expectFigure('Arrows drawn', '1,500');
    const usual = await panel.picture();
    assertShare(usual, isBlue, 0.005);
    assert.deepEqual([usual.at(0.5, 0.18), usual.at(0.52, 0.8)].map(isRed), [true, false]);

    await panel.choose('Faces');
    await panel.type('Density', '100');
    await panel.expectFigure('Arrows drawn', '100');
    const few = (await panel.picture()).share(isBlue);
    assert.ok(few > 0 && few < usual.share(isBlue) / 4);
    await panel.type('Length', '10');
    assertShare(await panel.picture(), isBlue, 2 * few);

    await panel.check('Arrows', false);
    await panel.select('Colour', 'Normal direction');
    // The sound cube's front faces +Z.
    const [red, green, blue] = (await panel.picture()).at(0.5, 0.82);
    assert.ok(Math.abs(red - green) < 10 && blue > red + 90, `${[red, green, blue]}`);
    await expectText(panel.legend, /Normal direction[^]*back face/);
  });

  it('colours a section by winding number, and follows its handle', async () => {
    await panel.open('flawed.obj', 'Show Inside/Outside');
    await panel.expectFigure('Range', '−1 to 2');
    await expectText(panel.legend, /outside\s+inside\s+overlap\s+inverted\s+leak/);
    const picture = await panel.picture();
    assertColour(picture.at(0.5, 0.5), [238, 122, 22]);
    assertColour(picture.at(0.25, 0.5), [43, 131, 224]);
    assertColour(picture.at(0.5, 0.18), [155, 63, 181]);
    await panel.pointAt([0.5, 0.5]);
    await expectText(readout(), /overlap 2\.00/);

    await panel.frame.locator('.handle.prominent').hover();
    await window.page.mouse.down();
    await panel.pointAt([0.9, 0.4], 3);
    await window.page.mouse.up();
    await panel.expectFigure('Range', /^0 to [012]$/);
    assertShare(await panel.picture(), isPurple, 0, 0);

    // Turned edge-on to the balls' axis, it meets only their lens and the cubes.
    await panel.type('Position', '50');
    await panel.type('Turn', '90');
    await panel.click('Face the Plane');
    const turned = await panel.picture();
    assertShare(turned, isOrange, 0.1);
    assertShare(turned, isBlue, 0.005, 0.03);
  });

  it('shows the signed distance, with contours', async () => {
    await panel.select('Colour', 'Signed distance');
    await expectText(panel.legend, /Signed distance\s+−0\.[45]\d*/);
    const close = await panel.picture();
    await panel.pointAt([0.5, 0.5]);
    await expectText(readout(), /inside −0\.(49|5)/);
    await panel.type('Contours every', '3');
    const changed = (await panel.picture()).difference(close);
    assert.ok(changed > 0.01 && changed < 0.2, `${changed}`);
  });

  it('measures and draws the volume of each region', async () => {
    await panel.choose('Volume');
    await panel.choose('64');
    const picture = await panel.picture();
    for (const test of [isOrange, isPurple]) assertShare(picture, test, 0.005);
    // Two unit balls one apart share 5π/12.
    const overlap = parseFloat(await panel.frame.locator('[data-volume=overlap]').innerText());
    assert.ok(Math.abs(overlap / ((5 * Math.PI) / 12) - 1) < 0.03, `${overlap}`);
    await panel.check(/Overlap/, false);
    assertShare(await panel.picture(), isOrange, 0, 0);
  });

  it('simplifies side by side, with the error and its map', async () => {
    await panel.open('flawed.obj', 'Simplify');
    await panel.expectFigure('After', '1,030 (25%)');
    const fine = await panel.number('RMS error');
    await panel.type('Triangles', '200');
    await panel.expectFigure('After', /^200 /);
    const coarse = await panel.number('RMS error');
    assert.ok(fine > 0 && coarse > 3 * fine && coarse < (await panel.number('Largest error')));
    await expectText(panel.frame.locator('.pane-label'), /Before 4,120 triangles\nAfter 200 triangles/);

    const plain = await panel.picture();
    assert.deepEqual(
      [0.25, 0.5, 0.75].map((x) => isMesh(plain.at(x, 0.5))),
      [true, false, true],
    );
    await panel.check('Error heat map');
    await expectText(panel.legend, /Distance from the result/);
    assertShare(await panel.picture(), isOrange, plain.share(isOrange) + 0.002);

    await panel.choose('Shortest edge');
    await eventually(async () => assert.ok((await panel.number('RMS error')) > coarse));
  });

  it('saves a screenshot, with its legend', async () => {
    const shown = await panel.picture();
    await panel.click('Save Screenshot…');
    await window.chooseFile('shot.png');
    const image = await eventually(() => PNG.sync.read(readFileSync(window.path('shot.png'))));
    const [stage, bar] = [
      await panel.canvas.boundingBox(),
      await panel.frame.locator('.legend-bar').boundingBox(),
    ];
    const at = (x: number, y: number) =>
      [0, 1, 2].map((k) => image.data[4 * (Math.round(y) * image.width + Math.round(x)) + k]) as Colour;
    assert.equal(image.width, Math.floor(stage.width));
    // The result, in whatever colour the heat map gives it there. Each has far more red than the background.
    const result = at(0.75 * image.width, 0.5 * image.height);
    assert.ok(result[0] > 120 && isNear(shown.at(0.75, 0.5), result, 25), `${result}`);
    assert.ok(isOrange(at(bar.x - stage.x + bar.width / 2, bar.y - stage.y + bar.height / 2)));
  });

  it('saves the simplified mesh, which opens again', async () => {
    await panel.click('Save Result As…');
    await window.chooseFile('simple.ply');
    await expectText(window.notifications, /Saved simple\.ply/);
    assert.ok(existsSync(window.path('simple.ply')));
    assert.equal(readFileSync(window.path('flawed.obj'), 'utf8'), objText(FLAWED));
    await window.palette('Notifications: Clear All Notifications');
    await panel.open('simple.ply');
    assert.equal(await panel.figure('Triangles'), '200');
    assertShare(await panel.picture(), isMesh, 0.1);
  });

  it('lists its timings in the output channel', async () => {
    await window.palette('Mesh Lens: Show Devices');
    await window.pick('Show timings');
    await expectText(
      window.page.locator('.output-view .view-line'),
      /open\s\S*simple\.ply:\s[\d.]+\sms\son\sC/,
    );
    await window.palette('View: Toggle Panel Visibility');
  });
});
