import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { engine } from '../support/engine';
import { cube, keepFaces, merge, moved, objText, type Shape, sphere } from '../support/shapes';
import { scale } from '../support/vectors';
import { type Colour, eventually, useVsCode } from './rig';
import { Panel } from './rig/panel';

const isRed = ([r, g, b]: Colour) => r > g + 90 && r > b + 90;
const isGreen = ([r, g, b]: Colour) => g > r + 40 && g > b + 15;
const isBlue = ([r, , b]: Colour) => b > r + 60;
const isPink = ([r, g, b]: Colour) => r > g + 120 && b > g + 50;

/** A ball with a large hole in front, a small one behind, and a cube inside. */
const FLAWED = merge(
  keepFaces(sphere(4), (corners) => !corners.every(([, , z]) => z > 0.9 || z < -0.98)),
  cube([0.2, -0.5, -0.15], 0.3),
);

describe('inspecting in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const expectText = (selector: string, expected: RegExp) =>
    eventually(async () => assert.match(await panel.frame.locator(selector).innerText(), expected));
  const expectVerdict = (expected: RegExp) => expectText('.verdict', expected);
  const clickKind = (title: string) =>
    panel.frame.getByRole('button', { name: new RegExp(`^${title}`) }).click();
  const open = (name: string, shape: Shape, command: string) => {
    window.writeFile(name, objText(shape));
    return panel.open(name, command);
  };

  describe('a flawed mesh', () => {
    before(async function () {
      this.timeout(180_000);
      await open('flawed.obj', FLAWED, 'Inspect');
    });
    after(() => window.closeEditors());

    it('has a verdict, and a click on a finding flies to it', async () => {
      await expectVerdict(/^2 holes, 12 buried faces$/);
      await clickKind('Holes');
      await expectText('.kind-details', /has no inside[^]*of 2/);
      await panel.expectFigure('Centre', /^0; 0; 0\.9/);
      const first = await panel.picture();
      assert.ok(first.share(isRed) > 0.002, 'the rim is marked');

      await panel.press('n');
      await panel.expectFigure('Centre', /^0; 0; −0\.9/);
      const second = await panel.picture();
      assert.ok(second.share(isRed) > 0.002, 'the small rim behind is now as large on the screen');
      assert.ok(second.difference(first) > 0.2, 'the camera moved');
    });

    it('shows a finding that is hidden inside', async () => {
      await panel.press('n');
      await expectText('.kind-details', /inside the solid[^]*12 triangles/);
      const picture = await panel.picture();
      assert.ok(isGreen(picture.at(0.5, 0.5)), `the centre is ${picture.at(0.5, 0.5)}`);
      assert.equal(picture.share(isRed), 0);
    });

    it('is repaired step by step, and saved', async () => {
      await panel.click('Show All');
      await panel.click('Repair…');
      await expectText('.counts', /Holes\s+2\s+0\s+Buried faces\s+12\s+0/);
      const repaired = await panel.picture();
      assert.ok(repaired.share(isGreen) > 0.002, 'the patch is drawn');

      await panel.check('Fill holes', false);
      await expectText('.counts', /Holes\s+2\s+2/);
      const open = await panel.picture();
      assert.equal(open.share(isGreen), 0);
      assert.ok(open.share(isRed) > 1.3 * repaired.share(isRed), 'back faces show through both holes');

      await panel.check('Fill holes');
      await expectText('.counts', /Holes\s+2\s+0/);
      await panel.click('Save Result As…');
      await window.chooseFile('mended.stl');
      await eventually(() => assert.ok(existsSync(window.path('mended.stl'))));
      const { mesh } = await engine.run('open', { path: window.path('mended.stl') });
      const { inspection } = await engine.run('inspect', { mesh: mesh.id });
      assert.deepEqual([inspection.closed, inspection.components], [true, 1]);
      assert.ok(Math.abs(inspection.volume - (4 * Math.PI) / 3) < 0.1, `the volume is ${inspection.volume}`);
      assert.equal(readFileSync(window.path('flawed.obj'), 'utf8'), objText(FLAWED));
    });

    it('chains repair and simplification, with a step back', async () => {
      await panel.click('Keep');
      await expectVerdict(/^Watertight, one part, volume 4\.\d+$/);
      await panel.showView('Simplify');
      await panel.type('Triangles', '100');
      await panel.expectFigure('After', /^100 /);
      await expectText('.new-defects', /^No new defects/);
      await panel.click('Keep');
      await panel.expectSteps('Repaired', 'Simplified');
      await panel.showView('Findings');
      await panel.expectFigure('Edges', '150');
      await expectText('.all-clear', /No defects/);
      await panel.press('Backspace', 'Backspace');
      await expectVerdict(/^2 holes/);
    });

    it('is rebuilt as a solid', async () => {
      await panel.showView('Rebuild');
      await panel.type('Resolution', '20');
      await panel.expectFigure('Cell size', /^0\.1/);
      await expectText('[aria-label=Result]', /Watertight, one part/);
    });
  });

  it('lists very many places without making a row for each', async () => {
    const corners = [
      [0, 0],
      [0.5, 0],
      [0, 0.5],
    ];
    const cells = Array.from({ length: 2500 }, (_, k) => k);
    const points = cells.flatMap((k) => corners.map(([x, y]) => [(k % 50) + x, Math.floor(k / 50) + y, 0]));
    const faces = cells.map((k) => [3 * k, 3 * k + 1, 3 * k + 2]);
    await open('soup.obj', { points, faces } as Shape, 'Inspect');
    await clickKind('Holes');
    await panel.frame.getByRole('listbox').press('End');
    await expectText('[role=option][aria-selected=true]', /^#2,500\s+3 edges/);
    assert.ok((await panel.frame.getByRole('listbox').getByRole('option').count()) < 20);
    await window.closeEditors();
  });

  it('probes, measures and maps a slab, by keyboard', async () => {
    const slab = moved(cube(), ([x, y, z]) => [12 * x, 4 * y, 3 * z]);
    await open('slab.obj', slab, 'Probe and Measure');
    await panel.select('Unit', 'millimeter');
    await expectVerdict(/^Watertight, one part, 144 mm³$/);
    await panel.press('z');
    await panel.settled();
    await panel.press('c');
    await panel.expectFigure('Normal', '0; 0; 1');
    await panel.expectFigure('Wall thickness', '3 mm');

    await panel.choose('Measure');
    await panel.type('Index', '8');
    await expectText('section[aria-label=Probe]', /from 0 to 7/);
    await panel.type('Index', '0');
    await panel.expectFigure('From', '0; 0; 0');
    await panel.type('Index', '7');
    await panel.expectFigure('Distance', '13 mm');
    assert.ok((await panel.picture()).share(isPink) > 0.0002, 'the line is drawn');

    await panel.select('Colour', 'Wall thickness');
    await panel.expectFigure('Most', '12 mm');
    assert.match(await panel.legend.innerText(), /Wall thickness[^]*thin\s+thick/);
    assert.ok((await panel.picture()).share(isRed) > 0.05, 'the thin side is red');
    await window.closeEditors();
  });

  it('enhances a ripple, maps the displacement, and reports new defects', async () => {
    const rippled = moved(sphere(4), (point) => scale(point, 1 + 0.02 * Math.sin(14 * point[1])));
    const hugging = moved(rippled, (point) => [point[0] + 2.05, point[1], point[2]]);
    await open('ripple.obj', merge(rippled, hugging), 'Enhance');
    await panel.type('Boost', '0');
    await panel.expectFigure('Largest move', '0');
    await expectText('.new-defects', /^No new defects/);
    const plain = await panel.picture();
    await panel.type('Boost', '5');
    await expectText('.new-defects', /The result has [\d,]+ more self-intersections/);
    assert.ok((await panel.picture()).difference(plain) > 0.005, 'the shape changed');
    await panel.check('Displacement map');
    assert.ok((await panel.picture()).share(isBlue) > 0.002 + plain.share(isBlue), 'the troughs sank');
  });
});
