// The claims of tutorial.cl, judged in the tutorial's own translation.
semantics cl2007

action a, b, pay, delay, notify, raise, lower
conflict raise # lower

// ---- Slide 66: the operators

theorem exclusive_or_is_a_choice(α: Action, β: Action): O(α) (+) O(β) <=> O(α + β)
theorem exclusive_or_of_permissions(α: Action, β: Action): P(α) (+) P(β) <=> P(α + β)

// Here (+) even comes out as `and`.
refute exclusive_or_is_boolean: O(a) (+) O(b) => !(O(a) <=> O(b))
theorem exclusive_or_is_conjunction(α: Action, β: Action): O(α) (+) O(β) <=> O(α) and O(β)

theorem diamond_is_dual(α: Action, C: Formula): <α>C <=> ![α]!C
theorem always_unfolds(C: Formula): always C <=> C and next always C
theorem until_unfolds(C: Formula, D: Formula): (C until D) <=> D or C and next (C until D) and <any>true

// ---- Slide 67: tests and negation

theorem test_guards(B: Formula, α: Action, C: Formula): <B? . α>C <=> B and <α>C
theorem test_is_implication(B: Formula, C: Formula): [B?]C <=> (B => C)
theorem negation(C: Formula): [!(a . b)]C <=> [!a + a . !b]C
refute negation_as_printed(C: Formula): [!(a . b)]C <=> [b + a . a]C
theorem negation_with_two_actions(C: Formula): always [!(a + b)]false => ([!(a . b)]C <=> [b + a . a]C)

// ---- Slide 68: concurrent actions

satisfy pay_or_announce: O(pay) (+) O(delay & notify)

// The translation of slide 71 bears out neither claim of this slide.
refute together: O(delay & notify) <=> O(delay) and O(notify)
refute conflicting_duties: O(raise) and O(lower) => false

// The conflict shows only when one step must hold both.
theorem conflicting_step: O(raise & lower) => false

// ---- Slide 69: what is owed after a violation

theorem contrary_to_duty(α: Action, C: Formula): O(α) else C <=> O(α) and [!α]C
theorem contrary_to_prohibition(α: Action, C: Formula): F(α) else C <=> F(α) and [α]C

define traffic := always (O(lower) else eventually O(pay & pay & pay) and [lower]eventually O(pay & pay))
theorem traffic_fine: traffic => [!lower]eventually O(pay & pay & pay)
satisfy traffic_can_be_violated: traffic and <!lower>true

// ---- Slide 70: labels are multisets, and each action has two marks

refute labels_are_sets: <{a, a, b}>true => <{a, b}>true
theorem marks_exclude_each_other: O_a and F_a => false

// ---- Slide 71: the translation of O(a & b)

theorem translation_has_the_exact_step: O(a & b) => <{a, b}>true
theorem translation: O(a & b) <=> <{a, b}>(O_a and O_b)

// ---- Slide 73: the six paradoxes are avoided; see paradoxes_2007.cl

// ---- Slide 74: six laws, all as the slide means them

theorem duality_for_every_action(α: Action): P(α) <=> !F(α)
theorem obliged_is_permitted(α: Action): O(α) => P(α)
refute permitted_whole: P(a) => P(a & b)
refute forbidden_whole: F(a) => F(a & b)
refute forbidden_part: F(a & b) => F(a)
refute permitted_part: P(a & b) => P(a)
