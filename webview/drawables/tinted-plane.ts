import {
  DoubleSide,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
} from 'three';
import { Drawable } from './drawable';
import type { Rectangle } from './plane';

const COLOR = 0x1f8fff;

/** A pane of coloured glass, which tints whatever is beyond it. */
export class TintedPlane extends Drawable {
  constructor() {
    super();
    const square = new PlaneGeometry().translate(0.5, 0.5, 0);
    const glass = { color: COLOR, side: DoubleSide, transparent: true, opacity: 0.35, depthWrite: false };
    const parts = [
      new Mesh(square, new MeshBasicMaterial({ ...glass, forceSinglePass: true })),
      new LineSegments(new EdgesGeometry(square), new LineBasicMaterial({ color: COLOR })),
    ];
    for (const part of parts) part.frustumCulled = false;
    this.matrixAutoUpdate = false;
    this.add(...parts);
  }

  show({ corner, u, v }: Rectangle): this {
    this.matrix.makeBasis(u, v, u.clone().cross(v).setLength(u.length())).setPosition(corner);
    return this;
  }
}
