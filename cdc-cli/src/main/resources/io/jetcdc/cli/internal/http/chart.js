// One figure over time, as a line from zero to its peak.
import {duration, setText} from './format.js';

const WIDTH = 300;
const HEIGHT = 60;
const SHORTEST_SPAN = 60_000;

/** `floor` is the least that the chart's height stands for, so that noise stays flat. */
export function createChart(figure, member, format, floor) {
  figure.append(document.getElementById('chart').content.cloneNode(true));
  const [from, top] = figure.querySelectorAll('.axis span');
  return (samples, current) => {
    setText(figure.querySelector('strong'), current === null ? '–' : format(current));
    const known = samples.filter(sample => sample[member] !== null);
    const end = samples.at(-1)?.time ?? 0;
    const span = Math.max(SHORTEST_SPAN, end - (samples[0]?.time ?? 0));
    const peak = Math.max(0, ...known.map(sample => sample[member]));
    const x = sample => (WIDTH * (1 - (end - sample.time) / span)).toFixed(1);
    const y = sample => (HEIGHT - 1 - (HEIGHT - 3) * sample[member] / Math.max(peak, floor)).toFixed(1);
    const line = known.map((sample, i) => `${i ? 'L' : 'M'}${x(sample)} ${y(sample)}`).join('');
    figure.querySelector('.line').setAttribute('d', line);
    figure.querySelector('.area').setAttribute('d', line && `${line}V${HEIGHT}H${x(known[0])}Z`);
    setText(from, `last ${duration(span)}`);
    setText(top, `peak ${format(peak)}`);
    figure.querySelector('svg').setAttribute('aria-label', `Chart of the ${from.textContent}, ${top.textContent}`);
  };
}
