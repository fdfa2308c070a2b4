/** The singular, and the plural where it is not that with an s. */
export type Noun = readonly [string, string?];

export const VERTEX: Noun = ['vertex', 'vertices'];

export function counted(count: number, [one, many = `${one}s`]: Noun): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;
}

/** "a, b or c" */
export const either = (names: Iterable<string>): string =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(names);
