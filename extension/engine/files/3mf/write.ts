import { writeFile } from 'node:fs/promises';
import type { MeshData } from '../../../protocol/mesh-data';
import type { HostCall } from '../../host-call';
import { keptTextures } from '../losses';
import { imageExtension } from '../materials';
import { objectsOfParts } from './objects';
import { type Content, pack } from './pack';
import { DECLARATION } from './xml';
import { ModelWriter } from './write-model';

const MODEL = '3D/3dmodel.model';
const OPC = 'http://schemas.openxmlformats.org/package/2006';
const CONTENT_TYPES = {
  rels: 'application/vnd.openxmlformats-package.relationships+xml',
  model: 'application/vnd.ms-package.3dmanufacturing-3dmodel+xml',
  png: 'image/png',
  jpg: 'image/jpeg',
};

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

/** `data` has the layout `welded`, as slicers take a mesh's topology from its indices. */
export async function write3mf(call: HostCall, data: MeshData, file: string): Promise<void> {
  const images = new Map(
    [...keptTextures('3mf', data)].map((index) => [
      index,
      `3D/Textures/texture${index}.${imageExtension(data.textures[index])}`,
    ]),
  );
  const objects = objectsOfParts(data);
  if (objects.some((object, part) => object !== part)) {
    call.warn(
      'A 3MF object must be a solid, so parts that are not one alone share an object, as named sets of its triangles.',
    );
  }
  const model = new ModelWriter(data, objects, images);
  if (model.losesMaterial)
    call.warn('3MF gives a triangle colours or a material, so the materials were mixed into the colours.');
  if (model.losesTint) call.warn('3MF cannot hold a colour that tints a texture.');

  const parts: [string, Content][] = [
    ['[Content_Types].xml', { lines: contentTypes() }],
    ['_rels/.rels', { lines: relationships('3dmodel', [MODEL]) }],
    [MODEL, { lines: model.lines() }],
  ];
  if (images.size > 0)
    parts.push(['3D/_rels/3dmodel.model.rels', { lines: relationships('3dtexture', [...images.values()]) }]);
  images.forEach((name, index) => parts.push([name, { bytes: data.textures[index].bytes }]));
  await writeFile(file, pack(call, parts, (data.positions.length + data.corners.length) / 3));
}
