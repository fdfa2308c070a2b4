import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../../scripts/lib/shell';
import { cube, keepFaces, merge, sphere } from '../../support/shapes';
import { eventually, type Panel, type Window } from '../rig';
import { engineProcesses } from '../rig/engine-process';

/** A unit ball with a hole, and a cube inside. */
export const HOLED = merge(
  keepFaces(sphere(4), (corners) => !corners.every(([, , z]) => z > 0.9)),
  cube([0.2, -0.5, -0.15], 0.3),
);

export const CLI = path.join(root, 'dist/cli.js');

export const meshlens = (window: Window, ...args: string[]) =>
  execFileSync(process.execPath, [CLI, ...args], { cwd: window.workspace, encoding: 'utf8', stdio: 'pipe' });

/** Answers a save dialog, and gives what was written. */
export async function savedAs(window: Window, name: string) {
  await window.chooseFile(name);
  await eventually(() => assert.ok(existsSync(window.path(name)), `${name} was not written`));
  return readFileSync(window.path(name));
}

export async function keep(panel: Panel, ...expected: string[]) {
  await panel.click('Keep');
  await panel.expectSteps(...expected);
}

export const recipeMenu = (panel: Panel, item: string) => panel.fromMenu('Recipe', item);

/** Whatever `meanwhile` asks of the engine does not end before it has returned. */
export async function withEngineStopped(window: Window, meanwhile: () => Promise<void>) {
  const engine = await eventually(() => {
    assert.equal(engineProcesses(window).length, 1);
    return engineProcesses(window)[0];
  });
  process.kill(engine, 'SIGSTOP');
  try {
    await meanwhile();
  } finally {
    process.kill(engine, 'SIGCONT');
  }
}
