// The materials that OBJ and PLY keep in side files.
import path from 'node:path';
import type { MeshInfo } from '../../protocol/mesh';
import type { MaterialData, TextureData, TextureSlot } from '../../protocol/mesh-data';
import type { HostCall } from '../host-call';
import { LIMITS } from './limits';
import { plainMaterial, TextureList } from './materials';
import { mapsOf, materialOf, parseMtl, type Statements } from './mtl';
import { briefCause, quoted, throwIfCancelled } from './refuse';
import type { SideFile, SideFiles } from './side-files';

export interface SideMaterials {
  materials: MaterialData[];
  textures: TextureData[];
  /** Each material's scales and offsets of u and v, where any has them. */
  placements?: Float32Array;
}

/** By name, and again by the name in lower case. */
type Definitions = Map<string, { statements: Statements; from: string }>;

const IN_PLACE = [1, 1, 0, 0];

/** "mtllib a b.mtl" names one file in most programs, and two in the specification. */
async function readLibraries(sideFiles: SideFiles, statement: string): Promise<SideFile[]> {
  const read = (name: string) => sideFiles.read(name.replace(/^"(.*)"$/, '$1'), undefined, LIMITS.textBytes);
  try {
    return [await read(statement)];
  } catch (error) {
    const names = statement.split(/(?<=\.mtl"?)\s+/i);
    const found = names.length > 1 ? await Promise.allSettled(names.map(read)) : [];
    const files = found.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    if (files.length === 0) throw error;
    return files;
  }
}

/** Some scanners write a library with one textured material, and no "usemtl". */
function impliedMaterial({ faces, attributes }: MeshInfo, defined: Definitions): string[] {
  const [only, ...others] = new Set([...defined.values()].map(({ statements }) => statements));
  const fits = faces > 0 && attributes.some(({ name }) => name === 'uv');
  return fits && others.length === 0 && only?.has('map_kd') ? [...defined.keys()].slice(0, 1) : [];
}

export async function readObjMaterials(
  call: HostCall,
  sideFiles: SideFiles,
  libraries: string[],
  mesh: MeshInfo,
): Promise<SideMaterials> {
  const defined: Definitions = new Map();
  const define = ({ path: from, bytes }: SideFile) => {
    for (const [name, statements] of parseMtl(bytes)) {
      for (const key of [name, name.toLowerCase()]) {
        if (key === name || !defined.has(key)) defined.set(key, { statements, from });
      }
    }
  };
  let failures = [];
  for (const statement of new Set(libraries)) {
    throwIfCancelled(call.signal);
    try {
      (await readLibraries(sideFiles, statement)).forEach(define);
    } catch (error) {
      failures.push(`The material file ${briefCause(error)}.`);
    }
  }
  const names = mesh.materials.length > 0 ? mesh.materials : impliedMaterial(mesh, defined);
  const find = (name: string) => defined.get(name) ?? defined.get(name.toLowerCase());
  // A renamed mesh still names its old library, which was renamed with it.
  if (defined.size === 0 && names.length > 0) {
    const namesake = `${path.parse(sideFiles.meshPath).name}.mtl`;
    (await readLibraries(sideFiles, namesake).catch(() => [])).forEach(define);
    if (names.some(find))
      failures = failures.map((failure) => `${failure} Used ${quoted(namesake)} instead.`);
  }
  failures.forEach((failure) => call.warn(failure));
  const missing = names.filter((name) => !find(name));
  if (missing.length > 0 && libraries.length > 0 && failures.length === 0) {
    call.warn(
      `No material file defines ${quoted(missing[0])}${missing.length > 1 ? ` or ${missing.length - 1} more` : ''}.`,
    );
  }

  const list = new TextureList(call);
  const materials = [];
  const placements = [];
  for (const name of names) {
    throwIfCancelled(call.signal);
    const { statements = new Map(), from } = find(name) ?? {};
    const maps = mapsOf(statements);
    const textures: Partial<Record<TextureSlot, number>> = {};
    for (const [slot, { file, clamp }] of maps) {
      textures[slot] = await list.addFile(
        sideFiles,
        file,
        from,
        clamp ? { wrapU: 'clamp', wrapV: 'clamp' } : {},
      );
    }
    materials.push(materialOf(name, statements, textures));
    placements.push(...(maps.at(0)?.[1].placement ?? IN_PLACE));
  }
  const moved = placements.some((value, at) => value !== IN_PLACE[at % 4]);
  return {
    materials,
    textures: list.textures,
    placements: moved ? Float32Array.from(placements) : undefined,
  };
}

/** MeshLab's "<this>" stands for the mesh's own name. */
export async function readPlyMaterials(
  call: HostCall,
  sideFiles: SideFiles,
  files: string[],
): Promise<SideMaterials> {
  const list = new TextureList(call);
  const materials = [];
  for (const file of files) {
    const name = file.replace('<this>', () => path.parse(sideFiles.meshPath).name);
    materials.push(plainMaterial(name, { colorTexture: await list.addFile(sideFiles, name) }));
  }
  return { materials, textures: list.textures };
}
