import assert from 'node:assert/strict';
import { judge } from '../judges';
import { repositoryAt } from '../support/repository';
import { writeScannedPart } from '../support/scanned-part';
import { cube, moved, objText, sphere } from '../support/shapes';
import { scale } from '../support/vectors';
import { expectText } from './preview/support';
import { type Colour, eventually, useVsCode } from './rig';
import { Panel } from './rig/panel';

const isOrange = ([r, , b]: Colour) => r > b + 50;
const isBlue = ([r, , b]: Colour) => b > r + 50;
const ball = (radius: number) => objText(moved(sphere(3), (point) => scale(point, radius)));

describe('comparing in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const expectProblem = (expected: RegExp) =>
    eventually(async () => assert.match(await panel.frame.getByRole('alert').innerText(), expected));
  const expectNear = (label: string, expected: number, tolerance: number) =>
    eventually(async () => {
      const shown = await panel.number(label);
      assert.ok(Math.abs(shown - expected) <= tolerance, `${label} is ${shown}`);
    });
  afterEach(() => window.closeEditors());

  it('compares a file with HEAD in a Git repository, as the file changes', async () => {
    const repository = repositoryAt(window.path('repository'));
    repository.write('notes.txt', '');
    repository.commit('Start');
    repository.write('ball.obj', ball(1));
    await (await window.explorerItem('repository')).click();
    await panel.open('ball.obj', 'Compare with HEAD');
    await expectProblem(/ball.obj has not been committed/);

    repository.commit('Add the ball');
    repository.write('ball.obj', ball(1.25));
    await panel.expectFigure('Commit', /Add the ball$/);
    await expectNear('Largest (Hausdorff)', 0.25, 0.005);
    await expectNear('Shared volume', 100 / 1.25 ** 3, 1);
    const grown = await panel.picture();
    assert.ok(isOrange(grown.at(0.25, 0.5)), 'the new ball is outside the old');
    assert.equal(grown.share(isBlue), 0);

    const legend = await panel.frame.getByText('Distance from A to B').elementHandle();
    repository.write('ball.obj', ball(0.9));
    await expectNear('Largest (Hausdorff)', 0.1, 0.005);
    assert.ok(isBlue((await panel.picture()).at(0.25, 0.5)), 'and now inside it');
    assert.ok(await legend!.isVisible(), 'the map was never taken down');

    repository.commit('Shrink the ball');
    await panel.expectFigure('Commit', /Shrink the ball$/);
    await expectNear('Largest (Hausdorff)', 0, 1e-5);
  });

  it('compares two selected files, overlaid', async () => {
    window.writeFile('left.obj', objText(cube([0, 0, 0], 2)));
    window.writeFile('right.obj', objText(cube([1, 0, 0], 2)));
    await window.explorerMenu(['left.obj', 'right.obj'], 'Mesh Lens', 'Compare…');
    await panel.expectFigure('B', 'right.obj');
    await panel.expectFigure('Largest (Hausdorff)', '1');
    await expectNear('Shared volume', 100 / 3, 1);
    await panel.choose('Overlaid');
    await panel.choose('None');
    const picture = await panel.picture();
    assert.ok(picture.share(isOrange) > 0.02 && picture.share(isBlue) > 0.02, 'each has its colour');

    window.writeFile('right.obj', objText(cube([0.5, 0, 0], 2)));
    await panel.expectFigure('Largest (Hausdorff)', '0.5');

    await panel.click('HEAD');
    await expectProblem(/left.obj is not in a Git repository/);
  });

  it('lays a scanned cloud on its CAD part, holds it to a tolerance, and saves the map', async function () {
    await writeScannedPart(this, window.path(''));
    await window.explorerMenu(['swollen.ply', 'part.stl'], 'Mesh Lens', 'Compare…');
    await panel.expectFigure('B', 'part.stl');
    await panel.frame.getByText(/The two lie far apart/).waitFor();
    await panel.choose('Move');
    await panel.frame
      .getByText(/A covers about [78]\d% of B, so these are the distances from A to B/)
      .waitFor();
    await expectNear('Median', 0.11, 0.03);
    await panel.type('Tolerance', '0.5');
    await expectNear('Within tolerance', 90, 3.5);
    await panel.legend.getByRole('img', { name: /^Histogram/ }).waitFor();
    const picture = await panel.picture();
    assert.ok(
      picture.share(isOrange) > 0.002 && picture.share(isBlue) > 0.001,
      'points are coloured by side',
    );
    await window.screenshotThemes('compare-scan');

    await panel.click('Save Map…');
    await window.chooseFile('map.ply');
    await expectText(window.notifications, /^Saved map\.ply\.$/);
    const map = judge(this, 'scores.py', 'map', window.path('map.ply'), window.path('part.stl'));
    assert.ok(map.vertices === 30_000 && map.error < 1e-4);
  });
});
