// What slides 66 to 74 of Gerardo Schneider's "Specification and Analysis of
// Contracts" (2007) claim of CL, judged in the default semantics.
// tutorial_2007.cl judges the same claims, under the same names, in cl2007.
// Neither semantics bears out all of them.

action a, b, pay, delay, notify, raise, lower
conflict raise # lower

// ---- Slide 66: the operators

// (+) is called an exclusive disjunction. It offers a choice, and is not `either but not both`.
theorem exclusive_or_is_a_choice(α: Action, β: Action): O(α) (+) O(β) <=> O(α + β)
theorem exclusive_or_of_permissions(α: Action, β: Action): P(α) (+) P(β) <=> P(α + β)
refute exclusive_or_is_boolean: O(a) (+) O(b) => !(O(a) <=> O(b))

// The box and the diamond are those of dynamic logic, and the temporal operators unfold as usual.
theorem diamond_is_dual(α: Action, C: Formula): <α>C <=> ![α]!C
theorem always_unfolds(C: Formula): always C <=> C and next always C
theorem until_unfolds(C: Formula, D: Formula): (C until D) <=> D or C and next (C until D) and <any>true

// ---- Slide 67: tests and negation

theorem test_guards(B: Formula, α: Action, C: Formula): <B? . α>C <=> B and <α>C
theorem test_is_implication(B: Formula, C: Formula): [B?]C <=> (B => C)

// The slide's example has the negation of a . b as b + a . a. That supposes
// that each step is one of the two actions, and a step may be anything.
theorem negation(C: Formula): [!(a . b)]C <=> [!a + a . !b]C
refute negation_as_printed(C: Formula): [!(a . b)]C <=> [b + a . a]C
theorem negation_with_two_actions(C: Formula): always [!({a} + {b})]false => ([!(a . b)]C <=> [b + a . a]C)

// ---- Slide 68: concurrent actions

satisfy pay_or_announce: O(pay) (+) O(delay & notify)
theorem together: O(delay & notify) <=> O(delay) and O(notify)
theorem conflicting_duties: O(raise) and O(lower) => false

// ---- Slide 69: what is owed after a violation

theorem contrary_to_duty(α: Action, C: Formula): O(α) else C <=> O(α) and [!α]C
theorem contrary_to_prohibition(α: Action, C: Formula): F(α) else C <=> F(α) and [α]C

// The example: lower the traffic and then pay double, or else pay triple.
define traffic := always (O(lower) else eventually O(pay & pay & pay) and [lower]eventually O(pay & pay))
theorem traffic_fine: traffic => [!lower]eventually O(pay & pay & pay)
satisfy traffic_can_be_violated: traffic and <!lower>true

// ---- Slide 70: labels are multisets

refute labels_are_sets: <{a, a, b}>true => <{a, b}>true

// ---- Slide 71: the translation of O(a & b)

// It speaks of the marks O_a and O_b, which this semantics lacks. Nor is the exact step {a, b} promised.
refute translation_has_the_exact_step: O(a & b) => <{a, b}>true
theorem translation: O(a & b) <=> <a & b>ok and [!(a & b)]!ok

// ---- Slide 73: the six paradoxes are avoided; see paradoxes.cl

// ---- Slide 74: six laws

theorem duality(α: Sequence): P(α) <=> !F(α)
refute duality_for_every_action(α: Action): P(α) <=> !F(α)
theorem obliged_is_permitted(α: Action): O(α) => P(α)

// We read the last four as implications that are said not to hold. If all held,
// any two permissions would be equivalent. Here two of them do hold.
refute permitted_whole: P(a) => P(a & b)
theorem forbidden_whole: F(a) => F(a & b)
refute forbidden_part: F(a & b) => F(a)
theorem permitted_part: P(a & b) => P(a)
