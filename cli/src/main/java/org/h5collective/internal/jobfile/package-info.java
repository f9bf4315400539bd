/** Job files: JSON that says what each rank writes. Depends on the public API and on file sources. */
@NullMarked
package org.h5collective.internal.jobfile;

import org.jspecify.annotations.NullMarked;
