import {html, link} from './dom.js';

const TONES = {
  good: ['CONVERSING', 'LOGGED_IN', 'RECEIVES_OCCURRING', 'ENABLED', 'REACHABLE'],
  accent: ['READY', 'DELAYED'],
  warn: ['WARNING', 'IN_TRANSMISSION', 'NOTIFIED', 'DISCONNECTED_INBOUND', 'DISCONNECTED_OUTBOUND', 'HELD_UP', 'SKIPPED'],
  bad: ['ERROR', 'PARKED', 'DISABLED', 'UNREACHABLE', 'DEAD_LETTER'],
};
export const ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;
const MAILBOXES = '[sys].[mailboxes]';
const PLAIN_NAME = /^\[([\p{L}\p{M}\p{N}_]+)\]\.\[([\p{L}\p{M}\p{N}_]+)\]$/u;
const SIZES = ['B', 'KB', 'MB', 'GB', 'TB'];
const UNITS = [['d', 86_400_000], ['h', 3_600_000], ['min', 60_000], ['s', 1000]];

/** 'farService' and 'FAR_SERVICE' both give 'Far service'. */
export function words(name) {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ').toLowerCase();
  return spaced[0].toUpperCase() + spaced.slice(1);
}

export const tone = constant => Object.keys(TONES).find(name => TONES[name].includes(constant)) ?? 'quiet';

export const badge = constant => html('span', {class: `badge ${tone(constant)}`}, words(constant));

export const number = value => value.toLocaleString('en', {maximumFractionDigits: value < 100 ? 1 : 0});

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

export const compact = value => value.toLocaleString('en', {notation: 'compact', maximumFractionDigits: 1});

export function size(bytes) {
  const power = Math.min(SIZES.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${number(bytes / 1024 ** power)} ${SIZES[power]}`;
}

export const percent = share => `${Math.floor(100 * share)}%`;

export const timeUnit = millis => UNITS.find(([, length]) => millis >= 2 * length) ?? UNITS.at(-1);

export function duration(millis, [unit, length] = timeUnit(millis)) {
  return `${number(Math.round(millis / length))} ${unit}`;
}

export const clock = instant => new Date(instant).toLocaleTimeString('sv');

export const time = instant => html('time', {datetime: instant, title: instant}, new Date(instant).toLocaleString('sv'));

/** Shortens an id to its end, since ids begin with a timestamp and so look alike at the start. */
export const idLink = id => link('search', {id}, `…${id.slice(-8)}`, {class: 'id', title: id});

/** A text in which each id is a link. */
export const withIdLinks = text => text.split(new RegExp(`(${ID.source})`, 'i'))
  .map((part, i) => i % 2 ? link('search', {id: part}, part) : part);

export const queueName = name => name.replace(PLAIN_NAME, (all, schema, own) => schema === 'dbo' ? own : `${schema}.${own}`);

export const queueLink = name => name === MAILBOXES ? link('topics', {}, queueName(name)) : link('queue', {name}, queueName(name));

export const shorten = (text, most) => text.length > most ? `${text.slice(0, most - 1)}…` : text;
