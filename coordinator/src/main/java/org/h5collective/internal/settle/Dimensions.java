package org.h5collective.internal.settle;

import java.util.List;
import org.h5collective.data.DatasetSpec;
import org.h5collective.data.Schema;
import org.h5collective.internal.format.catalog.Dataset;
import org.h5collective.internal.format.catalog.Edit;
import org.h5collective.internal.format.catalog.Node;
import org.h5collective.internal.format.catalog.Scales;
import org.h5collective.model.Datatype;
import org.h5collective.model.H5Exception;
import org.h5collective.model.Names;

/** Named dimensions, by netCDF's rules: a name leads to the nearest scale of that name in this group or one above. */
record Dimensions(Edit edit) {
    static boolean isCoordinate(String path, List<String> names) {
        return names.equals(List.of(Names.last(path)));
    }

    void name(Dataset dataset, String path, List<String> names) {
        Schema schema = dataset.schema();
        if (names.size() != schema.shape().axes()) {
            throw new H5Exception("the dimensions " + names + " do not name each axis of shape " + schema.shape());
        }
        if (isCoordinate(path, names)) {
            for (Dataset.Attachment use : dataset.uses()) {
                if (use.dataset().linked()
                        && use.dataset().schema().bytes() > 0
                        && !fits(dataset, use.dataset(), use.axis())) {
                    throw mismatch(dataset, use.dataset(), use.axis());
                }
            }
            Scales.mark(edit, dataset, names.get(0), false);
            return;
        }
        for (int axis = 0; axis < names.size(); axis++) {
            String name = Names.checked(names.get(axis));
            if (name.contains("/") || name.equals(".") || name.equals(Names.last(path))) {
                throw new H5Exception("\"" + name + "\" cannot name a dimension of this dataset");
            }
            edit.attach(new Dataset.Attachment(dataset, axis, scale(dataset, axis, Names.parent(path), name)));
        }
    }

    /** Keeps the dimensions right when a dataset has taken the place of a guess or of a placeholder. */
    void follow(Dataset dataset, String path) {
        if (Scales.isScale(dataset)) {
            name(dataset, path, List.of(Names.last(path)));
        }
        for (Dataset.Attachment use : dataset.scales()) {
            Dataset scale = use.scale();
            if (scale.linked()
                    && !fits(scale, dataset, use.axis())
                    && (scale.schema().bytes() > 0 || Scales.isPlaceholder(scale))) {
                if (scale.schema().bytes() > 0) {
                    throw mismatch(scale, dataset, use.axis());
                }
                Scales.mark(edit, edit.replace(scale, placeholder(dataset, use.axis())), "", true);
            }
        }
    }

    private static Schema placeholder(Dataset dataset, int axis) {
        DatasetSpec spec = DatasetSpec.of(dataset.schema().shape().get(axis));
        return Schemas.of(grows(dataset, axis) ? spec.appendable() : spec, new Datatype.Real(4, true));
    }

    private Dataset scale(Dataset dataset, int axis, String group, String name) {
        String own = Names.child(group, name);
        Node near = edit.find(own);
        if (near != null) {
            if (!(near instanceof Dataset scale)
                    || scale.schema().shape().axes() != 1
                    || !scale.scales().isEmpty()) {
                throw new H5Exception(own + " exists, and cannot be the dimension " + name);
            }
            if (!fits(scale, dataset, axis)) {
                throw mismatch(scale, dataset, axis);
            }
            if (!Scales.isScale(scale)) {
                Scales.mark(edit, scale, name, false);
            }
            return scale;
        }
        for (String above = group; !above.equals("/"); ) {
            above = Names.parent(above);
            if (edit.find(Names.child(above, name)) instanceof Dataset scale && Scales.isScale(scale)) {
                if (fits(scale, dataset, axis)) {
                    return scale;
                }
                break;
            }
        }
        Dataset placeholder = edit.dataset(own, placeholder(dataset, axis));
        Scales.mark(edit, placeholder, name, true);
        return placeholder;
    }

    private static boolean fits(Dataset scale, Dataset dataset, int axis) {
        return grows(dataset, axis)
                ? grows(scale, 0)
                : scale.schema().shape().get(0) == dataset.schema().shape().get(axis);
    }

    private static boolean grows(Dataset dataset, int axis) {
        return dataset.schema().maxShape().get(axis) != dataset.schema().shape().get(axis);
    }

    private static H5Exception mismatch(Dataset scale, Dataset dataset, int axis) {
        return new H5Exception("the dimension " + scale.path() + " has " + length(scale, 0) + " but axis " + axis
                + " of " + dataset.path() + " has " + length(dataset, axis));
    }

    private static String length(Dataset dataset, int axis) {
        return (grows(dataset, axis) ? "the growing length " : "the fixed length ")
                + dataset.schema().shape().get(axis);
    }
}
