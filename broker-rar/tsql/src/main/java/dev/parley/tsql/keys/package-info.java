/** Generates certificates, and reads and writes them and their keys in the usual file formats. */
@NullMarked
package dev.parley.tsql.keys;

import org.jspecify.annotations.NullMarked;
