import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { which } from '../../../scripts/lib/shell';
import { describeThoroughly, eventually, Panel, useVsCode } from '../rig';
import { engineProcesses } from '../rig/engine-process';
import { expectPicture, expectText, FLAWED, objText } from './support';

describeThoroughly('after a fault', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const theEngine = () =>
    eventually(() => {
      const engines = engineProcesses(window);
      assert.equal(engines.length, 1);
      return engines[0];
    });

  before(async function () {
    if (process.platform !== 'linux') this.skip();
    this.timeout(180_000);
    window.writeFile('sturdy.obj', objText(FLAWED));
    await panel.open('sturdy.obj', 'Simplify');
    await panel.click('Keep');
    await panel.expectFigure('Triangles', '1,030');
    await panel.showView('Inside/Outside');
  });

  it('goes on with a kept result, when the engine is killed in the middle of a job', async () => {
    const engine = await theEngine();
    process.kill(engine, 'SIGSTOP');
    await panel.type('Position', '80');
    await panel.frame.getByRole('progressbar').waitFor();
    process.kill(engine, 'SIGKILL');
    await panel.expectFigure('Range', '0 to 2');
    assert.notEqual(await theEngine(), engine);
    assert.equal(await panel.notices.count(), 0);
  });

  it('cancels a job that does not end, and runs it again', async () => {
    await panel.settled();
    const engine = await theEngine();
    process.kill(engine, 'SIGSTOP');
    try {
      await panel.type('Position', '50');
      await panel.click('Cancel');
      await expectText(panel.notices, /was cancelled/);
    } finally {
      process.kill(engine, 'SIGCONT');
    }
    await panel.click('Run Again');
    await panel.expectFigure('Range', '−1 to 2');
  });

  it('draws the same again, when the WebGL context is lost', async () => {
    const before = await panel.picture();
    const canvas = await panel.canvas.locator('canvas').elementHandle();
    await canvas.evaluate((element: HTMLCanvasElement) =>
      element.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext(),
    );
    await canvas.waitForElementState('hidden');
    await expectPicture(panel, before);
  });

  it('says why and leaves nothing behind, when the disk takes no more', async function () {
    if (!which('prlimit')) this.skip();
    // A limit on the size of the engine's files makes its writes fail part of the way, as a full disk does.
    const engine = await theEngine();
    const limit = (bytes: string) => execFileSync('prlimit', [`--pid=${engine}`, `--fsize=${bytes}:`]);
    window.writeFile('earlier.obj', objText(FLAWED));
    const entries = readdirSync(window.workspace);
    limit('4096');
    try {
      await panel.click('Save Result As…');
      await window.chooseFile('earlier.obj');
      await window.confirmOverwrite();
      await expectText(panel.notices, /Nothing was saved\. earlier\.obj: cannot be written/);
    } finally {
      limit('unlimited');
    }
    assert.deepEqual(readdirSync(window.workspace), entries);
    assert.equal(readFileSync(window.path('earlier.obj'), 'utf8'), objText(FLAWED));
    await panel.click('Dismiss');
  });

  it('does not save over the original', async () => {
    await panel.click('Save Result As…');
    await window.chooseFile('sturdy.obj');
    await window.confirmOverwrite();
    await expectText(panel.notices, /sturdy\.obj is the original/);
    assert.equal(readFileSync(window.path('sturdy.obj'), 'utf8'), objText(FLAWED));
    await panel.click('Dismiss');
  });

  it('has its camera, view, settings and results back after a reload, and one engine', async function () {
    this.timeout(300_000);
    await panel.type('Tilt', '20');
    await panel.press('ArrowRight', '+', 'o');
    await panel.canvas.blur(); // its focus ring is no part of the state
    const [before, engine] = [await panel.picture(), await theEngine()];
    await window.reload();
    await panel.frame.getByRole('tablist').first().waitFor({ timeout: 150_000 });
    await panel.expectFigure('Triangles', '1,030');
    await expectPicture(panel, before);
    await eventually(async () => assert.notEqual(await theEngine(), engine));
  });
});
