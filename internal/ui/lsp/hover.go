package lsp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/trusted/notation"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

const (
	// maxGoals is how many open goals are printed. The first ones are those to work on.
	maxGoals = 10
	// maxQuoted is how many lines of a declaration a hover quotes.
	maxQuoted = 12
)

// hover tells what the name under the cursor is, and then the open goals or the verdict there.
func (l *loaded) hover(ctx context.Context, p params) *hover {
	offset := l.offset(p.Position)
	var sections []string
	add := func(language, text string) {
		if text != "" {
			sections = append(sections, fenced(language, text))
		}
	}
	if declaration, found := l.declarationAt(offset); !found {
		add("text", l.describeBuiltIn(offset))
	} else if declaration.Source != l.source || !covers(declaration, offset) {
		add("clprove", l.quote(declaration))
	}
	if claim := l.scriptAt(offset); claim != nil {
		add("text", l.describeStep(offset))
		add("text", l.goalsAt(ctx, claim, offset))
	} else {
		add("text", l.storyAt(offset))
	}
	if sections == nil {
		return nil
	}
	return &hover{markup{"markdown", strings.Join(sections, "\n")}}
}

// goals answers for a pane beside the text: the open goals in a script, and elsewhere the verdict.
func (l *loaded) goals(ctx context.Context, p params) *goals {
	offset := l.offset(p.Position)
	text := l.storyAt(offset)
	if claim := l.scriptAt(offset); claim != nil {
		text = l.goalsAt(ctx, claim, offset)
	}
	if text == "" {
		return nil
	}
	return &goals{text}
}

// fenced makes a block of Markdown that no text can close.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

func (l *loaded) storyAt(offset int) (story string) {
	for _, s := range l.subjects {
		if !covers(s.span, offset) {
			continue
		}
		if v := l.known.recall(s); v != nil {
			story += v.story
		} else {
			story += "working on it\n"
		}
	}
	return story
}

// scriptAt returns the claim in whose script the cursor is, or nil.
func (l *loaded) scriptAt(offset int) *spec.Claim {
	for _, s := range l.subjects {
		if c := s.claim; c != nil && c.Decl != nil && c.Decl.Proof != nil && covers(c.Decl.Proof.Span, offset) {
			return c
		}
	}
	return nil
}

func (l *loaded) goalsAt(ctx context.Context, claim *spec.Claim, offset int) string {
	ctx, cancel := l.limit(ctx, cmp.Or(l.options.Timeout, clprove.DefaultTimeout))
	defer cancel()
	bench, err := clprove.NewWorkbench(ctx, l.file, claim, l.options)
	if err != nil {
		return err.Error()
	}
	defer bench.Close()
	open, err := bench.Library.GoalsAt(ctx, claim, bench.Setting, offset)
	switch {
	case ctx.Err() != nil:
		return "the steps before here have not finished in time"
	case err != nil:
		return "a step before here fails:\n" + err.Error()
	case len(open) == 0:
		return "no open goals"
	}
	var text strings.Builder
	for i, goal := range open[:min(len(open), maxGoals)] {
		render.Style{}.Goal(&text, notation.For(l.module.Semantics, claim), fmt.Sprintf("goal %d of %d", i+1, len(open)), goal)
	}
	return text.String()
}

// describeStep explains the tactic, or draws the rule, that a word of a script names.
func (l *loaded) describeStep(offset int) string {
	word := l.wordAt(offset).Excerpt()
	var text strings.Builder
	for _, tactic := range l.library().Tactics() {
		if tactic.Name == word {
			fmt.Fprintf(&text, "%s\n  %s\n", tactic.Usage, tactic.Doc)
		}
	}
	for _, rule := range l.library().Lookup(word) {
		if rule.Claim.Decl.Taclet != nil {
			render.Style{}.Rule(&text, rule)
		}
	}
	return text.String()
}

// quote returns the start of the clause or declaration that holds a name, without any script.
func (l *loaded) quote(name syntax.Span) string {
	quoted := lineOf(name)
	within := func(s syntax.Span) bool { return s.Source == name.Source && covers(s, name.Start) }
	for _, m := range withImports(l.module) {
		for _, decl := range m.Decls {
			if !within(decl.Place()) {
				continue
			}
			switch d := decl.(type) {
			case *syntax.ClaimDecl:
				quoted = d.Span
				if d.Proof != nil {
					quoted.End = d.Proof.Start
				}
			case *syntax.ContractDecl:
				quoted = d.Span
				for _, clause := range d.Clauses {
					if within(clause.Span) {
						quoted = clause.Span
					}
				}
			case *syntax.DefineDecl, *syntax.FunctionDecl, *syntax.VarDecl, *syntax.TacticDecl, *syntax.ModelDecl:
				quoted = d.Place()
			}
		}
	}
	lines := strings.SplitN(strings.ReplaceAll(quoted.Excerpt(), "\r", ""), "\n", maxQuoted+1)
	if len(lines) > maxQuoted {
		lines[maxQuoted] = "…"
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
