import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { cracked } from '../ops/flawed';
import { casePath } from '../support/files';
import { cube, objText, sphere } from '../support/shapes';
import { eventually, useVsCode } from './rig';
import { Panel } from './rig/panel';

const MARKUP = '<img src=x>.obj';

describe('the folder report in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const column = (name: string) => panel.frame.locator(`[role=gridcell].${name}`).allTextContents();
  const expectColumn = (name: string, expected: string[]) =>
    eventually(async () => assert.deepEqual(await column(name), expected));

  it('lists, sorts and exports verdicts, and opens a row', async () => {
    window.copyFile(casePath('hollow-cube.obj'), `parts/${MARKUP}`);
    window.copyFile(casePath('open-box.obj'), 'parts/=1+1.obj');
    window.copyFile(casePath('empty.stl'), 'parts/old/empty.stl');
    await window.explorerMenu('parts', 'Mesh Lens', 'Inspect');
    await expectColumn('verdict', ['Watertight, one part, one cavity, volume 26', '1 hole', 'Is empty.']);
    const widths = await panel.frame
      .locator('.thumbnail img')
      .evaluateAll((images) => images.map((image) => image.naturalWidth));
    assert.deepEqual(widths, [96, 96]);
    if (process.env.MESHLENS_SCREENSHOTS) await window.screenshotThemes('report-thumbnails');
    await panel.click('Verdict');
    await expectColumn('file', ['old/empty.stl', '=1+1.obj', MARKUP]);

    await panel.click('Export CSV…');
    await window.chooseFile('report.csv');
    const lines = await eventually(() => readFileSync(window.path('report.csv'), 'utf8').split('\r\n'));
    assert.ok(lines[2].startsWith(`"'=1+1.obj","unsound","1 hole",,10,8,`), lines[2]);

    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await panel.frame.getByRole('grid').press(key);
    await panel.expectFigure('File', '=1+1.obj');
    await panel.expectFigure('Open edges', '4');
    await window.closeEditors();
  });

  it('filters, sorts volumes by their units, and follows the setting and the files', async () => {
    const box = (side: number) => objText(cube([0, 0, 0], side));
    window.writeFile('kit/large.obj', box(3));
    window.writeFile('kit/small.obj', box(2));
    window.copyFile(casePath('open-box.obj'), 'kit/open.obj');
    window.copyFile(casePath('faults/cube-1-inch.3mf'), 'kit/inch.3mf');
    await window.explorerMenu('kit', 'Mesh Lens', 'Inspect');
    await panel.click('Volume');
    await expectColumn('file', ['inch.3mf', 'large.obj', 'small.obj', 'open.obj']);
    await panel.click('Volume');
    await expectColumn('file', ['inch.3mf', 'small.obj', 'large.obj', 'open.obj']);
    window.writeFile('.vscode/settings.json', '{ "meshlens.assumedUnit": "centimeter" }');
    try {
      await expectColumn('file', ['small.obj', 'inch.3mf', 'large.obj', 'open.obj']);
      assert.equal((await column('verdict'))[0], 'Watertight, one part, 8 cm³');
    } finally {
      rmSync(window.path('.vscode/settings.json'));
    }

    await panel.click('File');
    await panel.frame.getByRole('searchbox').fill('holes');
    await expectColumn('file', ['open.obj']);
    await panel.frame.getByRole('searchbox').fill('');
    await panel.check('Only failing');
    await expectColumn('file', ['open.obj']);

    window.writeFile('kit/large.obj', '');
    rmSync(window.path('kit/small.obj'));
    window.copyFile(casePath('inside-out.obj'), 'kit/new.obj');
    await expectColumn('verdict', ['Is empty.', '12 inside-out faces', '1 hole']);
    await panel.check('Only failing', false);
    await expectColumn('file', ['inch.3mf', 'large.obj', 'new.obj', 'open.obj']);

    // The column is the JSON field, which counts rounding cracks too.
    window.writeFile('kit/new.obj', objText(cracked(sphere(2), 1e-7)));
    const cells = panel.frame.getByRole('row', { name: /new\.obj/ }).locator('.number');
    await eventually(async () => assert.equal((await cells.allTextContents())[2], '128'));
    await window.screenshotThemes('report');
    await window.closeEditors();
  });

  it('fills in as it goes, and can be cancelled', async () => {
    const text = objText(sphere(5));
    for (let k = 0; k < 300; k++) window.writeFile(`many/ball-${k}.obj`, text);
    await window.explorerMenu('many', 'Mesh Lens', 'Inspect');
    await panel.frame
      .getByText(/^Watertight/)
      .first()
      .waitFor();
    await panel.click('Cancel');
    await panel.frame.getByText(/^Cancelled after \d+ of 300/).waitFor();
    await panel.frame.getByRole('grid').press('End');
    await eventually(async () => assert.equal((await column('file')).at(-1), 'ball-299.obj'));
    assert.equal((await column('verdict')).at(-1), 'Not checked');
  });
});
