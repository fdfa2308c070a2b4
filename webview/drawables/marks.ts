// Triangles, lines and points drawn over a mesh. They are solid where they can be seen, and faint where the
// mesh hides them.
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  GreaterDepth,
  LessEqualDepth,
  Mesh,
  ShaderMaterial,
  Vector2,
  Vector4,
} from 'three';
import type { Vec3 } from '../../extension/protocol/mesh';
import type { Highlight } from '../../extension/protocol/operations/inspect';
import type { Rgba } from '../../extension/protocol/palette';
import { place } from '../model/model';
import { diagonalOf } from '../model/vectors';
import { paneSize } from '../scene/camera';
import { facetShader } from '../scene/lighting';
import { sceneBounds } from '../scene/subject';
import { Drawable } from './drawable';

export interface Mark {
  highlight: Highlight;
  color: Rgba;
  /** Of lines, in pixels. Points are larger. */
  width?: number;
  /** Also draws the triangles' edges, where there are few: a triangle may be smaller than a pixel. */
  outlined?: boolean;
  /** Draws lines and points solid, also where the mesh hides them. */
  onTop?: boolean;
}

const QUAD = [0, 1, 2, 1, 3, 2];
/** The outlines of more triangles would cover their colour. */
const MOST_OUTLINED = 40;
/** A dot is this many lines wide, so that it shows among the lines that meet there. */
const POINT_WIDTHS = 3;
/** After ghosts, so that those do not dull the marks. */
const RENDER_ORDER = 20;
/** The drawn surface is rounded to 16 bits, and marks must still come out in front of it. */
const SLACK_IN_DIAGONALS = 1 / 30_000;

const LIFTED = /* glsl */ `
  uniform float slack, lift;
  vec3 lifted(vec3 point) {
    vec3 view = (modelViewMatrix * vec4(point, 1.0)).xyz;
    float by = lift + length(slack * modelViewMatrix[0].xyz);
    return isOrthographic ? view + vec3(0, 0, by) : view * max(0.5, 1.0 - by / length(view));
  }
`;

const FILL = {
  vertexShader: /* glsl */ `
    ${LIFTED}
    varying vec3 vPosition;
    void main() {
      vPosition = lifted(position);
      gl_Position = projectionMatrix * vec4(vPosition, 1.0);
    }
  `,
  fragmentShader: facetShader({ roughness: 0.7, unlit: 0.4 }),
};

/** A segment with round ends and a dark rim, of one width on the screen. With no length, it is a dot. */
const STROKE = {
  vertexShader: /* glsl */ `
    ${LIFTED}
    attribute vec3 end;
    uniform vec2 halfPane;
    uniform float radius;
    varying vec3 vPixel;
    void main() {
      vec4 a = projectionMatrix * vec4(lifted(position), 1.0), b = projectionMatrix * vec4(lifted(end), 1.0);
      float nearA = a.z + a.w, nearB = b.z + b.w;
      if (nearA < 0.0 && nearB > 0.0) a = mix(a, b, nearA / (nearA - nearB));
      if (nearB < 0.0 && nearA > 0.0) b = mix(b, a, nearB / (nearB - nearA));
      vec2 side = 2.0 * vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) - 1.0;
      vec2 span = (b.xy / b.w - a.xy / a.w) * halfPane;
      float pixels = length(span);
      vec2 along = pixels > 1e-3 ? span / pixels : vec2(1, 0), corner = side * (radius + 1.0);
      vec4 own = side.x < 0.0 ? a : b;
      vec2 offset = (along * corner.x + vec2(-along.y, along.x) * corner.y) / halfPane;
      gl_Position = vec4(own.xyz / abs(own.w) + vec3(offset, 0), sign(own.w));
      vPixel = vec3(corner + vec2(side.x * pixels / 2.0, 0), pixels / 2.0);
    }
  `,
  fragmentShader: /* glsl */ `
    uniform vec4 color;
    uniform float radius;
    varying vec3 vPixel;
    void main() {
      float distance = length(vec2(max(abs(vPixel.x) - vPixel.z, 0.0), vPixel.y));
      gl_FragColor = vec4(color.rgb, color.a * clamp(radius + 0.5 - distance, 0.0, 1.0));
    }
  `,
};

/** Four vertices a stroke, since software rendering is slow at instancing. `stride` is 6, or 3 for points. */
function strokes(values: Float32Array, stride: number): BufferGeometry {
  const count = values.length / stride;
  const ends = (offset: number) =>
    new Float32Array(12 * count).map((_, i) => values[stride * Math.floor(i / 12) + offset + (i % 3)]);
  const indices = new Uint32Array(6 * count).map((_, i) => 4 * Math.floor(i / 6) + QUAD[i % 6]);
  return new BufferGeometry()
    .setIndex(new BufferAttribute(indices, 1))
    .setAttribute('position', new BufferAttribute(ends(0), 3))
    .setAttribute('end', new BufferAttribute(ends(stride - 3), 3));
}

function edgesOf(triangles: Float32Array): Float32Array {
  const corners = [0, 1, 1, 2, 2, 0];
  return Float32Array.from(
    { length: 2 * triangles.length },
    (_, i) => triangles[9 * Math.floor(i / 18) + 3 * corners[Math.floor(i / 3) % 6] + (i % 3)],
  );
}

/** Points and lines given in the file's coordinates. Lines take two points each. */
export function highlightOf(points: Vec3[], lines: Vec3[] = []): Highlight {
  const origin = points[0] ?? lines[0] ?? [0, 0, 0];
  const pack = (list: Vec3[]) =>
    new Float32Array(list.flatMap((point) => point.map((x, k) => x - origin[k])));
  return { origin, triangles: pack([]), lines: pack(lines), points: pack(points), complete: true };
}

/** Later marks are drawn over earlier ones. */
export class Marks extends Drawable {
  constructor(marks: Mark[]) {
    super();
    marks.forEach((mark, index) => this.addMark(mark, index / marks.length));
  }

  private addMark({ highlight, color, width = 2.5, outlined, onTop }: Mark, order: number): void {
    const { origin, triangles, lines, points } = highlight;
    const addStrokes = (values: Float32Array, stride: number, radius: number) => {
      if (values.length === 0) return;
      const geometry = strokes(values, stride);
      const rim: Rgba = [0.05, 0.06, 0.08, 0.7 * color[3]];
      const pass = { geometry, shaders: STROKE, origin, lift: 0.02, onTop };
      this.addPass({ ...pass, color, radius, order: 2 + order, hidden: true });
      this.addPass({ ...pass, color: rim, radius: radius + 0.8, order: 3 + order });
      this.addPass({ ...pass, color, radius, order: 3 + order + 1e-3 });
    };
    if (triangles.length > 0) {
      const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(triangles, 3));
      const pass = { geometry, shaders: FILL, origin, color, lift: 0.003 * (1 + order) };
      this.addPass({ ...pass, order, hidden: true });
      this.addPass({ ...pass, order: 1 + order });
    }
    if (outlined && triangles.length <= 9 * MOST_OUTLINED) addStrokes(edgesOf(triangles), 6, width / 3);
    addStrokes(lines, 6, width / 2);
    addStrokes(points, 3, (POINT_WIDTHS * width) / 2);
  }

  private addPass({ geometry, shaders, origin, color, lift, order, radius = 0, hidden, onTop }: Pass): void {
    const fill = shaders === FILL;
    const uniforms = {
      color: { value: new Vector4().fromArray(color).setW(color[3] * (hidden ? (fill ? 0.2 : 0.35) : 1)) },
      slack: { value: diagonalOf(sceneBounds.peek()) * SLACK_IN_DIAGONALS },
      lift: { value: lift },
      radius: { value: radius },
      halfPane: { value: new Vector2() },
    };
    const material = new ShaderMaterial({
      ...shaders,
      uniforms,
      side: DoubleSide,
      forceSinglePass: true,
      transparent: true,
      depthTest: !onTop,
      depthFunc: hidden ? GreaterDepth : LessEqualDepth,
      depthWrite: fill && !hidden && color[3] === 1,
    });
    const object = place(new Mesh(geometry, material), { origin, size: 1 });
    object.renderOrder = RENDER_ORDER + order;
    object.onBeforeRender = () => {
      uniforms.halfPane.value.set(paneSize.peek().width / 2, paneSize.peek().height / 2);
    };
    this.add(object);
  }
}

interface Pass {
  geometry: BufferGeometry;
  shaders: typeof FILL;
  origin: Vec3;
  color: Rgba;
  /** Toward the eye, in view space. */
  lift: number;
  order: number;
  radius?: number;
  /** Draws only what lies behind the mesh. */
  hidden?: boolean;
  onTop?: boolean;
}
