// Reads a map's Tiles in the shader, pixel by pixel. The triangles themselves stay as the file has them, so the
// wireframe, hidden parts and stand-ins need to know nothing of it.
import { type DataTexture, RGFormat } from 'three';
import type { Tiles } from '../../extension/protocol/mesh';
import { rowTexture } from './shader';

const NOT_DRAWN = 0xffffffff;
/** More than any tree's depth. A loop without an end could hang the graphics driver. */
const MOST_STEPS = 64;

export const TILE_VARYINGS = /* glsl */ `
  // The triangle's first node, or −1 where it has no tiles, and where its altitude stands.
  flat varying vec2 vTiled;
  // Along the longest side, and up toward the apex.
  varying vec2 vPlace;
`;

/** GLSL for a vertex shader whose triangles share no vertices. */
export const TILE_CORNER = /* glsl */ `
  uniform highp sampler2D tileRoots;
  void placeCorner() {
    vec2 root = fetchAt(tileRoots, gl_VertexID / 3).rg;
    int apex = int(root.y / 2.0), role = (gl_VertexID + 3 - apex) % 3;
    vTiled = vec2(root.x - 1.0, root.y - 2.0 * float(apex));
    vPlace = role == 0 ? vec2(vTiled.y, 1) : vec2(role - 1, 0);
  }
`;

/** GLSL: the packed value at this pixel of a tiled triangle. */
export const TILE_VALUE = /* glsl */ `
  uniform highp sampler2D tileNodes, tileValues;
  float tileValue() {
    bool second = vPlace.x >= vTiled.y;
    float u = second ? (1.0 - vPlace.x) / max(1.0 - vTiled.y, 1e-9) : vPlace.x / max(vTiled.y, 1e-9);
    vec2 at = clamp(vec2(u, vPlace.y / max(u, 1e-9)), 0.0, 1.0);
    int node = int(fetchAt(tileNodes, int(vTiled.x) + int(second)).r);
    for (int depth = 0; depth < ${MOST_STEPS} && (node & 4) != 0; depth++) {
      vec2 axis = (node & 1) == 0 ? vec2(1, 0) : vec2(0, 1);
      float upper = step(0.5, dot(at, axis));
      at += axis * (at - upper);
      node = int(fetchAt(tileNodes, (node >> 3) + int(upper)).r);
    }
    vec2 quarter = step(0.5, at), within = 2.0 * at - quarter;
    within = mix(within, step(0.5, within), vec2(node & 1, (node >> 1) & 1));
    int first = 9 * (node >> 3) + int(quarter.x) + 3 * int(quarter.y);
    vec2 left = vec2(fetchAt(tileValues, first).r, fetchAt(tileValues, first + 3).r);
    vec2 right = vec2(fetchAt(tileValues, first + 1).r, fetchAt(tileValues, first + 4).r);
    // Not mix(), which may lose a small value beside the huge one that marks a missing value.
    return dot(left * (1.0 - within.x) + right * within.x, vec2(1.0 - within.y, within.y));
  }
`;

/** The uniforms behind TILE_CORNER and TILE_VALUE. */
export class TileUniforms {
  readonly uniforms = {
    tileRoots: { value: null as DataTexture | null },
    tileNodes: { value: null as DataTexture | null },
    tileValues: { value: null as DataTexture | null },
  };
  private tiles: Tiles<Uint16Array> | undefined;

  set(tiles: Tiles<Uint16Array>, drawnCount: number): void {
    if (tiles === this.tiles) return;
    this.dispose();
    this.tiles = tiles;
    const roots = new Float32Array(2 * drawnCount);
    tiles.triangles.forEach((triangle, index) => {
      if (triangle !== NOT_DRAWN) roots.set([2 * index + 1, tiles.apexes[index]], 2 * triangle);
    });
    this.uniforms.tileRoots.value = rowTexture(roots, RGFormat);
    this.uniforms.tileNodes.value = rowTexture(Float32Array.from(tiles.nodes));
    this.uniforms.tileValues.value = rowTexture(tiles.values);
  }

  dispose(): void {
    for (const { value } of Object.values(this.uniforms)) value?.dispose();
  }
}
