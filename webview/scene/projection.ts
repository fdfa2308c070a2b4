// The camera's geometry, in the file's own coordinates and in double precision.
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import type { Bounds, Vec3 } from '../../extension/protocol/mesh';
import type { Axis } from '../../extension/protocol/messages';
import { EYE_DISTANCE, type Pose } from '../../extension/protocol/viewpoint';
import { axisVector, centreOf, cornersOf, diagonalOf, vector } from '../model/vectors';

export interface Lens {
  up: Axis;
  orthographic: boolean;
  /** Of one pane, in CSS pixels. */
  width: number;
  height: number;
}

export interface Ray {
  origin: Vec3;
  direction: Vec3;
}

/** Turns x right, y up and z toward the viewer into the file's axes, as seen from the front. */
export function uprightRotation(up: Axis): Quaternion {
  const right = axisVector(up === 'x' ? 'z' : 'x');
  const basis = new Matrix4().makeBasis(right, axisVector(up), right.clone().cross(axisVector(up)));
  return new Quaternion().setFromRotationMatrix(basis);
}

/** The angles from which `direction` points at the viewer. */
export function anglesFacing(direction: Vector3, up: Axis): Pick<Pose, 'yaw' | 'pitch'> {
  const { x, y, z } = direction.clone().normalize().applyQuaternion(uprightRotation(up).invert());
  const level = Math.hypot(x, z);
  // From straight above or below, the yaw would come from rounding alone.
  return { yaw: level < 1e-6 ? 0 : Math.atan2(x, z), pitch: Math.atan2(y, level) };
}

/**
 * View space has the target at its origin, z toward the eye, and the pose's radius as its unit. Shaders then
 * see numbers near one, however large, small or far from zero the mesh is.
 */
export class Projection {
  /** From view space to the file's axes. */
  readonly rotation: Quaternion;
  readonly pixelsPerUnit: number;

  constructor(
    readonly pose: Pose,
    readonly lens: Lens,
  ) {
    const turn = new Quaternion().setFromEuler(new Euler(-pose.pitch, pose.yaw, 0, 'YXZ'));
    this.rotation = uprightRotation(lens.up).multiply(turn);
    this.pixelsPerUnit = Math.max(1, Math.min(lens.width, lens.height)) / 2;
  }

  get fileToView(): Matrix4 {
    const { target, radius } = this.pose;
    return new Matrix4()
      .makeRotationFromQuaternion(this.rotation.clone().invert())
      .scale(new Vector3().setScalar(1 / radius))
      .multiply(new Matrix4().makeTranslation(vector(target).negate()));
  }

  toView(point: Vector3): Vector3 {
    const offset = point.clone().sub(vector(this.pose.target)).divideScalar(this.pose.radius);
    return offset.applyQuaternion(this.rotation.clone().invert());
  }

  toFile(view: Vector3): Vector3 {
    const offset = view.clone().applyQuaternion(this.rotation).multiplyScalar(this.pose.radius);
    return offset.add(vector(this.pose.target));
  }

  /** In pixels from the pane's top left corner; null behind the eye. */
  project(point: Vector3): { x: number; y: number } | null {
    const { x, y, z } = this.toView(point);
    if (!this.lens.orthographic && z >= EYE_DISTANCE) return null;
    const scale = this.pixelsPerUnit * (this.lens.orthographic ? 1 : EYE_DISTANCE / (EYE_DISTANCE - z));
    return { x: this.lens.width / 2 + x * scale, y: this.lens.height / 2 - y * scale };
  }

  /** An orthographic ray starts in front of everything in `bounds`. */
  rayAt(x: number, y: number, bounds: Bounds): Ray {
    const through = this.onTargetPlane(x, y);
    const eye = this.lens.orthographic
      ? through
          .clone()
          .setZ(Math.max(0, this.toView(centreOf(bounds)).z) + diagonalOf(bounds) / this.pose.radius + 1)
      : new Vector3(0, 0, EYE_DISTANCE);
    const direction = through.sub(eye).normalize().applyQuaternion(this.rotation);
    return { origin: this.toFile(eye).toArray(), direction: direction.toArray() };
  }

  /** A plane's normal, turned to the side that the eye is on. */
  facingEye({ point, normal }: { point: Vector3; normal: Vector3 }): Vector3 {
    const eye = this.toFile(new Vector3(0, 0, EYE_DISTANCE));
    const toEye = eye.sub(this.lens.orthographic ? vector(this.pose.target) : point);
    return normal.clone().multiplyScalar(normal.dot(toEye) < 0 ? -1 : 1);
  }

  /** The picture follows a drag of that many pixels. */
  panned(dx: number, dy: number): Pose {
    const shift = new Vector3(-dx, dy, 0).divideScalar(this.pixelsPerUnit);
    return { ...this.pose, target: this.toFile(shift).toArray() };
  }

  /** Whatever is under the pixel stays there. A factor below one comes closer. */
  zoomed(factor: number, x: number, y: number): Pose {
    const target = this.toFile(this.onTargetPlane(x, y).multiplyScalar(1 - factor)).toArray();
    return { ...this.pose, target, radius: this.pose.radius * factor };
  }

  /** The same picture, with the target as deep in it as `point`. Zooming then closes in on that point. */
  focusedOn(point: Vector3): Pose {
    const { z } = this.toView(point);
    const radius = this.pose.radius * (this.lens.orthographic ? 1 : 1 - z / EYE_DISTANCE);
    return { ...this.pose, target: this.toFile(new Vector3(0, 0, z)).toArray(), radius };
  }

  /** Keeps the angles, centres on the box, and comes as close as lets the points fill that share of the pane. */
  fitted(bounds: Bounds, fill: number, points = cornersOf(bounds)): Pose {
    const centre = centreOf(bounds);
    const inverse = this.rotation.clone().invert();
    const [halfWidth, halfHeight] = [this.lens.width, this.lens.height].map(
      (side) => (fill * Math.max(side, 1)) / 2 / this.pixelsPerUnit,
    );
    const needed = points.map((point) => {
      const { x, y, z } = point.clone().sub(centre).applyQuaternion(inverse);
      const nearness = this.lens.orthographic ? 0 : z / EYE_DISTANCE;
      // A rod that is seen end on has no width, and the eye must still stay clear of it.
      return Math.max(Math.abs(x) / halfWidth, Math.abs(y) / halfHeight, diagonalOf(bounds) / 50) + nearness;
    });
    return { ...this.pose, target: centre.toArray(), radius: Math.max(0, ...needed) || 1 };
  }

  private onTargetPlane(x: number, y: number): Vector3 {
    return new Vector3(x - this.lens.width / 2, this.lens.height / 2 - y, 0).divideScalar(this.pixelsPerUnit);
  }
}
