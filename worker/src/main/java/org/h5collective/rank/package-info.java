/** What the code of a rank calls: files, collectives and their outcomes. Depends on the model, data and the worker. */
@NullMarked
package org.h5collective.rank;

import org.jspecify.annotations.NullMarked;
