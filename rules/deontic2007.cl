// The rules of O, P and F in the semantics `cl2007`. A rule has the name of its
// counterpart in `standard`, so that a script says the same in both.

semantics cl2007

// Obligation.

taclet obliged_step(g: Step) "The step is open, and marked as obliged." {
  find O(g)
  replacewith <g>O_g
}

taclet obliged_step_left(g: Step) "Assume what it comes to." {
  find O(g) |-
  replacewith <g>O_g |-
  sets split
}

taclet obliged_step_right(g: Step) "Prove what it comes to." {
  find |- O(g)
  replacewith |- <g>O_g
  sets split
}

taclet obliged_sequence(α: Action, g: Step) "The first step, and after it the rest." {
  find O(g . α)
  replacewith O(g) and [g]O(α)
}

taclet obliged_sequence_left(α: Action, g: Step) "Assume both parts." {
  find O(g . α) |-
  replacewith O(g), [g]O(α) |-
  sets split
}

taclet obliged_sequence_right(α: Action, g: Step) "Prove each part." {
  find |- O(g . α)
  case first: replacewith |- O(g)
  case rest: replacewith |- [g]O(α)
  sets split
}

taclet obliged_choice(α, β: Action) "Each branch is obliged." {
  find O(α + β)
  replacewith O(α) and O(β)
}

taclet obliged_choice_left(α, β: Action) "Assume both parts." {
  find O(α + β) |-
  replacewith O(α), O(β) |-
  sets split
}

taclet obliged_choice_right(α, β: Action) "Prove each part." {
  find |- O(α + β)
  case left: replacewith |- O(α)
  case right: replacewith |- O(β)
  sets split
}

taclet obliged_test(α: Action, B: Formula) "The test holds, and the rest is obliged." {
  find O(B? . α)
  replacewith B and O(α)
}

taclet obliged_test_left(α: Action, B: Formula) "Assume both parts." {
  find O(B? . α) |-
  replacewith B, O(α) |-
  sets split
}

taclet obliged_test_right(α: Action, B: Formula) "Prove each part." {
  find |- O(B? . α)
  case test: replacewith |- B
  case rest: replacewith |- O(α)
  sets split
}

taclet obliged(α: Action) "Each way is open, and marked as obliged." {
  find O(α)
  replacewith oblige(α, true)
}

taclet obliged_left(α: Action) "Assume what it comes to." {
  find O(α) |-
  replacewith oblige(α, true) |-
  sets split
}

taclet obliged_right(α: Action) "Prove what it comes to." {
  find |- O(α)
  replacewith |- oblige(α, true)
  sets split
}

// Permission.

taclet permitted_step(g: Step) "The step is open, and not marked as forbidden." {
  find P(g)
  replacewith <g>!F_g
}

taclet permitted_step_left(g: Step) "Assume what it comes to." {
  find P(g) |-
  replacewith <g>!F_g |-
  sets split
}

taclet permitted_step_right(g: Step) "Prove what it comes to." {
  find |- P(g)
  replacewith |- <g>!F_g
  sets split
}

taclet permitted_sequence(α: Action, g: Step) "The first step, and after some such step the rest." {
  find P(g . α)
  replacewith P(g) and <g>P(α)
}

taclet permitted_sequence_left(α: Action, g: Step) "Assume both parts." {
  find P(g . α) |-
  replacewith P(g), <g>P(α) |-
  sets split
}

taclet permitted_sequence_right(α: Action, g: Step) "Prove each part." {
  find |- P(g . α)
  case first: replacewith |- P(g)
  case rest: replacewith |- <g>P(α)
  sets split
}

taclet permitted_choice(α, β: Action) "Free choice: each branch is permitted." {
  find P(α + β)
  replacewith P(α) and P(β)
}

taclet permitted_choice_left(α, β: Action) "Assume both parts." {
  find P(α + β) |-
  replacewith P(α), P(β) |-
  sets split
}

taclet permitted_choice_right(α, β: Action) "Prove each part." {
  find |- P(α + β)
  case left: replacewith |- P(α)
  case right: replacewith |- P(β)
  sets split
}

taclet permitted_test(α: Action, B: Formula) "The test holds, and the rest is permitted." {
  find P(B? . α)
  replacewith B and P(α)
}

taclet permitted_test_left(α: Action, B: Formula) "Assume both parts." {
  find P(B? . α) |-
  replacewith B, P(α) |-
  sets split
}

taclet permitted_test_right(α: Action, B: Formula) "Prove each part." {
  find |- P(B? . α)
  case test: replacewith |- B
  case rest: replacewith |- P(α)
  sets split
}

taclet permitted(α: Action) "Each way is open, and not marked as forbidden." {
  find P(α)
  replacewith permit(α, true)
}

taclet permitted_left(α: Action) "Assume what it comes to." {
  find P(α) |-
  replacewith permit(α, true) |-
  sets split
}

taclet permitted_right(α: Action) "Prove what it comes to." {
  find |- P(α)
  replacewith |- permit(α, true)
  sets split
}

// Prohibition.

taclet forbidden(α: Action) "Not permitted." {
  find F(α)
  replacewith !P(α)
}

taclet forbidden_left(α: Action) "Refute the permission." {
  find F(α) |-
  replacewith |- P(α)
  sets split
}

taclet forbidden_right(α: Action) "Assume the permission." {
  find |- F(α)
  replacewith P(α) |-
  sets split
}

// Reparations and deadlines.

taclet obliged_else(α: Action, A: Formula) "The duty, and the reparation after leaving it." {
  find O(α) else A
  replacewith O(α) and [!α]A
  sets unfold
}

taclet obliged_else_left(α: Action, A: Formula) "Assume both parts." {
  find O(α) else A |-
  replacewith O(α), [!α]A |-
  sets split
}

taclet obliged_else_right(α: Action, A: Formula) "Prove each part." {
  find |- O(α) else A
  case duty: replacewith |- O(α)
  case reparation: replacewith |- [!α]A
  sets split
}

taclet forbidden_else(α: Action, A: Formula) "The prohibition, and the reparation after the act." {
  find F(α) else A
  replacewith F(α) and [α]A
  sets unfold
}

taclet forbidden_else_left(α: Action, A: Formula) "Assume both parts." {
  find F(α) else A |-
  replacewith F(α), [α]A |-
  sets split
}

taclet forbidden_else_right(α: Action, A: Formula) "Prove each part." {
  find |- F(α) else A
  case duty: replacewith |- F(α)
  case reparation: replacewith |- [α]A
  sets split
}

taclet within_one(g: Step, A: Formula) "The last step of a deadline." {
  find O(g) within 1 step else A
  replacewith O(g) else A
  sets unfold
}

taclet within_one_left(g: Step, A: Formula) "Assume what it comes to." {
  find O(g) within 1 step else A |-
  replacewith O(g) else A |-
  sets split
}

taclet within_one_right(g: Step, A: Formula) "Prove what it comes to." {
  find |- O(g) within 1 step else A
  replacewith |- O(g) else A
  sets split
}

// The algebra of actions beneath a norm.

taclet obliged_commutes(α, β: Action) "The order of choices does not matter." {
  find O(α + β)
  replacewith O(β + α)
}

taclet obliged_associates(α, β, γ: Action) "The grouping of a sequence does not matter." {
  find O(α . β . γ)
  replacewith O(α . (β . γ))
}

taclet permitted_commutes(α, β: Action) "The order of choices does not matter." {
  find P(α + β)
  replacewith P(β + α)
}

taclet permitted_associates(α, β, γ: Action) "The grouping of a sequence does not matter." {
  find P(α . β . γ)
  replacewith P(α . (β . γ))
}

taclet forbidden_commutes(α, β: Action) "The order of choices does not matter." {
  find F(α + β)
  replacewith F(β + α)
}

taclet forbidden_associates(α, β, γ: Action) "The grouping of a sequence does not matter." {
  find F(α . β . γ)
  replacewith F(α . (β . γ))
}

// Laws.

taclet obliged_permitted(α: Action) "What is obliged is permitted." {
  find |- P(α)
  replacewith |- O(α)
}

taclet duality(α: Action) "An action is permitted exactly if it is not forbidden." {
  find P(α)
  replacewith !F(α)
}
