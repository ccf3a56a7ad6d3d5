package io.hyperslab.tests.comm;

import io.hyperslab.comm.Communicator;

/** One-sided access, on whatever routes the ranks have to each other. */
record WindowContract(Communicator world) {
  void run() throws Exception {
    WindowRuleChecks.cornerCases(world);
    WindowRuleChecks.nothingHappensBeyondAWall(world);
    WindowRuleChecks.accessOutsideCorruptsNothing(world);
    WindowRuleChecks.misuseIsRefusedAndHarmless(world);
    WindowRuleChecks.windowOnPartOfTheJob(world);
    WindowModelChecks.smallOperations(world);
    WindowModelChecks.largeOperations(world);
    WindowPeerChecks.directMemoryIsThePeers(world);
    WindowPeerChecks.startedTransfers(world);
    WindowPeerChecks.postsPairWithStarts(world);
    WindowPeerChecks.misusedPostsAreRefused(world);
    WindowLockChecks.exclusiveLocksExclude(world);
    WindowLockChecks.flushedPutsAreSeenUnderSharedLocks(world);
    WindowLockChecks.updatesAreAtomic(world);
    WindowLockChecks.progressWhileTheTargetComputes(world);
  }
}
