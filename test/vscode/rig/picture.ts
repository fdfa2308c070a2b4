import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { root } from '../../../scripts/lib/shell';

export type Colour = [red: number, green: number, blue: number];

/** Whether no channel differs by more than `tolerance`, out of 255. */
export const isNear = (a: Colour, b: Colour, tolerance = 24) =>
  a.every((channel, i) => Math.abs(channel - b[i]) <= tolerance);

/** The pixels that were on the screen. */
export class Picture {
  private readonly image: PNG;

  private constructor(private readonly png: Buffer) {
    this.image = PNG.sync.read(png);
  }

  static async of(target: Page | Locator, clip?: { x: number; y: number; width: number; height: number }) {
    return new Picture(await target.screenshot({ clip }));
  }

  /** The colour at fractions of the width and height, from the top left. */
  at(x: number, y: number) {
    const { width, height } = this.image;
    return this.pixel(Math.round(y * (height - 1)) * width + Math.round(x * (width - 1)));
  }

  /** The fraction of the pixels that pass a test. */
  share(test: (colour: Colour, index: number) => boolean) {
    const pixels = this.image.width * this.image.height;
    let count = 0;
    for (let i = 0; i < pixels; i++) if (test(this.pixel(i), i)) count++;
    return count / pixels;
  }

  /** The fraction of the pixels that differ from those of an equally large picture. */
  difference(other: Picture, tolerance = 8) {
    if (other.image.data.length !== this.image.data.length) throw new Error('The pictures differ in size');
    return this.share((colour, i) => !isNear(colour, other.pixel(i), tolerance));
  }

  /** Writes build/screenshots/NAME.png and returns its path. */
  save(name: string) {
    const file = path.join(root, 'build/screenshots', `${name.replace(/[^\w.-]+/g, '-')}.png`);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, this.png);
    return file;
  }

  private pixel(index: number): Colour {
    const { data } = this.image;
    return [data[4 * index], data[4 * index + 1], data[4 * index + 2]];
  }
}
