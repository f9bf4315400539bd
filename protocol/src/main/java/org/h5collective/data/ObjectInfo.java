package org.h5collective.data;

import java.util.List;
import java.util.Map;
import org.h5collective.model.H5Exception;
import org.jspecify.annotations.Nullable;

/**
 * What a file holds at a path.
 *
 * @param schema null for a group
 * @param children the names in a group, in order
 * @param unreadable the attributes that cannot be decoded, each with the reason
 * @param dimensions for a dataset with named axes, a name for each, empty where there is none
 */
public record ObjectInfo(
        String path,
        @Nullable Schema schema,
        List<String> children,
        Map<String, Value> attributes,
        Map<String, String> unreadable,
        List<String> dimensions) {
    /** The schema of an object that must be a dataset. */
    public Schema dataset() {
        if (schema == null) {
            throw new H5Exception(path + " is a group, not a dataset");
        }
        return schema;
    }

    /** An attribute that must exist. */
    public Value attribute(String name) {
        Value value = attributes.get(name);
        if (unreadable.containsKey(name)) {
            throw new H5Exception(path + "@" + name + ": " + unreadable.get(name));
        }
        if (value == null) {
            throw new H5Exception(path + " has no attribute " + name + "; it has " + attributes.keySet());
        }
        return value;
    }
}
