// The translation of Prisacariu and Schneider (2007). A step matches `a & b`
// when it is exactly {a, b}. The state after a step carries marks: O_g says
// that every action of g was obliged, and F_g that some action of g was
// forbidden. No state has both O_a and F_a.
semantics cl2007 {
  steps exact plain
  uses marks

  operator oblige(K) {
    step g: <g>O_g and [g]K
    choice: both
    test B: B and K
  }

  operator permit(K) {
    step g: <g>!F_g and <g>K
    choice: both
    test B: B and K
  }

  O(α) := oblige(α, true)
  P(α) := permit(α, true)
  F(α) := !P(α)
}
