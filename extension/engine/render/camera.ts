// The panel's camera, without three.js: webview/scene/projection.ts has the same geometry.
import type { Axis, Vec3 } from '../../protocol/mesh';
import { axisVector, type Direction } from '../../protocol/picture';
import { EYE_DISTANCE, type Pose } from '../../protocol/viewpoint';
import type { Point } from './canvas';

export type Angles = Pick<Pose, 'yaw' | 'pitch'>;

/** Unit vectors along the file's axes. `back` points at the viewer. */
export interface Basis {
  right: Vec3;
  up: Vec3;
  back: Vec3;
}

export interface Camera extends Basis, Pick<Pose, 'target' | 'radius'> {
  orthographic: boolean;
  width: number;
  /** The height of the part of the picture that the target is in the middle of. */
  stage: number;
}

/** As seen from the front. */
function uprightBasis(up: Axis): Basis {
  const back = up === 'y' ? axisVector('z') : axisVector('y', up === 'z' ? -1 : 1);
  return { right: axisVector(up === 'x' ? 'z' : 'x'), up: axisVector(up), back };
}

const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** A vector in the basis's terms. */
export const turned = ({ right, up, back }: Basis, vector: Vec3): Vec3 => [
  dot(vector, right),
  dot(vector, up),
  dot(vector, back),
];

export function anglesOf({ vector, upright }: Direction, up: Axis): Angles {
  const [x, y, z] = upright ? vector : turned(uprightBasis(up), vector);
  const level = Math.hypot(x, z);
  // From straight above or below, the yaw would come from rounding alone.
  return { yaw: level < 1e-6 * Math.abs(y) ? 0 : Math.atan2(x, z), pitch: Math.atan2(y, level) };
}

export function basisOf({ yaw, pitch }: Angles, upAxis: Axis): Basis {
  const { right, up, back } = uprightBasis(upAxis);
  // Rounded, so that a view along an axis is exactly along it.
  const inFile = (x: number, y: number, z: number) =>
    right.map((_, k) => Number((x * right[k] + y * up[k] + z * back[k]).toFixed(12)) + 0) as Vec3;
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [yaw, pitch].flatMap((angle) => [
    Math.sin(angle),
    Math.cos(angle),
  ]);
  return {
    right: inFile(cosYaw, 0, -sinYaw),
    up: inFile(-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch),
    back: inFile(sinYaw * cosPitch, sinPitch, cosYaw * cosPitch),
  };
}

/** View space has the target at its origin, z toward the eye, and the radius as its unit. */
export const toView = (camera: Camera, point: Vec3): Vec3 =>
  turned(camera, point.map((value, k) => (value - camera.target[k]) / camera.radius) as Vec3);

export function project({ orthographic, width, stage }: Camera, [x, y, z]: Vec3): Point {
  const scale = (Math.min(width, stage) / 2) * (orthographic ? 1 : EYE_DISTANCE / (EYE_DISTANCE - z));
  return [width / 2 + x * scale, stage / 2 - y * scale];
}
