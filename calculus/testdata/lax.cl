// A semantics in which one permitted branch permits a choice.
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
