// Draws docs/performance.svg from a GPU run: npx tsx test/bench/chart.ts RUN.json
import { readFileSync, writeFileSync } from 'node:fs';

import type { Measurement } from './measure';
import { rounded } from './suite';

type Charted = Measurement & { publishedPeer?: [name: string, milliseconds: number] };

const [LEFT, BAR_WIDTH, TOP, ROW] = [230, 400, 62, 40];
const [OURS, THEIRS] = ['#0072b2', '#9aa0a6'];

const text = (x: number, y: number, content: string, more = '') =>
  `<text x="${x}" y="${y}" ${more}>${content}</text>`;

const bar = (y: number, share: number, color: string, label: string) =>
  `<rect x="${LEFT}" y="${y}" width="${(share * BAR_WIDTH).toFixed(1)}" height="14" fill="${color}"/>` +
  text(Math.round(LEFT + share * BAR_WIDTH + 6), y + 12, label);

const { hardware, kernels } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const rows = (kernels as Charted[]).flatMap(({ job, workload, resident, publishedPeer }) =>
  publishedPeer
    ? [{ name: `${job}, ${workload}`, resident, peer: publishedPeer[0], theirs: publishedPeer[1] }]
    : [],
);
const shapes = rows.flatMap(({ name, resident, peer, theirs }, i) => {
  const [y, longest] = [TOP + i * ROW, Math.max(resident, theirs)];
  return [
    text(LEFT - 10, y + 19, name, 'text-anchor="end"'),
    bar(y, resident / longest, OURS, `Mesh Lens ${rounded(resident)}`),
    bar(y + 15, theirs / longest, THEIRS, `${peer} ${theirs}`),
  ];
});
writeFileSync(
  'docs/performance.svg',
  [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 750 ${TOP + rows.length * ROW + 6}" font-family="sans-serif" font-size="13" fill="#202124">`,
    '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
    text(
      16,
      24,
      'Milliseconds, with data on the GPU. Shorter is better; each pair has its own scale.',
      'font-weight="bold"',
    ),
    text(16, 44, `Mesh Lens on an ${hardware.gpu}. The peers are from another run, on an H200.`),
    ...shapes,
    '</svg>\n',
  ].join('\n'),
);
