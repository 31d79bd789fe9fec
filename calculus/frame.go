package calculus

import (
	"context"
	"fmt"
	"slices"

	"github.com/clprove/clprove/syntax"
)

// A frame runs the steps of a script, or of the body of a named tactic.
type frame struct {
	*Attempt
	ctx    context.Context
	args   map[string]*syntax.Expr // for the parameters of the named tactic
	caller *syntax.Step            // the step of the script that led here, or nil
	depth  int
}

// line runs a step of a block, on the block's open goals.
func (f *frame) line(s *syntax.Step, open []*Node) (after []*Node, err *StepError) {
	if f.observe != nil && f.caller == nil {
		f.observe(s, open, false)
		defer func() {
			if err == nil {
				f.observe(s, after, true)
			}
		}()
	}
	switch {
	case s.Kind == syntax.AllStep:
		return f.each(s.Parts[0], open)
	case s.Kind == syntax.WithinStep && len(open) > 0:
		return f.within(s, open)
	case s.Kind == syntax.CaseStep:
		return f.inCase(s, open)
	case len(open) > 0:
		after, err = f.run(s, open[0])
		return slices.Concat(after, open[1:]), err
	case s.Kind == syntax.TryStep || s.Kind == syntax.RepeatStep:
		return nil, nil
	}
	return nil, f.failure(s, nil, "no goal is left for this step")
}

func (f *frame) failure(s *syntax.Step, n *Node, format string, args ...any) *StepError {
	return f.placed(syntax.Errorf(s.Span, format, args...), s, n)
}

// placed makes sure that an error points into the script.
func (f *frame) placed(cause *syntax.Error, s *syntax.Step, n *Node) *StepError {
	switch {
	case f.caller != nil:
		cause = syntax.Errorf(f.caller.Span, "at `%s`: %s", oneLine(s.Span), cause.Message)
	case cause.Span.Source == nil:
		cause = syntax.Errorf(s.Span, "%s", cause.Message)
	}
	return &StepError{Cause: cause, Node: n}
}

// within stops a step when its time is up, and keeps what it has done by then.
func (f *frame) within(s *syntax.Step, open []*Node) ([]*Node, *StepError) {
	inner := *f
	ctx, cancel := context.WithTimeout(f.ctx, s.Limit)
	defer cancel()
	inner.ctx = ctx
	after, err := inner.line(s.Parts[0], open)
	if err == nil || f.ctx.Err() != nil || ctx.Err() == nil && !err.late {
		return after, err
	}
	after = nil
	for _, n := range open {
		after = n.leaves(after)
	}
	return after, nil
}

// inCase works on the goal with a label. What a block leaves of it waits until last.
func (f *frame) inCase(s *syntax.Step, open []*Node) ([]*Node, *StepError) {
	i := slices.IndexFunc(open, func(n *Node) bool { return n.stored.label == s.Name.Text })
	if i < 0 {
		var labels []string
		for _, n := range open {
			if n.stored.label != "" && !slices.Contains(labels, n.stored.label) {
				labels = append(labels, n.stored.label)
			}
		}
		return nil, f.placed(syntax.Errorf(s.Name.Span, "no open goal is labelled `%s`; the labels are %v", s.Name.Text, labels), s, nil)
	}
	after, err := f.run(s.Parts[0], open[i])
	if s.Parts[0].Kind == syntax.BlockStep {
		return slices.Concat(open[:i], open[i+1:], after), err
	}
	return slices.Concat(after, open[:i], open[i+1:]), err
}

func (f *frame) each(s *syntax.Step, open []*Node) (after []*Node, err *StepError) {
	for _, n := range open {
		more, err := f.run(s, n)
		if err != nil {
			return nil, err
		}
		after = append(after, more...)
	}
	return after, nil
}

// run runs a step on one goal, and returns the goals that are open beneath it afterwards.
func (f *frame) run(s *syntax.Step, n *Node) (open []*Node, err *StepError) {
	open = []*Node{n}
	switch s.Kind {
	case syntax.CallStep:
		return f.call(s, n)
	case syntax.BlockStep, syntax.ThenStep:
		next := f.line
		if s.Kind == syntax.ThenStep {
			next = f.each
		}
		for i := 0; err == nil && i < len(s.Parts); i++ {
			open, err = next(s.Parts[i], open)
		}
	case syntax.OrElseStep:
		for _, part := range s.Parts {
			if open, err = f.tentatively(part, n); err == nil || err.fatal {
				break
			}
		}
	case syntax.TryStep:
		if open, err = f.tentatively(s.Parts[0], n); err != nil && !err.fatal {
			return []*Node{n}, nil
		}
	case syntax.RepeatStep:
		return f.repeat(s.Parts[0], n)
	default:
		return f.line(s, open)
	}
	return open, err
}

// tentatively leaves no trace of a step that fails.
func (f *frame) tentatively(s *syntax.Step, n *Node) ([]*Node, *StepError) {
	length := len(f.trail)
	open, err := f.run(s, n)
	if err != nil {
		f.rewind(length)
	}
	return open, err
}

func (f *frame) repeat(s *syntax.Step, n *Node) (open []*Node, _ *StepError) {
	for pending := []*Node{n}; len(pending) > 0; {
		n, pending = pending[len(pending)-1], pending[:len(pending)-1]
		switch after, err := f.tentatively(s, n); {
		case err != nil && err.fatal:
			return nil, err
		case n.Step == "":
			open = append(open, n)
		default:
			slices.Reverse(after)
			pending = append(pending, after...)
		}
	}
	return open, nil
}

func (f *frame) call(written *syntax.Step, n *Node) ([]*Node, *StepError) {
	s := substituted(written, f.args)
	f.budget--
	var halt error
	switch {
	case f.budget < 0:
		halt = fmt.Errorf("this has run %d tactics, which is the limit; it seems not to end", MaxSteps)
	case f.depth > maxCallDepth:
		halt = fmt.Errorf("named tactics call each other deeper than the limit of %d", maxCallDepth)
	case f.ctx.Err() != nil:
		halt = stopped(f.ctx)
	}
	if halt != nil {
		err := f.failure(s, n, "%v", halt)
		err.fatal = true
		return nil, err
	}
	tactic := f.Library.builtIn(s.Name.Text)
	if tactic == nil {
		return f.callNamed(s, n)
	}
	c := &Call{Step: s, Goal: n.Goal(), frame: f, tactic: tactic}
	var inference Inference
	if cause := syntax.Catch(func() { inference = c.run() }); cause != nil {
		err := f.placed(cause, s, n)
		err.fatal, err.late = c.fatal, c.late
		return nil, err
	}
	n.Step, n.Place, n.conclude = oneLine(s.Span), s.Span, inference.Justify
	if f.caller != nil {
		n.Step, n.Place = describeCall(s), f.caller.Span
	}
	for _, g := range inference.Goals {
		n.Children = append(n.Children, &Node{stored: n.stored.next(g), Parent: n})
	}
	f.trail = append(f.trail, n)
	return slices.Clone(n.Children), nil
}

func (f *frame) callNamed(s *syntax.Step, n *Node) ([]*Node, *StepError) {
	if cause := syntax.Catch(func() { f.Library.checkTactics(s, nil) }); cause != nil {
		err := f.placed(cause, s, n)
		err.fatal = true
		return nil, err
	}
	d := f.Library.namedTactic(s.Name.Text)
	inner := &frame{f.Attempt, f.ctx, map[string]*syntax.Expr{}, f.caller, f.depth + 1}
	if inner.caller == nil {
		inner.caller = s
	}
	for i, p := range d.Params {
		inner.args[p.Text] = s.Args[i]
	}
	return inner.run(d.Body, n)
}

// substituted returns a call with the arguments of a named tactic in place of its parameters.
func substituted(s *syntax.Step, args map[string]*syntax.Expr) *syntax.Step {
	if len(args) == 0 {
		return s
	}
	var replace func(e *syntax.Expr) *syntax.Expr
	replaceAll := func(list []*syntax.Expr) (all []*syntax.Expr) {
		for _, e := range list {
			all = append(all, replace(e))
		}
		return all
	}
	replace = func(e *syntax.Expr) *syntax.Expr {
		if e == nil {
			return nil
		}
		if arg := args[nameOf(e)]; arg != nil {
			return arg
		}
		copied := *e
		copied.Args = replaceAll(e.Args)
		return &copied
	}
	rename := func(name syntax.Ident) syntax.Ident {
		if arg := args[name.Text]; arg != nil {
			return syntax.Ident{Text: arg.String(), Span: arg.Span}
		}
		return name
	}
	call := &syntax.Step{Span: s.Span, Name: rename(s.Name), Args: replaceAll(s.Args), Backwards: s.Backwards, At: replace(s.At),
		Decreases: replaceAll(s.Decreases)}
	for _, b := range s.With {
		call.With = append(call.With, syntax.Binding{Name: b.Name, Value: replace(b.Value)})
	}
	for _, name := range s.As {
		call.As = append(call.As, rename(name))
	}
	return call
}

// describeCall names a tactic and its arguments, where they may not be what was written.
func describeCall(s *syntax.Step) string {
	text := s.Name.Text
	for i, arg := range s.Args {
		text += [...]string{" ", ", "}[min(i, 1)] + arg.String()
	}
	if s.At != nil {
		text += " at " + s.At.String()
	}
	return text
}
