package org.h5collective.rank;

/** What a rank does with a file. Returning commits; throwing fails the file for all ranks. */
@FunctionalInterface
public interface FileCode {
    void run(SharedFile file) throws Exception;
}
