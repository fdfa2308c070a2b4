import { BufferAttribute, BufferGeometry, type Object3D, Sphere, type TypedArray, Vector3 } from 'three';
import type { MeshId, MeshInfo } from '../../extension/protocol/mesh';
import type { DisplayMesh, Placement } from '../../extension/protocol/operations/display';
import type { SharedTexture } from './textures';

/** Puts an object whose positions run from 0 to 1 where it belongs in the file. */
export function place<T extends Object3D>(object: T, { origin, size }: Placement): T {
  object.position.fromArray(origin);
  object.scale.setScalar(size);
  object.frustumCulled = false;
  return object;
}

function gather(values: TypedArray, width: number, indices: TypedArray): TypedArray {
  const gathered = new (values.constructor as new (length: number) => TypedArray)(indices.length * width);
  for (let i = 0; i < indices.length; i++) {
    for (let k = 0; k < width; k++) gathered[i * width + k] = values[indices[i] * width + k];
  }
  return gathered;
}

/** One of the engine's meshes and its geometry for drawing. It is freed when its last holder disposes it. */
export class Model {
  readonly id: MeshId;
  private holders = 1;
  private readonly geometries = new Map<boolean, BufferGeometry>();

  constructor(
    readonly info: MeshInfo,
    readonly display: DisplayMesh,
    /** Null for those that no shader here reads. */
    readonly textures: (SharedTexture | null)[],
    /** Null for one that only borrows the mesh: a sketch, or a stand-in's detail. */
    private readonly releaseMesh: (() => void) | null,
  ) {
    this.id = info.id;
  }

  get isPointCloud(): boolean {
    return this.info.faces === 0;
  }

  /** How many triangles, or points, are drawn. */
  get drawnCount(): number {
    return (this.isPointCloud ? this.display.positions : this.display.triangles).length / 3;
  }

  /** Only for looking at, until the real model arrives: layers do not fit it. */
  get isSketch(): boolean {
    return this.releaseMesh === null;
  }

  get warnings(): string[] {
    return this.textures.flatMap((texture) => texture?.warning ?? []);
  }

  /**
   * With `separateCorners`, triangles share no vertices, so a shader can tell which triangle and corner it is
   * at. That takes six times the memory, and is made only for wireframes and layers on faces.
   */
  geometry(separateCorners: boolean): BufferGeometry {
    const geometry = this.geometries.get(separateCorners) ?? this.makeGeometry(separateCorners);
    this.geometries.set(separateCorners, geometry);
    return geometry;
  }

  retain(): this {
    this.holders++;
    return this;
  }

  dispose(): void {
    if (--this.holders > 0) return;
    for (const geometry of this.geometries.values()) geometry.dispose();
    for (const texture of this.textures) texture?.dispose();
    this.releaseMesh?.();
  }

  private makeGeometry(separateCorners: boolean): BufferGeometry {
    const { positions, normals, colors, uvs, triangles, diagonals } = this.display;
    const geometry = new BufferGeometry();
    const attributes = {
      position: [positions, 3],
      packedNormal: [normals, 2],
      rgba: [colors, 4],
      uv: [uvs, 2],
    } as const;
    for (const [name, [values, width]] of Object.entries(attributes)) {
      if (values.length === 0) continue;
      const array = separateCorners ? gather(values, width, triangles) : values;
      geometry.setAttribute(name, new BufferAttribute(array, width, !(array instanceof Float32Array)));
    }
    if (separateCorners) {
      const hiddenEdges = new Uint8Array(triangles.length);
      diagonals.forEach((bits, triangle) => hiddenEdges.fill(bits, 3 * triangle, 3 * triangle + 3));
      geometry.setAttribute('diagonals', new BufferAttribute(hiddenEdges, 1));
      geometry.setAttribute('vertexIndex', new BufferAttribute(new Uint32Array(triangles), 1));
    } else if (triangles.length > 0) {
      geometry.setIndex(new BufferAttribute(triangles, 1));
    }
    geometry.boundingSphere = new Sphere(new Vector3().setScalar(0.5), 1);
    return geometry;
  }
}
