// Operators that the prover has never met, one of them with a choice of either branch.
semantics lenient {
  steps contain
  uses ok

  operator can(K) {
    step g: <g>(ok and K)
    choice: either
    test B: B and K
  }

  operator cannot(K) {
    step g: [g](ok => K)
    choice: both
    test B: B => K
  }

  O(α) := can(α, true) and [!α]!ok
  P(α) := can(α, true)
  F(α) := cannot(α, false)
}

theorem duality(α: Action): P(α) <=> !F(α)
theorem nested_duality(α: Action, β: Action): P(α . β . α) <=> !F(α . β . α)
theorem weak_choice(α: Action, β: Action): P(α) => P(α + β)
refute free_choice(α: Action, β: Action): P(α + β) => P(α)
theorem possible(α: Action): P(α) => <α>true
theorem weaker_than_standard(α: Sequence): standard.P(α) => P(α)
refute weaker_with_tests(α: Action): standard.P(α) => P(α)
