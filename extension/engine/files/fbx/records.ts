// An FBX file, binary or text, as a tree of records.
import { inflateSync } from 'node:zlib';
import { at as within } from '../../../protocol/errors';
import { bufferOf } from '../bytes';
import { checkLimit, LIMITS } from '../limits';
import { briefCause, quoted, refuse, truncated } from '../refuse';
import { lineAt, numbersIn } from '../scenes/values';

/** Ids have 64 bits, so whole numbers past 2⁵³ are text. An array is unpacked only if it is asked for. */
export type Value = number | string | Uint8Array | (() => ArrayLike<number>);

export interface FbxRecord {
  name: string;
  values: Value[];
  children: FbxRecord[];
}

export const childOf = (record: FbxRecord | undefined, name: string) =>
  record?.children.find((child) => child.name === name);

export const textOf = (record: FbxRecord | undefined, name: string) =>
  String(childOf(record, name)?.values[0] ?? '');

export function arrayOf(record: FbxRecord | undefined, name: string): ArrayLike<number> | undefined {
  const [value] = childOf(record, name)?.values ?? [];
  return typeof value === 'function' ? value() : undefined;
}

const BINARY_START = 'Kaydara FBX Binary';
const ARRAYS = {
  f: Float32Array,
  d: Float64Array,
  i: Int32Array,
  l: BigInt64Array,
  b: Uint8Array,
  c: Uint8Array,
};
const whole = (value: bigint) => (Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`);

function checkVersion(version: number): void {
  if (version < 7000)
    refuse(`is FBX ${version / 1000}, and only version 7 is read. Export it as FBX 2011 or later`);
}

function parseBinary(file: Buffer): FbxRecord[] {
  let at = 23;
  const take = (bytes: number) => {
    if (at + bytes > file.length) truncated(`at byte ${file.length}, inside a record`);
    return (at += bytes) - bytes;
  };
  const uint = () => file.readUInt32LE(take(4));
  const slice = (length: number) => file.subarray(take(length), at);
  const version = uint();
  checkVersion(version);
  const offset = version < 7500 ? uint : () => Number(file.readBigUInt64LE(take(8)));

  const array = (type: keyof typeof ARRAYS) => {
    const [start, size, isPacked] = [at, uint() * ARRAYS[type].BYTES_PER_ELEMENT, uint()];
    const stored = slice(uint());
    return () => {
      checkLimit(size, LIMITS.fileBytes, 'bytes in one array');
      let bytes = stored;
      try {
        if (isPacked) bytes = inflateSync(stored, { maxOutputLength: size + 1 });
      } catch (error) {
        refuse(`byte ${start}: an array is corrupt: ${briefCause(error)}`);
      }
      if (bytes.length !== size) refuse(`byte ${start}: an array has ${bytes.length} of its ${size} bytes`);
      const values = new ARRAYS[type](new Uint8Array(bytes).buffer);
      return values instanceof BigInt64Array ? Array.from(values, Number) : values;
    };
  };
  const value = (): Value => {
    const type = String.fromCharCode(file[take(1)]);
    if (type in ARRAYS) return array(type as keyof typeof ARRAYS);
    if (type === 'C' || type === 'B' || type === 'Z') return file[take(1)];
    if (type === 'Y') return file.readInt16LE(take(2));
    if (type === 'I') return file.readInt32LE(take(4));
    if (type === 'F') return file.readFloatLE(take(4));
    if (type === 'D') return file.readDoubleLE(take(8));
    if (type === 'L') return whole(file.readBigInt64LE(take(8)));
    if (type === 'R') return slice(uint());
    // As text has it: the class first.
    if (type === 'S') return slice(uint()).toString().split('\0\x01').reverse().join('::');
    return refuse(`byte ${at - 1}: ${quoted(type)} is no type of value`);
  };
  const records = (until: number, depth: number): FbxRecord[] => {
    checkLimit(depth, LIMITS.depth, 'levels of records within each other');
    const found = [];
    while (at < until) {
      const [start, end, count] = [at, offset(), offset(), offset()];
      const name = slice(file[take(1)]).toString();
      if (end === 0) break;
      if (/\p{Cc}/u.test(name)) refuse(`byte ${start}: a record is corrupt. Was the file copied as text?`);
      if (end > file.length)
        truncated(`at byte ${file.length}, inside ${quoted(name)}, which runs to byte ${end}`);
      const values = [];
      while (values.length < count && at < end) values.push(value());
      if (at > end || end > until) refuse(`byte ${start}: the record ${quoted(name)} is corrupt`);
      found.push({ name, values, children: records(end, depth + 1) });
      at = end;
    }
    return found;
  };
  return records(Infinity, 0);
}

function parseText(text: string): FbxRecord[] {
  const tokens =
    /[\s,]*(?:;.*|([^\s,;:{}"]+)[ \t]*:|"([^"]*)"|\*(\d+)\s*\{\s*(?:a:)?([^}]*)\}|([{}])|([^\s,;{}"*]+)|($))/y;
  const open: FbxRecord[] = [{ name: '', values: [], children: [] }];
  for (;;) {
    const start = tokens.lastIndex;
    const place = () => lineAt(text, start + text.slice(start).search(/[^\s,]/));
    const [, name, string, count, numbers, brace, word, end] =
      tokens.exec(text) ?? truncated(`inside what starts on ${place()}`);
    const siblings = open.at(-1)!.children;
    const last = () => siblings.at(-1) ?? refuse(`${place()}: a value stands where a name should`);
    if (end !== undefined) break;
    if (name) siblings.push({ name, values: [], children: [] });
    else if (string !== undefined) last().values.push(string.replaceAll('&quot;', '"'));
    else if (word)
      last().values.push(/^-?\d{16,}$/.test(word) ? whole(BigInt(word)) : Number.isNaN(+word) ? word : +word);
    else if (brace === '{')
      checkLimit(open.push(last()), LIMITS.depth, 'levels of records within each other');
    else if (brace && (open.pop(), open.length === 0)) refuse(`${place()}: a brace closes nothing`);
    else if (count) {
      const { name: owner, values } = last();
      values.push(() =>
        within(owner, () => {
          // Long lines may be broken anywhere, even inside a number.
          const found = numbersIn(numbers.replace(/\s+/g, ''), /[^,]+/g);
          return found.length === +count
            ? found
            : refuse(`${place()}: it has ${found.length} of ${count} values`);
        }),
      );
    }
  }
  if (open.length > 1) truncated(`on ${lineAt(text, text.length)}, inside ${quoted(open[1].name)}`);
  checkVersion(Number(textOf(childOf(open[0], 'FBXHeaderExtension'), 'FBXVersion') || 7000));
  return open[0].children;
}

export function parseFbx(bytes: Uint8Array): FbxRecord {
  const file = bufferOf(bytes);
  const isBinary = file.toString('latin1', 0, BINARY_START.length) === BINARY_START;
  if (!isBinary) checkLimit(file.length, LIMITS.textBytes, 'bytes of text');
  const root = {
    name: '',
    values: [],
    children: isBinary ? parseBinary(file) : parseText(new TextDecoder().decode(file)),
  };
  return childOf(root, 'Connections') ? root : truncated('before its connections');
}
