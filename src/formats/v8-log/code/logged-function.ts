import { FunctionKind, type FunctionIndex } from '../../../model/profile';
import type { ProfileBuilder } from '../../../model/profile-builder';
import { withNodeScheme } from '../../v8/imported-scripts';
import { unescapeText } from '../records/escapes';
import type { LoggedScript } from './logged-script';

/** The offsets of a `vm` script can make either number negative. */
const LOCATION = /:(-?\d{1,9}):(-?\d{1,9})$/;
/** The space before a path or a URL. Names have spaces too, as in `get size`. */
const SPACE_BEFORE_URL = / (?=\/|\\\\|[a-z][\w+.-]*:)/i;

/** A function as one `code-creation` record names it. It enters the profile on first use. */
export class LoggedFunction {
  script: LoggedScript | undefined;
  /** Where it is in the script's text. */
  startOffset = 0;
  endOffset = 0;
  private readonly label: string;
  private row: FunctionIndex | undefined;

  constructor(
    private readonly builder: ProfileBuilder,
    /** `name url:line:column`, or only a name for WebAssembly. */
    label: string,
  ) {
    this.label = withoutQuotes(label);
  }

  get isWebAssembly(): boolean {
    return !LOCATION.test(this.label);
  }

  get index(): FunctionIndex {
    return (this.row ??= this.addToProfile());
  }

  private addToProfile(): FunctionIndex {
    const { builder, label, script } = this;
    const location = LOCATION.exec(label);
    if (!location) {
      return builder.functions.add({ name: label, kind: FunctionKind.WebAssembly });
    }
    const { name, url } = splitLabel(label.slice(0, location.index), script?.url);
    // The label's column includes a `vm` script's column offset; those of frames do not.
    const position = script?.positionAt(this.startOffset) ?? {
      line: Math.max(0, Number(location[1])),
      column: Math.max(0, Number(location[2])),
    };
    return builder.functions.add({
      name,
      script: script?.index ?? builder.addScript({ url: withNodeScheme(url) }),
      ...position,
      endLine: script?.positionAt(this.endOffset - 1)?.line,
    });
  }
}

/** V8 escapes the URL but not the name. */
function splitLabel(label: string, knownUrl: string | undefined): { name: string; url: string } {
  if (knownUrl !== undefined) {
    // The URL is escaped in the label, so it cannot be searched for. But escaping leaves spaces
    // alone, so the URL takes as many words at the label's end as the known URL has.
    const words = label.split(' ').slice(0, -knownUrl.split(' ').length);
    return { name: words.join(' '), url: knownUrl };
  }
  const space = SPACE_BEFORE_URL.exec(label)?.index ?? label.lastIndexOf(' ');
  return {
    name: label.slice(0, Math.max(space, 0)),
    url: unescapeText(Buffer.from(label.slice(space + 1))),
  };
}

/** Up to Node 8, V8 put names and paths in quotes, and doubled the quotes in them. */
export function withoutQuotes(label: string): string {
  const isQuoted = label.startsWith('"') && label.endsWith('"');
  return isQuoted ? label.slice(1, -1).replaceAll('""', '"') : label;
}
