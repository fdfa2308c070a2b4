// The materials of a USD scene, as far as UsdPreviewSurface describes them.
import { NO_MATERIAL, type Wrap } from '../../../protocol/mesh-data';
import { plainMaterial, UNPAINTED } from '../materials';
import type { SceneBuilder, SceneMaterial } from '../scenes/builder';
import { eulerRotation, product, scaling, translation } from '../scenes/transforms';
import { toSrgb } from '../srgb';
import type { Prim } from './prim';

const BINDINGS = ['material:binding:preview', 'material:binding', 'material:binding:full'];
const WRAPS: Partial<Record<string, Wrap>> = { clamp: 'clamp', black: 'clamp', mirror: 'mirror' };
const OTHER_MAPS = ['metallic', 'roughness', 'occlusion', 'specularColor', 'clearcoat', 'displacement'];
/** Connections pass through the inputs and outputs of graphs, which may form a loop. */
const MOST_HOPS = 32;

/** The nearest binding counts, unless one above it says that it is stronger. */
async function boundTo(prim: Prim): Promise<Prim | undefined> {
  let path: string | undefined;
  for (let owner: Prim | undefined = prim; owner; owner = owner.parent) {
    const binding = BINDINGS.find((name) => owner.targets(name).length > 0);
    if (binding && (!path || owner.field('bindMaterialAs', binding) === 'strongerThanDescendants'))
      [path] = owner.targets(binding);
  }
  return path === undefined ? undefined : prim.find(path);
}

/** Where a connection ends: at a shader's output, or at a value. */
async function traced(prim: Prim, property: string, hops = 0): Promise<{ prim: Prim; property: string }> {
  const [target] = prim.targets(property, 'connectionPaths');
  if (!target || hops > MOST_HOPS) return { prim, property };
  const [path, name = ''] = target.split('.');
  const end = await traced(await prim.find(path), name, hops + 1);
  return end.prim.type === 'Shader' || end.prim.sourceOf(end.property) ? end : { prim, property };
}

async function inputOf(shader: Prim, name: string) {
  const { prim, property } = await traced(shader, `inputs:${name}`);
  return {
    numbers: prim.numbers(property),
    text: prim.text(property),
    layer: prim.sourceOf(property)?.layer,
    shader: property.startsWith('outputs:') ? prim : undefined,
  };
}

const isKind = (shader: Prim | undefined, id: string): shader is Prim =>
  !!shader?.text('info:id')?.includes(id);

export class UsdMaterials {
  private readonly uvSets = new Map<string, string | undefined>();

  constructor(private readonly scene: SceneBuilder) {}

  async of(prim: Prim): Promise<{ index: number; uvSet?: string }> {
    const material = await boundTo(prim);
    if (material?.type !== 'Material') return { index: NO_MATERIAL };
    const index = await this.scene.material(material.key, () => this.read(material));
    return { index, uvSet: this.uvSets.get(material.key) };
  }

  private async read(material: Prim): Promise<SceneMaterial> {
    const { prim: surface } = await traced(material, 'outputs:surface');
    if (!isKind(surface, 'UsdPreviewSurface')) {
      this.scene.leaveOut('shaders other than the preview surface');
      return plainMaterial(material.name, { color: UNPAINTED });
    }
    const number = async (name: string) => (await inputOf(surface, name)).numbers?.[0];
    const shade = async (name: string, otherwise: number) => {
      const { shader, numbers = [otherwise, otherwise, otherwise] } = await inputOf(surface, name);
      const texture = await this.textureOf(shader);
      const linear =
        texture === undefined ? numbers : ((await inputOf(shader!, 'scale')).numbers ?? [1, 1, 1]);
      return { shader, texture, color: [0, 1, 2].map((channel) => toSrgb(linear[channel] ?? linear[0], 0)) };
    };
    const [diffuse, glow, normal] = [
      await shade('diffuseColor', 0.18),
      await shade('emissiveColor', 0),
      await shade('normal', 0),
    ];
    const [clearMap, cutoff] = [(await inputOf(surface, 'opacity')).shader, await number('opacityThreshold')];
    const fileOf = async (map?: Prim) => map && (await inputOf(map, 'file')).text;
    const isCutOut = clearMap && (await fileOf(clearMap)) === (await fileOf(diffuse.shader));
    for (const name of isCutOut ? OTHER_MAPS : [...OTHER_MAPS, 'opacity'])
      if ((await inputOf(surface, name)).shader)
        this.scene.leaveOut('maps other than of colour, normals and glow');
    const made = plainMaterial(material.name, {
      color: [...diffuse.color, (await number('opacity')) ?? 1],
      emissive: glow.color,
      metallic: (await number('metallic')) ?? 0,
      roughness: (await number('roughness')) ?? 0.5,
      colorTexture: diffuse.texture,
      emissiveTexture: glow.texture,
      normalTexture: normal.texture,
      ...(isCutOut && (cutoff ? { alphaMode: 'mask', alphaCutoff: cutoff } : { alphaMode: 'blend' })),
    });

    const map = diffuse.shader ?? normal.shader ?? glow.shader;
    const source = map && (await inputOf(map, 'st')).shader;
    const placing = isKind(source, 'UsdTransform2d') ? source : undefined;
    const reader = placing ? (await inputOf(placing, 'in')).shader : source;
    this.uvSets.set(material.key, reader && (await inputOf(reader, 'varname')).text);
    if (!placing) return made;
    const given = async (name: string, otherwise: number[]) => [
      ...((await inputOf(placing, name)).numbers ?? otherwise),
    ];
    const uvTransform = product(
      translation([...(await given('translation', [0, 0])), 0]),
      eulerRotation([0, 0, ...(await given('rotation', [0]))]),
      scaling([...(await given('scale', [1, 1])), 1]),
    );
    return { ...made, uvTransform };
  }

  private async textureOf(shader: Prim | undefined): Promise<number | undefined> {
    if (!shader) return undefined;
    const { text: file, layer } = await inputOf(shader, 'file');
    if (!file || !layer) return void this.scene.leaveOut('inputs of shaders other than images');
    const wrap = async (axis: string) => WRAPS[(await inputOf(shader, `wrap${axis}`)).text ?? ''] ?? 'repeat';
    const sampling = { wrapU: await wrap('S'), wrapV: await wrap('T') };
    const load = async () => (await layer.find(file)).read();
    return this.scene.textures.add(`${layer.key}\0${file}`, file.split(/[\\/]/).at(-1)!, load, sampling);
  }
}
