import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { ESLint } from 'eslint';

/** As the manual lists them, so that the manual and the linter cannot drift apart. */
const documented = [...readFileSync('docs/architecture.md', 'utf8').matchAll(/^\| `webview\/(\w+)`/gm)].map(
  ([, folder]) => folder,
);

describe("the direction of the webview's imports", () => {
  const eslint = new ESLint();
  async function refuses(filePath: string, imported: string) {
    const [{ messages }] = await eslint.lintText(`export type { Thing } from '${imported}';\n`, { filePath });
    return messages.some(({ ruleId }) => ruleId === 'no-restricted-imports');
  }

  it('gives every folder a place', () => {
    const folders = readdirSync('webview', { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && entry.name !== 'styles')
      .map(({ name }) => name);
    assert.deepEqual([...documented].sort(), folders.sort());
  });

  it('lets a folder import from those before it, and from none after it', async () => {
    const chain = documented.filter((folder) => folder !== 'report');
    for (const [place, folder] of chain.entries()) {
      for (const [otherPlace, other] of documented.entries()) {
        const refused = await refuses(`webview/${folder}/file.ts`, `../${other}/thing`);
        assert.equal(refused, otherPlace > place, `${folder} imports ${other}`);
      }
    }
  });

  it('holds in nested folders, for an index file and for a path that goes the long way', async () => {
    assert.ok(await refuses('webview/panels/probe/file.tsx', '../../shell/app'));
    assert.ok(await refuses('webview/frame/file.tsx', '../panels'));
    assert.ok(await refuses('webview/state/file.ts', '../../webview/scene/camera'));
    assert.ok(await refuses('webview/format.ts', './state/appearance'));
  });

  it('keeps meshes out of the report', async () => {
    assert.ok(await refuses('webview/report/file.ts', '../scene/viewport'));
    assert.ok(!(await refuses('webview/report/file.ts', '../controls/buttons')));
  });

  it('lets every folder import the protocol, and nothing else of the extension', async () => {
    for (const folder of documented) {
      const file = `webview/${folder}/file.ts`;
      assert.ok(!(await refuses(file, '../../extension/protocol/mesh')), folder);
      for (const imported of ['../../extension/engine/client', 'vscode', 'node:fs']) {
        assert.ok(await refuses(file, imported), `${folder} imports ${imported}`);
      }
    }
  });
});
