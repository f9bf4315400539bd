package org.h5collective.model;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A failure that the user can act on. The message names the cause and, where there is one, the remedy. */
public class H5Exception extends RuntimeException {
    public H5Exception(String message) {
        super(message);
    }

    public H5Exception(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** The same failure with its place, such as a rank and a dataset, put in front. */
    public static H5Exception at(String place, Throwable cause) {
        return new H5Exception(place + ": " + describe(cause), cause);
    }

    /** The same failure with a file's name in front, unless it starts with that already. */
    public static H5Exception in(Path file, Throwable cause) {
        return describe(cause).startsWith(file + ":")
                ? new H5Exception(describe(cause), cause)
                : at(file.toString(), cause);
    }

    /** One line about any failure, without wrappers and with Java's terse file errors spelled out. */
    public static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null
                && (failure instanceof UncheckedIOException
                        || failure instanceof CompletionException
                        || failure instanceof ExecutionException)) {
            return describe(cause);
        }
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + ": no such file or folder";
        }
        if (failure instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        }
        String message = failure.getMessage();
        return message != null && (failure instanceof H5Exception || failure instanceof IOException)
                ? message
                : failure.toString();
    }
}
