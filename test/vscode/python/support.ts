import { join } from 'node:path';
import { eventually } from '../rig/eventually';
import type { Window } from '../rig/window';

/** Starts flatten.py in debugpy, on a torus of so many quads each way. */
export async function debugFlatten(python: string, window: Window, torus: [number, number]) {
  const program = window.path(window.copyFile(join(__dirname, 'flatten.py')));
  const launch = { name: 'Flatten', type: 'debugpy', request: 'launch', program, args: torus.map(String) };
  const quiet = { console: 'internalConsole', internalConsoleOptions: 'neverOpen' };
  window.writeFile('launch.json', JSON.stringify({ ...launch, ...quiet, python }));
  await window.palette('Debug the Test Program');
}

export const variableRow = (window: Window, name: string) =>
  window.page.locator('.debug-variables').getByRole('treeitem', { name: new RegExp(`^${name},`) });

/** Right-clicks a variable of the paused program, and leaves the choice of its partners open. */
export async function viewAsMesh(window: Window, name: string) {
  await eventually(async () => {
    await variableRow(window, name).click({ button: 'right' });
    await window.followMenu(['View as Mesh']);
  });
}
