// The formats come from the table, so a new one is tested against all the others as soon as it is listed.
import assert from 'node:assert/strict';
import { basename, join } from 'node:path';

import { FORMATS, WRITABLE_FORMATS } from '../../extension/protocol/formats';
import type { MeshId } from '../../extension/protocol/mesh';
import type { MeshData } from '../../extension/protocol/mesh-data';
import { on } from '../support/engine';
import { DOCUMENTS, type Kind, SAMPLES, textOf } from './content';
import { folderWith } from './support';

const { run } = on('cpu');
const TARGETS = WRITABLE_FORMATS.flatMap((format) =>
  (FORMATS[format].holdsAsText ? [false, true] : [false]).map((text) => ({
    format,
    text,
    name: `${text ? 'text ' : ''}${format}`,
  })),
);

/** `said` has the warnings or the refusal. There is no path after a refusal. */
async function saved(mesh: MeshId, { format, text }: (typeof TARGETS)[number]) {
  const path = join(folderWith(), `mesh.${format}`);
  try {
    return { path, said: (await run('save', { mesh, path, text })).warnings.join(' ') };
  } catch (error) {
    assert.equal(error.kind, 'usage', error.message);
    return { said: error.message as string };
  }
}

/** A format for points alone refuses any mesh, and so loses nothing. */
const isNamed = (said: string, words: RegExp) => words.test(said) || /holds only points/.test(said);

async function seenIn(mesh: MeshId, kinds: Record<string, Kind>) {
  const { data } = await run('toData', { mesh });
  const rounded = (_, value) => (typeof value === 'number' ? Math.round(1000 * value) : value);
  const seen = (kind: Kind) => {
    try {
      return JSON.stringify(kind.seenIn(data), rounded);
    } catch {
      return undefined;
    }
  };
  return Object.fromEntries(Object.entries(kinds).map(([name, kind]) => [name, seen(kind)]));
}

describe('between any two formats, it survives or a warning names it:', () => {
  for (const { mesh: data, kinds } of SAMPLES) {
    it(Object.keys(kinds).join(', '), async () => {
      const { mesh } = await run('fromData', { data: data as MeshData });
      const wanted = await seenIn(mesh.id, kinds);
      assert.ok(Object.values(wanted).every(Boolean));
      const silent = [];
      /** Opens the file of each format, and says which of the kinds that the source `had` are in it. */
      const convert = async (source: MeshId, had: string[], from: string) => {
        const files = [];
        for (const target of TARGETS) {
          const { path, said } = await saved(source, target);
          const opened = path && (await run('open', { path }));
          const found = opened ? await seenIn(opened.mesh.id, kinds) : {};
          const has = had.filter((name) => found[name] === wanted[name]);
          for (const name of had) {
            if (!has.includes(name) && !isNamed(said, kinds[name].words))
              silent.push(`${name}, ${from} to ${target.name}: ${said}`);
          }
          files.push({ ...opened, target, has });
        }
        return files;
      };
      const files = await convert(mesh.id, Object.keys(kinds), 'memory');
      assert.deepEqual(
        new Set(files.flatMap(({ has }) => has)),
        new Set(Object.keys(kinds)),
        'some format holds each',
      );
      for (const [index, { mesh: source, target, has }] of files.entries()) {
        if (has.length === 0) continue;
        assert.deepEqual(
          (await convert(source.id, has, target.name))[index].has,
          has,
          `${target.name} keeps its own`,
        );
      }
      assert.deepEqual(silent, []);
    });
  }

  for (const { path: make, kinds } of DOCUMENTS) {
    it(Object.keys(kinds).join(', '), async () => {
      const [sources, silent] = [[make()], []];
      const own = FORMATS[(await run('open', { path: sources[0] })).format].name;
      for (const source of sources) {
        const { mesh, format } = await run('open', { path: source });
        for (const target of TARGETS) {
          const { path, said } = await saved(mesh.id, target);
          const text = path ? textOf(path) : '';
          const isOwn = FORMATS[target.format].name === own;
          if (isOwn && source === sources[0] && target.format !== format) sources.push(path);
          for (const [kind, [mark, words]] of Object.entries(kinds)) {
            assert.match(textOf(source), mark, kind);
            // Its own format must keep it, and say nothing of it.
            const isRight = isOwn
              ? mark.test(text) && !words.test(said)
              : mark.test(text) || isNamed(said, words);
            if (!isRight) silent.push(`${kind}, ${basename(source)} to ${target.name}: ${said}`);
          }
        }
      }
      assert.deepEqual(silent, []);
    });
  }
});
