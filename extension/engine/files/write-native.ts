import type { HostCall } from '../host-call';
import type { Saving } from './codecs';
import { capacityOf } from '../../protocol/formats';
import { needsDoubles } from './needs-doubles';
import { keptTextures } from './losses';
import { imageExtension } from './materials';
import { formatMtl } from './mtl';
import type { SideFilePlan } from './side-file-plan';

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

/** Plans the side files of OBJ and PLY, and tells the native writer their names. */
export async function prepareNative(
  call: HostCall,
  saving: Saving,
  plan: SideFilePlan,
): Promise<(file: string) => Promise<void>> {
  const { mesh, format, text, outline } = saving;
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
      // The loader of three.js finds no image whose map has this option, so it is there only where it shows.
      saving.leavesTexture ? textures : textures.map((texture) => ({ ...texture, wrapU: 'repeat' })),
      files,
    );
  const kept = [...files.keys()];
  const options = {
    partNames: lineNames(parts, 'part'),
    materialNames,
    materialLibrary:
      format === 'obj' && materials.length > 0 ? await plan.add('', 'mtl', Buffer.from(library())) : '',
    inDoubles: capacityOf(format).prefersFloats === true && (await needsDoubles(call, mesh, saving)),
    textureFiles: [...files.values()],
    materialTextures: materials.map(({ colorTexture = -1 }) => kept.indexOf(colorTexture)),
  };
  return (file) => call.run('writeNative', { mesh, format, text, path: file, ...options });
}
