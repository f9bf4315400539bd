package org.h5collective.rank;

/** What each rank of a job does. */
@FunctionalInterface
public interface RankCode {
    void run(Rank rank) throws Exception;
}
