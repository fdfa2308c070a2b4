import {
  type BufferGeometry,
  DoubleSide,
  Mesh,
  Points,
  ShaderMaterial,
  Vector2,
  Vector3,
  Vector4,
} from 'three';
import type { DisplayMaterial, Focus } from '../../extension/protocol/operations/display';
import { BACK_FACE, CLAY, type Rgba } from '../../extension/protocol/palette';
import { EYE_DISTANCE } from '../../extension/protocol/viewpoint';
import type { Paint } from '../layers/paint';
import { LayerUniforms } from '../layers/shader';
import { TileUniforms } from '../layers/tiles';
import { type Model, place } from '../model/model';
import { vector } from '../model/vectors';
import { hitsAlong } from './pick';
import type { Projection, Ray } from './projection';
import { SURFACE_FRAGMENT, SURFACE_VERTEX } from './surface-shader';

/** One mesh in a pane, and how the view wants it drawn. */
export interface Look {
  model: Model;
  /** Colours it by a layer on its vertices or faces. */
  paint?: Paint;
  /** One colour in place of the file's colours and textures. */
  color?: Rgba;
  /** Shows back faces in the warning colour. */
  backFaces?: boolean;
  /** Draws the edges, whatever the user has chosen. */
  wireframe?: boolean;
  /** In place of the warning colour. */
  backColor?: Rgba;
  /** Below one, the surface is a ghost that shows what lies inside it. */
  opacity?: number;
  /** Takes away whichever side of this plane the camera is on. */
  cut?: { point: Vector3; normal: Vector3 };
  /** A stand-in leaves this ball to its detail, which is drawn only there. */
  focus?: Focus & { inside: boolean };
}

/** What the user has chosen for all views. */
export interface SharedLook {
  wireframe: boolean;
  flat: boolean;
  pointSize: number;
  hiddenParts: ReadonlySet<number>;
}

const BARE: Omit<DisplayMaterial, 'color'> = {
  emissive: [0, 0, 0],
  metallic: 0,
  roughness: 0.45,
  alphaMode: 'opaque',
  alphaCutoff: 0,
  unlit: false,
  colorTexture: null,
  emissiveTexture: null,
  normalTexture: null,
};
/** A material that claims to be invisible is nearly always an exporter's mistake. */
const LEAST_OPACITY = 0.25;

/** Draws a model. It lives for as long as the model stays in its pane, and follows changes of look. */
export class Surface {
  readonly object: Mesh<BufferGeometry, ShaderMaterial[]> | Points<BufferGeometry, ShaderMaterial[]>;
  private readonly layer = new LayerUniforms();
  private readonly tiles = new TileUniforms();
  private readonly uniforms = {
    ...this.layer.uniforms,
    ...this.tiles.uniforms,
    flatShading: { value: false },
    backColor: { value: new Vector4() },
    cutPlane: { value: new Vector4() },
    focus: { value: new Vector4() },
    opacity: { value: 1 },
    pointSize: { value: 1 },
    pixelRatio: { value: 1 },
  };
  private groups: BufferGeometry['groups'] = [];
  private pointScale = 1;

  constructor(public look: Look) {
    const { display, isPointCloud } = look.model.retain();
    // The last material is for faces that have none.
    const materials = Array.from({ length: display.materials.length + 1 }, () => this.makeMaterial());
    const geometry = look.model.geometry(false);
    this.object = place(
      isPointCloud ? new Points(geometry, materials) : new Mesh(geometry, materials),
      display,
    );
  }

  update(look: Look, shared: SharedLook): void {
    if (look.paint && (look.paint !== this.look.paint || !this.uniforms.layerValues.value)) {
      this.layer.set(look.paint.layer, look.paint.scale);
    }
    this.look = look;
    const { model, paint } = look;
    const { display, isPointCloud } = model;
    const wireframe = !isPointCloud && (look.wireframe ?? shared.wireframe);
    const onFaces = paint?.layer.domain === 'face';
    const tiles = paint?.layer.tiles;
    if (tiles) this.tiles.set(tiles, model.drawnCount);
    const ownColors = !paint && !look.color;
    const defines = {
      POINTS: isPointCloud,
      NORMALS: display.normals.length > 0,
      COLORS: ownColors && display.colors.length > 0,
      UVS: ownColors && display.uvs.length > 0,
      CORNERS: wireframe || onFaces || !!tiles,
      WIREFRAME: wireframe,
      LAYER: paint?.layer.width ?? false,
      LAYER_ON_FACES: onFaces,
      TILES: !!tiles,
      CUT: look.cut !== undefined,
      FOCUS: look.focus ? (look.focus.inside ? 1 : -1) : false,
      GHOST: (look.opacity ?? 1) < 1,
    };
    this.object.geometry = model.geometry(defines.CORNERS);
    this.object.renderOrder = defines.GHOST ? 10 : 0;
    this.uniforms.flatShading.value = shared.flat;
    this.uniforms.backColor.value.fromArray(look.backColor ?? BACK_FACE).setW(look.backFaces ? 1 : 0);
    this.uniforms.opacity.value = look.opacity ?? 1;
    this.pointScale = shared.pointSize;
    const bare: DisplayMaterial = { ...BARE, color: look.color ?? (defines.COLORS ? [1, 1, 1, 1] : CLAY) };
    this.object.material.forEach((material, index) =>
      this.dress(material, (ownColors && display.materials[index]) || bare, defines),
    );
    this.groups = this.visibleGroups(shared.hiddenParts, ownColors);
  }

  /** Call before drawing: panes share a model's geometry. */
  prepare(projection: Projection): void {
    this.object.geometry.groups = this.groups;
    this.uniforms.pixelRatio.value = devicePixelRatio;
    const { model, cut, focus } = this.look;
    if (model.isPointCloud) this.uniforms.pointSize.value = this.pointPixels(projection) * devicePixelRatio;
    // Shaders measure from the eye, not from the target.
    const fromEye = (point: Vector3) => projection.toView(point).sub(new Vector3(0, 0, EYE_DISTANCE));
    if (focus) {
      this.uniforms.focus.value.set(
        ...fromEye(vector(focus.centre)).toArray(),
        focus.radius / projection.pose.radius,
      );
    }
    if (cut) {
      const normal = projection.facingEye(cut).applyQuaternion(projection.rotation.clone().invert());
      this.uniforms.cutPlane.value.set(...normal.toArray(), -normal.dot(fromEye(cut.point)));
    }
  }

  /** Where a ray meets what is drawn, in the file's coordinates and in no order. */
  hits(ray: Ray, projection: Projection): Vector3[] {
    const { model, cut, focus } = this.look;
    const reach = (this.pointPixels(projection) * projection.pose.radius) / projection.pixelsPerUnit;
    return hitsAlong(model.display, this.groups, ray, reach).filter(
      (point) =>
        (!cut || projection.facingEye(cut).dot(point.clone().sub(cut.point)) <= 0) &&
        (!focus || point.distanceTo(vector(focus.centre)) <= focus.radius === focus.inside),
    );
  }

  dispose(): void {
    for (const material of this.object.material) material.dispose();
    this.layer.dispose();
    this.tiles.dispose();
    this.look.model.dispose();
  }

  /** Wide enough to touch if the points covered a surface evenly, but never under 2 pixels nor a blot of over 10. */
  private pointPixels({ pixelsPerUnit, pose }: Projection): number {
    const { display, drawnCount } = this.look.model;
    const pixels = (1.6 * display.size * pixelsPerUnit) / Math.sqrt(drawnCount) / pose.radius;
    return Math.min(Math.max(pixels, 2), 10) * this.pointScale;
  }

  private makeMaterial(): ShaderMaterial {
    const own = {
      baseColor: { value: new Vector4() },
      finish: { value: new Vector2() },
      emissive: { value: new Vector3() },
      alphaCutoff: { value: 0 },
      colorMap: { value: null },
      emissiveMap: { value: null },
      normalMap: { value: null },
    };
    return new ShaderMaterial({
      vertexShader: SURFACE_VERTEX,
      fragmentShader: SURFACE_FRAGMENT,
      uniforms: { ...this.uniforms, ...own },
      side: DoubleSide,
      forceSinglePass: true,
    });
  }

  private dress(
    material: ShaderMaterial,
    source: DisplayMaterial,
    shared: Record<string, boolean | number>,
  ): void {
    const { model } = this.look;
    const textureOf = (index: number | null) =>
      (index !== null && shared.UVS && model.textures[index]?.texture) || null;
    const { baseColor, finish, emissive, alphaCutoff, colorMap, emissiveMap, normalMap } = material.uniforms;
    baseColor.value.fromArray(source.color).setW(Math.max(source.color[3], LEAST_OPACITY));
    finish.value.set(source.roughness, source.metallic);
    alphaCutoff.value = source.alphaCutoff;
    colorMap.value = textureOf(source.colorTexture);
    emissiveMap.value = textureOf(source.emissiveTexture);
    normalMap.value = textureOf(source.normalTexture);
    // The factor is meant to scale its map, and alone would light up the whole surface.
    emissive.value.fromArray(
      source.emissiveTexture !== null && !emissiveMap.value ? [0, 0, 0] : source.emissive,
    );
    const defines = {
      ...shared,
      COLOR_MAP: colorMap.value !== null,
      EMISSIVE_MAP: emissiveMap.value !== null,
      NORMAL_MAP: normalMap.value !== null,
      MASK: source.alphaMode === 'mask',
      BLEND: source.alphaMode === 'blend',
      UNLIT: source.unlit,
    };
    if (JSON.stringify(defines) === JSON.stringify(material.defines)) return;
    const transparent = defines.BLEND || shared.GHOST;
    // Blended textures are mostly opaque, and would show their own far side without depth.
    const depthWrite = !transparent || (defines.COLOR_MAP && !shared.GHOST);
    Object.assign(material, { defines, transparent, depthWrite, needsUpdate: true });
  }

  /** Neighbouring groups that look the same are drawn in one call. */
  private visibleGroups(hiddenParts: ReadonlySet<number>, ownColors: boolean): BufferGeometry['groups'] {
    const { display, isPointCloud } = this.look.model;
    const bare = display.materials.length;
    if (isPointCloud) return [{ start: 0, count: Infinity, materialIndex: bare }];
    const groups: BufferGeometry['groups'] = [];
    for (const { start, count, part, material } of display.groups) {
      if (hiddenParts.has(part)) continue;
      const materialIndex = ownColors ? (material ?? bare) : bare;
      const last = groups.at(-1);
      if (last?.materialIndex === materialIndex && last.start + last.count === start * 3)
        last.count += count * 3;
      else groups.push({ start: start * 3, count: count * 3, materialIndex });
    }
    return groups;
  }
}
