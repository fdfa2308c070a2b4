import { MathUtils, Vector3 } from 'three';
import type { Bounds } from '../../../extension/protocol/mesh';
import type { Axis } from '../../../extension/protocol/messages';
import { SECTION_MARGIN } from '../../../extension/protocol/viewpoint';
import type { Patch, Rectangle } from '../../drawables/plane';
import { axisVector, centreOf, diagonalOf, vector } from '../../model/vectors';
import type { Ray } from '../../scene/projection';

export interface PlaneSetting {
  /** What the plane faces before it is turned and tilted, by these many degrees. */
  axis: Axis;
  turn: number;
  tilt: number;
  /** Percent of the way through the mesh. */
  position: number;
}

/** Of the plane's area. A larger patch would be little finer than the whole. */
const CLOSE_UP_SHARE = 0.5;

/** The rectangle that a setting cuts through a box. `v` points as nearly up as it can. */
export class SectionPlane implements Rectangle {
  readonly normal: Vector3;
  readonly centre: Vector3;
  readonly corner: Vector3;
  readonly u: Vector3;
  readonly v: Vector3;
  /** How far the plane moves from one side of the box to the other. */
  readonly travel: number;
  private readonly position: number;

  constructor({ axis, turn, tilt, position }: PlaneSetting, bounds: Bounds, up: Axis) {
    const normal = axisVector(axis);
    const v = axisVector(axis !== up ? up : up === 'y' ? 'z' : 'y');
    normal.applyAxisAngle(v, MathUtils.degToRad(turn));
    const u = v.clone().cross(normal);
    for (const tilted of [normal, v]) tilted.applyAxisAngle(u, MathUtils.degToRad(tilt));

    const size = vector(bounds.max).sub(vector(bounds.min));
    const extent = ({ x, y, z }: Vector3) => size.dot(new Vector3(Math.abs(x), Math.abs(y), Math.abs(z)));
    const margin = 2 * SECTION_MARGIN * (diagonalOf(bounds) || 1);
    this.normal = normal;
    this.position = position;
    this.travel = Math.max(extent(normal), margin);
    this.centre = centreOf(bounds).addScaledVector(normal, (position / 100 - 0.5) * this.travel);
    this.u = u.multiplyScalar(extent(u) + margin);
    this.v = v.multiplyScalar(extent(v) + margin);
    this.corner = this.pointAt(0, 0);
  }

  /** The position at which this plane would pass through the point. It may be below 0 or above 100. */
  positionOf(point: Vector3): number {
    return this.position + (100 * point.clone().sub(this.centre).dot(this.normal)) / this.travel;
  }

  /** Both run from 0 to 1. */
  pointAt(s: number, t: number): Vector3 {
    return this.centre
      .clone()
      .addScaledVector(this.u, s - 0.5)
      .addScaledVector(this.v, t - 0.5);
  }

  /** Where a ray meets the plane, within the rectangle or not, as arguments of `pointAt`. */
  hit(ray: Ray): { s: number; t: number } | null {
    const [origin, direction] = [vector(ray.origin).sub(this.corner), vector(ray.direction)];
    const distance = -origin.dot(this.normal) / direction.dot(this.normal);
    const offset = origin.addScaledVector(direction, distance);
    const [s, t] = [this.u, this.v].map((side) => offset.dot(side) / side.lengthSq());
    return distance > 0 && distance < Infinity ? { s, t } : null;
  }

  /** The part that lies between the rays through a pane's corners, if that is worth sampling on its own. */
  patchBetween(rays: Ray[]): Patch | null {
    const hits = rays.flatMap((ray) => this.hit(ray) ?? []);
    if (hits.length < rays.length) return null;
    const patch = [Math.min, Math.max].flatMap((extreme) =>
      (['s', 't'] as const).map((side) => MathUtils.clamp(extreme(...hits.map((hit) => hit[side])), 0, 1)),
    ) as Patch;
    const [width, height] = [patch[2] - patch[0], patch[3] - patch[1]];
    return Math.min(width, height) > 0 && width * height < CLOSE_UP_SHARE ? patch : null;
  }

  /** About `samples` square texels that cover the patch, as the engine takes them. */
  lattice([s0, t0, s1, t1]: Patch, samples: number) {
    const [u, v] = [this.u.clone().multiplyScalar(s1 - s0), this.v.clone().multiplyScalar(t1 - t0)];
    const aspect = MathUtils.clamp(u.length() / v.length(), 1 / samples, samples);
    const [width, height] = [aspect, 1 / aspect].map((stretch) => Math.ceil(Math.sqrt(samples * stretch)));
    return { corner: this.pointAt(s0, t0).toArray(), u: u.toArray(), v: v.toArray(), width, height };
  }
}
