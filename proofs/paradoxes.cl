// The six paradoxes of deontic logic, in the default semantics.
//
// Each part gives the inference that CL avoids, and then a near form that it
// accepts. Read both: a paradox is avoided by what one writes with a choice, a
// fact or a later step, and can come back if one writes something else.
// paradoxes_2007.cl does the same for cl2007, and sdl_compared.cl sets both
// against standard deontic logic.

action mail, burn, sofa, bed, meet, stay, help, rob, go, tell, kill, gently
fact robbed
conflict meet # stay

// ---- Ross: must one who has to mail a letter therefore mail it or burn it?

refute ross: O(mail) => O(mail + burn)

// No: + offers each branch, so the conclusion would permit the burning.
theorem choice_permits_each(α: Action, β: Action): O(α + β) => P(α) and P(β)
refute ross_in_general(α: Action, β: Action): O(α) => O(α + β)

// The near form. | only describes a step, and offers nothing. It joins no wider kind than steps.
theorem ross_near(g: Step, h: Step): O(g) => O(g | h)
refute ross_near_permits_nothing: O(mail | burn) => P(burn)

// ---- Free choice: may one who may sleep on the sofa therefore sleep in the bed?

refute free_choice: P(sofa) => P(sofa + bed)
refute anything_goes: P(sofa) => P(bed)

// The paradox needs two steps. CL keeps the one that speakers mean, and drops the other.
theorem free_choice_as_meant(α: Action, β: Action): P(α + β) <=> P(α) and P(β)
refute free_choice_in_general(α: Action, β: Action): P(α) => P(α + β)

// With | it is the other way round.
theorem free_choice_near(g: Step, h: Step): P(g) => P(g | h)
refute free_choice_near_gives_no_choice: P(sofa | bed) => P(bed)

// ---- Sartre: one is bound to meet a friend, and bound to stay with one's mother.

// As a choice between acts that exclude each other, this can be met.
satisfy sartre: O(meet + stay)

// The near forms. As two separate demands it is a contradiction.
theorem sartre_near(α: Sequence): O(α) and F(α) => false
theorem sartre_two_duties: O(meet) and O(stay) => false

// A test that fails lifts both norms, so this stops at sequences.
refute sartre_near_with_tests(α: Action): O(α) and F(α) => false

// ---- The Good Samaritan: if one must help the robbed, must there be a robbery?

// No: that someone was robbed is a fact, and only actions are obliged.
refute samaritan: robbed and (robbed => O(help)) => O(rob)
refute samaritan_in_general(C: Formula, g: Step, h: Step): C and (C => O(g)) => O(h)

// The near form. Make the robbery part of the obliged step, and it is obliged.
theorem samaritan_near: O(help & rob) => O(rob)
theorem samaritan_near_in_general(g: Step, h: Step): O(g & h) => O(h)
refute samaritan_near_on_sequences(α: Sequence, β: Sequence): O(α & β) => O(β)

// ---- Chisholm: one must go and help, tell the neighbours if one goes, and not tell them otherwise.

define chisholm := O(go) and [go]O(tell) and [!go]F(tell)

// Staying at home does not bring the duty to tell, and contradicts nothing.
refute chisholm_no_duty_to_tell: chisholm => [!go]O(tell)
satisfy chisholm_can_be_violated: chisholm and <!go>true

// Each of the two later norms comes into force after its own kind of step.
theorem chisholm_in_general(α: Action, C: Formula, D: Formula):
  O(α) and [α]C and [!α]D => offer(α, C) and [!α](!ok and D)

// The near form. Put all three norms on one step, and they clash once one stays at home.
theorem chisholm_near: O(go) and O(!go | tell) and F(tell) => false

// ---- The gentle murderer: killing is forbidden, but whoever kills must do so gently.

define murderer := F(kill) else O(gently)

// The reparation is owed after the violation, so it obliges no killing.
refute murderer_need_not_kill: murderer and <kill>true => O(kill)
satisfy murderer_can_kill: murderer and <kill>true
theorem murderer_in_general(α: Sequence, C: Formula): (F(α) else C) => !O(α)
refute murderer_with_tests(α: Action, C: Formula): (F(α) else C) => !O(α)

// The near form. A duty to kill gently, in the same step, is a duty to kill.
theorem murderer_near: F(kill) and O(kill & gently) => false
theorem murderer_near_in_general(α: Sequence, β: Sequence): F(α) and O(α & β) => false
refute murderer_near_with_tests(α: Action, β: Action): F(α) and O(α & β) => false
