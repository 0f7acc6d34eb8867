package dev.parley.engine.remote.relay;

import dev.parley.engine.link.Link;
import dev.parley.engine.remote.wire.Segment;

/** A segment, the link that it came on, and how often it has been put off because its dialog was locked. */
public record Arrival(Link from, Segment segment, int deferrals) {}
