// The six paradoxes in standard deontic logic and in CL, side by side.
// A bare O, P or F is that of sdl.cl; standard.O and cl2007.O are CL's.
semantics "sdl.cl"

action mail, burn, sofa, bed, meet, stay, help, rob, go, tell, kill, gently
fact robbed
conflict meet # stay

// For the first two the logic makes the difference: one formula, opposite verdicts.

// ---- Ross

theorem ross_in_sdl: O(mail) => O(mail + burn)
refute ross_in_cl: standard.O(mail) => standard.O(mail + burn)
refute ross_in_cl2007: cl2007.O(mail) => cl2007.O(mail + burn)

// ---- Free choice

theorem free_choice_in_sdl(α: Action, β: Action): P(α) => P(α + β)
refute free_choice_in_cl(α: Action, β: Action): standard.P(α) => standard.P(α + β)
refute free_choice_in_cl2007(α: Action, β: Action): cl2007.P(α) => cl2007.P(α + β)

// Add to SDL that a permitted choice permits each branch, and one permission gives any other.
theorem anything_goes_in_sdl: (P(sofa + bed) => P(sofa) and P(bed)) => (P(sofa) => P(bed))
refute anything_goes_in_cl: (standard.P(sofa + bed) => standard.P(sofa) and standard.P(bed)) => (standard.P(sofa) => standard.P(bed))

// For the other four the encoding makes the difference, and not the logic. The
// classical encoding is a paradox in CL too, and CL's encoding is none in SDL.

// ---- Sartre: two duties, or one choice

theorem sartre_classical_in_sdl: O(meet) and O(!meet) => false
theorem sartre_classical_in_cl: standard.O(meet) and standard.O(!meet) => false
satisfy sartre_recast_in_sdl: O(meet + stay)
satisfy sartre_recast_in_cl: standard.O(meet + stay)

// ---- The Good Samaritan: the robbery as part of what is obliged, or as a fact

theorem samaritan_classical_in_sdl: O(help & rob) => O(rob)
theorem samaritan_classical_in_cl: standard.O(help & rob) => standard.O(rob)
refute samaritan_recast_in_sdl: robbed and (robbed => O(help)) => O(rob)
refute samaritan_recast_in_cl: robbed and (robbed => standard.O(help)) => standard.O(rob)

// ---- Chisholm: all at one moment, or with the telling after the going

theorem chisholm_classical_in_sdl: O(go) and O(!go | tell) and (!done(go) => O(!tell)) and !done(go) => false
theorem chisholm_classical_in_cl:
  standard.O(go) and standard.O(!go | tell) and (!done(go) => standard.O(!tell)) and !done(go) => false
satisfy chisholm_recast_in_sdl: O(go) and [go]O(tell) and [!go]F(tell) and <!go>true
satisfy chisholm_recast_in_cl: standard.O(go) and [go]standard.O(tell) and [!go]standard.F(tell) and <!go>true

// ---- The gentle murderer: a duty to kill gently, or a reparation after the killing

theorem murderer_classical_in_sdl: O(!kill) and (done(kill) => O(kill & gently)) and done(kill) => false
theorem murderer_classical_in_cl: standard.O(!kill) and (done(kill) => standard.O(kill & gently)) and done(kill) => false
satisfy murderer_recast_in_sdl: F(kill) else O(gently) and <kill>true
satisfy murderer_recast_in_cl: standard.F(kill) else standard.O(gently) and <kill>true
