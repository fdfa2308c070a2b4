// Steps as a command to paste into a terminal.
import type { Recipe } from './recipe';

/** `posix` is bash, zsh and their kin. */
export type Shell = 'posix' | 'powershell';

const PLAIN = /^[\w./:=+-]+$/;

function quoted(word: string, shell: Shell): string {
  if (PLAIN.test(word)) return word;
  // PowerShell also ends a string at a curly quotation mark.
  return `'${shell === 'posix' ? word.replaceAll("'", String.raw`'\''`) : word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** A value as `--step` reads it: see `parseInlineStep`. */
function valueText(value: unknown): string {
  const text = JSON.stringify(value).replace(/\s/g, escaped);
  return typeof value === 'string' && /^[\w./%µ-]+$/.test(value) && typeof valueOf(value) === 'string'
    ? value
    : text;
}

function valueOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** "simplify triangles=300" as a recipe has it. A value is JSON, or else the text itself. */
export function parseInlineStep(text: string): object {
  const [operation, ...settings] = text.trim().split(/\s+/);
  const entries = settings.map((setting): [string, unknown] => {
    const [name, ...value] = setting.split('=');
    return [name, value.length > 0 ? valueOf(value.join('=')) : true];
  });
  return { ...Object.fromEntries(entries), operation };
}

/** A `meshlens run` that needs no recipe file. Paths in the steps must hold where it is run. */
export function commandLineOf(
  { assumeUnit, steps, tessellation }: Recipe & { tessellation?: string },
  input: string,
  output: string,
  shell: Shell,
): string {
  const inline = steps.map(({ operation, ...options }) => {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    return [operation, ...given.map(([name, value]) => `${name}=${valueText(value)}`)].join(' ');
  });
  const asPath = (file: string) => (file.startsWith('-') ? `./${file}` : file);
  const words = [
    ...['meshlens', 'run', asPath(input), '-o', asPath(output)],
    ...inline.flatMap((step) => ['--step', step]),
    ...(assumeUnit ? ['--assume-unit', assumeUnit] : []),
    ...(tessellation ? ['--tessellation', tessellation] : []),
  ];
  return words.map((word) => quoted(word, shell)).join(' ');
}
