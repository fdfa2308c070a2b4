import type { Wrap } from '../../../protocol/mesh-data';
import type { TaskCall } from '../isolation/messages';
import { plainMaterial, UNPAINTED } from '../materials';
import { quoted } from '../refuse';
import type { SceneBuilder, SceneMaterial } from '../scenes/builder';
import { product, scaling, translation } from '../scenes/transforms';
import { toSrgb } from '../srgb';
import { type ColladaDocument, type Element, unescaped } from './document';

const SHADINGS = ['phong', 'blinn', 'lambert', 'constant'];
const WRAPS: Partial<Record<string, Wrap>> = { CLAMP: 'clamp', BORDER: 'clamp', MIRROR: 'mirror' };

async function textureOf(
  call: TaskCall,
  scene: SceneBuilder,
  file: ColladaDocument,
  effect: Element,
  owner?: Element,
) {
  const name = owner?.child('texture')?.attributes.texture;
  if (!name) return undefined;
  const parameter = (sid?: string) =>
    effect.within('newparam').find(({ attributes }) => attributes.sid === sid?.trim());
  const sampler = parameter(name)?.child('sampler2D');
  // Version 1.4 goes by way of a surface, 1.5 names the image in the sampler, and many exporters name it at once.
  const id =
    parameter(sampler?.child('source')?.text)?.child('surface', 'init_from')?.text ??
    sampler?.child('instance_image')?.attributes.url ??
    name;
  const image = file.find(id, 'image');
  if (!image) return void call.warn(`The texture ${quoted(id)} has no image.`);
  const wrap = (axis: string) => WRAPS[sampler?.child(`wrap_${axis}`)?.text.trim() ?? ''] ?? 'repeat';
  const sampling = { wrapU: wrap('s'), wrapV: wrap('t') };
  const hex = (image.child('init_from', 'hex') ?? image.child('data'))?.text.replace(/\s/g, '');
  if (hex)
    return scene.textures.add(
      id,
      image.attributes.name ?? id,
      () => new Uint8Array(Buffer.from(hex, 'hex')),
      sampling,
    );
  const url = (image.child('init_from', 'ref') ?? image.child('init_from'))?.text.trim() ?? '';
  // Many write a relative path after "file://".
  return scene.textures.addFile(
    call.sideFiles,
    unescaped(url).replace(/^file:\/\/(?!\/)/i, ''),
    undefined,
    sampling,
  );
}

function opacityOf(shading: Element | undefined): number {
  const [transparent, factor] = [
    shading?.child('transparent'),
    shading?.child('transparency', 'float')?.numbers()[0] ?? 1,
  ];
  const [red = 1, green = 1, blue = 1, alpha = 1] = transparent?.child('color')?.numbers() ?? [];
  const mode = transparent?.attributes.opaque ?? 'A_ONE';
  const amount = factor * (mode.startsWith('RGB') ? 0.2126 * red + 0.7152 * green + 0.0722 * blue : alpha);
  // Some exporters write a wholly clear material for an opaque one.
  return Math.min(Math.max(mode.endsWith('ZERO') ? 1 - amount : amount, 0), 1) || 1;
}

export async function materialOf(
  call: TaskCall,
  scene: SceneBuilder,
  file: ColladaDocument,
  material: Element,
): Promise<SceneMaterial> {
  const name = material.attributes.name ?? material.attributes.id!;
  const effect = file.find(material.child('instance_effect')?.attributes.url, 'effect');
  const shading = effect
    ?.child('profile_COMMON', 'technique')
    ?.children.find((child) => SHADINGS.includes(child.name));
  if (!effect || !shading) {
    scene.leaveOut('shaders');
    return plainMaterial(name, { color: UNPAINTED });
  }
  const unlit = shading.name === 'constant';
  const [diffuse, emission] = unlit
    ? [shading.child('emission')]
    : [shading.child('diffuse'), shading.child('emission')];
  const colorTexture = await textureOf(call, scene, file, effect, diffuse);
  const emissiveTexture = await textureOf(call, scene, file, effect, emission);
  const bump = effect.within('bump')[0];
  const normalTexture =
    bump?.attributes.bumptype === 'HEIGHTFIELD'
      ? undefined
      : await textureOf(call, scene, file, effect, bump);
  const mapOf = (owner?: Element) => owner?.child('texture')?.attributes.texture;
  if (shading.children.some((child) => mapOf(child) && child !== emission && mapOf(child) !== mapOf(diffuse)))
    scene.leaveOut('maps other than of colour, normals and glow');

  // The format does not say, and of the common exporters only Blender writes linear colours.
  const isLinear = file.root.child('asset', 'contributor', 'authoring_tool')?.text.includes('Blender');
  const shade = (owner: Element | undefined, texture: number | undefined, otherwise: number[]) => {
    const given = owner?.child('color')?.numbers();
    if (texture !== undefined) return [1, 1, 1];
    if (!given || given.length < 3) return otherwise;
    return [...given.subarray(0, 3)].map((value) =>
      isLinear ? toSrgb(value, 0) : Math.min(Math.max(value, 0), 1) || 0,
    );
  };
  const extra = (field: string, otherwise: number) => diffuse?.within(field)[0]?.numbers()[0] ?? otherwise;
  const shininess = shading.child('shininess', 'float')?.numbers()[0] ?? 0;
  return {
    ...plainMaterial(name, {
      color: [...shade(diffuse, colorTexture, UNPAINTED.slice(0, 3)), opacityOf(shading)],
      emissive: shade(emission, emissiveTexture, [0, 0, 0]),
      // The width of the highlight that has this exponent (Walter et al. 2007).
      roughness: (2 / (Math.max(shininess, 0) + 2)) ** 0.25,
      doubleSided: effect.within('double_sided').some(({ text }) => /1|true/.test(text)),
      ...(mapOf(diffuse) && mapOf(shading.child('transparent')) === mapOf(diffuse) && { alphaMode: 'blend' }),
      unlit,
      colorTexture,
      emissiveTexture,
      normalTexture,
    }),
    uvTransform: product(
      translation([extra('offsetU', 0), extra('offsetV', 0), 0]),
      scaling([extra('repeatU', 1), extra('repeatV', 1), 1]),
    ),
  };
}
