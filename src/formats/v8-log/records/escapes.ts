const BACKSLASH = 0x5c;
const LETTER_N = 0x6e;
const LETTER_U = 0x75;
const LETTER_X = 0x78;
const NEWLINE = 0x0a;

/** The value of each byte as a hexadecimal digit, or -1. */
export const HEX_DIGITS = Int8Array.from({ length: 256 }, (_, byte) => {
  const digit = parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(digit) ? -1 : digit;
});

/**
 * Undoes V8's escapes: `\\`, `\n`, `\x2C` and `\u2603`, each of which stands for one UTF-16 unit.
 * Any other backslash stays. A script's text can be tens of megabytes, hence the loop over bytes.
 */
export function unescapeText(bytes: Buffer): string {
  const isWide = bytes.includes('\\u');
  const units = isWide ? new Uint16Array(bytes.length) : new Uint8Array(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    let unit = bytes[at];
    if (unit === BACKSLASH) {
      const letter = bytes[at + 1];
      if (letter === LETTER_N || letter === BACKSLASH) {
        unit = letter === LETTER_N ? NEWLINE : BACKSLASH;
        at += 1;
      } else if (letter === LETTER_X || letter === LETTER_U) {
        const digits = letter === LETTER_X ? 2 : 4;
        const value = hexValue(bytes, at + 2, digits);
        if (value >= 0) {
          unit = value;
          at += 1 + digits;
        }
      }
    }
    units[length++] = unit;
  }
  const decoded = Buffer.from(units.buffer, 0, length * units.BYTES_PER_ELEMENT);
  return decoded.toString(isWide ? 'utf16le' : 'latin1');
}

/** Negative unless all the digits are there. */
function hexValue(bytes: Buffer, start: number, digits: number): number {
  if (start + digits > bytes.length) {
    return -1;
  }
  let value = 0;
  for (let at = start; at < start + digits; at++) {
    value = (value << 4) | HEX_DIGITS[bytes[at]];
  }
  return value;
}
