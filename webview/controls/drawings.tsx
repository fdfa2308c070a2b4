// Icons that the codicons lack, in their style: 16 pixels, with one-pixel lines.

const drawing = (outline: string, filled?: string) => (
  <svg class="drawing" viewBox="0 0 16 16" aria-hidden="true">
    {filled && <path class="filled" d={filled} />}
    <path d={outline} />
  </svg>
);

const CIRCLE = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13z';
const HEXAGON = 'M8 1.5l5.8 3.2v6.6L8 14.5l-5.8-3.2V4.7z';
const SHELL = 'M6.5 14.5h-5V1.5h13v13h-5v-3h2v-7h-7v7h2z';

export const DRAWINGS = {
  shaded: drawing(`${HEXAGON}M2.2 4.7L8 8l5.8-3.3M8 8v6.5`, 'M8 8l5.8-3.3v6.6L8 14.5z'),
  normals: drawing('M1.5 14.5q6.5-6.5 13 0M8 11V2M6 4l2-2 2 2M4.2 12L1.5 6.5M11.8 12l2.7-5.5'),
  section: drawing(`${CIRCLE}M8 1.5v13`, 'M8 1.5a6.5 6.5 0 0 1 0 13z'),
  simplify: drawing('M8 2l6.5 11.5h-13zM4.75 7.75h6.5L8 13.5z'),
  remesh: drawing(`${HEXAGON}M8 1.5v13M2.2 4.7l11.6 6.6M13.8 4.7L2.2 11.3`),
  solid: drawing(`${HEXAGON}M5.3 8.2l1.9 1.9 3.6-4`, HEXAGON),
  rebuild: drawing('M1.5 14.5v-4.3h4.3V5.8h4.4V1.5h4.3v13zM5.8 14.5v-4.3h8.7M10.2 14.5V5.8h4.3'),
  boolean: drawing('M1.5 1.5h9v9h-9zM5.5 5.5h9v9h-9z', 'M5.5 5.5h5v5h-5z'),
  offset: drawing(
    'M5.5 5.5h5v5h-5zM5.5 1.5h5a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5a4 4 0 0 1-4-4v-5a4 4 0 0 1 4-4z',
    'M5.5 5.5h5v5h-5z',
  ),
  hollow: drawing(SHELL, SHELL),
  cut: drawing('M2.5 6a5.5 4.5 0 0 1 11 0zM2.5 10a5.5 4.5 0 0 0 11 0zM.5 8h2M4.8 8h2M9.2 8h2M13.5 8h2'),
  orthographic: drawing('M1.5 5.5h9v9h-9zM1.5 5.5l4-4h9v9l-4 4M10.5 5.5l4-4'),
  wireframe: drawing('M2 2.5h12v11H2zM2 8h12M8 2.5v11M2 8l6-5.5M2 13.5l12-11M8 13.5L14 8'),
  flat: drawing(`${HEXAGON}M8 4.5l3.5 6h-7zM8 1.5v3M11.5 10.5l2.3.8M4.5 10.5l-2.3.8`, 'M8 4.5l3.5 6h-7z'),
  grid: drawing('M4 4.5h8l3 8H1zM2.7 8h10.6M6.7 4.5l-1 8M9.3 4.5l1 8'),
};
