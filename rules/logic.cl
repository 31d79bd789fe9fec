// The rules of the connectives.
//
// `split` draws on the set of that name, `unfold` likewise, and `simp` on its own
// set, which holds no rule that branches. The set `logic` has those that do.

tactic prop := simp logic

taclet true_left "Drop an assumption that says nothing." {
  find true |-
  replacewith |-
  sets split, simp
}

taclet false_right "Drop a conclusion that cannot hold." {
  find |- false
  replacewith |-
  sets split, simp
}

taclet not_left(A: Formula) "Move a negation to the right." {
  find !A |-
  replacewith |- A
  sets split, simp
}

taclet not_right(A: Formula) "Move a negation to the left." {
  find |- !A
  replacewith A |-
  sets split, simp
}

taclet and_left(A, B: Formula) "Assume both conjuncts." {
  find A and B |-
  replacewith A, B |-
  sets split, simp
}

taclet and_right(A, B: Formula) "Prove each conjunct." {
  find |- A and B
  case left: replacewith |- A
  case right: replacewith |- B
  sets split, logic
}

taclet or_left(A, B: Formula) "Take each disjunct as a case." {
  find A or B |-
  case left: replacewith A |-
  case right: replacewith B |-
  sets split, logic
}

taclet or_right(A, B: Formula) "Prove either disjunct." {
  find |- A or B
  replacewith |- A, B
  sets split, simp
}

taclet modus_ponens(A, B: Formula) "Drop a premise that is assumed." {
  assumes A |-
  find A => B |-
  replacewith B |-
  sets simp
}

taclet implies_left(A, B: Formula) "Prove the premise, and assume the conclusion." {
  find A => B |-
  case premise: replacewith |- A
  case conclusion: replacewith B |-
  sets split, logic
}

taclet implies_right(A, B: Formula) "Assume the premise." {
  find |- A => B
  replacewith A |- B
  sets split, simp
}

taclet iff_left(A, B: Formula) "Both sides hold, or neither does." {
  find A <=> B |-
  case both: replacewith A, B |-
  case neither: replacewith |- A, B
  sets split, logic
}

taclet iff_right(A, B: Formula) "Prove each direction." {
  find |- A <=> B
  case forth: replacewith A |- B
  case back: replacewith B |- A
  sets split, logic
}

// Units and repeats.

taclet not_true { find !true replacewith false sets simp }
taclet not_false { find !false replacewith true sets simp }
taclet not_not(A: Formula) { find !!A replacewith A sets simp }
taclet and_true(A: Formula) { find A and true replacewith A sets simp }
taclet true_and(A: Formula) { find true and A replacewith A sets simp }
taclet and_false(A: Formula) { find A and false replacewith false sets simp }
taclet false_and(A: Formula) { find false and A replacewith false sets simp }
taclet and_same(A: Formula) { find A and A replacewith A sets simp }
taclet or_true(A: Formula) { find A or true replacewith true sets simp }
taclet true_or(A: Formula) { find true or A replacewith true sets simp }
taclet or_false(A: Formula) { find A or false replacewith A sets simp }
taclet false_or(A: Formula) { find false or A replacewith A sets simp }
taclet or_same(A: Formula) { find A or A replacewith A sets simp }
taclet implies_true(A: Formula) { find A => true replacewith true sets simp }
taclet true_implies(A: Formula) { find true => A replacewith A sets simp }
taclet implies_false(A: Formula) { find A => false replacewith !A sets simp }
taclet false_implies(A: Formula) { find false => A replacewith true sets simp }
taclet implies_same(A: Formula) { find A => A replacewith true sets simp }
taclet iff_same(A: Formula) { find A <=> A replacewith true sets simp }

// Equivalences for `rewrite`.

taclet implies(A, B: Formula) "An implication as a disjunction." {
  find A => B
  replacewith !A or B
  sets unfold
}

taclet iff(A, B: Formula) "An equivalence as two implications." {
  find A <=> B
  replacewith (A => B) and (B => A)
  sets unfold
}

taclet not_and(A, B: Formula) "De Morgan." {
  find !(A and B)
  replacewith !A or !B
}

taclet not_or(A, B: Formula) "De Morgan." {
  find !(A or B)
  replacewith !A and !B
}

taclet not_implies(A, B: Formula) "An implication fails in one way." {
  find !(A => B)
  replacewith A and !B
}

taclet and_commutes(A, B: Formula) "The order of conjuncts does not matter." {
  find A and B
  replacewith B and A
}

taclet or_commutes(A, B: Formula) "The order of disjuncts does not matter." {
  find A or B
  replacewith B or A
}
