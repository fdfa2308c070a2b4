// How many broken meshes each tool makes sound, with the outer surface in place.
// npm run bench:solids -- [FOLDER] [--tools solidify,repair,...] [--only PATTERN] [--turned SEED] [--seconds N]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { formatOfName } from '../../../extension/protocol/formats';
import type { MeshId } from '../../../extension/protocol/mesh';
import { engine, on } from '../../support/engine';
import { MESHES } from '../../support/files';
import { peersPython } from '../peers/python';
import { table } from '../suite';
import { turnedAndMoved } from './turned';

const OURS = { solidify: 'Mesh Lens solidify', repair: 'Mesh Lens repair' };
const PEERS = {
  union: "MeshLib's hole filling, libigl's union",
  local: "MeshLib's hole filling and local fixes",
  meshfix: 'MeshFix',
};
const TITLES: Record<string, string> = { ...OURS, ...PEERS };

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tools: { type: 'string', default: Object.keys(TITLES).join() },
    only: { type: 'string', default: '' },
    turned: { type: 'string' },
    seconds: { type: 'string', default: '60' },
  },
});

/** The inputs as STL, every result, and what was already judged. Delete it to run the peers again. */
const WORK = resolve('build/solids', options.turned ? `turned-${options.turned}` : 'as-given');
const { run, open, load, shapeOf } = on('cpu');

interface Judgement {
  faults: Record<string, number>;
  inPlace: number;
  lostSheets: number;
}

const isSound = ({ faults }: Judgement) => Object.keys(faults).length === 0;
/** A thousandth is a few samples, as on the hairlines that any repair drops. */
const passes = (judged: Judgement) => isSound(judged) && judged.inPlace >= 0.99 && judged.lostSheets < 0.001;

const hashOf = (...files: string[]) =>
  files.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256')).digest('hex');
const stlOf = (tool: string, name: string) => join(WORK, tool, `${name.replaceAll(/[\\/]/g, '-')}.stl`);
const python = (script: string, args: string[]) =>
  execFileSync(peersPython(), ['-B', join(__dirname, script), ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });

async function saveAndRelease(mesh: MeshId, path: string) {
  await run('save', { mesh, path });
  engine.release(mesh);
}

/** Writes the STL that the peers and the judge read, and returns the file that our tools read. */
async function prepare(folder: string, name: string) {
  const [source, copy] = [join(folder, name), stlOf('input', name)];
  const mesh = await open(source);
  if (!options.turned) return saveAndRelease(mesh, copy).then(() => source);
  const seed = createHash('sha256').update(`${options.turned} ${name}`).digest().readUInt32LE();
  await saveAndRelease(await load(turnedAndMoved(await shapeOf(mesh), seed)), copy);
  engine.release(mesh);
  return copy;
}

async function mend(tool: keyof typeof OURS, name: string, source: string) {
  const mesh = await open(source);
  const signal = AbortSignal.timeout(1000 * Number(options.seconds));
  try {
    await saveAndRelease((await run(tool, { mesh }, { signal })).mesh.id, stlOf(tool, name));
  } catch (error) {
    console.log(`${tool} ${name}: ${(error as Error).message}`);
    writeFileSync(stlOf(tool, name), Buffer.alloc(84));
  }
  engine.release(mesh);
}

/** Only what has changed since the last run is judged again. */
function judge(pairs: string[][]): Judgement[] {
  const store = join(WORK, 'judged.json');
  const known = (existsSync(store) ? JSON.parse(readFileSync(store, 'utf8')) : {}) as Record<
    string,
    Judgement
  >;
  const keys = pairs.map((pair) => hashOf(join(__dirname, 'judge.py'), ...pair));
  const fresh = [...keys.keys()].filter((i) => !(keys[i] in known));
  const lines = python(
    'judge.py',
    fresh.flatMap((i) => pairs[i]),
  ).split('\n');
  fresh.forEach((i, line) => (known[keys[i]] = JSON.parse(lines[line]) as Judgement));
  writeFileSync(store, JSON.stringify(known));
  return keys.map((key) => known[key]);
}

function describeFailure({ faults, inPlace, lostSheets }: Judgement) {
  const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
  const found = Object.entries(faults).map(([fault, count]) => `${count} ${fault}`);
  return [...found, `${percent(inPlace)} in place`, `${percent(lostSheets)} lost in sheets`].join(', ');
}

async function main() {
  const tools = options.tools.split(',');
  if (!tools.every((tool) => tool in TITLES))
    throw new Error(`The tools are ${Object.keys(TITLES).join(', ')}.`);
  const folder = positionals[0] ?? join(MESHES, 'dirty');
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => formatOfName(name) && new RegExp(options.only).test(name))
    .sort();
  for (const tool of ['input', ...tools]) mkdirSync(join(WORK, tool), { recursive: true });

  for (const name of names) {
    const source = await prepare(folder, name);
    for (const tool of tools) if (tool in OURS) await mend(tool as keyof typeof OURS, name, source);
  }
  const pairOf = (tool: string, name: string) => [stlOf('input', name), stlOf(tool, name)];
  for (const peer of tools.filter((tool) => tool in PEERS)) {
    const missing = names.filter((name) => !existsSync(stlOf(peer, name)));
    if (missing.length > 0)
      python('menders.py', [peer, options.seconds, ...missing.flatMap((name) => pairOf(peer, name))]);
  }

  const all = judge(names.flatMap((name) => tools.map((tool) => pairOf(tool, name))));
  const byTool = tools.map((_, place) => all.filter((_, i) => i % tools.length === place));
  byTool[0].forEach((judged, i) => {
    if (!passes(judged)) console.log(`${tools[0]} ${names[i]}: ${describeFailure(judged)}`);
  });
  const print = table([`of ${names.length} files`, 40], ['sound', 5], ['and in place', 12]);
  byTool.forEach((judged, i) =>
    print(TITLES[tools[i]], String(judged.filter(isSound).length), String(judged.filter(passes).length)),
  );
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
