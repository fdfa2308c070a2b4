// One model part of a 3MF package, from the core specification and its materials and production extensions.
import type { Wrap } from '../../../protocol/mesh-data';
import { checkLimit, LIMITS } from '../limits';
import { UNPAINTED } from '../materials';
import { quoted, refuse } from '../refuse';
import { checkSceneSize, IDENTITY, type Transform } from '../scene';
import type { Attributes, Package, XmlHandler } from './package';

export const TILE_STYLES: Record<Wrap, string> = { repeat: 'wrap', clamp: 'clamp', mirror: 'mirror' };
/** In `properties`, what a triangle leaves to its object. */
export const UNSET = -1;

/** A component, or an item of the build. */
export interface Reference {
  object: string;
  /** The model part that has the object, where that is another. */
  path?: string;
  transform: Transform;
}

export interface ModelObject {
  id: string;
  name?: string;
  type: string;
  /** The group and the index of the property that its triangles have by default. */
  group: number;
  index: number;
  positions: Growing<Float64Array>;
  corners: Growing<Uint32Array>;
  /** A group and three indices for each triangle, up to the last that has any. */
  properties: Growing<Int32Array>;
  /** For each triangle up to the last that has any, its other attributes: 1 + an index into the model's `extras`. */
  extras: Growing<Uint32Array>;
  /** Its triangle sets, whose ranges are first and last triangles in turn. */
  sets: { name: string; ranges: number[] }[];
  /** A beam lattice refers to its vertices by their numbers. */
  hasLattice: boolean;
  components: Reference[];
}

/** A resource that holds properties. */
export interface PropertyGroup {
  kind: string;
  attributes: Attributes;
  /** Colours as RGBA, or texture coordinates, of which a scan has millions. */
  values: Growing<Float32Array>;
  /** Any other kind's elements, with their attributes as they are. */
  entries: Attributes[];
}

export interface Model {
  path: string;
  unit: string;
  objects: Map<string, ModelObject>;
  groups: Map<number, PropertyGroup>;
  build: Reference[];
  /** The distinct sets of attributes that triangles have beside the core's, such as a slicer's paint. */
  extras: Attributes[];
  /** Beside the name of the program that wrote it. */
  hasMetadata: boolean;
  /** What it has that is not read. */
  skipped: Set<string>;
}

/** A typed array that grows as it fills. */
export class Growing<Values extends Float32Array | Float64Array | Uint32Array | Int32Array> {
  length = 0;
  private values: Values;

  constructor(private readonly Type: new (length: number) => Values) {
    this.values = new Type(0);
  }

  push(value: number): void {
    if (this.length === this.values.length) {
      // It doubles, but by no more than 16 million values, so that a huge list leaves little memory unused.
      const larger = new this.Type(Math.min(2 * this.length + 12, this.length + 2 ** 24));
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }

  get array(): Values {
    return this.values.subarray(0, this.length) as Values;
  }
}

/** "#RRGGBB" or "#RRGGBBAA". Some programs write an alpha of zero for colours that they show as solid. */
export function colorOf(text = ''): number[] {
  if (!/^#([\da-f]{2}){3,4}$/i.test(text.trim())) return UNPAINTED;
  const [red, green, blue, alpha] = Buffer.from(text.trim().slice(1), 'hex');
  return [red, green, blue, alpha || 255].map((value) => value / 255);
}

const GROUPS = new Set([
  'basematerials',
  'colorgroup',
  'texture2d',
  'texture2dgroup',
  'compositematerials',
  'multiproperties',
]);
const SKIPPED = new Map(
  Object.entries({
    beamlattice: 'beam lattices',
    booleanshape: 'Boolean operations',
    displacementmesh: 'displacement maps',
    levelset: 'level sets',
  }),
);

const CORE_ATTRIBUTES = new Set(['v1', 'v2', 'v3', 'pid', 'p1', 'p2', 'p3']);
const KNOWN_EXTENSIONS =
  /^http:\/\/schemas\.microsoft\.com\/3dmanufacturing\/(core|material|production|trianglesets)\/[\d/]+$/;

/** The core specification forbids a reader to go on without an extension that the file requires. */
function checkRequired(model: Attributes): void {
  for (const prefix of model.requiredextensions?.match(/\S+/g) ?? []) {
    const namespace = model[`xmlns:${prefix}`]?.trim() ?? prefix;
    if (KNOWN_EXTENSIONS.test(namespace)) continue;
    refuse(
      `requires the 3MF extension ${quoted(namespace)}, which Mesh Lens does not read. Export it as a plain mesh`,
    );
  }
}

class ModelReader implements XmlHandler {
  readonly model: Model;
  private object?: ModelObject;
  private group?: PropertyGroup;
  private inSet = false;
  private readonly extraNumbers = new Map<string, number>();
  private readonly totals = { elements: 0, vertices: 0, triangles: 0, properties: 0, materials: 0 };

  constructor(path: string) {
    this.model = {
      path,
      unit: 'millimeter',
      objects: new Map(),
      groups: new Map(),
      build: [],
      extras: [],
      hasMetadata: false,
      skipped: new Set(),
    };
  }

  open(name: string, attributes: Attributes): void {
    const { object, model } = this;
    if (object && name === 'vertex') return this.addVertex(object, attributes);
    if (object && name === 'triangle') return this.addTriangle(object, attributes);
    if (this.group) return this.addProperty(this.group, attributes);

    if (SKIPPED.has(name)) model.skipped.add(SKIPPED.get(name)!);
    if (object && name === 'beamlattice') object.hasLattice = true;
    if (name === 'metadata' && attributes.name !== 'Application') model.hasMetadata = true;
    if (object && this.inSet) return this.addToSet(object, attributes);
    if (name === 'model') {
      checkRequired(attributes);
      model.unit = attributes.unit ?? model.unit;
    } else if (object && name === 'triangleset')
      this.inSet = object.sets.push({ name: attributes.name ?? '', ranges: [] }) > 0;
    else if (name === 'object') this.addObject(attributes);
    else if (name === 'item') model.build.push(this.referenceOf(attributes));
    else if (object && (name === 'component' || name === 'booleanshape'))
      object.components.push(this.referenceOf(attributes));
    else if (GROUPS.has(name)) this.addGroup(name, attributes);
    else return;
    checkLimit(++this.totals.elements, LIMITS.instances, 'or more objects, components and items');
  }

  close(name: string): void {
    if (name === 'object') this.object = undefined;
    else if (name === 'triangleset') this.inSet = false;
    else if (name === this.group?.kind) this.group = undefined;
  }

  private number(text: string | undefined, what: string): number {
    const value = text?.trim() ? Number(text) : NaN;
    if (Number.isFinite(value)) return value;
    // Some programs write numbers as their user's locale does.
    if (text?.split(',').length === 2) return this.number(text.replace(',', '.'), what);
    return refuse(
      text === undefined ? `${what} is missing` : `${what} is ${quoted(text)}, not a finite number`,
    );
  }

  private addObject({ id = '', name, type = 'model', pid, pindex }: Attributes): void {
    if (this.model.objects.has(id.trim())) refuse(`two objects have the id ${quoted(id)}`);
    this.object = {
      id: id.trim(),
      name,
      type,
      group: Number(pid ?? UNSET),
      index: Number(pindex ?? 0),
      positions: new Growing(Float64Array),
      corners: new Growing(Uint32Array),
      properties: new Growing(Int32Array),
      extras: new Growing(Uint32Array),
      sets: [],
      hasLattice: false,
      components: [],
    };
    this.model.objects.set(this.object.id, this.object);
  }

  private addGroup(kind: string, attributes: Attributes): void {
    this.group = { kind, attributes, values: new Growing(Float32Array), entries: [] };
    this.model.groups.set(Number(attributes.id), this.group);
  }

  private addProperty({ kind, values, entries }: PropertyGroup, entry: Attributes): void {
    if (kind === 'colorgroup' || kind === 'texture2dgroup') {
      checkLimit(++this.totals.properties, LIMITS.properties, 'or more colours and texture coordinates');
      const numbers =
        kind === 'colorgroup'
          ? colorOf(entry.color)
          : [entry.u, entry.v].map((text) => this.number(text, 'a texture coordinate'));
      for (const value of numbers) values.push(value);
    } else {
      checkLimit(++this.totals.materials, LIMITS.materials, 'or more materials, mixtures and layers');
      entries.push(entry);
    }
  }

  private addVertex({ positions }: ModelObject, { x, y, z }: Attributes): void {
    positions.push(this.number(x, "a vertex's x"));
    positions.push(this.number(y, "a vertex's y"));
    positions.push(this.number(z, "a vertex's z"));
    checkSceneSize(++this.totals.vertices, 0);
  }

  private addToSet({ sets }: ModelObject, { index, startindex = index, endindex = index }: Attributes): void {
    sets.at(-1)?.ranges.push(Number(startindex), Number(endindex));
  }

  private addExtras({ corners, extras }: ModelObject, triangle: Attributes): void {
    let own: Attributes | undefined;
    for (const name in triangle) if (!CORE_ATTRIBUTES.has(name)) (own ??= {})[name] = triangle[name];
    if (!own) return;
    // A copy, since a piece of the XML's text would keep all of that alive.
    const key = JSON.stringify(own);
    if (!this.extraNumbers.has(key)) {
      checkLimit(this.extraNumbers.size + 1, LIMITS.materials, 'or more ways to paint a triangle');
      this.extraNumbers.set(key, this.model.extras.push(JSON.parse(key) as Attributes));
    }
    while (3 * extras.length < corners.length) extras.push(0);
    extras.push(this.extraNumbers.get(key)!);
  }

  private addTriangle(object: ModelObject, triangle: Attributes): void {
    const { positions, corners, properties } = object;
    const { v1, v2, v3, pid, p1, p2, p3 } = triangle;
    this.addExtras(object, triangle);
    if (pid !== undefined || p1 !== undefined) {
      while (3 * properties.length < 4 * corners.length) properties.push(UNSET);
      for (const text of [pid, p1, p2 ?? p1, p3 ?? p1]) properties.push(Number(text ?? UNSET));
    }
    for (const text of [v1, v2, v3]) {
      const vertex = this.number(text, "a triangle's vertex");
      if (vertex >>> 0 !== vertex || 3 * vertex >= positions.length) {
        refuse(
          `a triangle refers to vertex ${vertex}, but there are only ${positions.length / 3}, counted from 0`,
        );
      }
      corners.push(vertex);
    }
    checkSceneSize(0, ++this.totals.triangles);
  }

  private referenceOf(attributes: Attributes): Reference {
    const path = Object.entries(attributes).find(([name]) => /(^|:)path$/.test(name))?.[1];
    const transform =
      attributes.transform?.match(/\S+/g)?.map((text) => this.number(text, 'a value of a transform')) ??
      IDENTITY;
    if (transform.length !== 12) refuse(`a transform has ${transform.length} values, not 12`);
    return { object: attributes.objectid?.trim() ?? refuse('a reference has no objectid'), path, transform };
  }
}

export async function readModel(container: Package, path: string): Promise<Model> {
  const reader = new ModelReader(path);
  await container.parseXml(path, reader);
  return reader.model;
}
