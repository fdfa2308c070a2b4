// The colours and texture coordinates of a model whose meshes have changed. Entries that something still refers to
// by number stay, the rest of a group that the changed faces blended goes, and new values follow.
import { floatText } from '../mtl';
import { type Model, type PropertyGroup, UNSET } from './model';
import { type Edit, triangleCount, type Volume } from './project';
import { numbersOf } from './properties';
import { hexOf } from './write-model';
import type { ElementEdit } from './xml';

class Palette {
  readonly isColors: boolean;
  private readonly added: string[] = [];
  private readonly indices = new Map<string, number>();
  private readonly kept: number;

  constructor({ kind, values }: PropertyGroup, needed: number) {
    this.isColors = kind === 'colorgroup';
    const width = this.isColors ? 4 : 2;
    this.kept = Math.min(needed, values.length / width);
    const all = values.array;
    for (let index = this.kept - 1; index >= 0; index--)
      this.indices.set(this.textOf(all.subarray(width * index, width * (index + 1))), index);
  }

  indexOf(values: Float32Array): number {
    const text = this.textOf(values);
    if (!this.indices.has(text)) this.indices.set(text, this.kept + this.added.push(text) - 1);
    return this.indices.get(text)!;
  }

  get edit(): ElementEdit {
    const element = this.isColors ? 'color' : 'tex2coord';
    return { keep: this.kept, lines: (prefix) => this.added.map((text) => `<${prefix}${element} ${text}/>`) };
  }

  private textOf(values: Float32Array): string {
    return this.isColors
      ? `color="${hexOf(values)}"`
      : `u="${floatText(values[0])}" v="${floatText(values[1])}"`;
  }
}

/** For each group whose end may go, how many of its entries must stay. */
function neededEntries(model: Model, volumes: Map<Volume, Edit>): Map<number, number> {
  const needed = new Map<number, number>();
  const blended = new Set<number>();
  const need = (group: number, index: number) =>
    needed.set(group, Math.max(needed.get(group) ?? 1, index + 1));
  for (const { kind, attributes } of model.groups.values()) {
    if (kind === 'multiproperties') for (const layer of numbersOf(attributes.pids)) need(layer, Infinity);
  }
  const changed = new Map([...model.objects.values()].map((object) => [object, [] as Volume[]]));
  for (const volume of volumes.keys()) changed.get(volume.object)?.push(volume);
  for (const [object, edited] of changed) {
    need(object.group, object.index);
    const properties = object.properties.array;
    const isChanged = new Uint8Array(properties.length / 4);
    for (const { first, geometry } of edited) isChanged.fill(1, first, first + triangleCount(geometry));
    for (let at = 0; at < properties.length; at += 4) {
      const group = properties[at] === UNSET ? object.group : properties[at];
      const [p1, p2, p3] = [properties[at + 1], properties[at + 2], properties[at + 3]];
      if (!isChanged[at / 4]) need(group, Math.max(p1, p2, p3));
      else if (p1 !== p2 || p1 !== p3) blended.add(group);
    }
  }
  return new Map([...blended].map((group) => [group, needed.get(group) ?? 1]));
}

export class Palettes {
  readonly used = new Map<number, Palette>();
  private readonly needed: Map<number, number>;

  constructor(
    private readonly model: Model,
    edits: Map<Volume, Edit>,
  ) {
    this.needed = neededEntries(model, edits);
  }

  of(group: number): Palette {
    if (!this.used.has(group))
      this.used.set(group, new Palette(this.model.groups.get(group)!, this.needed.get(group) ?? Infinity));
    return this.used.get(group)!;
  }
}
