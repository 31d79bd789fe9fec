// The norms of a user's semantics are taken apart by their definitions.
semantics "lax.cl"

action a, b

theorem weak_choice: O(a) => P(a + b)
proof
  intro duty
  split duty
  split duty as may, must
  split may
  repeat split goal
  close
qed
