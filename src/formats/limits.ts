import { InputError } from '../model/input-error';

const MIB = 2 ** 20;

/** `docs/formats.md` states these. */
export const LIMITS = {
  fileBytes: 4096 * MIB,
  unzippedBytes: 4096 * MIB,
  /** Real profiles unzip to 5 to 50 times their size. Far more than that is refused early. */
  zipRatio: 200,
  bytesAtAnyZipRatio: 256 * MIB,
  zipLayers: 3,
  jsonDepth: 1_000_000,
  /** A value that is read in one piece, such as a trace event. */
  jsonValueBytes: 512 * MIB,
  samples: 100_000_000,
  /** Low, because the pprof decoder holds the whole file as objects. */
  pprofBytes: 128 * MIB,
  /** Samples, locations, functions and strings together. */
  pprofEntries: 4_000_000,
  vtuneBytes: 128 * MIB,
  /** Both as stored and with its blocks unpacked. */
  runBytes: 2048 * MIB,
};

/** A damaged file is read up to the damage, but one that is over a limit is refused whole. */
export function overLimit(excess: string): InputError {
  return new InputError(`The profile ${excess}, which is Heatline's limit; record a shorter one.`);
}

export function inMebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}

export function checkUnzippedSize(unzippedBytes: number, zippedBytes: number): void {
  if (unzippedBytes > LIMITS.unzippedBytes) {
    throw overLimit(`unzips to more than ${inMebibytes(LIMITS.unzippedBytes)}`);
  }
  if (unzippedBytes > Math.max(LIMITS.bytesAtAnyZipRatio, LIMITS.zipRatio * zippedBytes)) {
    throw new InputError(
      `The file unzips to more than ${LIMITS.zipRatio} times its size, which is Heatline's limit; ` +
        'if it is a profile, unzip it first.',
    );
  }
}

export function checkSampleCount(samples: number): void {
  if (samples > LIMITS.samples) {
    throw overLimit(`has more than ${LIMITS.samples / 1e6} million samples`);
  }
}
