// Laws of the norms in the semantics of 2007, in the order of norms.cl.
// Here a step under a norm is a multiset of actions, and is matched exactly.
semantics cl2007

action a, b

// ---- Between the norms

theorem obliged_is_permitted(α: Action): O(α) => P(α)
refute permitted_is_not_obliged(g: Step): P(g) => O(g)
theorem duality(α: Action): P(α) <=> !F(α)
theorem obliged_is_not_forbidden(α: Action): O(α) => !F(α)

// An obligation rules out no other step.
refute obligation_forbids_the_rest: O(a) => F(b)

// ---- Choice

theorem obliged_choice(α: Action, β: Action): O(α + β) <=> O(α) and O(β)
theorem permitted_choice(α: Action, β: Action): P(α + β) <=> P(α) and P(β)

// This is the cost of duality for every action: a forbidden choice may have a permitted branch.
theorem forbidden_choice(α: Action, β: Action): F(α + β) <=> F(α) or F(β)
refute forbidden_choice_forbids_each(g: Step, h: Step): F(g + h) => F(g)

// ---- Sequence

theorem obliged_in_turn(α: Action, β: Action): O(α . β) <=> O(α) and [α]O(β)
theorem permitted_start(α: Action, β: Action): P(α . β) => P(α)
theorem permitted_rest(α: Action, β: Action): P(α . β) => <α>P(β)
theorem permitted_in_turn(α: Action, β: Action): P(α) and [α]P(β) => P(α . β)
theorem forbidden_start(α: Action, β: Action): F(α) => F(α . β)

// ---- Tests

// A test under a norm is a demand, where in the default semantics it is a condition.
theorem obliged_test(B: Formula, α: Action): O(B? . α) <=> B and O(α)
theorem permitted_test(B: Formula, α: Action): P(B? . α) <=> B and P(α)
theorem forbidden_test(B: Formula, α: Action): F(B? . α) <=> (B => F(α))

// ---- At the same time

// The step {a, b} has nothing to do with the step {a}.
refute obliged_part: O(a & b) => O(a)
refute obliged_together: O(a) and O(b) => O(a & b)
refute permitted_part: P(a & b) => P(a)
refute forbidden_whole: F(a) => F(a & b)

// ---- Reparation

theorem duty_with_reparation(α: Action, C: Formula): O(α) else C <=> O(α) and [!α]C
theorem ban_with_reparation(α: Action, C: Formula): F(α) else C <=> F(α) and [α]C
theorem reparations_add_up(α: Action, C: Formula, D: Formula): O(α) else (C and D) <=> O(α) else C and O(α) else D
theorem reparation_is_permitted(α: Action, β: Action): O(α) else O(β) => [!α]P(β)
