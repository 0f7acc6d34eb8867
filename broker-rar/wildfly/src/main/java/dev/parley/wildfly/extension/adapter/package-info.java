/** Deploys the resource adapter, and gives applications its API. */
@NullMarked
package dev.parley.wildfly.extension.adapter;

import org.jspecify.annotations.NullMarked;
