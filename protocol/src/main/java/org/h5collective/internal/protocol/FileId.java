package org.h5collective.internal.protocol;

/** The n-th file that the ranks open in one run of a job. */
public record FileId(int run, int ordinal) {}
