import assert from 'node:assert/strict';
import { cube, merge, moved, reversed, type Shape, sphere } from '../../support/shapes';
import { add } from '../../support/vectors';
import { type Colour, eventually, isNear, type Panel, type Picture } from '../rig';

export { objText } from '../../support/shapes';

/** `properties` adds values to each vertex. */
export function plyText(
  { points, faces }: Shape,
  properties: Record<string, (point: number[]) => number> = {},
) {
  return [
    'ply\nformat ascii 1.0',
    `element vertex ${points.length}`,
    ...['x', 'y', 'z', ...Object.keys(properties)].map((name) => `property double ${name}`),
    `element face ${faces.length}\nproperty list uchar int vertex_indices\nend_header`,
    ...points.map((point) => [...point, ...Object.values(properties).map((of) => of(point))].join(' ')),
    ...faces.map((face) => [face.length, ...face].join(' ')),
    '',
  ].join('\n');
}

/** Two unit balls that overlap about the origin, under an inside-out cube and over a sound one: 4,120 triangles. */
export const FLAWED = merge(
  ...[-0.5, 0.5].map((x) => moved(sphere(4), (point) => add(point, [x, 0, 0]))),
  reversed(cube([-0.25, 1, -0.25], 0.5)),
  cube([-0.25, -1.5, -0.25], 0.5),
);

/** Lit clay, against the dark theme's background and grid. */
export const isMesh = (colour: Colour) => Math.min(...colour) > 85;
export const isRed = ([red, green, blue]: Colour) => red > 1.8 * Math.max(green, blue) && red > 90;
export const isGreen = ([red, green, blue]: Colour) => green > 1.8 * Math.max(red, blue) && green > 90;
export const isBlue = ([red, , blue]: Colour) => blue > red + 70;
export const isOrange = ([red, green, blue]: Colour) => red > green + 40 && green > blue + 40;
export const isPurple = ([red, green, blue]: Colour) => red > green + 40 && blue > green + 50;

export function assertShare(picture: Picture, test: (colour: Colour) => boolean, least: number, most = 1) {
  const share = picture.share(test);
  assert.ok(
    share >= least && share <= most,
    `${test.name} on ${share} of the picture, not ${least} to ${most}`,
  );
}

export function assertColour(actual: Colour, expected: Colour) {
  assert.ok(isNear(actual, expected), `${actual} is not near ${expected}`);
}

/** Waits until the panel shows that picture. */
export const expectPicture = (panel: Panel, expected: Picture) =>
  eventually(async () =>
    assert.ok((await panel.picture()).difference(expected) < 0.002, 'the picture differs'),
  );

export const expectText = (element: { allInnerTexts(): Promise<string[]> }, expected: RegExp) =>
  eventually(async () => assert.match((await element.allInnerTexts()).join('\n'), expected));
