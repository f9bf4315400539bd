package org.h5collective.internal.coordinator;

import java.util.concurrent.Executor;
import org.h5collective.internal.aggregator.NodeFiles;
import org.h5collective.internal.format.io.Disk;
import org.h5collective.internal.protocol.Post;
import org.h5collective.internal.protocol.Settings;
import org.h5collective.internal.protocol.Topology;

/**
 * What the sessions of all files share.
 *
 * @param files those of the coordinator's own node
 * @param blocking runs file I/O, so that the coordinator never waits for it
 */
public record Services(
        Topology topology,
        Settings settings,
        Post post,
        Disk disk,
        NodeFiles files,
        Executor blocking,
        Monitor monitor) {}
