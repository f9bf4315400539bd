/**
 * The words that users and the engine share: shapes, datatypes, selections, filters and errors. Depends on nothing
 * else in the project.
 */
@NullMarked
package org.h5collective.model;

import org.jspecify.annotations.NullMarked;
