package org.h5collective.internal.node;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.PostStop;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.h5collective.internal.protocol.ToAggregator;
import org.h5collective.internal.protocol.ToCoordinator;
import org.h5collective.internal.protocol.ToWorker;
import org.jspecify.annotations.Nullable;

/** The actors of one node, under one parent. If any of them stops before its time, so do all. */
record Actors(
        ActorRef<Actors.Stop> parent,
        @Nullable ActorRef<ToCoordinator> coordinator,
        List<ActorRef<ToWorker>> workers,
        List<ActorRef<ToAggregator>> aggregators) {
    private static final AtomicLong JOBS = new AtomicLong();
    private static final Props LIGHT = DispatcherSelector.fromConfig("h5collective.dispatchers.control");
    private static final Props PINNED = DispatcherSelector.fromConfig("h5collective.dispatchers.aggregator");

    /** Stops the actors; {@code crashed} names the one that has stopped by itself. */
    record Stop(@Nullable String crashed) {}

    /** @param crashed takes the reason when an actor stops */
    static Actors spawn(
            ActorSystem<?> system,
            @Nullable Behavior<ToCoordinator> coordinator,
            int firstRank,
            List<Behavior<ToWorker>> workers,
            int firstAggregator,
            List<Behavior<ToAggregator>> aggregators,
            Consumer<String> crashed,
            Runnable stopped) {
        CompletableFuture<Actors> started = new CompletableFuture<>();
        system.systemActorOf(
                Behaviors.<Stop>setup(context -> {
                    try {
                        started.complete(new Actors(
                                context.getSelf(),
                                coordinator == null ? null : child(context, coordinator, "coordinator", LIGHT),
                                IntStream.range(0, workers.size())
                                        .mapToObj(
                                                i -> child(context, workers.get(i), "worker-" + (firstRank + i), LIGHT))
                                        .toList(),
                                IntStream.range(0, aggregators.size())
                                        .mapToObj(i -> child(
                                                context,
                                                aggregators.get(i),
                                                "aggregator-" + (firstAggregator + i),
                                                PINNED))
                                        .toList()));
                    } catch (RuntimeException e) {
                        started.completeExceptionally(e);
                    }
                    return Behaviors.receive(Stop.class)
                            .onAnyMessage(stop -> {
                                if (stop.crashed != null) {
                                    crashed.accept("its " + stop.crashed + " has crashed");
                                }
                                return Behaviors.stopped();
                            })
                            .onSignal(PostStop.class, signal -> {
                                crashed.accept("it has been stopped");
                                stopped.run();
                                return Behaviors.same();
                            })
                            .build();
                }),
                "h5collective-" + JOBS.incrementAndGet(),
                Props.empty());
        return started.join();
    }

    private static <T> ActorRef<T> child(
            ActorContext<Stop> context, Behavior<T> behavior, String name, Props dispatcher) {
        ActorRef<T> child = context.spawn(behavior, name, dispatcher);
        context.watchWith(child, new Stop(name));
        return child;
    }
}
