// General claims that must be settled as their keywords say.
action a, b, pay(amount: Real)
const limit: Int
var load: Int

theorem obliged_is_permitted(α: Action): O(α) => P(α)
theorem obliged_is_permitted_2007(α: Action): cl2007.O(α) => cl2007.P(α)
theorem duality(α: Sequence): P(α) <=> !F(α)
refute duality_on_choices(α: Action): P(α) <=> !F(α)
refute true_of_an_atom(α: Action): !F(α) => P(α)
refute permitted_not_forbidden(α: Action): P(α) => !F(α)
theorem duality_2007(α: Action): cl2007.P(α) <=> !cl2007.F(α)
theorem free_choice(α: Action, β: Action): P(α + β) <=> P(α) and P(β)
refute ross(α: Action, β: Action): O(α) => O(α + β)
refute together(g: Step, h: Step): O(g & h) <=> O(g) and O(h)
theorem part_of_a_step(g: Step, h: Step): O(g & h) => O(g)

// One action inside another, and one action twice.
theorem nested(α: Action, β: Action): O(α . β) => P(α . β)
theorem three(α: Action, β: Action, γ: Action): O(α . β . γ) => P(α . β . γ)
theorem twice(α: Action): O(α . α) => P(α . α)
theorem twice_dual(α: Sequence): P(α . α . α) <=> !F(α . α . α)
theorem two_dual(α: Sequence, β: Sequence): P(α . β) <=> !F(α . β)
theorem among_others(α: Action, β: Action): O(a . (α + b . β)) => P(a . (α + b . β))
theorem offered(α: Action, β: Action): O(α + β) => P(α) and P(β)
theorem prefix(α: Action, β: Action): P(α . β) => P(α)
refute suffix(α: Action, β: Action): P(α . β) => P(β)
theorem extension(α: Action, β: Action): F(α) => F(α . β)
theorem forbidden_rest(α: Action, β: Action): [α]F(β) => F(α . β)
theorem permitted_rest(α: Sequence, β: Action): P(α . β) => <α>P(β)
refute permitted_rest_after_tests(α: Action, β: Action): P(α . β) => <α>P(β)
theorem permitted_in_turn(α: Action, β: Action): P(α) and [α]P(β) => P(α . β)
theorem obliged_in_turn(α: Sequence, β: Action): O(α . β) <=> O(α) and [α]O(β)
refute obliged_in_turn_on_choices(α: Action, β: Action): O(α . β) <=> O(α) and [α]O(β)
theorem conflict_is_false(α: Sequence): O(α) and F(α) => false
refute conflict_with_tests(α: Action): O(α) and F(α) => false
theorem possible(α: Sequence): O(α) => <α>ok

// Beneath modalities and fixpoints.
theorem later(α: Action, β: Action): [β]O(α) => [β]P(α)
theorem forever(α: Action): always O(α) => always P(α)
theorem sometime(α: Action, C: Formula): (C until O(α)) => eventually P(α)
theorem each_round(α: Action, β: Action): [β*](O(α) else O(α . α)) => [β*](P(α) and [!α]P(α . α))
theorem mixed(α: Action, β: Sequence): O(α) and P(β) => P(α) and !F(β)
theorem reparations(α: Action, β: Action, γ: Action): O(α) else (O(β) else O(γ)) => [!α . !β]P(γ)
theorem again(α: Sequence): O(α . α) => [α]O(α)
theorem standing_permission(α: Action, β: Action): P(α) and always P(β) => P(α . β . β)
theorem standing_duties(α: Action, β: Action): always (O(α) and [α]O(β)) => always P(α . β)
theorem without_violations(α: Action): always ok => (F(α) <=> [α]false)

// Operators.
theorem strengthened(α: Action, β: Action, C: Formula, D: Formula): [β](permit(α, C) and [α]D) => [β]permit(α, C and D)
theorem monotone(α: Action, C: Formula, D: Formula): always (C => D) and permit(α, C) => permit(α, D)
refute monotone_here(α: Action, C: Formula, D: Formula): (C => D) and permit(α, C) => permit(α, D)
theorem monotone_nested(α: Action, β: Action, C: Formula, D: Formula): always (C => D) and offer(α, permit(β, C)) => permit(α, permit(β, D))
theorem offer_distributes(α: Action, C: Formula, D: Formula): offer(α, C and D) <=> offer(α, C) and offer(α, D)
refute permit_distributes(α: Action, C: Formula, D: Formula): permit(α, C and D) <=> permit(α, C) and permit(α, D)
theorem offer_is_a_box(α: Action, C: Formula): offer(α, C) <=> offer(α, true) and [α]C

// Dynamic logic.
theorem unfold(α: Action, C: Formula): [α*]C <=> C and [α][α*]C
theorem normal(α: Action, C: Formula, D: Formula): [α](C => D) and [α]C => [α]D
theorem segerberg(α: Action, C: Formula): C and [α*](C => [α]C) => [α*]C
theorem star_star(α: Action, C: Formula): [(α*)*]C <=> [α*]C
theorem denesting(α: Action, β: Action, C: Formula): [(α + β)*]C <=> [α* . (β . α*)*]C
theorem sliding(α: Action, β: Action, C: Formula): [(α . β)* . α]C <=> [α . (β . α)*]C
refute commuting(α: Action, β: Action, C: Formula): [α . β]C <=> [β . α]C
refute deterministic(α: Action, C: Formula): <α>C => [α]C
theorem reach(α: Action, C: Formula): always C => [α]C
theorem reach_star(α: Action, β: Action, C: Formula): always C => [(α . β)*]C
theorem reached(α: Action, C: Formula): <α>C => <any*>C
theorem invariant(α: Action, C: Formula): C and always (C => next C) => [α]C
theorem rigid(α: Action): limit > 0 => [α](limit > 0)
refute not_rigid(α: Action): load > 0 => [α](load > 0)
theorem takes_a_step(α: Sequence, C: Formula): next always C => [α]C
refute may_take_none(α: Action, C: Formula): next always C => [α]C

// Several actions at once.
theorem choice_commutes(α: Action, β: Action): O(α + β) <=> O(β + α)
theorem together_commutes(α: Sequence, β: Sequence, C: Formula): [α & β]C <=> [β & α]C
theorem forbidden_along(α: Sequence, β: Sequence): F(α) => F(α & β)
theorem permitted_alone(α: Sequence, β: Sequence): P(α & β) => P(α)
refute permitted_along(α: Sequence, β: Sequence): P(α) => P(α & β)
theorem both_obliged(α: Sequence, β: Sequence): O(α) and O(β) => O(α + β)
theorem never_left_and_done(α: Sequence): <!α>true => <any>true

// Terms, and claims about some instance.
theorem term(α: Action, n: Int): [α](n > 1) => [α](n > 0)
theorem matched(α: Action): [pay(?x)]O(α . pay(x)) => [pay(?x)]P(α . pay(x))
refute term_varies(n: Int): n > 0 => next (n > 0)
satisfy compatible(α: Action, β: Action): O(α) and F(β)

// Laws that follow from one about the operands of an action, or about any action in place of an &.
theorem obliged_joint_start(α, β, γ: Action): O((α & β) . γ) => O(β & α)
theorem forbidden_sequence_whole(α, β, γ: Action): F(α . β) => F((α . β) & γ)
theorem twice_is_narrower(α: Action, C: Formula): [α]C => [α & α]C
