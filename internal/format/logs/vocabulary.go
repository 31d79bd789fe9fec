package logs

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/elaborate"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// maxUndeclared is how many undeclared names are warned of. A log can hold any number.
const maxUndeclared = 20

// A vocabulary builds entries from the names that a module declares.
type vocabulary struct {
	actions, values map[string]*logic.Symbol
	warn            func(string)
	undeclared      map[string]bool

	entry   Entry
	scratch []monitor.Value
	written []field
}

func newVocabulary(module *spec.Module, warn func(string)) vocabulary {
	v := vocabulary{
		actions: map[string]*logic.Symbol{}, values: map[string]*logic.Symbol{}, warn: warn,
		undeclared: map[string]bool{},
	}
	for _, declared := range module.Symbols {
		switch declared.Kind {
		case logic.ActionName:
			v.actions[declared.Name] = declared.Symbol
		case logic.Variable, logic.Constant:
			v.values[declared.Name] = declared.Symbol
		}
	}
	return v
}

func (v *vocabulary) reset() {
	v.entry = Entry{Step: monitor.Step{Done: v.entry.Done[:0], Facts: v.entry.Facts[:0], Line: v.entry.Line}}
	v.scratch = v.scratch[:0]
}

// lookup splits name(a, b) into the symbol, nil if there is none, and what is between the brackets, nil if there are none.
func (v *vocabulary) lookup(names map[string]*logic.Symbol, text []byte) (*logic.Symbol, []byte, error) {
	name, rest, bracket := bytes.Cut(text, []byte("("))
	symbol := names[string(name)]
	if symbol == nil {
		symbol = names[syntax.Plain(string(bytes.TrimSpace(name)))]
	}
	if symbol == nil && bracket {
		return names[syntax.Plain(string(text))], nil, nil // a name in quotes, such as "r1(d1)"
	}
	if symbol == nil || !bracket {
		return symbol, nil, nil
	}
	list, closed := bytes.CutSuffix(bytes.TrimSpace(rest), []byte(")"))
	if !closed {
		return nil, nil, mistakef(name, "the bracket after `%s` is not closed; write %s", symbol.Name, signature(symbol))
	}
	return symbol, list, nil
}

func (v *vocabulary) undeclaredAction(text []byte) {
	v.entry.Other++
	if name, _, _ := bytes.Cut(text, []byte("(")); string(name) != "other" {
		v.warnOf(name, v.actions, "is not a declared action, so it counts as `other`")
	}
}

func (v *vocabulary) warnOf(name []byte, known map[string]*logic.Symbol, what string) {
	if len(v.undeclared) > maxUndeclared || v.undeclared[string(name)] || v.warn == nil {
		return
	}
	v.undeclared[string(name)] = true
	if len(v.undeclared) > maxUndeclared {
		v.warn("the log has further undeclared names, which are not listed")
		return
	}
	v.warn(fmt.Sprintf("`%s`, in line %d of the log, %s; %s", short(name), v.entry.Line, what, suggest(name, known)))
}

func suggest(name []byte, known map[string]*logic.Symbol) string {
	return elaborate.Suggest(short(name), slices.Sorted(maps.Keys(known)), "declare it if it matters")
}

// maxShown is how many characters of a piece of the log a message quotes.
const maxShown = 60

func short(text []byte) string {
	if runes := bytes.Runes(text[:min(len(text), 4*maxShown+1)]); len(runes) > maxShown {
		return string(runes[:maxShown]) + "…"
	}
	return string(text)
}

func signature(s *logic.Symbol) string {
	if len(s.Params) == 0 {
		return s.Name
	}
	params := make([]string, len(s.Params))
	for i, param := range s.Params {
		params[i] = param.Name + ": " + param.Sort.Name
	}
	return s.Name + "(" + strings.Join(params, ", ") + ")"
}

// addAction adds an action whose arguments are written as in a contract.
func (v *vocabulary) addAction(name *logic.Symbol, text, list []byte) error {
	args, err := v.writtenArguments(name, text, list)
	v.entry.Done = append(v.entry.Done, monitor.Action{Name: name, Args: args})
	return err
}

// addFact adds a value for `traffic` or `consent("Ann")`. It reports whether that is declared.
func (v *vocabulary) addFact(target []byte, value field) (bool, error) {
	name, list, err := v.lookup(v.values, target)
	if name == nil {
		return false, err
	}
	fact := monitor.Fact{Name: name}
	if fact.Args, err = v.writtenArguments(name, target, list); err != nil {
		return true, err
	}
	if fact.Value, err = value.as(name.Sort); err != nil {
		return true, mistakef(value.text, "`%s` is of sort %s, but %v", name.Name, name.Sort.Name, err)
	}
	v.entry.Facts = append(v.entry.Facts, fact)
	return true, nil
}

func (v *vocabulary) writtenArguments(name *logic.Symbol, text, list []byte) ([]monitor.Value, error) {
	v.written = v.written[:0]
	for rest, more := list, len(bytes.TrimSpace(list)) > 0; more; {
		var arg []byte
		arg, rest, more = cut(rest, ",")
		f, err := writtenField(arg)
		if err != nil {
			return nil, err
		}
		v.written = append(v.written, f)
	}
	if len(v.written) != len(name.Params) {
		before, _, _ := bytes.Cut(text, []byte("("))
		return nil, mistakef(before, "`%s` does not fit the declaration %s", short(text), signature(name))
	}
	return v.arguments(name, v.written)
}

// writtenField reads a value as a contract writes it.
func writtenField(text []byte) (field, error) {
	if len(text) == 0 || text[0] != '"' {
		return field{text, bare}, nil
	}
	if inner := text[1:]; bytes.IndexAny(inner, `"\`) == len(inner)-1 && bytes.HasSuffix(inner, []byte(`"`)) {
		return field{inner[:len(inner)-1], quoted}, nil
	}
	value, err := strconv.Unquote(string(text))
	if err != nil {
		return field{}, mistakef(text, `%s is not a well-formed string; close it, and write \\ for a backslash and \" for a quote`, short(text))
	}
	return field{[]byte(value), quoted}, nil
}

func (v *vocabulary) arguments(name *logic.Symbol, fields []field) ([]monitor.Value, error) {
	start := len(v.scratch)
	for i, param := range name.Params {
		value, err := fields[i].as(param.Sort)
		if err != nil {
			return nil, mistakef(fields[i].text, "`%s` of `%s` is of sort %s, but %v", param.Name, name.Name, param.Sort.Name, err)
		}
		v.scratch = append(v.scratch, value)
	}
	return v.scratch[start:], nil
}

// cut splits text at the first of the separators that is outside quotes and brackets, and trims the first part.
func cut(text []byte, separators string) (first, rest []byte, found bool) {
	depth, inQuotes := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inQuotes = !inQuotes
		case inQuotes && c == '\\':
			i++
		case inQuotes:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && strings.IndexByte(separators, c) >= 0:
			return bytes.TrimSpace(text[:i]), text[i+1:], true
		}
	}
	return bytes.TrimSpace(text), nil, false
}
