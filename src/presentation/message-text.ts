/** Messages put commands and options between backticks, which only a terminal shows as typed. */

export interface MessagePart {
  text: string;
  isCode: boolean;
}

const CODE = /`([^`\n]+)`/g;

/** A backtick without a partner stays in the text. */
export function messageParts(message: string): MessagePart[] {
  // What a group captures lands at the odd places of a split.
  const parts = message.split(CODE).map((text, index) => ({ text, isCode: index % 2 === 1 }));
  return parts.filter(({ text }) => text !== '');
}

/** For a place that has one font, such as a notification or a tooltip. */
export function plainMessage(message: string): string {
  return message.replace(CODE, '“$1”');
}
