// Which file each input of a run is written to. An output may be a pattern: `{name}` is the input's name, and
// `{path}` its path below the folder that was given, both without the extension. `{level}` counts levels of detail
// from 1, since game engines call the full model level 0.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { EngineError } from '../protocol/errors';
import { findMeshFiles, isMeshFile } from './mesh-files';
import { expandWildcards } from './wildcards';

export interface Input {
  file: string;
  /** What `{path}` stands for. */
  key: string;
  /** It was found in a folder, and not named. */
  found: boolean;
}

export interface Job {
  input: string;
  output: string;
  /** The output's folder is to be made if it is missing. */
  makeFolder: boolean;
  /** A file is at `output` already. */
  exists: boolean;
  /** What `{level}` stands for, where the output has it. */
  level?: number;
}

const PLACEHOLDER = /\{(name|path|level)\}/g;

export const isPattern = (output: string): boolean => output.search(PLACEHOLDER) >= 0;

const withoutExtension = (file: string) => file.slice(0, file.length - path.extname(file).length);

const refuse = (message: string): never => {
  throw new EngineError('usage', message);
};

/** The files among `paths`, and the meshes under its folders. Each comes once. */
export async function findInputs(paths: string[], signal?: AbortSignal): Promise<Input[]> {
  const inputs = new Map<string, Input>();
  const named = (await Promise.all(paths.map(expandWildcards))).flat();
  for (const given of named) {
    for (const file of await findMeshFiles([given], signal)) {
      const found = file !== given;
      const { dir, name } = path.parse(found ? path.relative(given, file) : path.basename(file));
      if (!inputs.has(path.resolve(file)))
        inputs.set(path.resolve(file), { file, key: path.join(dir, name), found });
    }
  }
  if (inputs.size > 0) return [...inputs.values()];
  const [passedOver] = await findMeshFiles(named, signal, isMeshFile);
  const way = passedOver
    ? `. A ${path.extname(passedOver)} file, such as ${passedOver}, is read only when it is named`
    : '';
  return refuse(`${paths.join(', ')} holds no mesh files${way}`);
}

/** The same for two paths that lead to one file, whether by a link or, on Windows and macOS, by letter case. */
async function identify(file: string): Promise<{ id: string; exists: boolean }> {
  const status = await stat(file, { bigint: true }).catch(() => undefined);
  if (status) return { id: `${status.dev}:${status.ino}`, exists: true };
  const full = path.resolve(file);
  return { id: process.platform === 'linux' ? full : full.toLowerCase(), exists: false };
}

/** Whether `file` lies under the folder that a pattern starts with, as `out/a.stl` does for `out/{path}.stl`. */
function isUnderPattern(file: string, pattern: string, searched: string[]): boolean {
  const folder = path.resolve(path.dirname(`${pattern.slice(0, pattern.search(PLACEHOLDER))}x`));
  const within = (entry: string) =>
    `${path.resolve(entry)}${path.sep}`.startsWith(path.join(folder, path.sep));
  return within(file) && !searched.some(within);
}

interface PlanOptions {
  /** Files that the run reads beside its inputs. */
  alsoRead?: string[];
  /** No existing output will be replaced. */
  skipExisting?: boolean;
  /** How many outputs each input has. Absent where the command knows no levels. */
  levels?: number;
  signal?: AbortSignal;
}

/** Refuses, before any work, inputs that would share an output, and an output that would replace an input. */
export async function planJobs(paths: string[], pattern: string, options: PlanOptions = {}): Promise<Job[]> {
  const { alsoRead = [], skipExisting, levels, signal } = options;
  const hasLevel = pattern.includes('{level}');
  if (!hasLevel && levels! > 1)
    refuse(`${pattern} can hold only one of ${levels} levels. Put {level} in the output`);
  const numbers = hasLevel && levels ? Array.from({ length: levels }, (_, index) => index + 1) : [undefined];
  const makeFolder = isPattern(pattern);
  const all = await Promise.all(
    (await findInputs(paths, signal)).flatMap(({ file, key, found }) =>
      numbers.map(async (level) => {
        const parts = { path: key, name: path.basename(key), level };
        const output = pattern.replace(
          PLACEHOLDER,
          (whole, part: keyof typeof parts) => `${parts[part] ?? whole}`,
        );
        return { file, found, level, output, from: await identify(file), to: await identify(output) };
      }),
    ),
  );

  // A second run finds the first one's results. They are no inputs, where that is sure or can do no harm.
  const outputs = new Set(all.flatMap(({ from, to }) => (from.id === to.id ? [] : [to.id])));
  const planned = all.filter(({ file, found, from, to }) => {
    const isResult = found && makeFolder && outputs.has(from.id);
    return !(isResult && (skipExisting || (from.id !== to.id && isUnderPattern(file, pattern, paths))));
  });

  const read = new Set(planned.map(({ from }) => from.id));
  for (const file of alsoRead) read.add((await identify(file)).id);
  const writers = new Map<string, string>();
  for (const { file, output, to } of planned) {
    if (to.exists && read.has(to.id)) {
      refuse(`${output} is also an input, which would be lost. Choose another name`);
    }
    const earlier = writers.get(to.id);
    if (earlier) {
      const differsOnlyInFormat = withoutExtension(earlier) === withoutExtension(file);
      const way = /\{(name|path)\}/.test(pattern)
        ? `Run them apart${differsOnlyInFormat ? '' : ', or put {path} in the output'}`
        : 'Put {name} or {path} in the output';
      refuse(`${earlier} and ${file} would both be written to ${output}. ${way}`);
    }
    writers.set(to.id, file);
  }
  return planned.map(({ file, output, level, to }) => ({
    input: file,
    output,
    makeFolder,
    exists: to.exists,
    ...(level && { level }),
  }));
}
