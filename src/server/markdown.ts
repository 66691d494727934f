import { printable } from '../protocol/listing-text';
import { REVEAL_COMMAND, type RunPlace } from '../protocol/requests';

/** Markdown lets a backslash stand before any ASCII punctuation, so all of it gets one. */
export function asText(text: string): string {
  return printable(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function linkTo(text: string, place: RunPlace): string {
  const query = encodeURIComponent(JSON.stringify([place]));
  // A bracket that `encodeURIComponent` leaves would end the link.
  const target = query.replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${asText(text)}](command:${REVEAL_COMMAND}?${target})`;
}

export function list(heading: string, items: string[]): string[] {
  return items.length > 0 ? [`${heading}\n${items.map((item) => `- ${item}`).join('\n')}`] : [];
}
