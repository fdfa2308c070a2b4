import type { Axis } from '../../extension/protocol/messages';
import { axisVector } from '../model/vectors';
import { camera, projection } from '../scene/camera';
import { useShortcuts } from '../state/shortcuts';

const AXES: Axis[] = ['x', 'y', 'z'];
const ARM_PIXELS = 27;

/** Asking again for the side that already faces the camera turns to the opposite one. */
function lookAlong(axis: Axis, sign: number): void {
  const direction = axisVector(axis).multiplyScalar(sign);
  const facing = axisVector('z').applyQuaternion(projection.peek().rotation).dot(direction) > 0.9999;
  camera.lookFrom(facing ? direction.negate() : direction);
}

/** The file's axes as the camera sees them. Each end is a button that looks from there. */
export function Gizmo() {
  useShortcuts([
    {
      keys: AXES,
      label: 'Look along an axis; again or with Shift, from behind',
      run: (key, shift) => lookAlong(key as Axis, shift ? -1 : 1),
    },
  ]);
  const inverse = projection.value.rotation.clone().invert();
  const ends = AXES.flatMap((axis) =>
    [1, -1].map((sign) => ({
      axis,
      sign,
      at: axisVector(axis)
        .applyQuaternion(inverse)
        .multiplyScalar(sign * ARM_PIXELS),
    })),
  );
  return (
    <div class="gizmo" role="group" aria-label="Axis views">
      <svg viewBox="-42 -42 84 84" aria-hidden="true">
        {ends.map(({ axis, sign, at }) => sign > 0 && <line key={axis} class={axis} x2={at.x} y2={-at.y} />)}
      </svg>
      {ends.map(({ axis, sign, at }) => {
        const label = `View from ${sign > 0 ? '+' : '−'}${axis.toUpperCase()}`;
        return (
          <button
            key={label}
            type="button"
            class={`${axis} ${sign > 0 ? 'positive' : 'negative'}`}
            style={{ translate: `${at.x}px ${-at.y}px`, zIndex: Math.round(at.z + ARM_PIXELS) }}
            tabIndex={sign > 0 ? 0 : -1}
            aria-label={label}
            data-tip={label}
            data-key={`${sign > 0 ? '' : 'Shift+'}${axis.toUpperCase()}`}
            onClick={() => lookAlong(axis, sign)}
          >
            {sign > 0 && axis.toUpperCase()}
          </button>
        );
      })}
    </div>
  );
}
