package io.hbaseconnect.source.state;

/**
 * How much of the state is handled at once. What is sent must not depend on these numbers.
 *
 * @param batchEntries in one cell of the journal
 * @param packEntries in one pack
 * @param slicePacks rows of packs in one slice
 * @param sliceSingles rows of singles in one slice
 * @param stepKeys that one step of a sweep compares
 * @param stepDifferences after which such a step ends
 */
public record StateLimits(
    int batchEntries,
    int packEntries,
    int slicePacks,
    int sliceSingles,
    int stepKeys,
    int stepDifferences) {
  public static final StateLimits DEFAULT = new StateLimits(512, 512, 40, 2000, 25_000, 2000);
}
