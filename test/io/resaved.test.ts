import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { casePath } from '../support/files';
import { SAMPLES } from './samples';
import { read } from './support';

const RESAVINGS: Record<string, (text: string) => string> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'CR alone': (text) => text.replaceAll('\n', '\r'),
  'CRLF converted twice': (text) => text.replaceAll('\n', '\r\r\n'),
  'a BOM': (text) => `\ufeff${text}`,
  tabs: (text) => text.replace(/(?<!red|second) /g, '\t'),
  'indents and trailing blanks': (text) => text.replace(/^(.*)$/gm, ' \t$1  '),
  'blank lines': (text) => `\n\n${text.replace(/(?<!\\)\n/g, '\n \n\n')}`,
  'no last line break': (text) => text.trimEnd(),
  capitals: (text) => text.toUpperCase(),
  'small letters': (text) => text.toLowerCase(),
  'decimal commas': (text) => text.replace(/(\d)\.(\d)/g, '$1,$2'),
  "DOS's end mark": (text) => `${text}\x1a`,
};

/** Names keep their letter case, so it is left out of the comparison. */
async function contentOf(name: string, content: string, sideFiles = {}) {
  const { warnings, ...mesh } = await read(name, content, sideFiles);
  const named = <Item extends { name: string }>(item: Item) => ({ ...item, name: item.name.toLowerCase() });
  return {
    ...mesh,
    warnings: warnings.length,
    parts: mesh.parts.map((part) => part.toLowerCase()),
    attributes: mesh.attributes.map(named),
    materials: mesh.materials.map(named),
  };
}

describe('a text file that was saved again', () => {
  const library = 'newmtl red paint\nKd 1 0.25 0\n\nnewmtl glass\nKd 0.5 0.5 1\nd 0.25\n';
  for (const [change, resave] of Object.entries(RESAVINGS)) {
    it(`reads the same with ${change}`, async () => {
      for (const name of [
        'solids.stl',
        'rich.obj',
        'rich-ascii.ply',
        'strips-ascii.ply',
        'rich.off',
        'face-colours.off',
      ]) {
        const text = String(SAMPLES[name]);
        assert.deepEqual(await contentOf(name, resave(text)), await contentOf(name, text), name);
      }
      const obj = `mtllib paint.mtl\n${SAMPLES['rich.obj']}`;
      const painted = await contentOf('a.obj', obj, { 'paint.mtl': resave(library) });
      assert.deepEqual(painted, await contentOf('a.obj', obj, { 'paint.mtl': library }));
      assert.deepEqual(painted.materials.find(({ name }) => name === 'red paint')?.color, [1, 0.25, 0, 1]);
    });
  }

  it('reads the same as glTF, whose letter case and numbers are JSON', async () => {
    const text = JSON.stringify(JSON.parse(readFileSync(casePath('mirrored.gltf'), 'utf8')), undefined, 1);
    for (const change of ['CRLF', 'CR alone', 'a BOM', 'tabs', 'blank lines']) {
      assert.deepEqual(
        await contentOf('a.gltf', RESAVINGS[change](text)),
        await contentOf('a.gltf', text),
        change,
      );
    }
  });

  it('reads the same with its values broken into other lines', async () => {
    const square = 'OFF\n4 2 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n3 0 2 3\n';
    for (const [name, text] of [
      ['a.off', square],
      ['a.ply', String(SAMPLES['rich-ascii.ply'])],
    ]) {
      const [header, body] = text.split(/(?<=end_header\n|4 2 0\n)/);
      for (const gap of [' ', '\n'])
        assert.deepEqual(
          await contentOf(name, header + body.replace(/\s+/g, gap)),
          await contentOf(name, text),
        );
    }
    const stl = String(SAMPLES['solids.stl']).split(/(?<=endsolid first)/)[0];
    assert.deepEqual(await contentOf('a.stl', stl.replaceAll('\n', ' ')), await contentOf('a.stl', stl));
  });
});
