// The laws of actions.cl, norms.cl and paradoxes.cl, taken to wider kinds of action.
// Each is proved for the widest kinds for which it holds, and refuted for the next.

define same(α: Action, β: Action, C: Formula) := [α]C <=> [β]C

// ---- At the same time

theorem together_commutes(α, β: Action, C: Formula): same(α & β, β & α, C)
theorem together_associates(α, β, γ: Action, C: Formula): same(α & β & γ, α & (β & γ), C)
theorem obliged_together_commutes(α, β: Action): O(α & β) <=> O(β & α)
theorem obliged_together_distributes(α, β, γ: Action): O(α & (β + γ)) <=> O(α & β + α & γ)

theorem synchrony(g, h: Step, α, β: Action, C: Formula): same((g . α) & (h . β), (g & h) . (α & β), C)
refute synchrony_on_sequences(g: Sequence, h: Step, α, β: Sequence, C: Formula): same((g . α) & (h . β), (g & h) . (α & β), C)

// The runs are the same, but & makes every choice at once, and a permission can tell.
refute permitted_synchrony(g, h: Step, α, β: Action): P((g . α) & (h . β)) => P((g & h) . (α & β))

theorem longer_side_goes_on(α: Sequence, h: Step, β: Action, C: Formula): same((α . β) & h, (α & h) . β, C)
refute longer_side_on_tests(α: Action, h: Step, β: Action, C: Formula): same((α . β) & h, (α & h) . β, C)
refute longer_side_beside_a_sequence(g: Step, γ, β: Sequence, C: Formula): same((g . β) & γ, (g & γ) . β, C)

theorem together_is_narrower(α: Sequence, h: Step, C: Formula): [α]C => [α & h]C
refute together_is_narrower_on_tests(α: Action, h: Step, C: Formula): [α]C => [α & h]C
refute together_with_a_sequence(g: Step, β: Sequence, C: Formula): [g]C => [g & β]C

theorem obliged_part(g: Step, β: Sequence): O(g & β) => O(g)
refute obliged_part_on_tests(g: Step, β: Action): O(g & β) => O(g)
refute obliged_longer_part(α: Sequence, h: Step): O(α & h) => O(α)

theorem forbidden_whole(α, β: Action): F(α) => F(α & β)
theorem forbidden_larger_whole(α, β, γ: Action): F(α & β) => F(α & β & γ)

// ---- Leaving an action

refute sequence_or_not(α: Sequence, C: Formula): same(α + !α, any, C)

theorem leaving_twice(α: Sequence, C: Formula): same(!!α, α, C)

theorem leaving_a_choice(α: Sequence, h: Step, C: Formula): same(!(α + h), !α & !h, C)
refute leaving_a_choice_of_sequences(α, β: Sequence, C: Formula): same(!(α + β), !α & !β, C)

theorem finished_is_final(α, β: Action, C: Formula): same(!(α + α . β), !α, C)

// ---- Obligation

theorem obliged_start(α, β: Action): O(α . β) => O(α)
theorem two_duties_give_the_choice(α, β: Action): O(α) and O(β) => O(α + β)
theorem obliged_distributes_left(α, β, γ: Action): O(α . (β + γ)) <=> O(α . β + α . γ)
theorem obliged_distributes_right(α, β, γ: Action): O((α + β) . γ) <=> O(α . γ + β . γ)
