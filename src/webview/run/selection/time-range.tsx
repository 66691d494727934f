import type { VNode } from 'preact';
import { handleKey, type Keymap } from '../../controls/keys';

export interface TimeRange {
  fromMs: number;
  toMs: number;
}

/** With as many digits as it takes to tell apart the moments that can be chosen. */
export function momentText(ms: number, durationMs: number): string {
  const [unit, unitMs] = durationMs < 1000 ? ['ms', 1] : ['s', 1000];
  const digits = Math.max(0, 2 - Math.floor(Math.log10(durationMs / unitMs)));
  return `${(ms / unitMs).toFixed(digits)} ${unit}`;
}

export function rangeText({ fromMs, toMs }: TimeRange, durationMs: number): string {
  return `${momentText(fromMs, durationMs)} – ${momentText(toMs, durationMs)}`;
}

interface RangeOverlayProps {
  range: TimeRange;
  durationMs: number;
  onChange: (range: TimeRange) => void;
}

/** Veils what is outside the range. Its two edges are sliders, for the keyboard. */
export function RangeOverlay({ range, durationMs, onChange }: RangeOverlayProps): VNode {
  const { fromMs, toMs } = range;
  const step = durationMs / 100;
  const percentOf = (ms: number): string => `${(100 * ms) / durationMs}%`;
  const edges = [
    { edge: 'fromMs', label: 'Start of the time range', min: 0, max: toMs - step },
    { edge: 'toMs', label: 'End of the time range', min: fromMs + step, max: durationMs },
  ] as const;

  return (
    <>
      <div class="veil" style={{ left: '0', width: percentOf(fromMs) }} />
      <div class="veil" style={{ left: percentOf(toMs), right: '0' }} />
      {edges.map(({ edge, label, min, max }) => {
        const moveTo = (ms: number): void =>
          onChange({ ...range, [edge]: Math.min(Math.max(Math.min(ms, max), min, 0), durationMs) });
        return (
          <div
            key={edge}
            class="range-edge"
            data-edge={edge}
            role="slider"
            tabIndex={0}
            aria-label={label}
            aria-valuemin={0}
            aria-valuemax={durationMs}
            aria-valuenow={range[edge]}
            aria-valuetext={momentText(range[edge], durationMs)}
            style={{ left: percentOf(range[edge]) }}
            onKeyDown={(event) => handleKey(event, sliderKeys(range[edge], step, moveTo))}
          />
        );
      })}
    </>
  );
}

function sliderKeys(value: number, step: number, moveTo: (ms: number) => void): Keymap {
  return {
    ArrowLeft: () => moveTo(value - step),
    ArrowRight: () => moveTo(value + step),
    'Shift+ArrowLeft': () => moveTo(value - 10 * step),
    'Shift+ArrowRight': () => moveTo(value + 10 * step),
    Home: () => moveTo(-Infinity),
    End: () => moveTo(Infinity),
  };
}
