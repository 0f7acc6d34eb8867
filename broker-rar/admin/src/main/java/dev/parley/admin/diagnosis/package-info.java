/** Works out why messages are not moving. Each class of checks looks at one subject, and proposes remedies. */
@NullMarked
package dev.parley.admin.diagnosis;

import org.jspecify.annotations.NullMarked;
