import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { MeshInfo } from '../../protocol/mesh';
import type { Params, Result } from '../../protocol/operations';
import type { HostCall } from '../host-call';
import { checkLimit, LIMITS } from './limits';
import { briefCause, refuse } from './refuse';
import { SideFiles } from './side-files';
import { readObjMaterials, readPlyMaterials } from './side-materials';

type NativeReading =
  | { format: 'gltf' | 'glb' | '3mf'; mesh?: undefined }
  | {
      format: 'stl' | 'obj' | 'ply' | 'off';
      mesh: MeshInfo;
      materialLibraries: string[];
      textureFiles: string[];
    };

async function readWhole(file: string): Promise<Uint8Array> {
  const unreadable = (error: unknown) => refuse(`cannot be read: ${briefCause(error)}`);
  checkLimit((await stat(file).catch(unreadable)).size, LIMITS.fileBytes, 'bytes');
  return readFile(file).catch(unreadable);
}

export async function openMesh(call: HostCall, params: Params<'open'>): Promise<Result<'open'>> {
  const extension = path.extname(params.path).slice(1).toLowerCase();
  const reading = await call.run<NativeReading>('readNative', {
    path: params.path,
    bytes: params.bytes,
    extension,
  });
  const { format } = reading;
  const sideFiles = new SideFiles(params.path, params.sideFileRoots);

  if (!reading.mesh) {
    const bytes = params.bytes ?? (await readWhole(params.path));
    // Their libraries take longer to load than most meshes do.
    const data =
      format === '3mf'
        ? await (await import('./3mf/read')).read3mf(call, bytes)
        : await (await import('./gltf/read')).readGltf(call, bytes, sideFiles);
    return { format, ...(await call.run<Result<'fromData'>>('fromData', { data })) };
  }

  const { mesh } = reading;
  const materials =
    format === 'obj'
      ? await readObjMaterials(call, sideFiles, reading.materialLibraries, mesh)
      : await readPlyMaterials(call, sideFiles, mesh.materials.length > 0 ? reading.textureFiles : []);
  if (materials.materials.length === 0) return { format, mesh };
  return {
    format,
    ...(await call.run<{ mesh: MeshInfo }>('withMaterials', { mesh: mesh.id, ...materials })),
  };
}
