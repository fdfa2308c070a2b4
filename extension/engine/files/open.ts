import { readFile, stat } from 'node:fs/promises';
import { formatOfName, type MeshFormat } from '../../protocol/formats';
import type { Axis, MeshInfo } from '../../protocol/mesh';
import type { Params, Result } from '../../protocol/operations';
import type { SourceDocument } from '../documents/document';
import type { HostCall } from '../host-call';
import { CODECS, type Reader } from './codecs';
import { checkLimit, LIMITS } from './limits';
import { briefCause, refuse } from './refuse';
import { SideFiles } from './side-files';
import { readObjMaterials, readPlyMaterials } from './side-materials';
import { withSources } from './sources';
import { DiskStore } from './store';

/** Of a format that it does not read, native code gives only the name. */
interface Reading {
  format: MeshFormat;
  mesh?: MeshInfo;
  materialLibraries?: string[];
  textureFiles?: string[];
  unusedVertices?: number;
  colourBy?: string;
  document?: SourceDocument;
  /** Where the file says. */
  up?: Axis;
}

async function readWhole(file: string, { isText }: Reader): Promise<Uint8Array> {
  const unreadable = (error: unknown) => refuse(`cannot be read: ${briefCause(error)}`);
  const { size } = await stat(file).catch(unreadable);
  checkLimit(size, isText ? LIMITS.textBytes : LIMITS.fileBytes, isText ? 'bytes of text' : 'bytes');
  return readFile(file).catch(unreadable);
}

/** `named` is the format that the file's name suggests, which counts only where its content does not tell. */
async function read(
  call: HostCall,
  { path, bytes, countUnused = false }: Params<'open'>,
  named: MeshFormat | undefined,
  sideFiles: SideFiles,
): Promise<Reading & { mesh: MeshInfo }> {
  const reading: Reading =
    named && CODECS[named].byExtension
      ? { format: named }
      : await call.run<Reading>('readNative', { path, bytes, extension: named ?? '', countUnused });
  const { format, mesh } = reading;
  if (mesh) return { ...reading, mesh };
  const found = await CODECS[format].read!(call, bytes ?? (await readWhole(path, CODECS[format])), sideFiles);
  if ('mesh' in found) return { format, ...found };
  const { document, up, ...data } = found;
  return { format, document, up, ...(await call.run<Result<'fromData'>>('fromData', { data })) };
}

/** Reads back a file that we wrote, without its side files. Its reader has nothing new to warn of. */
export async function readGeometry(call: HostCall, path: string, format: MeshFormat): Promise<MeshInfo> {
  const quiet: HostCall = {
    run: (name, params) => call.run(name, params),
    progress: (stage, fraction) => call.progress(stage, fraction),
    documentOf: (mesh) => call.documentOf(mesh),
    signal: call.signal,
    warn() {},
  };
  return (await read(quiet, { path }, format, new SideFiles(path, new DiskStore(), []))).mesh;
}

export function openMesh(call: HostCall, params: Params<'open'>): Promise<Result<'open'> & { up?: Axis }> {
  return withSources(params, call.signal, (bytes, sideFiles) =>
    readWithMaterials(call, { ...params, bytes }, sideFiles),
  );
}

async function readWithMaterials(call: HostCall, params: Params<'open'>, sideFiles: SideFiles) {
  const reading = await read(call, params, formatOfName(params.path), sideFiles);
  const { format, mesh, materialLibraries, textureFiles, unusedVertices, colourBy, document, up } = reading;
  if (!materialLibraries || !textureFiles) return { format, mesh, colourBy, document, up };

  const materials =
    format === 'obj'
      ? await readObjMaterials(call, sideFiles, materialLibraries, mesh)
      : await readPlyMaterials(call, sideFiles, mesh.materials.length > 0 ? textureFiles : []);
  if (materials.materials.length === 0) return { format, mesh, unusedVertices, colourBy };
  return {
    format,
    unusedVertices,
    ...(await call.run<{ mesh: MeshInfo }>('withMaterials', { mesh: mesh.id, ...materials })),
  };
}
