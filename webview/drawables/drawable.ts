import { type BufferGeometry, Group, type Material } from 'three';

/** Objects for a pane that free their geometry and materials together. */
export class Drawable extends Group {
  override dispose(): void {
    this.traverse((object) => {
      const { geometry, material } = object as { geometry?: BufferGeometry; material?: Material };
      geometry?.dispose();
      material?.dispose();
    });
  }
}
