package dev.sluice.core.plan;

/**
 * The JSON view of a field that only records who saved an item. A fingerprint leaves it out, so
 * that one change has one confirmation text, whoever asks.
 */
public interface Authorship {}
