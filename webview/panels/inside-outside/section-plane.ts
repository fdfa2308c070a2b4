import { MathUtils, Vector3 } from 'three';
import type { Bounds } from '../../../extension/protocol/mesh';
import type { Axis } from '../../../extension/protocol/messages';
import type { Rectangle } from '../../layers/plane';
import { axisVector, centreOf, diagonalOf, type Ray, vector } from '../../scene/projection';

export interface PlaneSetting {
  /** What the plane faces before it is turned and tilted, by these many degrees. */
  axis: Axis;
  turn: number;
  tilt: number;
  /** Percent of the way through the mesh. */
  position: number;
}

/** The room around the mesh, in diagonals, in which leaks can be seen. */
const MARGIN = 0.04;

/** The rectangle that a setting cuts through a box. `v` points as nearly up as it can. */
export class SectionPlane implements Rectangle {
  readonly normal: Vector3;
  readonly centre: Vector3;
  readonly corner: Vector3;
  readonly u: Vector3;
  readonly v: Vector3;
  /** How far the plane moves from one side of the box to the other. */
  readonly travel: number;

  constructor({ axis, turn, tilt, position }: PlaneSetting, bounds: Bounds, up: Axis) {
    const normal = axisVector(axis);
    const v = axisVector(axis !== up ? up : up === 'y' ? 'z' : 'y');
    normal.applyAxisAngle(v, MathUtils.degToRad(turn));
    const u = v.clone().cross(normal);
    for (const tilted of [normal, v]) tilted.applyAxisAngle(u, MathUtils.degToRad(tilt));

    const size = vector(bounds.max).sub(vector(bounds.min));
    const extent = ({ x, y, z }: Vector3) => size.dot(new Vector3(Math.abs(x), Math.abs(y), Math.abs(z)));
    const margin = 2 * MARGIN * (diagonalOf(bounds) || 1);
    this.normal = normal;
    this.travel = Math.max(extent(normal), margin);
    this.centre = centreOf(bounds).addScaledVector(normal, (position / 100 - 0.5) * this.travel);
    this.u = u.multiplyScalar(extent(u) + margin);
    this.v = v.multiplyScalar(extent(v) + margin);
    this.corner = this.pointAt(0, 0);
  }

  /** Both run from 0 to 1. */
  pointAt(s: number, t: number): Vector3 {
    return this.centre
      .clone()
      .addScaledVector(this.u, s - 0.5)
      .addScaledVector(this.v, t - 0.5);
  }

  /** Where a ray meets the rectangle, as arguments of `pointAt`. */
  hit(ray: Ray): { s: number; t: number } | null {
    const [origin, direction] = [vector(ray.origin).sub(this.corner), vector(ray.direction)];
    const distance = -origin.dot(this.normal) / direction.dot(this.normal);
    const offset = origin.addScaledVector(direction, distance);
    const [s, t] = [this.u, this.v].map((side) => offset.dot(side) / side.lengthSq());
    return distance > 0 && s >= 0 && s < 1 && t >= 0 && t < 1 ? { s, t } : null;
  }

  /** About `samples` square texels that cover the rectangle. */
  resolution(samples: number): { width: number; height: number } {
    const aspect = this.u.length() / this.v.length();
    return { width: Math.ceil(Math.sqrt(samples * aspect)), height: Math.ceil(Math.sqrt(samples / aspect)) };
  }
}
