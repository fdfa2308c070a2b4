// `inspect --report`: one page with its pictures inside it, which loads nothing and runs no script.
import { dataUrlOf } from '../engine/images';
import { describeCount, kindsToMark } from '../protocol/findings';
import { centreOf, type MeshId } from '../protocol/mesh';
import type { Params } from '../protocol/operations';
import type { Inspection } from '../protocol/operations/inspect';
import { type Verdict, verdictOf } from '../protocol/verdict';
import { counted } from '../protocol/words';
import type { Task } from './task';
import { point, type Row, safe } from './terminal/text';

interface Figure {
  png: Uint8Array;
  caption: string;
}

/** What was found in a file that could be read. */
export interface Entry extends Verdict {
  rows: Row[];
  pictures: Figure[];
  closeUps: Figure[];
  warnings: string[];
  /** The counts of `--fail-on` that are above zero. */
  failsOn?: string[];
}

/** One row of them. With the two pictures, a file then adds about 300 kB. */
const MOST_CLOSE_UPS = 4;
/** A small picture has less room for a place's surroundings. */
const CLOSER = 0.7;

export async function entryOf(task: Task, mesh: MeshId, inspection: Inspection, rows: Row[]): Promise<Entry> {
  const draw = async (caption: string, options: Omit<Params<'render'>, 'mesh'>): Promise<Figure> => ({
    caption,
    png: (await task.run('render', { mesh, size: '560x420', ...options })).png,
  });
  const kinds = kindsToMark(inspection).toReversed();
  const pictures = [
    await draw('As it looks', {}),
    await (kinds.length > 0
      ? draw('Its defects', { view: 'findings' })
      : draw('From behind', { from: 'back-left-top' })),
  ];
  const closeUps = [];
  for (const kind of kinds.slice(0, MOST_CLOSE_UPS)) {
    const [{ bounds, radius, direction }] = (await task.run('findings', { mesh, kind, count: 1 })).places;
    const focus = { centre: centreOf(bounds), radius: CLOSER * radius };
    const caption = `${describeCount(inspection, kind)}. The largest place is at ${point(focus.centre)}`;
    closeUps.push(
      await draw(caption, {
        view: 'findings',
        size: '276x207',
        legend: false,
        from: direction.join(),
        focus,
      }),
    );
  }
  return { ...verdictOf(inspection), rows, pictures, closeUps, warnings: [...task.warnings] };
}

/** Markup, as against text. */
class Html {
  constructor(readonly source: string) {}
}

type Content = Html | string | number | Content[];

const sourceOf = (content: Content): string =>
  content instanceof Html
    ? content.source
    : Array.isArray(content)
      ? content.map(sourceOf).join('')
      : safe(`${content}`).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Whatever is put in is text, unless this made it. */
const markup = (parts: TemplateStringsArray, ...contents: Content[]) =>
  new Html(String.raw({ raw: parts }, ...contents.map(sourceOf)));

const STYLE = new Html(`
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 1132px; margin: 0 auto; padding: 24px; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 0; font-size: 18px; }
h2, td, li { overflow-wrap: anywhere; }
p, ul { margin: 4px 0 14px; }
section { margin-top: 36px; padding-top: 20px; border-top: 1px solid #8885; }
table { width: 100%; border-collapse: collapse; }
td { padding: 5px 24px 5px 0; border-top: 1px solid #8883; vertical-align: top; }
dl { columns: 2 380px; margin: 0; }
dl div { display: grid; grid-template-columns: 170px 1fr; break-inside: avoid; }
dd { margin: 0; }
dt, figcaption { opacity: 0.75; }
figure { margin: 0; }
td strong { font-weight: 500; opacity: 0.8; }
figcaption { font-size: 13px; }
img { display: block; width: 100%; margin-bottom: 3px; border-radius: 6px; }
.pictures, .close-ups { display: grid; gap: 12px; margin-bottom: 14px; }
.pictures { grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr)); }
.close-ups { grid-template-columns: repeat(auto-fill, minmax(230px, 1fr)); }
[data-level]::before { display: inline-block; width: 22px; content: '✕'; color: #e5484d; font-weight: 700; }
[data-level=sound]::before { content: '✓'; color: #2f9e5b; }
[data-level=minor]::before { content: '!'; color: #c98a00; }
[data-level=empty]::before { content: '○'; color: inherit; }
`);

export interface Listed {
  file: string;
  /** None for a file that could not be done. */
  entry?: Entry;
  /** Why it could not, or which gates it failed. */
  complaints: string[];
}

const LEVELS = {
  unread: 'not read',
  unsound: 'with defects',
  minor: 'with minor defects',
  empty: 'without faces',
  sound: 'sound',
};
const levelOf = ({ entry }: Listed) => entry?.level ?? 'unread';
const rankOf = (listed: Listed) =>
  Object.keys(LEVELS).indexOf(levelOf(listed)) + (listed.complaints.length > 0 ? 0 : 10);

const verdict = (listed: Listed) =>
  markup`<span data-level="${levelOf(listed)}">${listed.entry?.text ?? 'Not read'}</span>`;

const figures = (name: string, list: Figure[]) =>
  markup`<div class="${name}">${list.map(
    ({ png, caption }) =>
      markup`<figure><img alt="${caption}" src="${dataUrlOf(png)}"><figcaption>${caption}</figcaption></figure>`,
  )}</div>`;

function section(listed: Listed, index: number): Html {
  const { file, entry, complaints } = listed;
  const notes = [
    ...complaints.map((text) => markup`<li><strong>${text}</strong></li>`),
    ...(entry?.warnings ?? []).map((text) => markup`<li>${text}</li>`),
  ];
  const facts = entry?.rows
    .filter(([label]) => label !== 'Verdict')
    .map(([label, value]) => markup`<div><dt>${label}</dt><dd>${value}</dd></div>`);
  return markup`
<section id="file-${index}"><h2>${file}</h2><p>${verdict(listed)}</p>${notes.length > 0 ? markup`<ul>${notes}</ul>` : ''}
${entry ? [figures('pictures', entry.pictures), figures('close-ups', entry.closeUps), markup`<dl>${facts!}</dl>`] : ''}</section>`;
}

/** Those that failed come first, and then the worst. */
export function reportPage(files: Listed[]): string {
  const sorted = files.toSorted((a, b) => rankOf(a) - rankOf(b));
  const tally = Object.entries(LEVELS).flatMap(([level, words]) => {
    const count = files.filter((listed) => levelOf(listed) === level).length;
    return count > 0 ? `${count} ${words}` : [];
  });
  const rows = sorted.map(
    (listed, index) =>
      markup`<tr><td><a href="#file-${index}">${listed.file}</a></td><td>${verdict(listed)}${listed.complaints.map((text) => markup`<br><strong>${text}</strong>`)}</td></tr>`,
  );
  return markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Mesh Lens report</title><style>${STYLE}</style>
<h1>Mesh Lens report</h1><p>${counted(files.length, ['file'])}: ${tally.join(', ')}</p>
${files.length > 1 ? markup`<table>${rows}</table>` : ''}${sorted.map(section)}
</html>
`.source;
}
