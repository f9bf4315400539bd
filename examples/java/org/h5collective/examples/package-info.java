/** Programs that show the API at work. They depend only on what users see. */
@NullMarked
package org.h5collective.examples;

import org.jspecify.annotations.NullMarked;
