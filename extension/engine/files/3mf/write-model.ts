// The XML of a 3MF model, line by line.
import { type AttributeData, type MeshData, NO_MATERIAL } from '../../../protocol/mesh-data';
import { groupFaces, type Part, partsOf } from '../grouping';
import { UNPAINTED } from '../materials';
import { floatText } from '../mtl';
import { TILE_STYLES } from './model';
import { DECLARATION, escape } from './xml';

const [MATERIALS_ID, COLORS_ID] = [1, 2];
const imageId = (texture: number) => 3 + 2 * texture;
const uvsId = (texture: number) => 4 + 2 * texture;

export function hexOf(color: ArrayLike<number>): string {
  const bytes = Uint8ClampedArray.from(color, (value) => value * 255);
  return `#${Buffer.from(bytes).toString('hex').toUpperCase()}`;
}

/** What a triangle set holds, one by one, since lib3mf 2.5 skips ranges. */
export function* referenceLines(prefix: string, triangles: number[]): Generator<string> {
  for (const triangle of triangles) yield `<${prefix}ref index="${triangle}"/>`;
}

/** Numbers the distinct entries of a property group. */
class Group {
  readonly entries = new Map<string, number>();

  indexOf(entry: string): number {
    if (!this.entries.has(entry)) this.entries.set(entry, this.entries.size);
    return this.entries.get(entry)!;
  }
}

/** A triangle takes its properties from one group: its texture's, else the colours', else the materials'. */
export class ModelWriter {
  /** Whether some triangle has a colour that its texture displaces. */
  losesTint = false;
  /** Whether some triangle has colours that displace its material. */
  losesMaterial = false;
  private readonly colors = new Group();
  private readonly uvs = new Map<number, Group>();
  /** A group and three indices for each triangle. */
  private readonly properties: Uint32Array;

  /** `data` has the layout `welded`; `objects` has each part's object, and `images` has the part name of each texture that is kept. */
  constructor(
    private readonly data: MeshData,
    private readonly objects: Uint32Array,
    private readonly images: Map<number, string>,
  ) {
    const [colors, uvs] = ['color', 'uv'].map((name) =>
      data.attributes.find((attribute) => attribute.name === name),
    );
    const faces = colors || data.materials.length > 0 ? data.corners.length / 3 : 0;
    this.properties = new Uint32Array(4 * faces);
    for (let face = 0; face < faces; face++)
      this.properties.set(this.propertiesOf(face, colors, uvs), 4 * face);
  }

  *lines(): Generator<string> {
    yield DECLARATION;
    yield (
      `<model unit="${escape(this.data.unit ?? 'millimeter')}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"` +
      ' xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"' +
      ' xmlns:t="http://schemas.microsoft.com/3dmanufacturing/trianglesets/2021/07">'
    );
    yield '<metadata name="Application">Mesh Lens</metadata>\n<resources>';
    yield* this.groups();
    const ids: number[] = [];
    const faceParts = this.data.faceParts.map((part) => this.objects[part]);
    for (const part of partsOf({ ...this.data, faceParts })) {
      ids.push(imageId(this.data.textures.length) + ids.length);
      yield* this.object(part, ids.at(-1)!);
    }
    yield '</resources>\n<build>';
    for (const id of ids) yield `<item objectid="${id}"/>`;
    yield '</build>\n</model>';
  }

  private propertiesOf(face: number, colors?: AttributeData, uvs?: AttributeData): number[] {
    const index = this.data.faceMaterials[face] ?? NO_MATERIAL;
    const { color: tint = [1, 1, 1, 1], colorTexture = -1 } = this.data.materials[index] ?? {};
    const atCorners = ({ domain, width, values }: AttributeData) =>
      [0, 1, 2]
        .map((k) => (domain === 'face' ? face : 3 * face + k))
        .map((row) => values.subarray(row * width, (row + 1) * width));
    const painted = colors && atCorners(colors);
    const isWhite = (color: Iterable<number>) => [...color].every((value) => value === 1);

    if (uvs && this.images.has(colorTexture)) {
      this.losesTint ||= !isWhite(tint) || !(painted?.every(isWhite) ?? true);
      const group = this.uvs.get(colorTexture) ?? new Group();
      this.uvs.set(colorTexture, group);
      return [
        uvsId(colorTexture),
        ...atCorners(uvs).map(([u, v]) => group.indexOf(`u="${floatText(u)}" v="${floatText(v)}"`)),
      ];
    }
    if (painted && (index === NO_MATERIAL || !painted.every(isWhite))) {
      this.losesMaterial ||= index !== NO_MATERIAL;
      return [
        COLORS_ID,
        ...painted.map((color) => this.colors.indexOf(hexOf(color.map((value, k) => value * tint[k])))),
      ];
    }
    // Once one triangle of an object has a property, all have.
    const base = Math.min(index, this.data.materials.length);
    return [MATERIALS_ID, base, base, base];
  }

  private *groups(): Generator<string> {
    const { materials, textures } = this.data;
    if (materials.length > 0) {
      yield `<basematerials id="${MATERIALS_ID}">`;
      for (const { name, color } of [...materials, { name: 'default', color: UNPAINTED }]) {
        yield `<base name="${escape(name)}" displaycolor="${hexOf(color)}"/>`;
      }
      yield '</basematerials>';
    }
    if (this.colors.entries.size > 0) {
      yield `<m:colorgroup id="${COLORS_ID}">`;
      for (const color of this.colors.entries.keys()) yield `<m:color color="${color}"/>`;
      yield '</m:colorgroup>';
    }
    for (const [texture, { entries }] of this.uvs) {
      const { mimeType, wrapU, wrapV, nearest } = textures[texture];
      yield (
        `<m:texture2d id="${imageId(texture)}" path="/${this.images.get(texture)}" contenttype="${mimeType}"` +
        ` tilestyleu="${TILE_STYLES[wrapU]}" tilestylev="${TILE_STYLES[wrapV]}"${nearest ? ' filter="nearest"' : ''}/>`
      );
      yield `<m:texture2dgroup id="${uvsId(texture)}" texid="${imageId(texture)}">`;
      for (const uv of entries.keys()) yield `<m:tex2coord ${uv}/>`;
      yield '</m:texture2dgroup>';
    }
  }

  private *object({ name, faces, vertices, places }: Part, id: number): Generator<string> {
    const { positions, corners } = this.data;
    const { properties } = this;
    // 3MF forbids a triangle to repeat a vertex, so a collapsed one gets copies.
    const listed = [...vertices];
    const indices = new Uint32Array(3 * faces.length);
    faces.forEach((face, at) => {
      const [a, b, c] = [corners[3 * face], corners[3 * face + 1], corners[3 * face + 2]];
      indices[3 * at] = places[a];
      indices[3 * at + 1] = b === a ? listed.push(b) - 1 : places[b];
      indices[3 * at + 2] = c === a || c === b ? listed.push(c) - 1 : places[c];
    });

    const byDefault =
      properties.length > 0
        ? ` pid="${properties[4 * faces[0]]}" pindex="${properties[4 * faces[0] + 1]}"`
        : '';
    yield `<object id="${id}" type="model"${name ? ` name="${escape(name)}"` : ''}${byDefault}>\n<mesh>\n<vertices>`;
    for (const vertex of listed)
      yield `<vertex x="${positions[3 * vertex]}" y="${positions[3 * vertex + 1]}" z="${positions[3 * vertex + 2]}"/>`;
    yield '</vertices>\n<triangles>';
    for (const [at, face] of faces.entries()) {
      const [group, p1, p2, p3] = properties.subarray(4 * face, 4 * face + 4);
      const look = group
        ? ` pid="${group}" p1="${p1}"${p1 === p2 && p1 === p3 ? '' : ` p2="${p2}" p3="${p3}"`}`
        : '';
      yield `<triangle v1="${indices[3 * at]}" v2="${indices[3 * at + 1]}" v3="${indices[3 * at + 2]}"${look}/>`;
    }
    yield '</triangles>';
    yield* this.triangleSets(faces);
    yield '</mesh>\n</object>';
  }

  /** For an object that holds several parts. */
  private *triangleSets(faces: number[]): Generator<string> {
    const { parts, faceParts } = this.data;
    const sets = groupFaces(
      faces.keys(),
      Uint32Array.from(faces, (face) => faceParts[face]),
      0,
    );
    if (sets.size < 2) return;
    yield '<t:trianglesets>';
    for (const [part, members] of sets) {
      yield `<t:triangleset name="${escape(parts[part] || `part ${part + 1}`)}" identifier="t:part${part + 1}">`;
      yield* referenceLines('t:', members);
      yield '</t:triangleset>';
    }
    yield '</t:trianglesets>';
  }
}
