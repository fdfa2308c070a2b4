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

/** The folders of native/ops that may include another. What else two operations share belongs in native/mesh. */
const mayIncludeOperation: Record<string, string[]> = {
  // A probe reads the maps at one point.
  probe: ['maps'],
  // Its figures are sums over the maps.
  measure: ['maps'],
};

/** Libraries that one folder alone may name, so that it alone changes for another platform. */
const confined: [RegExp, string][] = [
  [/^(oneapi|tbb)\//, 'exec'],
  [/^(napi|node_api|js_native_api|emnapi)/, 'addon'],
];

/** A message for each #include that points the wrong way. `file` is a path from the checkout. */
export function wrongIncludes(file: string, text: string): string[] {
  const [, own, operation] = file.split(path.sep);
  return text.split('\n').flatMap((line, index) => {
    const header = /^\s*#\s*include\s*["<](.+?)[">]/.exec(line)?.[1];
    if (!header) return [];
    const target = header.startsWith('.')
      ? path.join(path.dirname(file), header)
      : path.join('native', header);
    const folder = confined.find(([library]) => library.test(header))?.[1];
    const [, layer, other] = target.split(path.sep);
    if (own === 'ops' && layer === 'ops') {
      if (other === operation || mayIncludeOperation[operation]?.includes(other)) return [];
      return [
        `${file}:${index + 1}: native/ops/${operation} may not include ${header}; move it to native/mesh`,
      ];
    }
    const wrong = folder
      ? folder !== own
      : layer in mayInclude && layer !== own && !mayInclude[own]?.includes(layer);
    return wrong ? [`${file}:${index + 1}: native/${own} may not include ${header}`] : [];
  });
}
