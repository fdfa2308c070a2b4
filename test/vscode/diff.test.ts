import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { which } from '../../scripts/lib/shell';
import { repositoryAt } from '../support/repository';
import { moved, objText, sphere } from '../support/shapes';
import { scale } from '../support/vectors';
import { expectText, isGreen, isRed } from './preview/support';
import { describeThoroughly, eventually, Panel, useVsCode, type Window } from './rig';

const ball = (radius: number) =>
  `mtllib paint.mtl\nusemtl paint\n${objText(moved(sphere(3), (point) => scale(point, radius)))}`;

describeThoroughly('a Source Control diff', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  let repository: ReturnType<typeof repositoryAt>;

  /** The left panel and the right one. */
  const sides = () =>
    eventually(async () => {
      const frames = await window.page.locator('iframe.webview.ready:visible').all();
      assert.equal(frames.length, 2);
      const [first, second] = await Promise.all(frames.map((frame) => frame.boundingBox()));
      return (first.x < second.x ? frames : frames.reverse()).map(
        (frame) =>
          new Panel({
            page: window.page,
            panel: frame.contentFrame().frameLocator('#active-frame'),
          } as Window),
      );
    });
  const expectLabel = (side: Panel, expected: RegExp) => expectText(side.frame.locator('.version'), expected);
  async function openChange(name: string, state: string) {
    const row = window.page
      .locator('.scm-view')
      .getByRole('treeitem', { name: new RegExp(`^${name}.*, ${state}`) });
    await eventually(async () => {
      await window.palette('Git: Refresh');
      await row.dblclick({ timeout: 5000 });
    });
    return sides();
  }
  const expectDistance = (expected: number) =>
    eventually(async () =>
      assert.ok(Math.abs((await panel.number('Largest (Hausdorff)')) - expected) < 0.005),
    );

  before(async function () {
    this.timeout(180_000);
    repository = repositoryAt(window.path('versions'));
    if (which('git-lfs'))
      for (const args of [
        ['install', '--local'],
        ['track', '*.obj'],
      ])
        repository.git('lfs', ...args);
    repository.write('globe.obj', ball(1));
    repository.write('paint.mtl', 'newmtl paint\nKd 1 0 0\n');
    repository.commit('Add the globe');
    repository.write('globe.obj', ball(1.1));
    repository.write('paint.mtl', 'newmtl paint\nKd 0 1 0\n');
    await window.palette('Git: Open Repository');
    await window.chooseFile('versions/');
    await window.page.keyboard.press('Control+Shift+G');
  });
  afterEach(() => window.closeEditors());
  after(async () => {
    rmSync(window.path('versions'), { recursive: true });
    await window.page.keyboard.press('Control+Shift+E');
  });

  it('labels its sides, gives each its own side files, and has one camera', async () => {
    const [old, now] = await openChange('globe.obj', 'Modified');
    await expectLabel(old, /^HEAD [\da-f]+ Add the globe$/);
    await expectLabel(now, /^Working tree/);
    const areas = async () => [(await old.picture()).share(isRed), (await now.picture()).share(isGreen)];
    const expectGrown = () =>
      eventually(async () => {
        const [before, after] = await areas();
        assert.ok(Math.abs(after / before - 1.1 ** 2) < 0.04, `${before} and ${after}`);
        return before;
      });
    const fitted = await expectGrown();
    await window.screenshotThemes('diff');
    await old.press('-', '-', '-');
    assert.ok((await expectGrown()) < 0.8 * fitted);
    await now.press('f');
    assert.ok((await expectGrown()) > 0.95 * fitted);
  });

  it('is seen from the palette', async () => {
    const both = await openChange('globe.obj', 'Modified');
    await window.palette('Mesh Lens: Show Normals');
    for (const side of both) await side.frame.getByRole('tab', { name: 'Normals', selected: true }).waitFor();
    await window.palette('Mesh Lens: Compare with HEAD');
    await expectDistance(0.1);
  });

  it('follows staging and a commit on its old side', async () => {
    const [old] = await openChange('globe.obj', 'Modified');
    await expectLabel(old, /Add the globe/);
    repository.git('add', '--all');
    await expectLabel(old, /^Staged/);
    repository.commit('Grow the globe');
    await expectLabel(old, /Grow the globe/);
    await old.expectFigure('Size', /^2\.2 /);
  });

  it('compares a staged change with HEAD, also after git mv', async () => {
    repository.git('mv', 'globe.obj', 'world.obj');
    repository.git('commit', '-m', 'Rename');
    repository.write('world.obj', ball(1.3));
    repository.git('add', '--all');
    repository.write('world.obj', ball(2));
    const [old, staged] = await openChange('world.obj', 'Index Modified');
    await expectLabel(old, /^HEAD/);
    await expectLabel(staged, /^Staged/);
    await window.palette('Mesh Lens: Compare with HEAD');
    await expectDistance(0.2);
    await window.closeEditors();

    repository.commit('Grow again');
    repository.git('mv', 'world.obj', 'planet.obj');
    repository.write('planet.obj', ball(2.5));
    await openChange('planet.obj', 'Modified');
    await window.palette('Mesh Lens: Compare with HEAD');
    await panel.expectFigure('B', 'world.obj at HEAD');
    await expectDistance(0.5);
  });
});
