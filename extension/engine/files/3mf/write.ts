import { writeFile } from 'node:fs/promises';
import { Zip, ZipDeflate, ZipPassThrough } from 'fflate';
import { EngineError } from '../../../protocol/errors';
import type { MeshData } from '../../../protocol/mesh-data';
import type { HostCall } from '../../host-call';
import { keptTextures } from '../losses';
import { imageExtension } from '../materials';
import { throwIfCancelled } from '../refuse';
import { joinOpenParts } from './objects';
import { ModelWriter } from './write-model';

const MODEL = '3D/3dmodel.model';
const OPC = 'http://schemas.openxmlformats.org/package/2006';
const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';
const CONTENT_TYPES = {
  rels: 'application/vnd.openxmlformats-package.relationships+xml',
  model: 'application/vnd.ms-package.3dmanufacturing-3dmodel+xml',
  png: 'image/png',
  jpg: 'image/jpeg',
};
/** fflate writes no ZIP64. */
const LARGEST_PART = 2 ** 32 - 1;

function contentTypes(): string[] {
  const defaults = Object.entries(CONTENT_TYPES).map(
    ([extension, type]) => `<Default Extension="${extension}" ContentType="${type}"/>`,
  );
  return [DECLARATION, `<Types xmlns="${OPC}/content-types">`, ...defaults, '</Types>'];
}

function relationships(kind: string, targets: string[]): string[] {
  const type = `http://schemas.microsoft.com/3dmanufacturing/2013/01/${kind}`;
  const items = targets.map(
    (target, at) => `<Relationship Id="rel${at}" Target="/${target}" Type="${type}"/>`,
  );
  return [DECLARATION, `<Relationships xmlns="${OPC}/relationships">`, ...items, '</Relationships>'];
}

/** The archive piece by piece, so that neither the XML nor the archive is ever whole in memory. */
function* pack(
  call: HostCall,
  parts: [string, Iterable<string> | Uint8Array][],
  expectedLines: number,
): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    ready.push(piece);
  });
  for (const [name, content] of parts) {
    const entry =
      content instanceof Uint8Array ? new ZipPassThrough(name) : new ZipDeflate(name, { level: 3 });
    zip.add(entry);
    if (content instanceof Uint8Array) {
      entry.push(content, true);
      continue;
    }
    let [text, lines] = ['', 0];
    for (const line of content) {
      text += `${line}\n`;
      // About a megabyte at a time: enough to compress well, and soon enough to notice a cancellation.
      if (++lines % 16384 > 0) continue;
      entry.push(Buffer.from(text));
      text = '';
      // The margin leaves room for the piece that follows.
      if (entry.size > LARGEST_PART - 2 ** 24)
        throw new EngineError('usage', 'the mesh is too large for 3MF. Save it as .ply');
      throwIfCancelled(call.signal);
      call.progress('Saving', Math.min(lines / expectedLines, 1));
      yield* ready.splice(0);
    }
    entry.push(Buffer.from(text), true);
  }
  zip.end();
  yield* ready;
}

/** `data` has the layout `welded`, as slicers take a mesh's topology from its indices. */
export async function write3mf(call: HostCall, data: MeshData, file: string): Promise<void> {
  const images = new Map(
    [...keptTextures('3mf', data)].map((index) => [
      index,
      `3D/Textures/texture${index}.${imageExtension(data.textures[index])}`,
    ]),
  );
  const joined = joinOpenParts(data);
  if (joined) call.warn('A 3MF object must be closed, so parts that are closed only together became one.');
  const model = new ModelWriter({ ...data, faceParts: joined ?? data.faceParts }, images);
  if (model.losesMaterial)
    call.warn('3MF gives a triangle colours or a material, so the materials were mixed into the colours.');
  if (model.losesTint) call.warn('3MF cannot hold a colour that tints a texture.');

  const parts: Parameters<typeof pack>[1] = [
    ['[Content_Types].xml', contentTypes()],
    ['_rels/.rels', relationships('3dmodel', [MODEL])],
    [MODEL, model.lines()],
  ];
  if (images.size > 0)
    parts.push(['3D/_rels/3dmodel.model.rels', relationships('3dtexture', [...images.values()])]);
  images.forEach((name, index) => parts.push([name, data.textures[index].bytes]));
  await writeFile(file, pack(call, parts, (data.positions.length + data.corners.length) / 3));
}
