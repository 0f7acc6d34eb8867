import {html, svg} from './dom.js';
import {clock, counted, shorten, tone} from './format.js';

const WIDTH = 800, NARROWEST_LANE = 190, HEAD = 58, STEP = 50, CHARACTER = 7;
const STATUS = {
  READY: 'waiting', DELAYED: 'delayed', PARKED: 'parked', IN_TRANSMISSION: 'in transmission',
  RETAINED_RECEIVED: 'received', RETAINED_SENT: 'sent',
};

/** The services on the two ends of an endpoint's dialog. A service that talks to itself gets a second lane. */
function ends(endpoint, own) {
  const far = own.farService === own.service ? `${own.farService} (far side)` : own.farService;
  return endpoint.handle === own.handle ? [own.service, far] : [far, own.service];
}

/** The arrows, in the order of time. A message that both sides keep is drawn once, as its receiver has it. */
export function arrowsOf({endpoints, messages}, group) {
  const sides = new Map(endpoints.map(endpoint => [endpoint.handle, endpoint]));
  const own = side => endpoints.find(other => other.conversation === side.conversation && other.group === group);
  const arrows = new Map();
  for (const message of messages) {
    const side = sides.get(message.handle);
    const [here, there] = ends(side, own(side));
    const outgoing = message.status === 'RETAINED_SENT' || message.status === 'IN_TRANSMISSION';
    const from = outgoing || message.kind === 'TIMER' ? here : there;
    const key = [message.conversation, side.initiator !== outgoing, message.kind, message.sequence].join();
    const twin = arrows.get(key);
    const at = Math.min(Date.parse(message.enqueuedAt), twin?.at ?? Infinity);
    const kept = twin && message.status === 'RETAINED_SENT' ? twin.message : message;
    arrows.set(key, {key, at, from, to: outgoing ? there : here, message: kept, toInitiator: side.initiator !== outgoing});
  }
  const kept = [...arrows.values()].sort((a, b) =>
    a.at - b.at || a.toInitiator - b.toInitiator || a.message.sequence - b.message.sequence);
  return [...endpoints.flatMap(side => gone(side, ends(side, own(side)), kept)), ...kept];
}

/** One arrow that stands for all the messages that a side has received and that are no longer stored. */
function gone(side, [to, from], kept) {
  const count = side.receiveSequence - kept.filter(({message, toInitiator}) => toInitiator === side.initiator
    && message.conversation === side.conversation && message.sequence >= 0 && message.sequence < side.receiveSequence).length;
  return count > 0 ? [{from, to, count}] : [];
}

function caption({message, count}) {
  if (!message) return [counted(count, 'message'), 'received earlier'];
  const name = {END_DIALOG: 'End dialog', ERROR: 'Error', TIMER: 'Timer'}[message.kind] ?? message.type;
  const failures = message.failures ? `, ${counted(message.failures, 'failure')}` : '';
  const excerpt = message.body?.text?.replace(/\s+/g, ' ');
  return [name, `${STATUS[message.status]}${failures}${excerpt ? ` · ${excerpt}` : ''}`];
}

function arrow(one, x1, x2, y, lane) {
  const toSelf = x1 === x2;
  const way = x2 > x1 ? 1 : -1;
  const end = toSelf ? y + 8 : y;
  const room = Math.floor((toSelf ? lane / 2 - 30 : Math.abs(x2 - x1) - 16) / CHARACTER);
  const place = toSelf ? {x: x1 + 30} : {x: (x1 + x2) / 2, 'text-anchor': 'middle'};
  const [label, note] = caption(one);
  return [
    svg('title', {}, label),
    svg('path', {class: 'shaft', d: toSelf ? `M${x1} ${y - 8}h22v16h-15` : `M${x1} ${y}H${x2 - 7 * way}`}),
    svg('path', {class: 'tip', d: `M${x2} ${end}l${-9 * way} -4.5v9z`}),
    svg('text', {class: 'label', ...place, y: y - (toSelf ? 2 : 7)}, shorten(label, room)),
    svg('text', {class: 'note', ...place, y: y + (toSelf ? 12 : 15)}, shorten(note, Math.floor(room * 1.15))),
  ];
}

function party(name, x, height, isOwn) {
  return svg('g', {},
    svg('title', {}, name),
    svg('line', {class: 'lifeline', x1: x, x2: x, y1: 46, y2: height - 8}),
    svg('rect', {class: isOwn ? 'party own' : 'party', x: x - 86, y: 14, width: 172, height: 32, rx: 6}),
    svg('text', {class: 'name', x, y: 35, 'text-anchor': 'middle'}, shorten(name, 21)));
}

/** Draws a group. Choosing an arrow calls back with it. */
export function diagram(endpoints, arrows, group, choose) {
  const pairs = endpoints.filter(side => side.group === group).map(side => ends(side, side));
  const names = [...new Set(pairs.flat())];
  // With two far services, the group's own goes between them, so that no arrow crosses a lane.
  if (names.length > 2) names.splice(1, 0, names.shift());
  const margin = 64;
  const lane = Math.max(NARROWEST_LANE, (WIDTH - margin) / names.length);
  const x = name => margin + lane * (names.indexOf(name) + .5);
  const [width, height] = [margin + lane * names.length, HEAD + STEP * Math.max(arrows.length, 1) + 14];
  const step = (one, i) => {
    const y = HEAD + STEP * (i + .5);
    const status = one.message?.status ?? 'RETAINED';
    const colour = one.message?.kind === 'ERROR' ? 'bad' : tone(status);
    const behaviour = one.message && {role: 'button', tabindex: 0,
      click: () => choose(one), keydown: event => event.key === 'Enter' && choose(one), 'data-key': one.key};
    return svg('g', {class: `step ${colour} ${status.startsWith('RETAINED') ? '' : 'pending'}`, ...behaviour},
      svg('rect', {class: 'band', x: 0, y: y - STEP / 2, width, height: STEP}),
      one.at && svg('text', {class: 'quiet', x: 16, y: y + 4}, clock(one.at)),
      arrow(one, x(one.from), x(one.to), y, lane));
  };
  return html('div', {class: 'scroll'}, svg('svg', {class: 'diagram', width, height, 'aria-label': 'Sequence diagram'},
    names.map(name => party(name, x(name), height, name === pairs[0][0])), arrows.map(step)));
}
