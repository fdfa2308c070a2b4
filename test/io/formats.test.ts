import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { CODECS } from '../../extension/engine/files/codecs';
import { isMeshFile } from '../../extension/engine/mesh-files';
import { FORMATS, MESH_EXTENSIONS } from '../../extension/protocol/formats';
import { folderWith, read, save } from './support';

describe('the table of formats', () => {
  const { contributes } = JSON.parse(readFileSync('package.json', 'utf8'));

  it("gives the manifest's selector", () => {
    const opened = Object.values(FORMATS).flatMap((format) =>
      format.opensAsText || format.seldomMeshes ? [] : format.extensions,
    );
    assert.deepEqual(contributes.customEditors[0].selector, [{ filenamePattern: `*.{${opened.join()}}` }]);
  });

  it("gives the extensions in the manifest's menus", () => {
    const lists = [...JSON.stringify(contributes.menus).matchAll(/resourceExtname =~ [^(]*\(([^)]*)\)/g)];
    assert.ok(lists.length >= 3);
    for (const [, list] of lists) assert.deepEqual(list.split('|'), MESH_EXTENSIONS);
  });

  it('takes a format that is only read from an entry and a reader', async () => {
    Object.assign(FORMATS, { dots: { name: 'Dots', extensions: ['dots', 'dot'], up: 'z', unit: null } });
    const readPoints = (_call: unknown, bytes: Uint8Array) => ({
      positions: Float64Array.from(Buffer.from(bytes).toString().split(' '), Number),
      corners: new Uint32Array(),
    });
    Object.assign(CODECS, { dots: { read: readPoints, byExtension: true } });
    try {
      assert.ok(isMeshFile('scan.DOT'));
      const cloud = await read('scan.dot', '1 2 3');
      assert.deepEqual([cloud.format, ...cloud.positions], ['dots', 1, 2, 3]);
      await assert.rejects(save(cloud, join(folderWith(), 'scan.dots')), /must end in one of \.stl/);
    } finally {
      for (const table of [FORMATS, CODECS]) Reflect.deleteProperty(table, 'dots');
    }
  });
});
