semantics mine {
  O(α) := P(α)                   // error: has not defined P
}
