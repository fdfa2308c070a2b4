import path from 'node:path';
import { EngineError } from '../../protocol/errors';
import type { MeshData } from '../../protocol/mesh-data';
import type { Params, Result } from '../../protocol/operations';
import { MESH_EXTENSIONS, type MeshFormat } from '../../protocol/operations/files';
import type { HostCall } from '../host-call';
import { keptTextures, lossesOf, type MeshOutline } from './losses';
import { imageExtension } from './materials';
import { formatMtl } from './mtl';
import { SideFilePlan } from './side-file-plan';

function formatOf(file: string): MeshFormat {
  const format = MESH_EXTENSIONS.find((extension) => file.toLowerCase().endsWith(`.${extension}`));
  if (format) return format;
  throw new EngineError(
    'usage',
    `the name must end in one of ${MESH_EXTENSIONS.map((name) => `.${name}`).join(', ')}`,
  );
}

/** Distinct names that can stand on a line of text, where "# " starts a comment and a last "\" continues it. */
function lineNames(names: string[], fallback: string): string[] {
  const taken = new Set<string>();
  return names.map((name, index) => {
    let line =
      name
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .trim()
        .replace(/# |\\$/g, '_') || fallback;
    while (taken.has(line)) line += `.${index}`;
    taken.add(line);
    return line;
  });
}

/** Plans the side files of OBJ and PLY, and returns what the native writer needs to know of them. */
async function nativeOptions(format: MeshFormat, outline: MeshData, plan: SideFilePlan): Promise<object> {
  const { parts, materials, textures } = outline;
  const materialNames = lineNames(
    materials.map(({ name }) => name),
    'material',
  );
  const files = new Map<number, string>();
  for (const index of keptTextures(format, outline)) {
    const suffix = files.size > 0 ? `_texture${files.size + 1}` : '_texture';
    files.set(index, await plan.add(suffix, imageExtension(textures[index]), textures[index].bytes));
  }
  const library = () =>
    formatMtl(
      materials.map((material, index) => ({ ...material, name: materialNames[index] })),
      textures,
      files,
    );
  const kept = [...files.keys()];
  return {
    partNames: lineNames(parts, 'part'),
    materialNames,
    materialLibrary:
      format === 'obj' && materials.length > 0 ? await plan.add('', 'mtl', Buffer.from(library())) : '',
    textureFiles: [...files.values()],
    materialTextures: materials.map(({ colorTexture = -1 }) => kept.indexOf(colorTexture)),
  };
}

export async function saveMesh(call: HostCall, params: Params<'save'>): Promise<Result<'save'>> {
  const { mesh } = params;
  const format = formatOf(params.path);
  const facts = await call.run<MeshOutline>('outline', { mesh });
  if (facts.faces === 0 && (format === 'stl' || format === '3mf')) {
    throw new EngineError(
      'usage',
      `${format.toUpperCase()} cannot hold a point cloud. Save it as PLY, OBJ, OFF or glTF`,
    );
  }
  let text = params.text ?? false;
  if (format === 'stl' && !text && !facts.fitsFloat) {
    call.warn(
      'Binary STL cannot hold these coordinates precisely, so the file is text STL. Many programs will still round them.',
    );
    text = true;
  }
  lossesOf(format, text, facts).forEach((loss) => call.warn(loss));

  const plan = new SideFilePlan(call, path.resolve(params.path));
  const dataAs = async (layout: Params<'toData'>['layout']) =>
    (await call.run<Result<'toData'>>('toData', { mesh, layout })).data;
  if (format === '3mf') {
    const { write3mf } = await import('./3mf/write');
    await plan.write(async (file) => write3mf(call, await dataAs('welded'), file));
  } else if (format === 'gltf' || format === 'glb') {
    const { writeGltf } = await import('./gltf/write');
    await plan.write(async (file) =>
      writeGltf(await dataAs('split'), { format, fitsFloat: facts.fitsFloat }, file),
    );
  } else {
    const options = await nativeOptions(format, facts.outline, plan);
    await plan.write((file) => call.run('writeNative', { mesh, format, text, path: file, ...options }));
  }
  return { files: [params.path, ...plan.files] };
}
