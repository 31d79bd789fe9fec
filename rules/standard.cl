// The default semantics. A step matches `a & b` when it contains both, and the
// fact `ok` says that the step into this state broke no norm.
//
// Each operator takes an action and K, what must hold afterwards. For α . β it
// nests: offer(α . β, K) is offer(α, offer(β, K)).
semantics standard {
  steps contain
  uses ok

  // Each way of doing the action is open.
  operator offer(K) {
    step g: <g>ok and [g]K
    choice: both
    test B: B => K
  }

  // Each way can be done without a violation.
  operator permit(K) {
    step g: <g>(ok and K)
    choice: both
    test B: B => K
  }

  // No way can be done without a violation.
  operator forbid(K) {
    step g: [g](ok => K)
    choice: both
    test B: B => K
  }

  O(α) := offer(α, true) and [!α]!ok
  P(α) := permit(α, true)
  F(α) := forbid(α, false)
}
