import assert from 'node:assert/strict';
import { copyFileSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as vscode from 'vscode';

describe('the language-model tools', () => {
  const workspace = vscode.workspace.workspaceFolders[0].uri.fsPath;
  const invoke = async (name: string, input: object, token?: vscode.CancellationToken) =>
    (await vscode.lm.invokeTool(`meshlens_${name}`, { input, toolInvocationToken: undefined }, token))
      .content;
  const ask = async (name: string, input: object) => JSON.parse((await invoke(name, input))[0].value);

  const { extensionPath } = vscode.extensions.getExtension('meshlens.meshlens');
  before(() => copyFileSync(join(extensionPath, 'media/sample.ply'), join(workspace, 'teapot.ply')));

  it('are each listed once', () => {
    const ours = vscode.lm.tools.map(({ name }) => name).filter((name) => /mesh_?lens/i.test(name));
    const names = ['compare', 'inspect', 'measure', 'render', 'run_steps'];
    assert.deepEqual(
      ours.sort(),
      names.map((name) => `meshlens_${name}`),
    );
  });

  it("find the sample's hole", async () => {
    const { findings } = await ask('inspect', { path: 'teapot.ply', kind: 'holes' });
    assert.deepEqual([findings.holes.count, findings.holes.places[0].centre.length], [1, 3]);
  });

  it('give a picture of it as an image, or say that this VS Code is too old for one', async () => {
    const [, { mimeType, data, value }] = await invoke('render', {
      path: 'teapot.ply',
      defect: 'holes',
      size: '200x150',
    });
    if (/^1\.(9\d|10[0-5])\./.test(vscode.version)) return assert.match(value, /needs VS Code 1\.106/);
    const png = Buffer.from(data);
    assert.deepEqual(
      [mimeType, png.toString('latin1', 1, 4), png.readUInt32BE(16)],
      ['image/png', 'PNG', 200],
    );
  });

  it('measure and compare', async () => {
    copyFileSync('test/cases/overlapping-cubes.obj', join(workspace, 'cubes.obj'));
    assert.equal((await ask('measure', { path: 'cubes.obj' })).area, 12);
    assert.ok((await ask('compare', { path: 'cubes.obj', other: 'cubes.obj' })).max < 1e-6);
  });

  it('are refused a path outside the workspace', () =>
    assert.rejects(
      invoke('inspect', { path: resolve('test/cases/open-box.obj') }),
      /is outside the folders/,
    ));

  // Under test, VS Code gives the user's consent by itself.
  it('run steps, and replace no file unasked', async () => {
    const input = { path: 'teapot.ply', steps: [{ operation: 'repair' }], output: 'teapot.stl' };
    assert.doesNotMatch((await ask('run_steps', input)).after.verdict, /hole/);
    assert.ok(existsSync(join(workspace, 'teapot.stl')));
    await assert.rejects(invoke('run_steps', input), /exists already/);
  });
});
