package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/clprove/clprove/calculus"
	"github.com/clprove/clprove/internal/trusted/java"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// completion offers all that can stand at the cursor. The editor narrows it down to what is typed.
func (l *loaded) completion(_ context.Context, p params) []completionItem {
	if java.IsSource(l.source.Name) {
		return nil
	}
	offset := l.offset(p.Position)
	word := l.wordAt(offset)
	line := l.source.Text[lineOf(word).Start:word.Start]
	var before []string
	for lexeme := range syntax.Lexemes(line) {
		text := line[lexeme.Start:lexeme.End]
		if strings.HasPrefix(text, "//") || lexeme.Class != syntax.StringClass && text[0] == '"' {
			return nil
		}
		before = append(before, text)
	}
	if n := len(before); n >= 2 && before[n-1] == "." {
		if i := slices.IndexFunc(l.module.Contracts, func(c *spec.Contract) bool { return c.Name == before[n-2] }); i >= 0 {
			return clauseItems(l.module.Contracts[i])
		}
	}
	if !l.inScript(offset) {
		return append(l.nameItems(), keywordItems()...)
	}
	tactics := l.library().Tactics()
	if len(before) == 0 || slices.Contains([]string{"proof", "{", ":=", "then", "orelse", "try", "repeat", "all"}, before[len(before)-1]) {
		return append(tacticItems(tactics), keywordItems()...)
	}
	if slices.ContainsFunc(tactics, func(t calculus.Tactic) bool { return t.Cites && t.Name == before[len(before)-1] }) {
		return ruleItems(l.library().Rules())
	}
	return slices.Concat(l.nameItems(), ruleItems(l.library().Rules()), keywordItems())
}

func (l *loaded) nameItems() (items []completionItem) {
	add := func(kind completionKind, name, detail string) {
		items = append(items, completionItem{Label: name, Kind: kind, Detail: detail})
	}
	m := l.module
	for _, symbol := range m.Symbols {
		var params []string
		for _, param := range symbol.Params {
			params = append(params, param.Name+": "+param.Written().Name)
		}
		signature := symbol.Name
		if params != nil {
			signature += "(" + strings.Join(params, ", ") + ")"
		}
		if symbol.Power {
			add(completeEvent, symbol.Name, "power "+signature)
		} else if symbol.Kind == logic.ActionName {
			add(completeEvent, symbol.Name, "action "+signature)
		} else {
			add(completeVariable, symbol.Name, signature+": "+symbol.Written().Name)
		}
	}
	for _, sort := range slices.Concat([]*logic.Sort{logic.Bool, logic.Int, logic.Real, logic.Date, logic.Time, logic.Action, m.Party}, m.Sorts) {
		add(completeClass, sort.Name, "sort")
		for _, member := range sort.Members {
			add(completeMember, member.Name, sort.Name)
		}
	}
	for _, form := range builtIns() {
		items = append(items, completionItem{form.name, completeFunction, form.usage, form.doc})
	}
	for _, d := range m.Defines {
		add(completeFunction, d.Name, "define")
	}
	for _, c := range m.Contracts {
		add(completeModule, c.Name, "contract")
	}
	for _, s := range m.Systems {
		add(completeModule, s.Name, "system")
	}
	for _, p := range m.Procedures {
		add(completeFunction, p.Name, "procedure")
	}
	for _, model := range m.Models {
		add(completeModule, model.Name, "model")
	}
	return items
}

func clauseItems(c *spec.Contract) (items []completionItem) {
	for _, clause := range c.Clauses {
		items = append(items, completionItem{clause.Name, completeField, "clause", clause.Text})
	}
	return items
}

func keywordItems() (items []completionItem) {
	for _, word := range syntax.Keywords() {
		items = append(items, completionItem{Label: word, Kind: completeKeyword})
	}
	return items
}

func tacticItems(tactics []calculus.Tactic) (items []completionItem) {
	for _, t := range tactics {
		items = append(items, completionItem{t.Name, completeFunction, t.Usage, t.Doc})
	}
	return items
}

// ruleItems lists a name once, though each semantics may have a rule of that name.
func ruleItems(rules []*calculus.Rule) (items []completionItem) {
	seen := map[string]bool{}
	for _, r := range rules {
		if !seen[r.Name] {
			items = append(items, completionItem{r.Name, completeRule, "rule", r.Text})
			seen[r.Name] = true
		}
	}
	return items
}
