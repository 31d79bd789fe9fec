// Laws of obligation, permission, prohibition and reparation in the default semantics.
//
// The kinds of action are Step, Sequence and Action. A `refute` after a law shows that
// the next kind is too wide, and wider.cl settles the others. norms_2007.cl has the laws of cl2007.

action a, b

// ---- Between the norms

theorem obliged_is_permitted(α: Action): O(α) => P(α)
refute permitted_is_not_obliged(g: Step): P(g) => O(g)

theorem duality(α: Sequence): P(α) <=> !F(α)

// A choice with one good branch is neither permitted nor forbidden.
refute duality_on_choices(α: Action): !F(α) => P(α)

// Behind a test that fails, an action is both.
refute duality_on_tests(α: Action): P(α) => !F(α)

// Without tests that half survives a choice.
theorem permitted_choice_is_not_forbidden(α: Sequence, β: Action): P(α + β) => !F(α + β)

theorem obliged_is_not_forbidden(α: Sequence): O(α) => !F(α)
refute obliged_is_not_forbidden_on_tests(α: Action): O(α) => !F(α)

// To oblige a step is to permit it and to forbid all else. No wider kind can stand under F(!…).
theorem obligation_of_a_step(g: Step): O(g) <=> P(g) and F(!g)

// ---- Choice

theorem permitted_choice(α: Action, β: Action): P(α + β) <=> P(α) and P(β)
theorem forbidden_choice(α: Action, β: Action): F(α + β) <=> F(α) and F(β)
theorem obliged_choice_commutes(α: Action, β: Action): O(α + β) <=> O(β + α)
theorem obliged_choice_associates(α: Action, β: Action, γ: Action): O(α + β + γ) <=> O(α + (β + γ))
theorem obliged_choice_of_one(α: Action): O(α + α) <=> O(α)
theorem exclusive_or_is_choice(α: Action, β: Action): O(α) (+) O(β) <=> O(α + β)

// A choice stays a choice: neither branch is obliged.
refute obliged_choice_obliges_no_branch(g: Step, h: Step): O(g + h) => O(g) or O(h)

theorem two_duties_give_the_choice(α: Sequence, β: Sequence): O(α) and O(β) => O(α + β)

// ---- Sequence

theorem obliged_in_turn(α: Sequence, β: Action): O(α . β) <=> O(α) and [α]O(β)
refute obliged_in_turn_on_choices(α: Action, β: Action): O(α . β) <=> O(α) and [α]O(β)

theorem permitted_start(α: Action, β: Action): P(α . β) => P(α)
theorem permitted_in_turn(α: Action, β: Action): P(α) and [α]P(β) => P(α . β)

// Some way of starting keeps the rest permitted, and not every way need do so.
theorem permitted_rest(α: Sequence, β: Action): P(α . β) => <α>P(β)
refute permitted_rest_on_tests(α: Action, β: Action): P(α . β) => <α>P(β)
refute permitted_rest_every_way(g: Step, h: Step): P(g . h) => [g]P(h)

theorem forbidden_start(α: Action, β: Action): F(α) => F(α . β)
theorem forbidden_rest(α: Action, β: Action): [α]F(β) => F(α . β)
refute forbidden_sequence_spares_its_start(g: Step, h: Step): F(g . h) => F(g)

// ---- Tests

theorem permitted_if(B: Formula, α: Action): P(B? . α) <=> (B => P(α))
theorem forbidden_if(B: Formula, α: Action): F(B? . α) <=> (B => F(α))
theorem obliged_if(B: Formula, α: Action): O(B? . α) <=> (B => O(α))

// ---- At the same time

// This needs two different actions, since counts add up: a & a is two of a.
theorem obliged_together: O(a & b) <=> O(a) and O(b)
refute obliged_together_on_steps(g: Step, h: Step): O(g) and O(h) => O(g & h)

theorem obliged_part(g: Step, h: Step): O(g & h) => O(g)
refute obliged_part_on_sequences(α: Sequence, β: Sequence): O(α & β) => O(α)

theorem permitted_part(α: Sequence, β: Sequence): P(α & β) => P(α)
refute permitted_part_on_tests(α: Action, β: Action): P(α & β) => P(α)
refute permitted_whole(g: Step, h: Step): P(g) => P(g & h)

// A forbidden act stays forbidden when it is done along with another.
theorem forbidden_whole(α: Sequence, β: Sequence): F(α) => F(α & β)
refute forbidden_part(g: Step, h: Step): F(g & h) => F(g)

// ---- Reparation

theorem duty_with_reparation(α: Action, C: Formula): O(α) else C <=> O(α) and [!α]C
theorem ban_with_reparation(α: Action, C: Formula): F(α) else C <=> F(α) and [α]C
theorem no_reparation(α: Action): O(α) else true <=> O(α)
theorem reparation_follows_a_violation(α: Action, C: Formula): O(α) else C => [!α](!ok and C)
theorem reparations_add_up(α: Action, C: Formula, D: Formula): O(α) else (C and D) <=> O(α) else C and O(α) else D
theorem weaker_reparation(α: Action, C: Formula, D: Formula): always (C => D) and O(α) else C => O(α) else D
theorem reparation_is_permitted(α: Action, β: Action): O(α) else O(β) => [!α]P(β)

// A reparation is not a way to comply, and is not owed in advance.
refute reparation_is_no_choice(g: Step, h: Step): O(g) else O(h) => P(h)

// Doing a forbidden step is a violation. In a sequence the violation may come earlier than the end.
theorem forbidden_step_violates(g: Step, C: Formula): F(g) else C => [g](!ok and C)
refute forbidden_sequence_violates_last(α: Sequence, C: Formula): F(α) else C => [α](!ok and C)

// ---- Time to comply

theorem one_step(g: Step, C: Formula): O(g) within 1 step else C <=> O(g) else C
theorem one_more_step(g: Step, C: Formula): O(g) within 3 steps else C <=> [!g](O(g) within 2 steps else C)
theorem now_is_eventually(g: Step): O(g) => O(g) eventually
refute eventually_is_not_now(g: Step): O(g) eventually => O(g)
