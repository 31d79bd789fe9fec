// The shipped rules in the semantics whose steps match exactly.
semantics cl2007

action a, b

theorem duality(α: Action): P(α) <=> !F(α)
proof
  unfold F(_)
  simp
qed

theorem rest: O(a & b . b . a) => [a & b][b]O(a)
proof
  rewrite obliged_associates
  intro duty
  split duty as first, rest
  modal
  split rest as second, third
  close
qed

theorem permitted: O(a + b) => P(b)
proof
  intro duty
  split duty
  apply obliged_permitted
  close
qed
