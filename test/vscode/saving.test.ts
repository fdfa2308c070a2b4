import assert from 'node:assert/strict';
import { engine } from '../support/engine';
import { casePath } from '../support/files';
import { cube, merge, moved, objText, type Shape, sphere } from '../support/shapes';
import { assertClose } from '../support/vectors';
import { cracked } from '../ops/flawed';
import { assertShare, expectText, isPurple } from './preview/support';
import { eventually, useVsCode } from './rig';
import { Panel } from './rig/panel';

const NEAR_CUBES = merge(cube(), cube([1 + 1e-9, 0, 0]));

function stlText({ points, faces }: Shape): string {
  const corners = (face: number[]) => face.map((vertex) => `vertex ${points[vertex].join(' ')}\n`).join('');
  const facets = faces.map((face) => `facet normal 0 0 0\nouter loop\n${corners(face)}endloop\nendfacet\n`);
  return `solid mesh\n${facets.join('')}endsolid mesh\n`;
}

describe('verdicts and sizes of saved files, in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const expectIn = (selector: string, expected: RegExp) =>
    expectText(panel.frame.locator(selector), expected);

  async function saveAs(name: string, message: RegExp) {
    await window.palette('Mesh Lens: Save Result As…');
    await window.chooseFile(name);
    await expectText(window.notifications, message);
    await window.palette('Notifications: Clear All Notifications');
    return (await engine.run('open', { path: window.path(name) })).mesh;
  }

  afterEach(() => window.closeEditors());

  it('says where floats would spoil a result, and what each written file has', async () => {
    window.writeFile('near.obj', objText(NEAR_CUBES));
    await panel.open('near.obj');
    await panel.showView('Repair');
    await expectIn('.note', /Watertight, 2 parts[^]*Saving as STL or glTF rounds it, .*non-manifold edges/);
    await saveAs('near.stl', /Saved near\.stl\. As written: \d+ non-manifold edges/);
    await window.screenshotThemes('rounding-note');
    await saveAs('near.ply', /Saved near\.ply\. As written: watertight, 2 parts/);
    await panel.showView('Make solid');
    await saveAs('solid.stl', /As written: watertight, one part.* mended once more/);
  });

  it("judges a result at the precision of its source's format", async () => {
    window.writeFile('text.stl', stlText(NEAR_CUBES));
    await panel.open('text.stl');
    await expectIn('.verdict', /^Watertight, 2 parts/);
    await panel.showView('Repair');
    await expectIn('.counts', /Non-manifold edges\s+0\s+[1-9]/);
    await panel.showView('Enhance');
    await expectIn('.new-defects', /The result has \d+ more non-manifold edges/);
    await panel.click('Keep');
    await expectIn('.verdict', /^As STL: \d+ non-manifold edges/);
  });

  it('keeps the real size as GLB, 3MF and STL', async () => {
    window.writeFile('part.stl', stlText(cube([0, 0, 0], 2)));
    await panel.open('part.stl');
    await panel.select('Unit', 'inch');
    const inMetres = await saveAs('part.glb', /converted from inches to keep its size/);
    assertClose(inMetres.bounds.max, [0.0508, 0.0508, 0.0508], 1e-8);
    const inInches = await saveAs('part.3mf', /As written: watertight, one part, 8 in³/);
    assert.deepEqual([inInches.unit, inInches.bounds.max], ['inch', [2, 2, 2]]);

    window.copyFile(casePath('faults/cube-1-inch.3mf'), 'inch.3mf');
    await panel.open('inch.3mf');
    const forSlicers = await saveAs('inch.stl', /16\.4 cm³\. Slicers read STL in millimetres/);
    assertClose(forSlicers.bounds.max[0] - forSlicers.bounds.min[0], 25.4, 1e-5);
  });

  it('counts cracks as holes, and shows a stray vertex', async () => {
    window.writeFile('cracked.obj', objText(cracked(sphere(1), 1e-7)));
    await panel.open('cracked.obj', 'Inspect');
    await expectIn('.verdict', /^32 holes \(all rounding cracks\)/);
    await expectIn('.kinds', /^Holes\s+32\s+Of them, rounding cracks\s+32/);
    await window.screenshotThemes('cracks');

    const spiked = moved(sphere(3), ([x, y, z]) => (x === 1 ? [1e9, 0, 0] : [x, y, z]));
    window.writeFile('spiked.obj', objText(spiked));
    await panel.open('spiked.obj', 'Inspect');
    await expectIn('.verdict', /^1 stray vertex/);
    await eventually(async () => assertShare(await panel.picture(), isPurple, 0.0005));
    await expectIn('.empty-picture', /^A few far vertices/);
    await window.screenshotThemes('stray');
    await panel.frame.getByRole('button', { name: /^Stray vertices/ }).click();
    await panel.expectFigure('At vertices', '0');
  });
});
