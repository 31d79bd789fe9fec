// The rules of O, P and F in the semantics `standard`.
//
// `split` takes the first rule that fits, so those for a form of action stand
// before those for every action.

// Obligation.

taclet obliged_step(g: Step) "The step is open, and every other is a violation." {
  find O(g)
  replacewith <g>ok and [!g]!ok
}

taclet obliged_step_left(g: Step) "Assume both parts." {
  find O(g) |-
  replacewith <g>ok, [!g]!ok |-
  sets split
}

taclet obliged_step_right(g: Step) "Prove each part." {
  find |- O(g)
  case offered: replacewith |- <g>ok
  case enforced: replacewith |- [!g]!ok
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

taclet obliged(α: Action) "Each way is open, and leaving the action is a violation." {
  find O(α)
  replacewith offer(α, true) and [!α]!ok
}

taclet obliged_left(α: Action) "Assume both parts." {
  find O(α) |-
  replacewith offer(α, true), [!α]!ok |-
  sets split
}

taclet obliged_right(α: Action) "Prove each part." {
  find |- O(α)
  case offered: replacewith |- offer(α, true)
  case enforced: replacewith |- [!α]!ok
  sets split
}

// Permission.

taclet permitted_step(g: Step) "The step can be taken without a violation." {
  find P(g)
  replacewith <g>ok
}

taclet permitted_step_left(g: Step) "Assume what it comes to." {
  find P(g) |-
  replacewith <g>ok |-
  sets split
}

taclet permitted_step_right(g: Step) "Prove what it comes to." {
  find |- P(g)
  replacewith |- <g>ok
  sets split
}

taclet permitted_sequence(α: Action, g: Step) "The first step can be taken, with the rest permitted." {
  find P(g . α)
  replacewith <g>(ok and P(α))
}

taclet permitted_sequence_left(α: Action, g: Step) "Assume what it comes to." {
  find P(g . α) |-
  replacewith <g>(ok and P(α)) |-
  sets split
}

taclet permitted_sequence_right(α: Action, g: Step) "Prove what it comes to." {
  find |- P(g . α)
  replacewith |- <g>(ok and P(α))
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

taclet permitted_test(α: Action, B: Formula) "Permitted where the test holds." {
  find P(B? . α)
  replacewith B => P(α)
}

taclet permitted_test_left(α: Action, B: Formula) "Prove the condition, and assume the rest." {
  find P(B? . α) |-
  case premise: replacewith |- B
  case conclusion: replacewith P(α) |-
  sets split
}

taclet permitted_test_right(α: Action, B: Formula) "Assume the condition, and prove the rest." {
  find |- P(B? . α)
  replacewith B |- P(α)
  sets split
}

taclet permitted(α: Action) "Each way can be done without a violation." {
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

taclet forbidden_step(g: Step) "The step is a violation." {
  find F(g)
  replacewith [g]!ok
}

taclet forbidden_step_left(g: Step) "Assume what it comes to." {
  find F(g) |-
  replacewith [g]!ok |-
  sets split
}

taclet forbidden_step_right(g: Step) "Prove what it comes to." {
  find |- F(g)
  replacewith |- [g]!ok
  sets split
}

taclet forbidden_sequence(α: Action, g: Step) "After a first step that is no violation, the rest is forbidden." {
  find F(g . α)
  replacewith [g](ok => F(α))
}

taclet forbidden_sequence_left(α: Action, g: Step) "Assume what it comes to." {
  find F(g . α) |-
  replacewith [g](ok => F(α)) |-
  sets split
}

taclet forbidden_sequence_right(α: Action, g: Step) "Prove what it comes to." {
  find |- F(g . α)
  replacewith |- [g](ok => F(α))
  sets split
}

taclet forbidden_choice(α, β: Action) "Each branch is forbidden." {
  find F(α + β)
  replacewith F(α) and F(β)
}

taclet forbidden_choice_left(α, β: Action) "Assume both parts." {
  find F(α + β) |-
  replacewith F(α), F(β) |-
  sets split
}

taclet forbidden_choice_right(α, β: Action) "Prove each part." {
  find |- F(α + β)
  case left: replacewith |- F(α)
  case right: replacewith |- F(β)
  sets split
}

taclet forbidden_test(α: Action, B: Formula) "Forbidden where the test holds." {
  find F(B? . α)
  replacewith B => F(α)
}

taclet forbidden_test_left(α: Action, B: Formula) "Prove the condition, and assume the rest." {
  find F(B? . α) |-
  case premise: replacewith |- B
  case conclusion: replacewith F(α) |-
  sets split
}

taclet forbidden_test_right(α: Action, B: Formula) "Assume the condition, and prove the rest." {
  find |- F(B? . α)
  replacewith B |- F(α)
  sets split
}

taclet forbidden(α: Action) "No way can be done without a violation." {
  find F(α)
  replacewith forbid(α, false)
}

taclet forbidden_left(α: Action) "Assume what it comes to." {
  find F(α) |-
  replacewith forbid(α, false) |-
  sets split
}

taclet forbidden_right(α: Action) "Prove what it comes to." {
  find |- F(α)
  replacewith |- forbid(α, false)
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

taclet obliged_eventually(g: Step) "Compliance can go on, and it cannot put the step off for ever." {
  find O(g) eventually
  replacewith <any>ok and [!g](ok => O(g) eventually)
  sets unfold
}

taclet obliged_eventually_left(g: Step) "Assume both parts." {
  find O(g) eventually |-
  replacewith <any>ok, [!g](ok => O(g) eventually) |-
  sets split
}

taclet obliged_eventually_right(g: Step) "Prove each part." {
  find |- O(g) eventually
  case alive: replacewith |- <any>ok
  case later: replacewith |- [!g](ok => O(g) eventually)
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

taclet duality(σ: Sequence) "A sequence is permitted exactly if it is not forbidden." {
  find P(σ)
  replacewith !F(σ)
}
