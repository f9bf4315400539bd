/** The h5collective command. It uses the public API, and the format for reading its inputs. */
@NullMarked
package org.h5collective.internal.cli;

import org.jspecify.annotations.NullMarked;
