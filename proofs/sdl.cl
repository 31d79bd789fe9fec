// Standard deontic logic (the modal logic KD), written as a user's semantics.
// Select it with `semantics "sdl.cl"`, or import this file and write sdl.O(a).
//
// Its propositions are steps: !g is "not", g & h is "and" for different actions,
// and both g | h and g + h are "or". The ideal worlds of a state are its
// successors with ok. KD needs at least one, so a state that has none is its
// own ideal world.
semantics sdl {
  steps contain
  uses ok

  // The action is done in some ideal world.
  operator ideally(K) {
    step g: <g>(ok and K) or !<any>ok and done(g) and K
    choice: either
    test B: B and K
  }

  P(α) := ideally(α, true)
  F(α) := !P(α)
  O(α) := P(α) and [!α]!ok
}

// These show that it is KD: the axioms, necessitation, and the usual definitions of P and F.
theorem axiom_k(g: Step, h: Step): O(!g | h) => (O(g) => O(h))
theorem axiom_d(g: Step): O(g) => !O(!g)
theorem tautologies_are_obliged(g: Step): O(g | !g)
theorem permission_is_dual(g: Step): P(g) <=> !O(!g)
theorem prohibition_is_dual(g: Step): F(g) <=> O(!g)
theorem choice_is_disjunction(g: Step, h: Step): O(g + h) <=> O(g | h)

// What is obliged need not be so.
refute axiom_t(g: Step): O(g) => done(g)
