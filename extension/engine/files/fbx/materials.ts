import path from 'node:path';
import type { TextureSlot } from '../../../protocol/mesh-data';
import type { TaskCall } from '../isolation/messages';
import { plainMaterial, type Sampling, UNPAINTED } from '../materials';
import type { SceneBuilder, SceneMaterial } from '../scenes/builder';
import { eulerRotation, product, scaling, translation } from '../scenes/transforms';
import { toSrgb } from '../srgb';
import type { FbxObject } from './objects';
import { childOf, textOf } from './records';

/** The properties that a texture is connected to: FBX's own, and those of Maya's and 3ds Max's materials. */
const SLOTS: [TextureSlot, RegExp][] = [
  ['colorTexture', /^DiffuseColor$|\|(baseColor|TEX_color_map|base_color_map)$/],
  ['normalTexture', /^NormalMap$|\|(normalCamera|TEX_normal_map|norm_map)$/],
  ['emissiveTexture', /^EmissiveColor$|\|(emissionColor|TEX_emissive_map|emit_color_map)$/],
];

const fileOf = ({ record }: FbxObject) =>
  textOf(record, 'RelativeFilename') || textOf(record, 'FileName') || textOf(record, 'Filename');

/** Text files hold it in Base64, cut into pieces. */
function contentOf({ record }: FbxObject): Uint8Array {
  const pieces = childOf(record, 'Content')?.values ?? [];
  return new Uint8Array(
    Buffer.concat(
      pieces.map((piece) => (piece instanceof Uint8Array ? piece : Buffer.from(String(piece), 'base64'))),
    ),
  );
}

export class FbxMaterials {
  /** Of the videos that share a file, only one has its content. */
  private readonly embedded = new Map<string, Uint8Array>();

  constructor(
    private readonly call: TaskCall,
    private readonly scene: SceneBuilder,
    objects: FbxObject[],
  ) {
    for (const video of objects.filter(({ kind }) => kind === 'Video')) {
      const content = contentOf(video);
      if (content.length > 0) this.embedded.set(fileOf(video), content);
    }
  }

  indexOf(material: FbxObject): Promise<number> {
    return this.scene.material(material, () => this.read(material));
  }

  private async read(material: FbxObject): Promise<SceneMaterial> {
    const fields: Partial<SceneMaterial> = {};
    let colourMap: FbxObject | undefined;
    const others: FbxObject[] = [];
    for (const { object, property } of material.sources) {
      const [texture, ...layers] = object.kind === 'Texture' ? [object] : object.connected('Texture');
      if (!texture) continue;
      if (layers.length > 0) this.scene.leaveOut('the upper layers of textures');
      const [slot] = SLOTS.find(([, pattern]) => pattern.test(property)) ?? [];
      if (slot) fields[slot] ??= await this.textureOf(texture);
      if (slot === 'colorTexture') colourMap ??= texture;
      else if (!slot && /^Transparen/.test(property)) others.push(texture);
      else if (!slot) this.scene.leaveOut('maps other than of colour, normals and glow');
    }
    const isCutOut = others.some((texture) => colourMap && fileOf(texture) === fileOf(colourMap));
    if (others.length > 0 && !isCutOut) this.scene.leaveOut('maps other than of colour, normals and glow');

    const shade = (name: string, slot: TextureSlot, ...more: string[]) => {
      if (fields[slot] !== undefined) return [1, 1, 1];
      const factor = material.number(`${name}Factor`) ?? 1;
      return material
        .numbers(`${name}Color`, name, ...more)
        ?.slice(0, 3)
        .map((value) => toSrgb(value * factor, 0));
    };
    const clear = (material.number('TransparencyFactor') ?? 0) * (material.number('TransparentColor') ?? 0);
    // Some exporters write a wholly clear material for an opaque one.
    const opacity = Math.min(Math.max(material.number('Opacity') ?? 1 - clear, 0), 1) || 1;
    const shininess = material.number('ShininessExponent', 'Shininess') ?? 0;
    const made = plainMaterial(material.name, {
      ...fields,
      color: [...(shade('Diffuse', 'colorTexture') ?? UNPAINTED.slice(0, 3)), opacity],
      emissive: shade('Emissive', 'emissiveTexture') ?? [0, 0, 0],
      // Shininess runs to 100, and this is how Blender writes a roughness as one.
      roughness: 1 - Math.sqrt(Math.min(Math.max(shininess, 0), 100)) / 10,
      ...(isCutOut && { alphaMode: 'blend' }),
    });
    if (!colourMap) return made;
    const uvTransform = product(
      translation(colourMap.numbers('Translation') ?? [0, 0, 0]),
      eulerRotation(colourMap.numbers('Rotation') ?? [0, 0, 0]),
      scaling(colourMap.numbers('Scaling') ?? [1, 1, 1]),
    );
    return { ...made, uvTransform };
  }

  private async textureOf(texture: FbxObject): Promise<number | undefined> {
    const wrap = (axis: string) => (texture.number(`WrapMode${axis}`) === 1 ? 'clamp' : 'repeat');
    const sampling: Sampling = { wrapU: wrap('U'), wrapV: wrap('V') };
    const files = [texture, ...texture.connected('Video')].map(fileOf).filter(Boolean);
    const inside = files.find((file) => this.embedded.has(file));
    const { textures } = this.scene;
    if (inside)
      return textures.add(inside, path.win32.basename(inside), () => this.embedded.get(inside)!, sampling);
    if (files.length > 0) return textures.addFile(this.call.sideFiles, files[0], undefined, sampling);
    this.scene.leaveOut('procedural textures');
    return undefined;
  }
}
