import xbytes from 'xbytes';

/** "64MiB", "2gb", "2G" or a count of bytes. A small b means bytes too, since nobody counts memory in bits. */
export function parseByteSize(text: string): number | undefined {
  const bytes = xbytes.parseSize(text.trim().replace(/b?$/i, 'B'), { bits: false });
  return bytes >= 1 && Number.isFinite(bytes) ? Math.floor(bytes) : undefined;
}
