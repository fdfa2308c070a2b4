// Gathers what a reader finds in a scene, and flattens it into one mesh.
import type { Axis } from '../../../protocol/mesh';
import { type MaterialData, type MeshData, NO_MATERIAL } from '../../../protocol/mesh-data';
import { type UnitName, UNITS } from '../../../protocol/units';
import type { TaskCall } from '../isolation/messages';
import { checkLimit, LIMITS } from '../limits';
import { TextureList } from '../materials';
import { quoted, refuse } from '../refuse';
import { checkSceneSize, compose, flatten, type Geometry, type Placement, type Transform } from '../scene';
import { scaling } from './transforms';

export type SceneMesh = Partial<MeshData> & Pick<MeshData, 'positions' | 'corners'> & { up: Axis };

/** Polygons with values at their corners, or points with values of their own. `faceMaterials` holds slots. */
export type Shape = Required<Geometry>;

export interface SceneMaterial extends MaterialData {
  /** Takes (u, v, 0) to where its textures are looked up. */
  uvTransform?: Transform;
}

export const unitOfMeters = (meters: number): UnitName | undefined =>
  // Files hold it as a float, or to six digits.
  (Object.keys(UNITS) as UnitName[]).find((name) => Math.abs(meters / UNITS[name].meters - 1) < 1e-5);

/** Copies share a name, so the later ones get a number: "bolt", "bolt (2)". */
export function toldApart(names: string[]): string[] {
  const counts = new Map<string, number>();
  return names.map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name} (${count})` : name;
  });
}

export class SceneBuilder {
  readonly textures: TextureList;
  private readonly materials: SceneMaterial[] = [];
  private readonly materialIndices = new Map<unknown, number>();
  private readonly placed: { name: string; geometry: Shape; transform: Transform }[] = [];
  private readonly painted = new Map<Shape, Map<string, Shape>>();
  private readonly leftOut = new Set<string>();
  private readonly total = { nodes: 0, vertices: 0, triangles: 0 };

  constructor(private readonly call: TaskCall) {
    this.textures = new TextureList(call);
  }

  get isEmpty(): boolean {
    return this.placed.length === 0;
  }

  /** `things` is a plural, such as "animations". */
  leaveOut(things: string): void {
    this.leftOut.add(things);
  }

  /** Is told of every node on the way, so that instances of instances cannot go on for ever. */
  enter(depth: number): void {
    checkLimit(depth, LIMITS.depth, 'levels of nodes within each other');
    checkLimit(++this.total.nodes, LIMITS.instances, 'nodes, counting every instance');
    if (this.total.nodes % 1000 === 0) this.call.progress('Reading', this.total.nodes / LIMITS.instances);
  }

  /** The index of the material that `key` stands for, which is made once. */
  async material(key: unknown, make: () => SceneMaterial | Promise<SceneMaterial>): Promise<number> {
    if (!this.materialIndices.has(key)) this.materialIndices.set(key, this.materials.push(await make()) - 1);
    return this.materialIndices.get(key)!;
  }

  /** Makes a part. `materials` has an index for each of the shape's slots. */
  place(name: string, shape: Shape, transform: Transform, materials: number[]): void {
    this.total.vertices += shape.positions.length / 3;
    this.total.triangles += shape.corners.length - 2 * shape.faceMaterials.length;
    checkSceneSize(this.total.vertices, this.total.triangles);
    if (!transform.every(Number.isFinite)) refuse(`${quoted(name)} has a transform that is not finite`);

    const versions = this.painted.get(shape) ?? new Map<string, Shape>();
    const geometry = versions.get(materials.join()) ?? {
      ...shape,
      faceMaterials: shape.faceMaterials.map((slot) => materials[slot] ?? NO_MATERIAL),
    };
    this.painted.set(shape, versions.set(materials.join(), geometry));
    if (shape.positions.length > 0) this.placed.push({ name, geometry, transform });
  }

  /** `meters` is the length of the file's unit. */
  finish(meters: number, up: Axis): SceneMesh {
    if (!(meters > 0 && meters < Infinity)) refuse(`has a unit of ${meters} m`);
    const surfaces = this.placed.filter(({ geometry }) => geometry.corners.length > 0);
    if (surfaces.length > 0 && surfaces.length < this.placed.length) this.leaveOut('points among the faces');
    const parts = surfaces.length > 0 ? surfaces : this.placed;
    const leftOut = [...this.leftOut].join(', ');
    if (parts.length === 0) refuse(leftOut ? `holds no mesh, only ${leftOut}` : 'holds no mesh');
    if (leftOut) this.call.warn(`Left out: ${leftOut}.`);

    const unit = unitOfMeters(meters);
    if (!unit) this.call.warn(`Its unit of ${meters} m has no name, so it was converted to metres.`);
    const scene = flatten(
      parts.map(({ geometry, transform }, part): Placement => {
        return {
          geometry,
          part,
          transform: unit ? transform : compose(scaling([meters, meters, meters]), transform),
        };
      }),
    );
    this.transformUvs(scene);
    return {
      ...scene,
      parts: toldApart(parts.map(({ name }) => name)),
      materials: this.materials.map(({ uvTransform: _, ...material }) => material),
      textures: this.textures.textures,
      unit: unit ?? 'meter',
      up,
    };
  }

  private transformUvs({ attributes, faceMaterials, faceStarts }: Geometry): void {
    const uvs = attributes.find(({ name }) => name === 'uv')?.values;
    if (!uvs) return;
    const startOf = (face: number) => 2 * (faceStarts?.[face] ?? 3 * face);
    faceMaterials.forEach((material, face) => {
      const t = material === NO_MATERIAL ? undefined : this.materials[material].uvTransform;
      for (let at = startOf(face); t && at < startOf(face + 1); at += 2) {
        const [u, v] = [uvs[at], uvs[at + 1]];
        uvs[at] = t[0] * u + t[3] * v + t[9];
        uvs[at + 1] = t[1] * u + t[4] * v + t[10];
      }
    });
  }
}
