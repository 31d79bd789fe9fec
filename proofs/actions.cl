// The algebra of actions. Two actions have the same runs if [α]C and [β]C agree
// for every C, and that is how an equation is stated here. wider.cl takes each law to the next wider kind.

action a, b

define same(α: Action, β: Action, C: Formula) := [α]C <=> [β]C

// ---- Choice and sequence: an idempotent semiring, with false? for 0 and true? for 1

theorem choice_commutes(α: Action, β: Action, C: Formula): same(α + β, β + α, C)
theorem choice_associates(α: Action, β: Action, γ: Action, C: Formula): same(α + β + γ, α + (β + γ), C)
theorem choice_is_idempotent(α: Action, C: Formula): same(α + α, α, C)
theorem choice_unit(α: Action, C: Formula): same(α + (false)?, α, C)
theorem sequence_associates(α: Action, β: Action, γ: Action, C: Formula): same(α . β . γ, α . (β . γ), C)
theorem sequence_unit(α: Action, C: Formula): same((true)? . α . (true)?, α, C)
theorem sequence_zero(α: Action, C: Formula): same(α . (false)?, (false)?, C)
theorem distributes_left(α: Action, β: Action, γ: Action, C: Formula): same(α . (β + γ), α . β + α . γ, C)
theorem distributes_right(α: Action, β: Action, γ: Action, C: Formula): same((α + β) . γ, α . γ + β . γ, C)
refute sequence_commutes(g: Step, h: Step, C: Formula): same(g . h, h . g, C)

// The same runs need not give the same norm. On the left one first step must keep both branches open.
theorem late_choice_is_stronger(α: Action, β: Action, γ: Action): P(α . (β + γ)) => P(α . β + α . γ)
refute early_choice_is_weaker(g: Step, h: Step, k: Step): P(g . h + g . k) => P(g . (h + k))

// The empty step is a step, and so is no unit.
refute empty_step_is_a_unit(g: Step, C: Formula): same({} . g, g, C)

// ---- Repetition: a Kleene algebra

theorem star_unfolds(α: Action, C: Formula): same(α*, (true)? + α . α*, C)
theorem star_twice(α: Action, C: Formula): same(α* . α*, α*, C)
theorem star_of_star(α: Action, C: Formula): same((α*)*, α*, C)
theorem denesting(α: Action, β: Action, C: Formula): same((α + β)*, α* . (β . α*)*, C)
theorem sliding(α: Action, β: Action, C: Formula): same((α . β)* . α, α . (β . α)*, C)
theorem star_induction(α: Action, C: Formula): C and [α*](C => [α]C) => [α*]C
refute star_distributes(g: Step, h: Step, C: Formula): same((g + h)*, g* + h*, C)

// ---- Tests

theorem test_is_implication(B: Formula, C: Formula): [B?]C <=> (B => C)
theorem tests_in_turn(A: Formula, B: Formula, C: Formula): same(A? . B?, (A and B)?, C)
theorem choice_of_tests(A: Formula, B: Formula, C: Formula): same(A? + B?, (A or B)?, C)

// ---- At the same time

theorem together_commutes(α: Sequence, β: Sequence, C: Formula): same(α & β, β & α, C)
theorem together_associates(α: Sequence, β: Sequence, γ: Sequence, C: Formula): same(α & β & γ, α & (β & γ), C)
theorem together_distributes(α: Action, β: Action, γ: Action, C: Formula): same((α + β) & γ, α & γ + β & γ, C)

// Steps are paired from the left.
theorem synchrony(g: Step, h: Step, α: Sequence, β: Sequence, C: Formula): same((g . α) & (h . β), (g & h) . (α & β), C)
theorem longer_side_goes_on(g: Step, h: Step, α: Sequence, C: Formula): same((g . α) & h, (g & h) . α, C)

// Counts add up, and a step may hold more than is asked of it.
refute together_is_idempotent: [a & a]false => [a]false
theorem together_is_narrower(g: Step, h: Step, C: Formula): [g]C => [g & h]C
refute together_is_narrower_on_sequences(α: Sequence, β: Sequence, C: Formula): [α]C => [α & β]C
theorem exact_is_narrower(C: Formula): [a & b]C => [{a, b}]C
refute exact_is_the_same(C: Formula): [{a, b}]C => [a & b]C

// ---- Leaving an action

theorem step_or_not(g: Step, C: Formula): same(g + !g, any, C)
theorem leaving_twice(g: Step, C: Formula): same(!!g, g, C)
theorem leaving_a_choice(g: Step, h: Step, C: Formula): same(!(g + h), !g & !h, C)
theorem leaving_in_turn(α: Sequence, β: Action, C: Formula): same(!(α . β), !α + α . !β, C)
refute leaving_in_turn_on_choices(α: Action, β: Action, C: Formula): same(!(α . β), !α + α . !β, C)

// A run that has finished one branch cannot leave any more.
theorem finished_is_final(g: Step, h: Step, C: Formula): same(!(g + g . h), !g, C)

// ---- Boxes

theorem box_is_normal(α: Action, C: Formula, D: Formula): [α](C => D) and [α]C => [α]D
theorem always_covers_every_action(α: Action, C: Formula): always C => [α]C
theorem a_sequence_takes_a_step(α: Sequence, C: Formula): next always C => [α]C
refute an_action_takes_a_step(α: Action, C: Formula): next always C => [α]C

// A step may be impossible, and may have several outcomes.
refute steps_are_possible(g: Step, C: Formula): [g]C => <g>C
refute steps_are_deterministic(g: Step, C: Formula): <g>C => [g]C
