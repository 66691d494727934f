import { printable } from '../presentation/listing-text';
import { messageParts } from '../presentation/message-text';

/** Markdown lets a backslash stand before any ASCII punctuation, so all of it gets one. */
export function asText(text: string): string {
  return printable(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** Like `asText`, but what the message has between backticks is code. */
export function asMessage(message: string): string {
  return messageParts(message)
    .map(({ text, isCode }) => (isCode ? `\`${printable(text)}\`` : asText(text)))
    .join('');
}

/** Lines with no space between them, or no paragraph if there are none. */
export function paragraph(lines: string[]): string[] {
  return lines.length > 0 ? [lines.join('  \n')] : [];
}

export function commandLink(text: string, command: string, ...args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args));
  // A bracket that `encodeURIComponent` leaves would end the link.
  const target = query.replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${asText(text)}](command:${command}?${target})`;
}

export function list(heading: string, items: string[]): string[] {
  return items.length > 0 ? [`${heading}\n${items.map((item) => `- ${item}`).join('\n')}`] : [];
}
