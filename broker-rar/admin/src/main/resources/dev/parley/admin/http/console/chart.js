import {card, empty, html, padded, svg} from './dom.js';
import {clock} from './format.js';

/** Plots one field of the samples, with time across the box and zero at its foot. */
function curve(samples, field, top, {x, y, width, height}) {
  const times = samples.map(sample => Date.parse(sample.at));
  const span = times.at(-1) - times[0] || 1;
  const points = samples.map((sample, i) =>
    `${(x + width * (times[i] - times[0]) / span).toFixed(1)} ${(y + height * (1 - (sample[field] ?? 0) / top)).toFixed(1)}`);
  return [
    svg('path', {class: 'area', d: `M${x} ${y + height}L${points.join('L')}V${y + height}z`}),
    svg('path', {class: 'curve', d: `M${points.join('L')}`}),
  ];
}

const highest = (samples, fields) => Math.max(0, ...samples.flatMap(sample => fields.map(field => sample[field] ?? 0)));

/** Rounds up to a number for the top of the scale, whose half is a whole number too. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return power * [2, 4, 6, 8, 10].find(step => step * power >= value);
}

export function sparkline(values) {
  const samples = values.map((value, i) => ({at: new Date(i * 1000).toISOString(), value}));
  return svg('svg', {class: 'sparkline accent', width: 130, height: 26, 'aria-hidden': 'true'},
    samples.length > 1 && curve(samples, 'value', Math.max(1, ...values), {x: 0, y: 2, width: 130, height: 22}));
}

/** Each series is {field, name, tone}. The top of the scale is a round number of whatever unit suits the highest value. */
export function chart(title, samples, series, format, unitOf = () => ['', 1]) {
  if (samples.length < 2) return card(title, empty('Too few samples so far.'));
  const box = {x: 52, y: 10, width: 322, height: 110};
  const most = highest(samples, series.map(one => one.field));
  const unit = unitOf(most);
  const top = roundUp(most / unit[1]) * unit[1];
  const rules = [0, .5, 1].map(share => {
    const y = box.y + box.height * (1 - share);
    return [svg('line', {class: 'rule', x1: box.x, x2: box.x + box.width, y1: y, y2: y}),
      svg('text', {class: 'quiet', x: box.x - 8, y: y + 4, 'text-anchor': 'end'}, format(top * share, unit))];
  });
  const drawing = svg('svg', {class: 'chart', viewBox: '0 0 376 142', role: 'img', 'aria-label': title}, rules,
    svg('text', {class: 'quiet', x: box.x, y: 138}, clock(samples[0].at)),
    svg('text', {class: 'quiet', x: box.x + box.width, y: 138, 'text-anchor': 'end'}, clock(samples.at(-1).at)),
    series.toReversed().map(one => svg('g', {class: one.tone}, curve(samples, one.field, top, box))));
  const legend = series.map(one => html('span', {class: `badge ${one.tone}`}, `${one.name} ${format(samples.at(-1)[one.field] ?? 0)}`));
  return card(title, padded(drawing), legend);
}
