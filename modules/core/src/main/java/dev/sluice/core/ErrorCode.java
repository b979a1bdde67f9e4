package dev.sluice.core;

/** Why a call failed, as callers see it. */
public enum ErrorCode {
  BAD_PARAMS,
  NOT_FOUND,
  CONFLICT,
  TOO_LARGE,
  POLICY_DENIED,
  CONFIRMATION_REQUIRED,
  APPROVAL_REQUIRED,
  AUTH_DENIED,
  CAP_DENIED,
  RATE_LIMITED,
  QUERY_ERROR,
  CONNECTION_FAILED,
  HOST_KEY_UNTRUSTED,
  TIMEOUT,
  CANCELLED,
  /** A write may have happened. It is never retried. */
  OUTCOME_UNKNOWN,
  INTERNAL
}
