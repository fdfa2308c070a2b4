import path from 'node:path';

/** What each folder of native/ may include beside itself. Includes point one way. */
const mayInclude: Record<string, string[]> = {
  core: [],
  exec: ['core'],
  mesh: ['core', 'exec'],
  ops: ['core', 'exec', 'mesh'],
  io: ['core', 'exec', 'mesh'],
  addon: ['core', 'exec', 'mesh', 'ops', 'io'],
};

/** Libraries that one folder alone may name, so that it alone changes for another platform. */
const confined: [RegExp, string][] = [
  [/^(oneapi|tbb)\//, 'exec'],
  [/^(napi|node_api|js_native_api|emnapi)/, 'addon'],
];

/** A message for each #include that points the wrong way. `file` is a path from the checkout. */
export function wrongIncludes(file: string, text: string): string[] {
  const own = file.split(path.sep)[1];
  return text.split('\n').flatMap((line, index) => {
    const header = /^\s*#\s*include\s*["<](.+?)[">]/.exec(line)?.[1];
    if (!header) return [];
    const target = header.startsWith('.')
      ? path.join(path.dirname(file), header)
      : path.join('native', header);
    const folder = confined.find(([library]) => library.test(header))?.[1];
    const layer = target.split(path.sep)[1];
    const wrong = folder
      ? folder !== own
      : layer in mayInclude && layer !== own && !mayInclude[own]?.includes(layer);
    return wrong ? [`${file}:${index + 1}: native/${own} may not include ${header}`] : [];
  });
}
