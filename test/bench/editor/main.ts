// npm run bench:editor -- [direct] [throttled] [variable]
// Opens 17.2M triangles in real VS Code, in a new window each time, with the packaged extension.
import assert from 'node:assert/strict';
import { linkSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { engine, on } from '../../support/engine';
import { eventually } from '../../vscode/rig/eventually';
import { Installation } from '../../vscode/rig/installation';
import { Panel } from '../../vscode/rig/panel';
import { Picture } from '../../vscode/rig/picture';
import { watchTraffic } from '../../vscode/rig/traffic';
import { Window } from '../../vscode/rig/window';
import { againstTarget, rounded, table } from '../suite';
import { makeWorkload } from '../workloads';
import { SlowLink } from './slow-link';
import { StallMeter } from './stall-meter';
import { timeVariable } from './variable';

const PATIENCE = 600_000;
const print = table(['figure', 52], ['value', 8], ['target', 11]);
const report = (figure: string, value: number, target?: number) =>
  print(figure, rounded(value), againstTarget(value, target));

async function writeScan(file: string) {
  const { run } = on('cpu');
  const { mesh } = await run('create', await makeWorkload(on('cpu'), 'large'));
  await run('save', { mesh: mesh.id, path: file });
  engine.dispose();
}

/** Waits until the badge says that, and the frame that goes with it has been drawn. */
async function untilShown(panel: Panel, text: RegExp) {
  await panel.frame.locator('.stand-in', { hasText: text }).waitFor();
  await panel.canvas.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

async function dragSection(window: Window, panel: Panel, link: SlowLink) {
  await panel.frame.getByRole('tab', { name: 'Inside/Outside' }).click();
  await panel.settled(PATIENCE);
  const fine = await panel.number('Samples');
  const traffic = await watchTraffic(panel);
  await panel.frame.locator('.handle.prominent').hover();
  await window.page.mouse.down();
  let most = 0;
  for (let move = 0; move < 4; move++) {
    const before = link.bytesDown;
    await panel.pointAt([0.7 - 0.03 * move, 0.2]);
    await eventually(async () => assert.ok((await traffic()).length > move), PATIENCE);
    await setTimeout(500);
    most = Math.max(most, link.bytesDown - before);
  }
  report('dragging the section: most on the wire an update, KB', most / 1000, 100);
  report('  the same before compression, KB', Math.max(...(await traffic())) / 1000, 100);
  await eventually(async () => assert.ok((await panel.number('Samples')) < fine), PATIENCE);
  await window.page.mouse.up();
  await eventually(async () => assert.equal(await panel.number('Samples'), fine), PATIENCE);
}

async function measure(installation: Installation, scan: string, mode: string) {
  console.log(`\n${mode}`);
  const meter = new StallMeter(installation.folder(`${mode}-meter`));
  const link = new SlowLink(Number(installation.address.port));
  const address = new URL(`http://127.0.0.1:${await link.listen()}`);
  const window = await new Window().open(installation, mode, (workspace) =>
    installation.url(workspace, { extensionDevelopmentPath: meter.folder }, address),
  );
  window.page.setDefaultTimeout(PATIENCE);
  const panel = new Panel(window);
  linkSync(scan, window.path('scan.ply'));
  const item = await window.explorerItem('scan.ply');
  await eventually(() => meter.longestSince(0));
  await setTimeout(15_000); // VS Code is still starting its own extensions

  link.throttled = mode === 'throttled';
  const [asked, bytesBefore] = [Date.now(), link.bytesDown];
  const seconds = () => (Date.now() - asked) / 1000;
  const megabytes = () => (link.bytesDown - bytesBefore) / 1e6;
  await item.dblclick();
  await untilShown(panel, /triangles/);
  report('first picture, s from the double-click', seconds(), link.throttled ? undefined : 10);
  report("  received by then, the panel's own code included, MB", megabytes(), 3);
  const picture = await Picture.of(window.page, await panel.canvas.boundingBox());
  assert.ok(picture.share((colour) => Math.min(...colour) > 85) > 0.15, 'nothing is drawn');
  await untilShown(panel, /^Stand-in/);
  report('the better stand-in, s', seconds());
  report('  received by then, MB', megabytes());

  await dragSection(window, panel, link);
  await panel.frame.getByRole('tab', { name: 'Shaded' }).click();
  await panel.pointAt([0.5, 0.5]);
  const zoomed = Date.now();
  for (let turn = 0; turn < 6; turn++) await window.page.mouse.wheel(0, -300);
  await untilShown(panel, /Full detail/);
  report('full detail, s from the start of a zoom', (Date.now() - zoomed) / 1000);
  report("longest stall of the extension host's event loop, ms", meter.longestSince(asked), 100);
  await window.closeEditors();
  await window.page.close();
}

async function main() {
  const installation = await Installation.start();
  try {
    const modes = process.argv.length > 2 ? process.argv.slice(2) : ['direct', 'throttled', 'variable'];
    const scan = path.join(installation.folder('meshes'), 'scan.ply');
    const links = modes.filter((mode) => mode !== 'variable');
    if (links.length > 0) await writeScan(scan);
    for (const mode of links) await measure(installation, scan, mode);
    if (modes.includes('variable')) {
      const { first, step } = await timeVariable(installation);
      report('a variable of 1M triangles: first picture, s', first.arrived, 3);
      report('  in full, and inspected, s', first.settled);
      report('the same after a step, s', step.arrived, 3);
      report('  in full, and inspected, s', step.settled);
    }
  } finally {
    await installation.stop();
  }
}

void main();
