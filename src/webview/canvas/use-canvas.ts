import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** A cleared canvas that is drawn on in CSS pixels. */
export interface Surface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** The value of one of the page's CSS variables, in the current theme. */
  colour: (variable: string) => string;
}

/** Draws after every render, and again when the canvas's size or the theme changes. */
export function useCanvas(draw: (surface: Surface) => void): RefObject<HTMLCanvasElement | null> {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [, setRenders] = useState(0);

  useLayoutEffect(() => {
    const render = (): void => setRenders((renders) => renders + 1);
    const size = new ResizeObserver(render);
    // The editor applies a theme as variables on the root element.
    const theme = new MutationObserver(render);
    size.observe(canvas.current as HTMLCanvasElement);
    theme.observe(document.documentElement, { attributeFilter: ['style'] });
    return () => {
      size.disconnect();
      theme.disconnect();
    };
  }, []);

  useLayoutEffect(() => draw(surfaceOf(canvas.current as HTMLCanvasElement)));
  return canvas;
}

function surfaceOf(canvas: HTMLCanvasElement): Surface {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const style = getComputedStyle(canvas);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `${style.fontSize} ${style.fontFamily}`;
  context.textBaseline = 'middle';

  const colours: Record<string, string> = {};
  const colour = (variable: string): string =>
    (colours[variable] ??= style.getPropertyValue(variable));
  return { context, width, height, colour };
}
