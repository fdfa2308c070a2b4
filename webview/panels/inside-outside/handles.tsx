import { MathUtils } from 'three';
import { Handle } from '../../frame/handle';
import { projection } from '../../scene/camera';
import type { Placement } from './placement';

export function Handles({ setting, plane, change, moveTo }: Placement) {
  const { normal, u, v } = plane;
  // The handles keep to the right and the top, whichever side the plane is seen from.
  const [right, top] = [u, v].map((side, index) => {
    const seen = side.clone().applyQuaternion(projection.value.rotation.clone().invert());
    return (index === 0 ? seen.x : seen.y) >= 0 ? 1 : -1;
  });
  const at = (s: number, t: number) => plane.pointAt(0.5 + (s * right) / 2, 0.5 + (t * top) / 2);
  const rotating = (angle: 'turn' | 'tilt', arm: number) => () => {
    const start = setting[angle];
    return (distance: number) =>
      change({
        [angle]: Math.round(MathUtils.clamp(start + MathUtils.radToDeg(distance / arm), -90, 90)),
      });
  };
  const moving = () => {
    const start = setting.position;
    return (distance: number) => moveTo(start + (100 * distance) / plane.travel);
  };
  return (
    <>
      <Handle
        label="Drag to turn the plane"
        icon="sync"
        at={at(1, 0)}
        along={normal}
        onDrag={rotating('turn', (-right * u.length()) / 2)}
      />
      <Handle
        label="Drag to tilt the plane"
        icon="sync"
        at={at(0, 1)}
        along={normal}
        onDrag={rotating('tilt', (top * v.length()) / 2)}
      />
      <Handle
        prominent
        label="Drag to move the plane"
        icon="arrow-both"
        at={at(1, 1)}
        along={normal}
        onDrag={moving}
      />
    </>
  );
}
