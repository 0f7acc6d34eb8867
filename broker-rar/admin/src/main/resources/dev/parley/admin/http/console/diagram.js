import {html, svg} from './dom.js';
import {clock, counted, shorten, tone} from './format.js';

const WIDTH = 800, NARROWEST_LANE = 115, WIDEST_PARTY = 172, HEAD = 58, STEP = 50, CHARACTER = 7;
const STATUS = {
  READY: 'waiting', DELAYED: 'delayed', PARKED: 'parked', IN_TRANSMISSION: 'in transmission',
  RETAINED_RECEIVED: 'received', RETAINED_SENT: 'sent',
};

/** The lanes of a dialog's two sides. A service that talks to itself gets a second lane. */
function lanesOf(endpoints, conversation, group) {
  const sides = endpoints.filter(side => side.conversation === conversation);
  const side = sides.find(one => one.group === group) ?? sides.find(one => one.initiator) ?? sides[0];
  // If the only side that is left is in another group, the group's own side has ended.
  const isOwn = side.group === group || sides.length > 1;
  const [own, other] = (isOwn ? [side.service, side.farService] : [side.farService, side.service]).map(name => name || 'A sender');
  return {own, far: other === own ? `${other} (far side)` : other, ownIsInitiator: side.initiator === isOwn};
}

/** The sides of a picture's dialogs. The views also list a side for each reminder, which has no sender. */
export const sidesOf = ({endpoints, messages}) => endpoints.filter(side => !messages.some(one => one.kind === 'REMINDER' && one.handle === side.handle));

/** The arrows, in the order that the broker has worked out. */
export const arrowsOf = ({endpoints, messages, steps}, group) => steps.map(step => {
  const {own, far, ownIsInitiator} = lanesOf(endpoints, step.conversation, group);
  const [from, to] = step.fromInitiator === ownIsInitiator ? [own, far] : [far, own];
  const message = messages[step.message];
  const key = message && [step.conversation, step.fromInitiator, message.sequence].join();
  return {...step, message, key, at: message?.enqueuedAt, from: ['TIMER', 'REMINDER'].includes(message?.kind) ? to : from, to};
});

function caption({message, gone, omitted}) {
  if (!message) return [counted(gone ?? omitted, 'message'), gone ? 'no longer stored' : 'not shown'];
  const name = {END_DIALOG: 'End dialog', ERROR: 'Error', TIMER: 'Timer', REMINDER: 'Reminder'}[message.kind] ?? message.type;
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

function party(name, x, height, isOwn, lane) {
  const width = Math.min(WIDEST_PARTY, lane - 8);
  return svg('g', {},
    svg('title', {}, name),
    svg('line', {class: 'lifeline', x1: x, x2: x, y1: 46, y2: height - 8}),
    svg('rect', {class: isOwn ? 'party own' : 'party', x: x - width / 2, y: 14, width, height: 32, rx: 6}),
    svg('text', {class: 'name', x, y: 35, 'text-anchor': 'middle'}, shorten(name, Math.floor(width / 8))));
}

/** How wide a diagram should be on this screen. */
export const diagramRoom = () => Math.min(WIDTH, innerWidth - 42);

/** Draws a group. Choosing an arrow calls back with it. */
export function diagram(picture, arrows, group, choose) {
  const {endpoints, room} = picture;
  const pairs = sidesOf(picture).map(side => lanesOf(endpoints, side.conversation, group)).map(({own, far}) => [own, far]);
  const names = [...new Set([...pairs.flat(), ...arrows.map(one => one.to)])];
  // With two far services, the group's own goes between them, so that no arrow crosses a lane.
  if (names.length > 2) names.splice(1, 0, names.shift());
  // A phone has no room for the times.
  const margin = room < 500 ? 0 : 64;
  const lane = Math.max(NARROWEST_LANE, (room - margin) / names.length);
  const x = name => margin + lane * (names.indexOf(name) + .5);
  const [width, height] = [margin + lane * names.length, HEAD + STEP * Math.max(arrows.length, 1) + 14];
  const step = (one, i) => {
    const y = HEAD + STEP * (i + .5);
    const status = one.message?.status ?? 'RETAINED';
    const colour = one.message?.kind === 'ERROR' ? 'bad' : tone(status);
    const behaviour = one.message && {role: 'button', tabindex: 0,
      click: () => choose(one), keydown: event => event.key === 'Enter' && choose(one), 'data-key': one.key};
    return svg('g', {'data-from': one.from, 'data-to': one.to, class: `step ${colour} ${status.startsWith('RETAINED') ? '' : 'pending'}`, ...behaviour},
      svg('rect', {class: 'band', x: 0, y: y - STEP / 2, width, height: STEP}),
      one.at && margin > 0 && svg('text', {class: 'quiet', x: 16, y: y + 4}, clock(one.at)),
      arrow(one, x(one.from), x(one.to), y, lane));
  };
  return html('div', {class: 'scroll'}, svg('svg', {class: 'diagram', width, height, 'aria-label': 'Sequence diagram'},
    names.map(name => party(name, x(name), height, name === (pairs[0]?.[0] ?? names[0]), lane)), arrows.map(step)));
}
