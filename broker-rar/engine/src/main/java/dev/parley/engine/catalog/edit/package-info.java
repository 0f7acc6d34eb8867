/** The rules of DDL: how one version of the definitions becomes the next. */
@NullMarked
package dev.parley.engine.catalog.edit;

import org.jspecify.annotations.NullMarked;
