import { useRef } from 'preact/hooks';
import { MathUtils, type Vector3 } from 'three';
import { Icon } from '../controls/buttons';
import { holdUntilRelease } from '../controls/slider';
import { projection } from '../scene/camera';

interface HandleProps {
  label: string;
  icon: string;
  /** Where it sits, and the unit direction in which it is dragged, in the file's coordinates. */
  at: Vector3;
  along: Vector3;
  /** Called as a drag starts. What it returns is called with the distance so far, in the file's units. */
  onDrag(): (distance: number) => void;
  prominent?: boolean;
}

/** A handle's centre stays this far inside the pane, so that all of it shows. */
const EDGE_PIXELS = 16;
/** A direction that points at the viewer this nearly is dragged up and down instead. */
const LEAST_FORESHORTENING = 0.25;

/** How the direction runs on the screen, in pixels for each unit of the file. */
function screenDirection(at: Vector3, along: Vector3): { x: number; y: number } {
  const now = projection.peek();
  const step = now.pose.radius / 100;
  const [from, to] = [now.project(at), now.project(at.clone().addScaledVector(along, step))];
  const full = now.pixelsPerUnit / now.pose.radius;
  const seen = from && to ? { x: (to.x - from.x) / step, y: (to.y - from.y) / step } : { x: 0, y: 0 };
  if (Math.hypot(seen.x, seen.y) >= LEAST_FORESHORTENING * full) return seen;
  const toward = now.toView(at.clone().add(along)).z > now.toView(at).z;
  return { x: 0, y: toward ? full : -full };
}

/** A grip on the picture. It is a shortcut for the pointer: the side panel must offer the same by keyboard. */
export function Handle({ label, icon, at, along, onDrag, prominent }: HandleProps) {
  const drag = useRef<((event: PointerEvent) => void) | null>(null);
  const { lens } = projection.value;
  const place = projection.value.project(at);
  if (!place) return null;

  const start = (down: PointerEvent) => {
    (down.currentTarget as Element).setPointerCapture(down.pointerId);
    holdUntilRelease();
    const { x, y } = screenDirection(at, along);
    const moveBy = onDrag();
    drag.current = ({ clientX, clientY }) =>
      moveBy(((clientX - down.clientX) * x + (clientY - down.clientY) * y) / (x * x + y * y));
  };
  const direction = screenDirection(at, along);
  const left = MathUtils.clamp(place.x, EDGE_PIXELS, lens.width - EDGE_PIXELS);
  const top = MathUtils.clamp(place.y, EDGE_PIXELS, lens.height - EDGE_PIXELS);
  // Only the main handle waits at the edge while its place is out of sight.
  if (!prominent && !drag.current && Math.hypot(left - place.x, top - place.y) > 2 * EDGE_PIXELS) return null;
  return (
    <div
      class={prominent ? 'handle prominent' : 'handle'}
      data-tip={label}
      style={{ translate: `${left}px ${top}px`, rotate: `${Math.atan2(direction.y, direction.x)}rad` }}
      onPointerDown={start}
      onPointerMove={(event) => drag.current?.(event)}
      onLostPointerCapture={() => (drag.current = null)}
    >
      <Icon name={icon} />
    </div>
  );
}
