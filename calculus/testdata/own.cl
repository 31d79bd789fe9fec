// The norms of a user's semantics are taken apart by their definitions.
semantics lax

semantics lax {
  steps contain
  uses ok

  operator can(K) {
    step g: <g>(ok and K)
    choice: either
    test B: B and K
  }

  P(α) := can(α, true)
  F(α) := !P(α)
  O(α) := P(α) and [!α]!ok
}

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
