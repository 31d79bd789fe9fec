package contract

import "github.com/clprove/clprove/logic"

// Rewrite rebuilds a formula of a network, and works out what has become
// constant. Where visit returns an expression, that replaces the part.
func Rewrite(e *logic.Expr, visit func(*logic.Expr) *logic.Expr) *logic.Expr {
	return rewrite(e, visit)
}
