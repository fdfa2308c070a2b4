// Draws media/icon.png: a faceted ball under a lens that shows its edges and one bad face. Run it with tsx.
import path from 'node:path';
import { Color, IcosahedronGeometry, Triangle, Vector3 } from 'three';
import { launchBrowser } from '../test/vscode/rig/browser';
import { main, root } from './lib/shell';

const ball = { x: 112, y: 112, radius: 90 };
const lens = { x: 150, y: 150, radius: 55, zoom: 1.4 };
const light = new Vector3(-0.5, -0.7, 0.55).normalize();

/** The front faces, in pixels. */
function facets(): Triangle[] {
  const { position } = new IcosahedronGeometry(ball.radius, 1)
    .rotateY(0.25)
    .rotateX(0.2)
    .rotateZ(0.3)
    .translate(ball.x, ball.y, 0).attributes;
  return Array.from({ length: position.count / 3 }, (_, face) =>
    new Triangle().setFromAttributeAndIndices(position, 3 * face, 3 * face + 1, 3 * face + 2),
  ).filter((face) => face.getNormal(new Vector3()).z > 0);
}

function shade(face: Triangle, dark: string, bright: string): string {
  const lit = (1 + face.getNormal(new Vector3()).dot(light)) / 2;
  return new Color(dark).lerp(new Color(bright), lit ** 5).getStyle();
}

const polygon = ({ a, b, c }: Triangle, fill: string, stroke = fill) =>
  `<polygon points="${[a, b, c].map(({ x, y }) => `${x},${y}`).join(' ')}" fill="${fill}" stroke="${stroke}"/>`;

function icon(): string {
  const faces = facets();
  const target = new Vector3(138, 138, ball.radius);
  const away = (face: Triangle) => face.getMidpoint(new Vector3()).distanceTo(target);
  const bad = faces.reduce((nearest, face) => (away(face) < away(nearest) ? face : nearest));
  const focus = bad.getMidpoint(new Vector3());
  const circle = `cx="${lens.x}" cy="${lens.y}" r="${lens.radius}"`;
  return `<svg viewBox="0 0 256 256" width="256" height="256" stroke-linejoin="round" stroke-linecap="round">
    <linearGradient id="night" x2="1" y2="1"><stop stop-color="#1b2b52"/><stop offset="1" stop-color="#0b1124"/></linearGradient>
    <clipPath id="glass"><circle ${circle}/></clipPath>
    <rect width="256" height="256" rx="52" fill="url(#night)"/>
    <g stroke-width="0.6">${faces.map((face) => polygon(face, shade(face, '#173f9e', '#7fdcff'))).join('')}</g>
    <g style="filter: drop-shadow(0 4px 6px #000a)" stroke="#f4f7ff">
      <path d="M194 194 221 221" stroke-width="20"/>
      <circle ${circle} stroke-width="20"/>
    </g>
    <g clip-path="url(#glass)">
      <circle ${circle} fill="#0b1124"/>
      <g transform="translate(${lens.x} ${lens.y}) scale(${lens.zoom}) translate(${-focus.x} ${-focus.y})" stroke-width="2.2">
        ${faces.map((face) => polygon(face, shade(face, '#0c1c4a', '#2b6fd8'), '#6fd3ff')).join('')}
        ${polygon(bad, '#ff8a1f', '#ffe2b8')}
      </g>
    </g>
  </svg>`;
}

main(async () => {
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.setContent(icon());
  await page.locator('svg').screenshot({ path: path.join(root, 'media/icon.png'), omitBackground: true });
  await browser.close();
});
