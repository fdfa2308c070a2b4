/** The names that differ from `name` only in their last number, in that number's order. `name` is one. */
export function numberedSiblings(name: string, names: string[]): string[] {
  const own = split(name);
  if (!own) return [name];
  const siblings = [...new Set([name, ...names])].flatMap((other) => {
    const parts = split(other);
    return parts?.before === own.before && parts.after === own.after ? [{ other, number: parts.number }] : [];
  });
  return siblings.sort((a, b) => Number(a.number - b.number)).map(({ other }) => other);
}

function split(name: string): { before: string; number: bigint; after: string } | null {
  // The extension is set aside first, since ".3mf" holds a digit.
  const match = /^(|.*\D)(\d+)(\D*\.[^.]+)$/.exec(name);
  return match && { before: match[1], number: BigInt(match[2]), after: match[3].toLowerCase() };
}
