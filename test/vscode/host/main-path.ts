// What a new user does first, told from VS Code's API alone, so that it also runs on a desktop.
import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../rig/eventually';

/** The extension's log has a line for each request that the engine has answered. Other windows have their own. */
function log() {
  const logs = join(process.env.MESHLENS_TEST_HOME, 'user/logs');
  return readdirSync(logs, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('Mesh Lens.log'))
    .map((file) => readFileSync(join(logs, file), 'utf8'))
    .filter((text) => text.includes('Ma théière.ply'))
    .join('');
}

/** How many sides of a binary STL's triangles have no side that runs the other way. */
function unmatchedSides(stl: Buffer) {
  const corner = (face: number, k: number) => {
    const at = 96 + 50 * face + 12 * (k % 3);
    return [0, 4, 8].map((offset) => stl.readFloatLE(at + offset)).join();
  };
  const sides = Array.from({ length: stl.readUInt32LE(80) }, (_, face) =>
    [0, 1, 2].map((k) => [corner(face, k), corner(face, k + 1)]),
  ).flat();
  assert.ok(sides.length > 0);
  const all = new Set(sides.map((side) => side.join(' ')));
  return sides.filter(([from, to]) => !all.has(`${to} ${from}`)).length;
}

describe('the main path', () => {
  const workspace = vscode.workspace.workspaceFolders[0].uri.fsPath;
  const teapot = vscode.Uri.file(join(workspace, 'Ma théière.ply'));
  const { extensionPath } = vscode.extensions.getExtension('meshlens.meshlens');

  before(() => copyFileSync(join(extensionPath, 'media/sample.ply'), teapot.fsPath));

  it('opens a mesh in a panel, which has the engine read and inspect it', async () => {
    await vscode.commands.executeCommand('vscode.open', teapot);
    await eventually(async () => {
      const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
      assert.ok(input instanceof vscode.TabInputCustom && input.viewType.startsWith('meshlens'));
      assert.match(log(), /open .*Ma théière\.ply: [\d.]+ ms/);
      assert.match(log(), /inspect: [\d.]+ ms/);
    });
  });

  it('makes it solid in the panel', async () => {
    await vscode.commands.executeCommand('meshlens.solidify', teapot);
    await eventually(async () => assert.match(log(), /solidify: [\d.]+ ms/));
    assert.doesNotMatch(log(), /\[error\]/);
  });

  it("mends it with meshlens in the system's own shell", async () => {
    const terminal = vscode.window.createTerminal({ cwd: workspace });
    terminal.sendText('meshlens solidify "Ma théière.ply" -o "solid teapot.stl"');
    await eventually(async () =>
      assert.equal(unmatchedSides(readFileSync(join(workspace, 'solid teapot.stl'))), 0),
    );
    terminal.dispose();
  });
});
