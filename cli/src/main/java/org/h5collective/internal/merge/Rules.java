package org.h5collective.internal.merge;

import java.util.List;
import org.h5collective.model.Dims;
import org.h5collective.model.Filter;
import org.jspecify.annotations.Nullable;

/**
 * What the user has decided about a merge.
 *
 * @param filters null to follow the inputs; {@code chunks} likewise
 * @param npyDataset where the values of .npy inputs go
 */
public record Rules(
        int axis,
        @Nullable String offsetAttribute,
        @Nullable List<Filter> filters,
        @Nullable Dims chunks,
        List<Glob> once,
        List<Glob> first,
        List<Glob> drop,
        List<AttributeRule> attributes,
        String npyDataset) {}
