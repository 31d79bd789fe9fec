// The rules of [α] and <α>, and the algebra of actions. They hold in every semantics.
//
// A box or a diamond of a single step has no parts; `modal` takes that step.

taclet box_sequence(α, β: Action, A: Formula) "One action after the other." {
  find [α . β]A
  replacewith [α][β]A
  sets unfold, simp
}

taclet box_sequence_left(α, β: Action, A: Formula) "Assume what it comes to." {
  find [α . β]A |-
  replacewith [α][β]A |-
  sets split
}

taclet box_sequence_right(α, β: Action, A: Formula) "Prove what it comes to." {
  find |- [α . β]A
  replacewith |- [α][β]A
  sets split
}

taclet box_choice(α, β: Action, A: Formula) "After either choice." {
  find [α + β]A
  replacewith [α]A and [β]A
  sets unfold, simp
}

taclet box_choice_left(α, β: Action, A: Formula) "Assume both parts." {
  find [α + β]A |-
  replacewith [α]A, [β]A |-
  sets split
}

taclet box_choice_right(α, β: Action, A: Formula) "Prove each part." {
  find |- [α + β]A
  case left: replacewith |- [α]A
  case right: replacewith |- [β]A
  sets split
}

taclet box_test(A, B: Formula) "A test takes no step." {
  find [B?]A
  replacewith B => A
  sets unfold, simp
}

taclet box_test_left(A, B: Formula) "Prove the condition, and assume the rest." {
  find [B?]A |-
  case premise: replacewith |- B
  case conclusion: replacewith A |-
  sets split
}

taclet box_test_right(A, B: Formula) "Assume the condition, and prove the rest." {
  find |- [B?]A
  replacewith B |- A
  sets split
}

taclet box_star(α: Action, A: Formula) "After no round, and after one more." {
  find [α*]A
  replacewith A and [α][α*]A
  sets unfold
}

taclet box_star_left(α: Action, A: Formula) "Assume both parts." {
  find [α*]A |-
  replacewith A, [α][α*]A |-
  sets split
}

taclet box_star_right(α: Action, A: Formula) "Prove each part." {
  find |- [α*]A
  case now: replacewith |- A
  case later: replacewith |- [α][α*]A
  sets split
}

taclet diamond_sequence(α, β: Action, A: Formula) "One action after the other." {
  find <α . β>A
  replacewith <α><β>A
  sets unfold, simp
}

taclet diamond_sequence_left(α, β: Action, A: Formula) "Assume what it comes to." {
  find <α . β>A |-
  replacewith <α><β>A |-
  sets split
}

taclet diamond_sequence_right(α, β: Action, A: Formula) "Prove what it comes to." {
  find |- <α . β>A
  replacewith |- <α><β>A
  sets split
}

taclet diamond_choice(α, β: Action, A: Formula) "After one of the choices." {
  find <α + β>A
  replacewith <α>A or <β>A
  sets unfold, simp
}

taclet diamond_choice_left(α, β: Action, A: Formula) "Take each case." {
  find <α + β>A |-
  case left: replacewith <α>A |-
  case right: replacewith <β>A |-
  sets split
}

taclet diamond_choice_right(α, β: Action, A: Formula) "Prove either part." {
  find |- <α + β>A
  replacewith |- <α>A, <β>A
  sets split
}

taclet diamond_test(A, B: Formula) "A test takes no step." {
  find <B?>A
  replacewith B and A
  sets unfold, simp
}

taclet diamond_test_left(A, B: Formula) "Assume both parts." {
  find <B?>A |-
  replacewith B, A |-
  sets split
}

taclet diamond_test_right(A, B: Formula) "Prove each part." {
  find |- <B?>A
  case test: replacewith |- B
  case after: replacewith |- A
  sets split
}

taclet diamond_star(α: Action, A: Formula) "After no round, or after one more." {
  find <α*>A
  replacewith A or <α><α*>A
  sets unfold
}

taclet diamond_star_left(α: Action, A: Formula) "Take each case." {
  find <α*>A |-
  case now: replacewith A |-
  case later: replacewith <α><α*>A |-
  sets split
}

taclet diamond_star_right(α: Action, A: Formula) "Prove either part." {
  find |- <α*>A
  replacewith |- A, <α><α*>A
  sets split
}

// Boxes and diamonds with the connectives.

taclet box_true(α: Action) "Nothing is asked of the runs." {
  find [α]true
  replacewith true
  sets simp
}

taclet diamond_false(α: Action) "No run ends where false holds." {
  find <α>false
  replacewith false
  sets simp
}

taclet not_box(α: Action, A: Formula) "Some run fails." {
  find ![α]A
  replacewith <α>!A
}

taclet not_diamond(α: Action, A: Formula) "Every run fails." {
  find !<α>A
  replacewith [α]!A
}

taclet box_and(α: Action, A, B: Formula) "A box distributes over a conjunction." {
  find [α](A and B)
  replacewith [α]A and [α]B
}

taclet diamond_or(α: Action, A, B: Formula) "A diamond distributes over a disjunction." {
  find <α>(A or B)
  replacewith <α>A or <α>B
}

taclet box_step(g: Step, A: Formula) "A step is a condition on the state that it reaches." {
  find [g]A
  replacewith next (done(g) => A)
  sets unfold
}

taclet diamond_step(g: Step, A: Formula) "A step is a condition on the state that it reaches." {
  find <g>A
  replacewith <any>(done(g) and A)
}

// What a step has done.

taclet done_any "Every step matches any." {
  find done(any)
  replacewith true
  sets unfold, simp
}

taclet done_leave(g: Step) "A step leaves g by not matching it." {
  find done(!g)
  replacewith !done(g)
  sets unfold, simp
}

taclet done_either(g, h: Step) "A step matches one of the two." {
  find done(g | h)
  replacewith done(g) or done(h)
  sets unfold, simp
}

taclet done_where(g: Step, A: Formula) "A step matches, and the condition holds after it." {
  find done(g where (A))
  replacewith done(g) and A
  sets unfold, simp
}

// The algebra of actions. Two actions are equal when their boxes are, so each law
// is stated for a box. `rewrite diamond` brings it to a diamond.

taclet diamond(α: Action, A: Formula) "A diamond as a box." {
  find <α>A
  replacewith ![α]!A
  sets unfold
}

taclet choice_commutes(α, β: Action, A: Formula) "The order of choices does not matter." {
  find [α + β]A
  replacewith [β + α]A
}

taclet choice_associates(α, β, γ: Action, A: Formula) "The grouping of choices does not matter." {
  find [α + β + γ]A
  replacewith [α + (β + γ)]A
}

taclet choice_same(α: Action, A: Formula) "A choice between equals is none." {
  find [α + α]A
  replacewith [α]A
}

taclet choice_empty(α: Action, A: Formula) "The action without runs adds no choice." {
  find [α + false?]A
  replacewith [α]A
}

taclet sequence_associates(α, β, γ: Action, A: Formula) "The grouping of a sequence does not matter." {
  find [α . β . γ]A
  replacewith [α . (β . γ)]A
}

taclet sequence_unit(α: Action, A: Formula) "The test that always holds does nothing." {
  find [true? . α]A
  replacewith [α]A
}

taclet sequence_over_choice(α, β, γ: Action, A: Formula) "A choice that comes later can be made first." {
  find [α . (β + γ)]A
  replacewith [α . β + α . γ]A
}

taclet choice_then(α, β, γ: Action, A: Formula) "What follows a choice follows each branch." {
  find [(α + β) . γ]A
  replacewith [α . γ + β . γ]A
}

taclet tests_join(A, B, C: Formula) "Two tests in a row are one." {
  find [B? . C?]A
  replacewith [(B and C)?]A
}

taclet star_unfolds(α: Action, A: Formula) "No round, or one and then more." {
  find [α*]A
  replacewith [true? + α . α*]A
}

taclet star_star(α: Action, A: Formula) "Repeating a repetition adds nothing." {
  find [(α*)*]A
  replacewith [α*]A
}

taclet either_commutes(g, h: Step, A: Formula) "The order of alternatives does not matter." {
  find [g | h]A
  replacewith [h | g]A
}

taclet either_choice(g, h: Step, A: Formula) "Under a box, | and + agree." {
  find [g | h]A
  replacewith [g + h]A
}

taclet both_commutes(g, h: Step, A: Formula) "The order of simultaneous steps does not matter." {
  find [g & h]A
  replacewith [h & g]A
}

taclet both_associates(g, h, k: Step, A: Formula) "The grouping of simultaneous steps does not matter." {
  find [g & h & k]A
  replacewith [g & (h & k)]A
}

taclet both_over_choice(g, h, k: Step, A: Formula) "A step goes with each branch." {
  find [g & (h + k)]A
  replacewith [g & h + g & k]A
}

taclet both_over_sequence(g, h, k: Step, A: Formula) "Steps are paired from the left." {
  find [(g . h) & k]A
  replacewith [(g & k) . h]A
}

taclet leave_leave(g: Step, A: Formula) "The complement of a complement." {
  find [!!g]A
  replacewith [g]A
}

taclet leave_choice(g, h: Step, A: Formula) "A step leaves a choice by matching neither branch." {
  find [!(g + h)]A
  replacewith [!(g | h)]A
}

taclet leave_sequence(g: Step, σ: Sequence, A: Formula) "A run leaves at the first step, or after it." {
  find [!(g . σ)]A
  replacewith [!g + g . !σ]A
}
