// Each script proves its theorem.

action a, b, pay(amount: Int)
fact p, q
const n: Int
var x: Int
assume positive: n > 0

theorem beneath_fixpoints:
  always (p <=> q) => (nu Z. p and [a]Z and mu Y. p or <b>Y and Z) => (nu Z. q and [a]Z and mu Y. q or <b>Y and Z)
proof
  intro e, h
  rewrite e at h
  close
qed

theorem in_this_state: (p <=> q) => p and [a]p => q and [a]p
proof
  intro e, h
  rewrite e at h
  close
qed

theorem by_pattern: [a](p and q) and <b>(p and q) => [a](q and p) and <b>(p and q)
proof
  intro h
  rewrite and_commutes at [a](p and _)
  close
qed

theorem backwards: [a][b]p => [a . b]p
proof
  rewrite box_sequence backwards
  simp implies_same
qed

theorem quantifiers: (forall y: Int. y > n => [a](y > 0 and true)) => exists z: Int. [a]!!(z > 0)
proof
  intro h
  simp
  instantiate n + 1 at h as i
  instantiate n + 1 at goal
  apply i
  smt
qed

theorem witnesses: (exists y: Int. y > n and [pay(y)]p) => exists z: Int. z > 0 and [pay(z)]p
proof
  intro h
  intro k at h
  instantiate k
  use positive
  prop
  smt
qed

theorem carried: x > 5 => [a](old(x) > 4)
proof
  intro h
  carry h
  modal
  smt
qed

theorem beneath_an_operator(α: Action, A: Formula): offer(α, [a + b]A) => offer(α, [b + a]A)
proof
  intro h
  rewrite choice_commutes at h
  close
qed

// The hypothesis is used with another K than the claim's.
theorem generalised(α: Sequence, K: Formula): permit(α, K) <=> !forbid(α, !K)
proof
  induction α
  case step auto
  case sequence {
    unfold permit(_ . _, _)
    unfold forbid(_ . _, _)
    use ih with K := p
    rewrite ih at permit(β, _)
    hide ih
    auto
  }
qed

theorem every_form(α: Action): P(α) => permit(α, true)
proof
  induction α
  all unfold P(_) then simp
qed

theorem weak_until: always p => p unless q
proof
  intro h
  invariant true
  all auto
qed

theorem least_on_the_left: always !p and eventually p => false
proof
  intro h
  split h as never, sometime
  invariant always !p at sometime
  all auto
qed

theorem forwards: O(a) => P(a) or q
proof
  intro duty
  apply later at duty
  simp
qed

taclet known(A: Formula) {
  assumes A |-
  find A
  replacewith true
}

theorem not_by_itself: p => q or p and p
proof
  intro h
  rewrite known
  rewrite and_same
  split
  close
qed

theorem later(α: Action): O(α) => P(α)

taclet excluded_middle(A: Formula) {
  case holds: add A |-
  case fails: add |- A
}

tactic twice(t) := t then t
tactic decide_on(A, name) := apply excluded_middle with A := A as name, name

theorem combinators: p => q => p and (q or [a]p)
proof
  twice intro
  decide_on [a]p, either
  all repeat { close orelse split }
qed
