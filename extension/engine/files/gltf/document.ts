import { EngineError } from '../../../protocol/errors';
import type { MeshInfo } from '../../../protocol/mesh';
import type { Result } from '../../../protocol/operations';
import type { MeshInput, Piece, SourceDocument } from '../../documents/document';
import type { HostCall } from '../../host-call';
import { briefCause, quoted, throwIfCancelled } from '../refuse';
import type { Transform } from '../scene';
import type { SideFiles } from '../side-files';
import { AccessorDecoder, countOf } from './accessors';
import { asGltf, Container } from './container';
import { extrasOf } from './extras';
import { SILENT } from './materials';
import { dataOf, type Group, groupsOf, isRounded } from './pieces';
import { placed } from './place';
import { PutBack } from './put-back';
import { readScene } from './read';
import { looksOf, replaceTextures } from './rebake';
import { accessorReferences, indicesAt } from './references';
import { type GltfFormat, writeGltf } from './write';

class GltfDocument implements SourceDocument {
  readonly formats = ['gltf', 'glb'] as const;
  private groups: (Group & { triangles?: number })[] = [];

  constructor(private readonly container: Container) {}

  extras(): string[] {
    return extrasOf(this.container.original);
  }

  async pieces(): Promise<Piece[]> {
    const decoder = new AccessorDecoder(this.container);
    this.groups = await asGltf(() => groupsOf(this.container, decoder));
    return this.groups.map((group) => ({
      ...group,
      rounds: isRounded(this.container, group),
      looks: () => looksOf(this.container, group),
      data: async () => {
        const data = await asGltf(() => dataOf(this.container, group, decoder));
        group.triangles = data.corners.length / 3;
        return data;
      },
    }));
  }

  async withPieces(call: HostCall, meshes: (MeshInfo | undefined)[]): Promise<SourceDocument> {
    const edit = this.container.edit();
    const putBack = new PutBack(this.container, edit, new AccessorDecoder(this.container));
    for (const [index, mesh] of meshes.entries()) {
      if (!mesh) continue;
      const { data } = await call.run<Result<'toData'>>('toData', { mesh: mesh.id, layout: 'split' });
      await putBack.add(this.groups[index], data, mesh.triangles === this.groups[index].triangles);
      if (data.textures.length > 0) replaceTextures(edit, this.groups[index], data);
    }
    putBack.finish();
    for (const name of putBack.dropped)
      call.warn(`The data of ${quoted(name)} was left out, since it holds only for the old faces.`);
    return new GltfDocument(edit.finish());
  }

  placed(transform: Transform): SourceDocument | undefined {
    const container = placed(this.container, transform);
    return container && new GltfDocument(container);
  }

  flatten(): Promise<MeshInput> {
    return readScene(SILENT, this.container);
  }

  async write(_: HostCall, format: GltfFormat) {
    return (file: string) => asGltf(() => writeGltf(this.container, format, file));
  }
}

/** A fault outside the scene, such as a missing buffer of an animation, does not keep the mesh from opening. */
async function documentOf(call: HostCall, container: Container): Promise<GltfDocument | undefined> {
  const document = new GltfDocument(container);
  try {
    await container.readAll();
    for (const index of indicesAt(accessorReferences(container.json))) countOf(container.json, index);
    document.extras();
    return document;
  } catch (error) {
    throwIfCancelled(call.signal);
    const cause = error instanceof EngineError ? error.message : `is not valid glTF: ${briefCause(error)}`;
    call.warn(`Only the mesh can be saved, and nothing else of the file: ${cause.replace(/[^.?]$/, '$&.')}`);
  }
}

export function readGltf(call: HostCall, bytes: Uint8Array, sideFiles: SideFiles) {
  return asGltf(async () => {
    const container = Container.of(bytes, sideFiles);
    return { ...(await readScene(call, container)), document: await documentOf(call, container) };
  });
}
