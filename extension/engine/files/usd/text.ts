// A layer in USD's text form.
import { posix } from 'node:path';
import { checkLimit, LIMITS } from '../limits';
import { quoted, refuse, truncated } from '../refuse';
import { lineAt, numbersIn } from '../scenes/values';
import { asEdit, asNumbers, type Item, type ListEdit, Spec, type Value } from './layer';

const BLANK = /\s+|(?:#|\/\/).*|\/\*[^]*?\*\//y;
const TOKEN =
  /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|@@@[^]*?@@@|@[^@\n]*@|<[^>\n]*>|[=,;()[\]{}]|[^\s=,;()[\]{}"'@<#]+/y;
/** Nearly all of a file is such lists, which are found whole and parsed later. */
const NUMBER_LIST = /\s*[(\d.-][^\]"'@<#/]*\]/y;
const TIME = /[^:{}]*:/y;
const EDITS = ['prepend', 'append', 'add', 'delete', 'reorder'];
const QUALIFIERS = ['custom', 'uniform', 'varying', 'config'];
const SINGLE_PRECISION = /^(float|half)|[fh](\[\])?$/;
/** The names that the binary form gives to lists of edits. */
const EDITED = new Map([
  ['references', 'references'],
  ['payload', 'payload'],
  ['inherits', 'inheritPaths'],
  ['specializes', 'specializes'],
  ['variantSets', 'variantSetNames'],
]);

type Lazy = () => Value;

class TextParser {
  private at = 0;
  private depth = 0;

  constructor(private readonly text: string) {}

  layer(): Spec {
    const root = new Spec();
    if (this.takes('(')) this.metadata(root, '');
    for (this.skipBlank(); this.at < this.text.length; this.skipBlank()) this.statement(root, '');
    return root;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    if (found) this.at += found.length;
    return found;
  }

  private skipBlank(): void {
    while (this.match(BLANK));
  }

  private next(): string {
    this.skipBlank();
    const token = this.match(TOKEN);
    if (token) return token;
    const place = lineAt(this.text, this.at);
    return this.text.includes('\n', this.at)
      ? refuse(`${place}: a text or path is not closed`)
      : truncated(`on ${place}, inside a statement`);
  }

  private takes(sign: string): boolean {
    this.skipBlank();
    const isThere = this.text[this.at] === sign;
    if (isThere) this.at++;
    return isThere;
  }

  private unexpected(token: string, wanted: string): never {
    if (this.at >= this.text.length) truncated(`on ${lineAt(this.text, this.at)}, inside a statement`);
    return refuse(`${lineAt(this.text, this.at)}: ${quoted(token)} stands where ${wanted} should`);
  }

  private need(sign: string): void {
    if (!this.takes(sign)) this.unexpected(this.next(), `"${sign}"`);
  }

  /** Runs `each` up to the closing sign. */
  private until(close: string, each: () => unknown): void {
    checkLimit(++this.depth, LIMITS.depth, 'levels of brackets within each other');
    while (!this.takes(close)) if (!this.takes(',') && !this.takes(';')) each();
    this.depth--;
  }

  private string(token = this.next()): string {
    const [quote] = /^("""|'''|@@@|["'@])/.exec(token) ?? this.unexpected(token, 'a quoted name');
    const inner = token.slice(quote.length, -quote.length);
    return quote[0] === '@' ? inner : inner.replace(/\\(["'\\])/g, '$1');
  }

  private skipBraces(): void {
    this.until('}', () => this.next() === '{' && this.skipBraces());
  }

  /** Paths are made absolute against `prim`. With `isArc`, it may be followed by a layer's offset in time. */
  private value(prim: string, isArc = false): Lazy {
    const [token, start] = [this.next(), this.at];
    const numbers = (words: string) => () => numbersIn(words, /[^\s,()\]]+/g, () => lineAt(this.text, start));
    const list = token === '[' && this.match(NUMBER_LIST);
    if (list) return numbers(list);
    if (token === '[' || token === '(') {
      const entries: Value[] = [];
      this.until(token === '[' ? ']' : ')', () => entries.push(this.value(prim, isArc)()));
      const flat = entries.flatMap((entry) => [...(asNumbers(entry) ?? itemsOf(entry))]);
      return () => (typeof flat[0] === 'number' ? Float64Array.from(flat as number[]) : (flat as Item[]));
    }
    if (token === '{') this.skipBraces();
    if (token === '{' || token === 'None') return () => null;
    if (token[0] === '<' || (token[0] === '@' && isArc)) {
      const asset = token[0] === '@' ? this.string(token) : '';
      this.skipBlank();
      const path = (token[0] === '<' ? token : this.text[this.at] === '<' ? this.next() : '').slice(1, -1);
      if (isArc && this.takes('(')) this.metadata(new Spec(), prim);
      const absolute = path && posix.resolve(`/${prim}`, path).replace(/\/\./, '.');
      return () => [{ asset, path: absolute }];
    }
    if (/^["'@]/.test(token)) return () => this.string(token);
    if (/^(true|false)$/i.test(token)) return () => Float64Array.of(Number(/t/i.test(token)));
    if (/^([\d.+-]|inf$|nan$)/.test(token)) return numbers(token);
    return /^\w/.test(token) ? () => token : this.unexpected(token, 'a value');
  }

  private edit(spec: Spec, field: string, kind: string | undefined, value: Value): void {
    const edit: ListEdit = { ...asEdit(spec.field(field)), [kind ?? 'explicit']: itemsOf(value) };
    spec.fields.set(field, () => ({ edit }));
  }

  private metadata(spec: Spec, prim: string): void {
    this.until(')', () => {
      let name = this.next();
      if (/^["']/.test(name)) return;
      const kind = EDITS.includes(name) ? name : undefined;
      if (kind) name = this.next();
      this.need('=');
      if (name === 'variants') return this.selections(spec);
      const value = this.value(prim, EDITED.has(name) || name === 'subLayers');
      if (EDITED.has(name)) this.edit(spec, EDITED.get(name)!, kind, value());
      else if (name !== 'subLayers') spec.fields.set(name, value);
      else
        spec.fields.set(name, () =>
          itemsOf(value()).map((item) => (typeof item === 'string' ? item : item.asset)),
        );
    });
  }

  private selections(spec: Spec): void {
    const chosen = new Map<string, string>();
    this.need('{');
    this.until('}', () => {
      const [, set] = [this.next(), this.next()];
      this.need('=');
      chosen.set(set.replace(/["']/g, ''), this.string());
    });
    spec.fields.set('variantSelection', () => chosen);
  }

  private body(spec: Spec, prim: string): void {
    if (this.takes('(')) this.metadata(spec, prim);
    this.need('{');
    this.until('}', () => this.statement(spec, prim));
  }

  private statement(parent: Spec, prim: string): void {
    const first = this.next();
    if (first === 'def' || first === 'over' || first === 'class') {
      const second = this.next();
      const type = /^["']/.test(second) ? undefined : second;
      const name = this.string(type ? this.next() : second);
      const spec = parent.member(name);
      spec.fields.set('specifier', () => first);
      if (type) spec.fields.set('typeName', () => type);
      this.body(spec, `${prim}/${name}`);
    } else if (first === 'variantSet') {
      const set = this.string();
      for (const sign of '={') this.need(sign);
      this.until('}', () => this.body(parent.member(`{${set}=${this.string()}}`), prim));
    } else if (prim || first === 'reorder') this.property(parent, prim, first);
    else if (first !== ';') this.unexpected(first, '"def"');
  }

  private property(parent: Spec, prim: string, first: string): void {
    const kind = EDITS.includes(first) ? first : undefined;
    let type = kind ? this.next() : first;
    while (QUALIFIERS.includes(type)) type = this.next();
    if (!/^[a-z]/i.test(type)) this.unexpected(type, 'a type');
    // The order of children changes nothing that is drawn.
    if (kind === 'reorder' && this.takes('=')) return void this.value(prim);
    if (this.takes('[')) type += `[${this.next()}`;
    const [name, suffix] = this.next().split('.');
    const spec = parent.member(`.${name}`);
    spec.fields.set('typeName', () => type);
    const typed = (value: Lazy) => {
      const given = value();
      return given instanceof Float64Array && SINGLE_PRECISION.test(type) ? new Float32Array(given) : given;
    };
    if (this.takes('=')) {
      if (suffix === 'timeSamples') {
        const samples: Lazy[] = [];
        this.need('{');
        this.until('}', () =>
          samples.push(this.match(TIME) ? this.value(prim) : this.unexpected(this.next(), 'a time')),
        );
        spec.fields.set(suffix, () => ({ first: samples[0] && typed(samples[0]), count: samples.length }));
      } else {
        const value = this.value(prim);
        if (type === 'rel') this.edit(spec, 'targetPaths', kind, value());
        else if (suffix === 'connect') this.edit(spec, 'connectionPaths', kind, value());
        else spec.fields.set(suffix ?? 'default', () => typed(value));
      }
    }
    if (this.takes('(')) this.metadata(spec, prim);
  }
}

const itemsOf = (value: Value): Item[] =>
  Array.isArray(value) ? value : typeof value === 'string' ? [value] : [];

export function parseText(bytes: Uint8Array): Spec {
  checkLimit(bytes.length, LIMITS.textBytes, 'bytes of text');
  return new TextParser(new TextDecoder().decode(bytes)).layer();
}
