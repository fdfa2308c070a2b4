import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { PNG } from 'pngjs';
import { casePath, modelPath } from '../support/files';
import { cube, merge, moved, objText, reversed, sphere } from '../support/shapes';
import { add, assertClose, scale } from '../support/vectors';
import { expectPicture, expectText } from './preview/support';
import { describeThoroughly, type Colour, eventually, isNear, Panel, Picture, useVsCode } from './rig';

const isDrawn = (colour: Colour) => Math.max(...colour) > 80;
const isWarm = ([red, , blue]: Colour) => red > blue + 30;
const isCold = ([red, , blue]: Colour) => blue > red + 40;

/** The places down a line of the picture at which the mesh is drawn. */
const columnOf = (picture: Picture, x: number) =>
  Array.from({ length: 1001 }, (_, k) => k / 1000).filter((y) => isDrawn(picture.at(x, y)));

describeThoroughly('maps on large triangles in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const copyFault = (name: string) => window.copyFile(casePath(`faults/${name}`));
  /** Without perspective or grid, so that shares of the picture are shares of the mesh. */
  const lookAlong = (axis: string) => panel.press('o', 'g', axis);
  const legendEnds = async () =>
    (await panel.legend.locator('.legend-ends').first().locator('span').allInnerTexts()).map((text) =>
      Number(text.replace('−', '-').replace(/ \D+$/, '')),
    );
  const compare = async (a: string, b: string) => {
    await panel.open(a);
    await panel.showView('Compare');
    await panel.click('Choose File…');
    await window.chooseFile(b);
    await panel.expectFigure('B', b);
    await panel.settled();
  };
  const keepPictures = async (name: string) => {
    if (!process.env.MESHLENS_SCREENSHOTS) return;
    for (const theme of ['light', 'dark'] as const) {
      await window.setTheme(theme);
      await panel.settled();
      await window.screenshot(`maps-${name}-${theme}`);
    }
  };
  afterEach(() => window.closeEditors());

  it('colours the top 7.8 of a tapered wall, and keeps the limit and a measurement across views', async () => {
    copyFault('tapered-wall.stl');
    await panel.open('tapered-wall.stl', 'Probe and Measure');
    await panel.select('Colour', 'Wall thickness');
    await panel.expectFigure('Least', /^0\.30\d?$/);
    assert.deepEqual(await legendEnds(), [0, await panel.number('Most')]);
    await panel.type('Colours end at', '1');
    await panel.expectFigure('Thinner', /^23\.\d% of the surface$/);
    await keepPictures('tapered');

    await lookAlong('y');
    const picture = await panel.picture();
    const wall = columnOf(picture, 0.4);
    const upper = wall.slice(0, -10);
    const coloured = upper.filter((y) => isWarm(picture.at(0.4, y)));
    assertClose([coloured[0], (30 * coloured.length) / wall.length], [wall[0], 7.8], 0.2);
    assert.ok(coloured.at(-1) < wall[Math.round(wall.length * 0.27)], 'and nothing below');

    await panel.pointAt([0.4, wall[Math.round((wall.length * 2.22) / 30)]]);
    await window.page.mouse.down();
    await window.page.mouse.up();
    await eventually(async () => assertClose(await panel.number('Wall thickness'), 0.5, 0.02));

    await panel.choose('Measure');
    await panel.type('Index', '0');
    await panel.expectFigure('From', /\d/);
    await panel.type('Index', '2');
    await panel.expectFigure('Distance', /\d/);
    const [distance, measured] = [await panel.figure('Distance'), await panel.picture()];
    await panel.showView('Shaded');
    await panel.showView('Probe');
    await panel.expectFigure('Distance', distance);
    assert.equal(await panel.frame.getByRole('textbox', { name: 'Colours end at' }).inputValue(), '1');
    await expectPicture(panel, measured);
  });

  it('shows the skin over a cavity, also with a part hidden and on a stand-in', async () => {
    const solids = {
      ball: moved(sphere(5), (point) => add(point, [-3, 5, 5])),
      block: merge(cube([0, 0, 0], 10), reversed(cube([4, 4, 7.8], 2))),
    };
    const [ballFaces, lines] = [
      solids.ball.faces.length,
      objText(merge(solids.ball, solids.block)).split('\n'),
    ];
    const firstFace = lines.findIndex((line) => line.startsWith('f '));
    lines.splice(firstFace + ballFaces, 0, 'o block');
    lines.splice(firstFace, 0, 'o ball');
    window.writeFile('cavity.obj', lines.join('\n'));
    window.writeFile('.vscode/settings.json', '{ "meshlens.displayTriangles": 2000 }');
    try {
      // VS Code may take a moment to notice the setting.
      await eventually(async () => {
        await window.closeEditors();
        await panel.open('cavity.obj', 'Probe and Measure');
        assert.match(await panel.frame.locator('.stand-in').innerText({ timeout: 1000 }), /Stand-in/);
      }, 120_000);
      await panel.select('Colour', 'Wall thickness');
      await panel.type('Colours end at', '1');
      await panel.expectFigure('Least', '0.2');
      await panel.check('ball', false);
      await lookAlong('z');
      const picture = await panel.picture();
      assertClose(picture.share(isWarm) / picture.share(isDrawn), 0.04, 0.002);
    } finally {
      rmSync(window.path('.vscode'), { recursive: true });
    }
  });

  it('colours a bore up to 5, and a disc on the plain plate', async () => {
    for (const name of ['plate-drilled.stl', 'plate.stl']) copyFault(name);
    await compare('plate-drilled.stl', 'plate.stl');
    await panel.expectFigure('Largest (Hausdorff)', '5');
    assert.deepEqual(await legendEnds(), [-5, 5]);
    const bore = (await panel.picture()).share(isCold);
    assert.ok(bore > 0.0005 && bore < 0.02, `the bore takes ${bore} of the picture`);
    await keepPictures('bore');

    await panel.choose('On B');
    await expectText(panel.legend, /from B to A/);
    await keepPictures('disc');
    const radius = parseFloat(
      await panel.frame.getByRole('row', { name: 'B to A' }).locator('td').last().innerText(),
    );
    assertClose((await legendEnds())[1], radius, 0.02 * radius);
    await panel.type('Colours end at', '0.1');
    await lookAlong('z');
    const picture = await panel.picture();
    // Two plates of 40 × 40 are in the picture, and the hole in one is as large as the disc on the other.
    const disc = Math.PI * radius ** 2;
    assertClose(picture.share(isWarm) / picture.share(isDrawn) / (disc / (3200 - disc)), 1, 0.06);
  });

  it("draws and measures B in A's unit, also one that was chosen in the panel", async () => {
    for (const name of ['cube-1-inch.3mf', 'cube-25.4-mm.3mf']) copyFault(name);
    const expectLargest = (expected: number) =>
      eventually(async () => assertClose(await panel.number('Largest (Hausdorff)'), expected, 0.05));
    const side = panel.frame.locator('section[aria-label=Compare]');
    await compare('cube-1-inch.3mf', 'cube-25.4-mm.3mf');
    await expectLargest(0);
    await expectText(side, /B was converted from mm to in/);
    await panel.press('g');
    const picture = await panel.picture();
    const [a, b] = [0.25, 0.75].map((x) => columnOf(picture, x).length);
    assert.ok(a > 200 && Math.abs(a - b) < 10, `A is ${a} tall and B ${b}`);
    await keepPictures('units');
    await panel.check('Ignore units');
    await expectLargest(21.1);
    await window.closeEditors();

    copyFault('plate.stl');
    window.writeFile('in-cm.obj', objText(moved(cube(), ([x, y, z]) => [4 * x, 4 * y, z])));
    await compare('plate.stl', 'in-cm.obj');
    await panel.select('Unit', 'millimeter');
    await panel.select('B is in', 'centimeter');
    await expectText(side, /B was converted from cm to mm/);
    await expectLargest(0);
  });

  it("ends Simplify's heat map at the largest error, and colours large faces of the result", async () => {
    window.writeFile('round.obj', objText(moved(sphere(4), (point) => scale(point, 10))));
    await panel.open('round.obj');
    await panel.showView('Simplify');
    await panel.type('Triangles', '12');
    await panel.expectFigure('After', /^12 /);
    await panel.check('Error heat map');
    const picture = await panel.picture();
    assert.deepEqual(await legendEnds(), [0, await panel.number('Largest error')]);
    const after = columnOf(picture, 0.75).map((y) => picture.at(0.75, y));
    assert.ok(after.some(isWarm) && !after.every(isWarm), 'the error comes and goes across its faces');
    await keepPictures('simplify');
  });

  it('saves a legend as it is on the screen, and keeps its bar inside it at 290 pixels', async () => {
    window.writeFile('legend.obj', objText(reversed(cube())));
    await panel.open('legend.obj');
    await panel.showView('Normals');
    await panel.click('Save Screenshot…');
    await window.chooseFile('legend.png');
    const saved = await eventually(() => PNG.sync.read(readFileSync(window.path('legend.png'))));
    const stage = await panel.canvas.boundingBox();
    const savedAt = (x: number, y: number) =>
      [0, 1, 2].map(
        (k) => saved.data[4 * (Math.round(y - stage.y) * saved.width + Math.round(x - stage.x)) + k],
      ) as Colour;
    const legend = await panel.legend.boundingBox();
    const edge = (await Picture.of(window.page, { ...legend, x: Math.round(legend.x) })).at(0, 0.5);
    const [onEdge, within] = [0, 4].map((x) => savedAt(legend.x + x, legend.y + legend.height / 2));
    assert.ok(isNear(onEdge, edge, 4) && !isNear(onEdge, within, 4), `the outline is ${onEdge}, not ${edge}`);
    const chip = await panel.legend.locator('.striped').boundingBox();
    const reds = [2, 3, 4, 5, 6, 7, 8].map((x) => savedAt(chip.x + x, chip.y + 5)[0]);
    assert.ok(Math.min(...reds) < 0.85 * Math.max(...reds), `the chip has no stripes: ${reds}`);

    await panel.showView('Probe');
    await panel.select('Colour', 'Overhang');
    await expectText(panel.legend, /overhanging/);
    await panel.frame.locator('.overlay').evaluate(({ style }) => (style.width = '290px'));
    const outer = await panel.legend.boundingBox();
    assert.ok(outer.width < 180);
    for (const part of await panel.legend.locator('.legend-bar, .legend-ends span').all()) {
      const { x, width } = await part.boundingBox();
      assert.ok(x + width <= outer.x + outer.width - 8, 'the bar or its text overflows');
    }
  });

  it('maps a CAD export', async function () {
    window.copyFile(modelPath(this, 'featuretype.STL'));
    await panel.open('featuretype.STL', 'Probe and Measure');
    await panel.select('Colour', 'Wall thickness');
    await panel.expectFigure('Most', '5.11');
    await keepPictures('featuretype-whole');
    await panel.type('Colours end at', '0.2');
    assert.ok((await panel.picture()).share(isWarm) > 0.002);
    await keepPictures('featuretype');
  });
});
