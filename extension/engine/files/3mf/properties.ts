// Turns the properties of 3MF triangles into materials, colours and UVs.
import { type AttributeData, type MaterialData, NO_MATERIAL, type Wrap } from '../../../protocol/mesh-data';
import type { HostCall } from '../../host-call';
import { plainMaterial, TextureList, UNPAINTED } from '../materials';
import type { Geometry } from '../scene';
import { colorOf, type Model, type ModelObject, type PropertyGroup, TILE_STYLES, UNSET } from './model';
import type { Attributes, Package } from './package';

/** What one property gives a corner. */
interface Look {
  material?: number;
  color?: Float32Array;
  uv?: Float32Array;
}

export const numbersOf = (text = '') => (text.match(/\S+/g) ?? []).map(Number);

function wrapOf(style?: string): Wrap {
  return style === TILE_STYLES.mirror
    ? 'mirror'
    : style === TILE_STYLES.clamp || style === 'none'
      ? 'clamp'
      : 'repeat';
}

/** The group of colours or texture coordinates whose values a group shows, if it shows any. */
export function valuesShownBy({ groups }: Model, id: number): number | undefined {
  const group = groups.get(id);
  const ids = group?.kind === 'multiproperties' ? numbersOf(group.attributes.pids).slice(0, 8) : [id];
  const last = (kind: string) => ids.findLast((layer) => groups.get(layer)?.kind === kind);
  return last('texture2dgroup') ?? last('colorgroup');
}

export class Properties {
  readonly materials: MaterialData[] = [];
  readonly textureList: TextureList;
  /** By texture group, or by an entry of base materials. */
  private readonly indices = new Map<PropertyGroup | Attributes, number>();
  private warned = false;

  constructor(
    private readonly call: HostCall,
    private readonly container: Package,
  ) {
    this.textureList = new TextureList(call);
  }

  /** Must come before geometryOf for the model's objects. */
  async loadTextures({ groups }: Model): Promise<void> {
    for (const group of groups.values()) {
      if (group.kind !== 'texture2dgroup') continue;
      const {
        path = '',
        tilestyleu,
        tilestylev,
        filter,
      } = groups.get(Number(group.attributes.texid))?.attributes ?? {};
      const name = path.slice(path.lastIndexOf('/') + 1);
      const sampling = {
        wrapU: wrapOf(tilestyleu),
        wrapV: wrapOf(tilestylev),
        nearest: filter === 'nearest',
      };
      const colorTexture = await this.textureList.add(path, name, () => this.container.read(path), sampling);
      this.indices.set(group, this.materials.push(plainMaterial(name, { colorTexture })) - 1);
    }
  }

  geometryOf(model: Model, object: ModelObject): Geometry {
    const corners = object.corners.array;
    const properties = object.properties.array;
    const faceMaterials = new Uint32Array(corners.length / 3).fill(NO_MATERIAL);
    const attributes: Partial<Record<'color' | 'uv', AttributeData>> = {};
    const set = (name: 'color' | 'uv', corner: number, values: Float32Array) => {
      const width = values.length;
      const blank = () => new Float32Array(corners.length * width).fill(name === 'color' ? 1 : 0);
      (attributes[name] ??= {
        name,
        domain: 'corner',
        width,
        values: blank(),
        eightBit: name === 'color',
      }).values.set(values, corner * width);
    };

    const byDefault = this.lookOf(model, object.group, object.index);
    for (let corner = 0; corner < corners.length; corner++) {
      const face = Math.floor(corner / 3);
      const [group = UNSET, index = UNSET] = [properties[4 * face], properties[4 * face + 1 + (corner % 3)]];
      const own = index !== UNSET || (group !== UNSET && object.group === UNSET);
      const { material, color, uv } = own
        ? this.lookOf(model, group === UNSET ? object.group : group, Math.max(index, 0))
        : byDefault;
      if (material !== undefined && corner % 3 === 0) faceMaterials[face] = material;
      if (color) set('color', corner, color);
      if (uv) set('uv', corner, uv);
    }
    return {
      positions: object.positions.array,
      corners,
      faceMaterials,
      attributes: Object.values(attributes),
    };
  }

  private lookOf(model: Model, id: number, index: number, layered = false): Look {
    const group = model.groups.get(id);
    const width = group?.kind === 'colorgroup' ? 4 : 2;
    if (group && index >= 0 && width * (index + 1) <= group.values.length) {
      const values = group.values.array.subarray(width * index, width * (index + 1));
      return width === 4 ? { color: values } : { material: this.indices.get(group), uv: values };
    }
    const entry = group?.entries[index];
    if (!group || !entry) {
      if (id !== UNSET && !this.warned)
        this.call.warn(`Some triangles refer to a property that is not there, first in group ${id}.`);
      this.warned ||= id !== UNSET;
      return {};
    }
    switch (group.kind) {
      case 'basematerials':
        return {
          material: this.materialOf(entry, entry.name || `material ${index}`, () =>
            colorOf(entry.displaycolor),
          ),
        };
      case 'compositematerials':
        return {
          material: this.materialOf(entry, `composite ${index}`, () => mixtureOf(model, group, entry)),
        };
      default:
        return layered ? {} : this.layersOf(model, group, entry);
    }
  }

  /** A mesh multiplies material, colour and texture, so a base material shows only where nothing covers it. */
  private layersOf(model: Model, group: PropertyGroup, entry: Attributes): Look {
    const indices = numbersOf(entry.pindices);
    const layers = numbersOf(group.attributes.pids)
      .slice(0, 8)
      .map((id, at) => this.lookOf(model, id, indices[at] ?? 0, true));
    const textured = layers.findLast(({ uv }) => uv);
    const colored = layers.findLast(({ color }) => color);
    const tinted = group.attributes.blendmethods?.includes('multiply');
    return textured
      ? { ...textured, color: tinted ? colored?.color : undefined }
      : (colored ?? layers.at(0) ?? {});
  }

  private materialOf(entry: Attributes, name: string, color: () => number[]): number {
    if (!this.indices.has(entry))
      this.indices.set(entry, this.materials.push(plainMaterial(name, { color: color() })) - 1);
    return this.indices.get(entry)!;
  }
}

function mixtureOf({ groups }: Model, { attributes }: PropertyGroup, entry: Attributes): number[] {
  const bases = groups.get(Number(attributes.matid))?.entries ?? [];
  const colors = numbersOf(attributes.matindices).map((index) => colorOf(bases[index]?.displaycolor));
  const shares = numbersOf(entry.values);
  const weighted = (value: (color: number[]) => number) =>
    colors.reduce((sum, color, at) => sum + value(color) * (shares[at] || 0), 0);
  const mixed = UNPAINTED.map((_, channel) => weighted((color) => color[channel]) / weighted(() => 1));
  return mixed.every(Number.isFinite) ? mixed : UNPAINTED;
}
