import type { Bounds, Vec3 } from './mesh';
import type { Axis } from './messages';

/** Where the camera is, in the file's own coordinates. */
export interface Pose {
  /** The centre of the picture and of orbiting. */
  target: Vec3;
  /** Half of what the pane's shorter side spans at the target. */
  radius: number;
  /** Radians about the up axis, and above the horizon. */
  yaw: number;
  pitch: number;
}

/** From the eye to the target in radii, which gives a 30° field of view. */
export const EYE_DISTANCE = 1 / Math.tan(Math.PI / 12);
/** Shows three sides of a box, each at another slant. */
export const HOME = { yaw: (32 * Math.PI) / 180, pitch: (20 * Math.PI) / 180 };
/** The share of a pane that the mesh takes. A tall one has its tools and legend above and below the mesh. */
export const FILL = { usual: 0.76, tall: 0.88 };
/** The axis that points at or away from a viewer in front, for each up axis. */
export const FRONT_AXIS: Record<Axis, Axis> = { y: 'z', z: 'y', x: 'y' };
/** The room around the mesh on a section's plane, in diagonals, in which leaks can be seen. */
export const SECTION_MARGIN = 0.04;

/** A box that was fitted to the pane, and the side from which it was seen then. */
export interface Framing extends Pick<Pose, 'yaw' | 'pitch'> {
  bounds: Bounds;
}

/** All that another panel needs in order to show the same picture. */
export interface Viewpoint {
  pose: Pose;
  /** What stays fitted as the pane changes size. Null once the user has panned or zoomed. */
  framing: Framing | null;
  up: Axis;
  orthographic: boolean;
}
