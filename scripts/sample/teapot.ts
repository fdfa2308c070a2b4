// A fluted teapot in millimetres, Y up, with something for every view to find: a hole, a flipped patch, a
// spout and a handle that overlap the body, and a knob that is inside out.
import type { CatmullRomCurve3, Surface } from './surface';
import { closedGrid, Color, insideOut, merge, smoothstep, spline, Vector3 } from './surface';

const deepGlaze = new Color('#17707c');
const paleGlaze = new Color('#8fd3c7');
const gold = new Color('#e6b455');

const around = (angle: number, radius: number, y: number) =>
  new Vector3(radius * Math.cos(angle), y, -radius * Math.sin(angle));

/** 1 on the crest of each of `count` rounded ribs, and 0 in the crease between two. */
const ribs = (angle: number, count: number) =>
  (Math.hypot(Math.sin((count * angle) / 2), 0.25) - 0.25) / 0.78;

/** Glaze pools in creases and runs thin over crests. */
const glaze = (crest: number) => deepGlaze.clone().lerp(paleGlaze, 0.04 + 0.6 * crest ** 3);

function body(): Surface {
  // prettier-ignore
  const profile = spline(
    [0, 0], [20, 0], [38, 0], [42, 1.5], [42, 4.5], [40, 7], [43, 10], // foot
    [58, 21], [69, 41], [68, 63], [56, 83], [40, 94], // belly
    [35.5, 97], [37.5, 99.5], [38.5, 102.5], [35.5, 104.5], // rim
    [32, 104], [29, 106.5], [20, 112], [10, 115], [0, 116], // lid
  );
  const band = (t: number, from: number, to: number, edge: number) =>
    smoothstep(from - edge, from + edge, t) * (1 - smoothstep(to - edge, to + edge, t));

  return closedGrid(
    168,
    120,
    (angle, t) => {
      // Half by length and half by control point, which gives the mouldings more rows.
      const s = (profile.getUtoTmapping(t, 0) + t) / 2;
      const { x: radius, y } = profile.getPoint(s);
      const belly = band(s, 0.335, 0.545, 0.04);
      const lid = band(s, 0.84, 0.96, 0.03);
      const twist = 0.85 * smoothstep(0, 105, y);
      const crest = ribs(angle, 14);
      const depth = (1 - crest) * belly * 0.09 * radius;
      const trim = band(s, -1, 0.27, 0.005) + band(s, 0.6, 0.8, 0.005);
      return {
        position: around(angle + twist, radius - depth, y - 1.6 * lid * (1 - crest)),
        colour: glaze(crest * (belly + lid)).lerp(gold, trim),
      };
    },
    [
      { kind: 'hole', column: 143, row: 67, radius: 7 },
      { kind: 'flipped', column: 114, row: 55, radius: 6 },
    ],
  );
}

/** A tube along a curve of the xy plane, closed at both ends. */
function tube(
  path: CatmullRomCurve3,
  rows: number,
  section: (angle: number, t: number) => { radius: number; colour: Color; along?: number },
): Surface {
  return closedGrid(42, rows, (angle, t) => {
    const { radius, colour, along = t } = section(angle, t);
    const tangent = path.getTangentAt(along);
    const outward = new Vector3(-tangent.y * Math.cos(angle), tangent.x * Math.cos(angle), Math.sin(angle));
    return { position: path.getPointAt(along).addScaledVector(outward, radius), colour };
  });
}

function spout(): Surface {
  const path = spline([30, 42], [58, 41], [82, 52], [94, 76], [104, 94], [118, 102]);
  // Distance along the path against radius: a round root, a taper, a lip, and a mouth that turns back in.
  // prettier-ignore
  const profile = spline(
    [0, 0], [3, 10], [12, 18], [26, 20], [42, 16], [58, 11.5], [74, 8.5], [86, 7.2], [93, 7.2],
    [96, 8.2], [99, 8], [99.6, 6.4], [97, 5], [92, 4], [90, 0],
  );
  return tube(path, 70, (angle, t) => {
    const { x, y: radius } = profile.getPoint(t);
    const ribbed = smoothstep(0.05, 0.15, t) * (1 - smoothstep(0.45, 0.58, t));
    const crest = ribs(angle, 6);
    return {
      along: Math.max(0, x / 100),
      radius: radius * (1 - 0.1 * ribbed * (1 - crest)),
      colour: glaze(crest * ribbed).lerp(gold, smoothstep(0.57, 0.59, t)),
    };
  });
}

function handle(): Surface {
  // prettier-ignore
  const path = spline(
    [-30, 66], [-57, 77], [-78, 89], [-98, 89], [-111, 74], [-108, 54], [-89, 37], [-62, 30], [-34, 36],
  );
  return tube(path, 100, (angle, t) => {
    const end = 1 - Math.min(1, 25 * Math.min(t, 1 - t));
    const reeds = 0.86 + 0.14 * ribs(angle, 6);
    return { radius: (6.5 + 16 * (t - 0.5) ** 2) * Math.sqrt(1 - end * end) * reeds, colour: gold };
  });
}

function knob(): Surface {
  // prettier-ignore
  const profile = spline(
    [0, 112], [8, 113], [9, 116], [4.5, 119], [8, 123], [11.5, 129], [8, 136], [3, 140], [0, 143],
  );
  return closedGrid(42, 32, (angle, t) => {
    const { x: radius, y } = profile.getPoint(t);
    return { position: around(angle, radius, y), colour: gold };
  });
}

export const teapot = (): Surface => merge(body(), spout(), handle(), insideOut(knob()));
