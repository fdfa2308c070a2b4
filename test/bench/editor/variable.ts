// How long a million triangles take from a paused debugpy to the picture.
import { setTimeout } from 'node:timers/promises';
import { judgesPython } from '../../judges';
import { debugFlatten, viewAsMesh } from '../../vscode/python/support';
import type { Installation } from '../../vscode/rig/installation';
import { Panel } from '../../vscode/rig/panel';
import { Window } from '../../vscode/rig/window';

/** Seconds until the panel has the mesh's figures and its sketch, and until it is drawn in full and inspected. */
export async function timeVariable(installation: Installation) {
  const window = await new Window().open(installation, 'variable');
  const panel = new Panel(window);
  await debugFlatten(judgesPython(), window, [1000, 500]);
  await window.page.locator('.debug-variables').getByText('verts').waitFor();
  await setTimeout(15_000); // VS Code is still starting its own extensions

  async function time(triangles: string, act: () => Promise<void>) {
    await act();
    const asked = performance.now();
    await panel.frame.locator('[data-figure="Triangles"]', { hasText: triangles }).waitFor();
    const arrived = (performance.now() - asked) / 1000;
    await panel.settled();
    return { arrived, settled: (performance.now() - asked) / 1000 };
  }
  await viewAsMesh(window, 'verts');
  const first = await time('1,000,000', () => window.pick('verts, faces'));
  await window.palette('Debug: Step Over');
  await setTimeout(3000);
  await panel.settled();
  const step = await time('999,998', () => window.palette('Debug: Step Over'));
  await window.palette('Debug: Stop');
  await window.page.close();
  return { first, step };
}
