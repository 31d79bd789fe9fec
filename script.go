package clprove

import (
	"context"
	"errors"
	"strings"

	"github.com/clprove/clprove/calculus/decide"
	"github.com/clprove/clprove/internal/prooffile"
	"github.com/clprove/clprove/logic"
)

func hasScript(claim *logic.Claim) bool { return claim.Decl != nil && claim.Decl.Proof != nil }

// scriptChecksum marks the text of a claim that has a script, whatever its layout.
func scriptChecksum(claim *logic.Claim) string {
	if !hasScript(claim) {
		return ""
	}
	return prooffile.Checksum(strings.Join(strings.Fields(claim.Span.Excerpt()), ""))
}

func loadScripts(*logic.Module) (struct{}, error) { return struct{}{}, nil }

func (t *task) runScript(context.Context, *decide.Decider, *prooffile.Evidence) decide.Outcome {
	return decide.Outcome{Reason: errors.New("scripts cannot be run yet")}
}
