import { computed, effect, signal } from '@preact/signals';
import {
  type Camera,
  Group,
  type Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  Scene,
  Vector2,
  type Vector3,
  WebGLRenderer,
} from 'three';
import { toFailure } from '../../extension/protocol/errors';
import { EYE_DISTANCE } from '../../extension/protocol/viewpoint';
import { centreOf, diagonalOf, unionOf, vector } from '../model/vectors';
import { appearance, theme } from '../state/appearance';
import { hiddenPartsOf } from '../state/parts';
import { paneSize, projection, startCamera } from './camera';
import { paintCaptions } from './captions';
import { Ground } from './ground';
import type { Ray } from './projection';
import { sceneBounds } from './subject';
import { type Look, Surface } from './surface';

/** One picture. With two, the viewport is split and both follow the one camera. */
export interface Pane {
  label?: string;
  detail?: string;
  surfaces: Look[];
  /** In the file's coordinates. Whoever made them disposes of them. */
  objects?: (Object3D | null | undefined)[];
}

/** A pointer's place in the pane that it is over. */
export interface PanePoint {
  pane: number;
  x: number;
  y: number;
}

/** Gives the graphics driver time to come back. */
const RESTART_MILLISECONDS = 1000;
/** Within a minute. A picture that is dropped more often is the cause of it. */
const MOST_RESTARTS = 3;
/** How far before and behind the mesh's centre anything is drawn: room for the ground and a section's plane. */
const DEPTH_IN_DIAGONALS = 1.5;
/** From the eye, in view space. Any nearer, and the depth buffer would have too few digits left for the rest. */
const NEAREST_DRAWN = EYE_DISTANCE / 30;

/** Draws the panes, and only when something has changed. */
class Viewport {
  readonly panes = signal<Pane[]>([]);
  /** Turns a look into what is really drawn: itself, or a stand-in and its detail. */
  readonly refine = signal((look: Look) => [look]);
  /** Why nothing can be drawn. */
  readonly problem = signal<string | null>(null);
  /** Whether a change has yet to reach the screen. */
  readonly stale = signal(false);
  private readonly size = signal({ width: 0, height: 0 });
  /** Whether a split puts its panes side by side, as it does down to a nearly square picture, or stacks them. */
  readonly sideBySide = computed(() => this.size.value.width >= this.size.value.height * 0.95);

  private container: HTMLElement | undefined;
  private renderer: WebGLRenderer | null = null;
  private readonly scene = new Scene();
  private readonly root = new Group();
  private readonly ground = new Ground();
  private readonly cameras = { perspective: new PerspectiveCamera(), orthographic: new OrthographicCamera() };
  private surfaces: Surface[][] = [];
  private readonly retired: { dispose(): void }[] = [];
  private restarts = 0;

  attach(container: HTMLElement): void {
    this.container = container;
    this.root.matrixAutoUpdate = false;
    this.scene.add(this.root);
    this.wake();
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === 0 || contentRect.height === 0) return;
      this.size.value = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
    }).observe(container);

    const paneCount = computed(() => Math.max(1, this.panes.value.length));
    effect(() => {
      const { width, height } = this.size.value;
      const [columns, rows] = this.sideBySide.value ? [paneCount.value, 1] : [1, paneCount.value];
      paneSize.value = { width: width / columns, height: height / rows };
    });
    startCamera();
    effect(() => this.updateSurfaces(this.panes.value));
    for (const cause of [projection, theme, this.panes]) cause.subscribe(() => this.invalidate());
  }

  /** Call after changing an object that is already in a pane. */
  invalidate(): void {
    if (this.stale.peek()) return;
    this.stale.value = true;
    requestAnimationFrame(() => {
      this.stale.value = false;
      this.draw();
    });
  }

  /** Disposes of them after the next frame, by when their successors have taken over their compiled shaders. */
  retire(...resources: { dispose(): void }[]): void {
    this.retired.push(...resources);
    this.invalidate();
  }

  /** Gives the graphics memory back. Everything is uploaded again on waking. */
  sleep(): void {
    const renderer = this.renderer;
    this.renderer = null;
    renderer?.dispose();
    if (renderer && !renderer.getContext().isContextLost()) renderer.forceContextLoss();
    renderer?.domElement.remove();
  }

  wake(): void {
    if (this.renderer) return;
    try {
      const renderer = new WebGLRenderer({ antialias: true, alpha: true });
      renderer.domElement.addEventListener('webglcontextlost', () => this.recover(renderer));
      this.container?.append(renderer.domElement);
      this.renderer = renderer;
      this.problem.value = null;
      this.invalidate();
    } catch (error) {
      this.problem.value = `WebGL 2 is not available in this window. ${toFailure(error).message}`;
    }
  }

  locate({ clientX, clientY }: { clientX: number; clientY: number }): PanePoint {
    const box = this.container!.getBoundingClientRect();
    const { width, height } = paneSize.peek();
    const [x, y] = [clientX - box.left, clientY - box.top];
    const across = this.sideBySide.peek();
    const pane = Math.max(
      0,
      Math.min(this.panes.peek().length - 1, Math.floor(across ? x / width : y / height)),
    );
    return { pane, x: across ? x - pane * width : x, y: across ? y : y - pane * height };
  }

  rayAt({ x, y }: PanePoint): Ray {
    return projection.peek().rayAt(x, y, sceneBounds.peek());
  }

  /** The nearest point drawn there. */
  surfacePointAt(at: PanePoint): Vector3 | null {
    const ray = this.rayAt(at);
    const hits = (this.surfaces[at.pane] ?? []).flatMap((surface) => surface.hits(ray, projection.peek()));
    const distance = (point: Vector3) => point.distanceTo(vector(ray.origin));
    return hits.sort((a, b) => distance(a) - distance(b)).at(0) ?? null;
  }

  /** The picture and its captions on the editor's background, as a PNG. */
  async screenshot(): Promise<Uint8Array> {
    if (!this.renderer) throw new Error(this.problem.peek() ?? 'the panel is hidden.');
    // The drawing buffer is only good until this task ends.
    this.draw();
    const picture = this.renderer.domElement;
    const canvas = new OffscreenCanvas(picture.width, picture.height);
    const context = canvas.getContext('2d')!;
    context.fillStyle = theme.peek().background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(picture, 0, 0);
    paintCaptions(context);
    return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  }

  /** A lost context is replaced rather than awaited: browsers do not always restore one. */
  private recover(lost: WebGLRenderer): void {
    if (this.renderer !== lost) return;
    this.sleep();
    if (++this.restarts > MOST_RESTARTS) {
      this.problem.value =
        'The graphics driver keeps dropping this picture. A lower meshlens.displayTriangles may help.';
      return;
    }
    setTimeout(() => this.wake(), RESTART_MILLISECONDS);
    setTimeout(() => this.restarts--, 60_000);
  }

  private updateSurfaces(panes: Pane[]): void {
    const shared = appearance.value;
    const unused = this.surfaces.flat();
    this.surfaces = panes.map(({ surfaces }) =>
      surfaces.flatMap(this.refine.value).map((look) => {
        const known = unused.findIndex((surface) => surface.look.model === look.model);
        const surface = known < 0 ? new Surface(look) : unused.splice(known, 1)[0];
        surface.update(look, { ...shared, hiddenParts: new Set(hiddenPartsOf(look.model.info)) });
        return surface;
      }),
    );
    this.retire(...unused);
  }

  /** Fills the scene with one pane's content, in view space, and returns the camera that looks at it. */
  private arrange(index: number): Camera {
    const now = projection.peek();
    const bounds = sceneBounds.peek();
    const pane = this.panes.peek().at(index);
    this.root.clear();
    for (const surface of this.surfaces[index] ?? []) {
      surface.prepare(now);
      this.root.add(surface.object);
    }
    for (const object of pane?.objects ?? []) if (object) this.root.add(object);
    if (appearance.value.grid && pane) {
      this.ground.placeUnder(bounds, now.lens.up, theme.peek().light);
      this.root.add(this.ground);
    }
    this.root.matrix.copy(now.fileToView);
    this.root.updateMatrixWorld(true);

    const shapes = (pane?.surfaces ?? []).flatMap(({ model: { info } }) => [info, ...(info.helpers ?? [])]);
    const drawn = unionOf([bounds, ...shapes.map((shape) => shape.bounds)]);
    const depth = EYE_DISTANCE - now.toView(centreOf(drawn)).z;
    const reach = (DEPTH_IN_DIAGONALS * diagonalOf(drawn)) / now.pose.radius + 1;
    const [right, top] = [now.lens.width, now.lens.height].map((side) => side / 2 / now.pixelsPerUnit);
    const lens = now.lens.orthographic
      ? Object.assign(this.cameras.orthographic, {
          left: -right,
          right,
          top,
          bottom: -top,
          near: depth - reach,
        })
      : Object.assign(this.cameras.perspective, {
          fov: (2 * Math.atan(top / EYE_DISTANCE) * 180) / Math.PI,
          aspect: right / top,
          near: Math.max(depth - reach, NEAREST_DRAWN),
        });
    lens.far = Math.max(depth + reach, lens.near + 1);
    lens.position.z = EYE_DISTANCE;
    lens.updateProjectionMatrix();
    lens.updateMatrixWorld();
    return lens;
  }

  private draw(): void {
    const { renderer } = this;
    const { width, height } = this.size.peek();
    if (renderer && width > 0) {
      const old = renderer.getSize(new Vector2());
      if (old.x !== width || old.y !== height || renderer.getPixelRatio() !== devicePixelRatio) {
        renderer.setPixelRatio(devicePixelRatio);
        renderer.setSize(width, height);
      }
      const pane = paneSize.peek();
      const count = Math.max(1, this.surfaces.length);
      renderer.setScissorTest(count > 1);
      for (let index = 0; index < count; index++) {
        const [x, y] = this.sideBySide.peek()
          ? [index * pane.width, 0]
          : [0, (count - 1 - index) * pane.height];
        renderer.setViewport(x, y, pane.width, pane.height);
        renderer.setScissor(x, y, pane.width, pane.height);
        renderer.render(this.scene, this.arrange(index));
      }
    }
    for (const resource of this.retired.splice(0)) resource.dispose();
  }
}

export const viewport = new Viewport();
