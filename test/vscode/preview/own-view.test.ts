import assert from 'node:assert/strict';
import { casePath, modelPath } from '../../support/files';
import { cube, merge, moved, type Shape, sphere } from '../../support/shapes';
import { add, type Point, scale } from '../../support/vectors';
import { describeThoroughly, eventually, isNear, Panel, type Picture, useVsCode } from '../rig';
import { assertShare, expectText, isBlue, isMesh, objText, plyText } from './support';

const ball = (levels: number, radius = 1, centre: Point = [0, 0, 0]) =>
  moved(sphere(levels), (point) => add(scale(point, radius), centre));

/** An OBJ with one named part for each shape. Its faces count their vertices from the end. */
const partsText = (parts: Record<string, Shape>) =>
  Object.entries(parts)
    .flatMap(([name, { points, faces }]) => [
      `o ${name}`,
      ...points.map((point) => `v ${point.join(' ')}`),
      ...faces.map((face) => `f ${face.map((vertex) => vertex - points.length).join(' ')}`),
    ])
    .join('\n') + '\n';

describeThoroughly("the user's own view", () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const hint = () => panel.frame.locator('.empty-picture');
  afterEach(async function () {
    if (this.currentTest.state !== 'failed') await window.closeEditors();
  });

  async function open(name: string, text: string, command?: string) {
    window.writeFile(name, text);
    await panel.open(name, command);
  }

  /** Each version has another number of triangles, which tells when it is shown. */
  async function rewrite(name: string, shape: Shape, text = objText(shape)) {
    window.writeFile(name, text);
    await panel.expectFigure('Triangles', shape.faces.length.toLocaleString('en-US'));
    await panel.settled();
  }

  async function assertPicture(expected: Picture) {
    const difference = (await panel.picture()).difference(expected);
    assert.ok(difference < 0.002, `${difference} of the picture differs`);
  }

  it('outlasts a reload after an orbit alone, also when the panes then change', async () => {
    const bar = moved(cube(), ([x, y, z]) => [4 * x, y, z]);
    await open('orbit.obj', objText(bar));
    await panel.press('ArrowLeft', 'ArrowLeft', 'ArrowLeft');
    const turned = await panel.picture();
    // Open, so that the verdict changes too.
    const small = ball(2, 0.3, [2, 0.5, 0.5]);
    await rewrite('orbit.obj', { ...small, faces: small.faces.slice(1) });
    await panel.press('p', 'p');
    await panel.showView('Simplify');
    await panel.showView('Shaded');
    assertShare(await panel.picture(), isMesh, 0.002, 0.05);
    await rewrite('orbit.obj', bar);
    await assertPicture(turned);
  });

  it('outlasts one write with every vertex at zero, which gets a hint', async () => {
    const shape = ball(3, 1, [50, 0, 0]);
    await open('zero.obj', objText(shape));
    await panel.press('ArrowUp', 'Shift+ArrowLeft', '+');
    const chosen = await panel.picture();
    await rewrite('zero.obj', ball(2, 0));
    await panel.press('f');
    await panel.settled();
    const said = await hint().allInnerTexts();
    await rewrite('zero.obj', shape);
    await assertPicture(chosen);
    assert.deepEqual(said, ['Every vertex is at one point: 0; 0; 0.']);
    assert.equal(await hint().count(), 0);
  });

  it('follows a step that moves the mesh, but not a reload under its preview', async () => {
    await open('scaled.obj', objText(ball(3)));
    await panel.showView('Transform');
    await panel.type('Scale by', '100');
    await panel.expectFigure('Size after', '200 × 200 × 200');
    const fitted = (await panel.picture()).share(isMesh);
    assert.ok(fitted > 0.1 && fitted < 0.5, `${fitted}`);
    await rewrite('scaled.obj', ball(4, 0.5));
    await panel.expectFigure('Size after', '100 × 100 × 100');
    assertShare(await panel.picture(), isMesh, fitted / 5, fitted / 3);
  });

  it('is first fitted to the first version that can be seen', async () => {
    await open('late.obj', objText(ball(2, 0)));
    await rewrite('late.obj', ball(3, 0.01, [5, 5, 5]));
    assertShare(await panel.picture(), isMesh, 0.3, 0.5);
  });

  it('outlasts frames that are far, tiny or huge, and each hint leads to the mesh', async () => {
    const frames = [ball(3), ball(3, 1, [1000, 0, 0]), ball(3, 0.001), ball(3, 1000)];
    frames.forEach((shape, index) => window.writeFile(`frame_${index}.ply`, plyText(shape)));
    const goTo = async (key: string, index: number) => {
      await panel.press(key);
      await panel.expectFigure('File', `frame_${index}.ply`);
      await panel.settled();
    };
    await panel.open('frame_0.ply');
    await panel.press('ArrowLeft');
    const first = await panel.picture();
    const said = [];
    for (const index of [1, 2, 3]) {
      await goTo(']', index);
      said.push(...(await hint().locator('p').allInnerTexts()));
    }
    await goTo('{', 0);
    await assertPicture(first);
    assert.match(said.join('\n'), /out of view.\n.*too small.*\n.*far larger/);

    await goTo(']', 1);
    await panel.click('Fit to the Window');
    assertShare(await panel.picture(), isMesh, 0.3, 0.5);
    assert.equal(await hint().count(), 0);
  });

  it('has no hint deep inside one large triangle, and has one when panned off the mesh', async () => {
    await open('close.obj', objText(cube()));
    await panel.press('z', ...Array(14).fill('+'));
    assertShare(await panel.picture(), isMesh, 0.99);
    assert.equal(await hint().count(), 0);
    await panel.press('f');
    for (let pull = 0; pull < 2; pull++) await panel.drag([0.1, 0.5], [0.9, 0.5], 'right');
    await expectText(hint(), /out of view/);
  });

  it('keeps the section plane where it is in space, and says when it misses', async () => {
    await open('cut.obj', objText(cube([0, 0, 0], 4)), 'Show Inside/Outside');
    const position = () => panel.frame.getByRole('textbox', { name: 'Position', exact: true }).inputValue();
    await panel.type('Position', '25');
    // The plane is at z = 1, where the ball is, and a quarter of the way through these two lies between them.
    await rewrite('cut.obj', merge(ball(2, 1, [2, 2, 1]), cube([1, 1, 19], 1)));
    assert.equal(await position(), '5');
    await panel.expectFigure('Range', '0 to 1');

    await rewrite('cut.obj', cube([0, 0, 2], 4));
    await expectText(panel.notices, /plane misses the mesh/);
    await rewrite('cut.obj', ball(3, 2, [2, 2, 2]));
    assert.deepEqual([await position(), await panel.notices.count()], ['25', 0]);

    await rewrite('cut.obj', cube([0, 0, 2], 4));
    await panel.click('Centre the Plane');
    await panel.expectFigure('Range', '0 to 1');
    assert.deepEqual([await position(), await panel.notices.count()], ['50', 0]);
  });

  describe('of named parts', () => {
    const parts = { base: cube([0, 0, 0], 8), knob: ball(3, 0.5, [12, 4, 4]), lid: cube([0, 9, 0], 2) };
    const shown = () => panel.frame.locator('.list li:has(input:checked) .ellipsis').allInnerTexts();
    const rewriteParts = (name: string, next: Record<string, Shape>) =>
      rewrite(name, merge(...Object.values(next)), partsText(next));

    it('follows an isolated or a hidden part when a rewrite adds one before it', async () => {
      await open('parts.obj', partsText(parts));
      await panel.click('Isolate knob');
      await rewriteParts('parts.obj', { foot: cube([0, -3, 0], 2), ...parts });
      assert.deepEqual(await shown(), ['knob']);
      assertShare(await panel.picture(), isMesh, 0.0005, 0.01);

      await rewriteParts('parts.obj', { base: parts.base, lid: parts.lid });
      await expectText(hint(), /No isolated part is here/);
      await rewriteParts('parts.obj', parts);
      assert.deepEqual(await shown(), ['knob']);

      await panel.click('Show All');
      await panel.check('lid', false);
      await rewriteParts('parts.obj', { foot: cube([0, -3, 0], 2), ...parts });
      assert.deepEqual(await shown(), ['foot', 'base', 'knob']);
    });

    it('comes over from the first release, which stored indices', async () => {
      await open('released.obj', partsText(parts));
      const values = {
        file: 'released.obj',
        appearance: { hiddenParts: [0, 2] },
        camera: { target: [12, 4, 4], radius: 1, yaw: 0, pitch: 0 },
        framed: false,
      };
      await panel.restartFrom({ version: 1, values });
      await eventually(async () => assert.deepEqual(await shown(), ['knob']));
      // A disc half as wide as the pane's shorter side.
      assertShare(await panel.picture(), isMesh, 0.15, 0.2);
      await rewriteParts('released.obj', { foot: cube([0, -3, 0], 2), ...parts });
      assert.deepEqual(await shown(), ['knob']);
    });

    it('fits only what is shown', async () => {
      await open('fit.obj', partsText(parts));
      await panel.click('Isolate knob');
      await panel.press('f');
      assertShare(await panel.picture(), isMesh, 0.3, 0.5);
      await panel.check('knob', false);
      await panel.click('Show All Parts');
      assert.deepEqual(await shown(), ['base', 'knob', 'lid']);
    });
  });

  it('says of each view that a point cloud cannot have that it needs faces', async () => {
    await panel.open(window.copyFile(casePath('points-only.ply')), 'Show Inside/Outside');
    assert.match((await panel.notices.allInnerTexts()).join(), /^Inside\/Outside needs faces/);
    for (const tab of await panel.frame.getByRole('tab').all()) {
      const title = await tab.getAttribute('aria-label');
      const refused = await tab.isDisabled();
      await tab.click({ force: true });
      await panel.settled();
      await eventually(async () =>
        assert.deepEqual(
          (await panel.notices.allInnerTexts()).map((text) => text.trim()),
          refused ? [`${title} needs faces, and this file has only points.`] : [],
        ),
      );
      assertShare(await panel.picture(), isMesh, 0.0005);
    }
  });

  it('flies to where the first non-manifold edges of sub.obj are in plain sight', async function () {
    await panel.open(window.copyFile(modelPath(this, 'sub.obj')), 'Inspect');
    await panel.frame.getByRole('button', { name: /^Non-manifold edges/ }).click();
    await panel.expectFigure('At vertices', '654, 625, 655');
    // A mark has its full colour only where nothing hides it.
    assertShare(await panel.picture(), (colour) => isNear(colour, [255, 122, 217], 8), 0.0001);
  });

  it("draws a cube's normals long enough to see", async () => {
    await open('cube.obj', objText(cube()), 'Show Normals');
    assertShare(await panel.picture(), isBlue, 0.002);
  });
});
