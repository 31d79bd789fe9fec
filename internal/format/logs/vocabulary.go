package logs

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
)

// A vocabulary builds an entry from the names that a module declares.
type vocabulary struct {
	format          Format
	actions, values *names
	inputs          *names            // the values that only a log can give
	renamed         map[string]string // Format.Map, by folded names
	punctuated      bool              // some name has a bracket or an ampersand in it
	notes
	conventions
	texts texts

	met        map[string]*logic.Symbol // the names of actions in the log; nil for `other`
	undeclared string                   // the first of them that is not declared

	entry   Entry
	scratch []monitor.Value
}

func newVocabulary(module *spec.Module, format Format) *vocabulary {
	var actions, values []*logic.Symbol
	format.Zone = cmp.Or(format.Zone, calendar.Of(module.Calendar).Zone())
	words := slices.Concat(format.Ignore, slices.Collect(maps.Keys(format.Map)))
	for _, declared := range module.Symbols {
		switch declared.Kind {
		case logic.ActionName:
			actions, words = append(actions, declared.Symbol), append(words, declared.Name)
		case logic.Variable, logic.Constant:
			values = append(values, declared.Symbol)
		}
	}
	inputs := slices.DeleteFunc(slices.Clone(values), func(s *logic.Symbol) bool {
		return s.Value != nil || slices.ContainsFunc(module.Kept, func(k *logic.Kept) bool { return k.Variable == s })
	})
	v := &vocabulary{
		format: format, actions: newNames(actions), values: newNames(values), inputs: newNames(inputs), renamed: map[string]string{},
		punctuated: strings.ContainsAny(strings.Join(words, ""), "(&"), conventions: newConventions(format),
		texts: texts{module: module}, met: map[string]*logic.Symbol{},
	}
	for _, from := range slices.Sorted(maps.Keys(format.Map)) {
		v.renamed[fold(from)] = format.Map[from]
	}
	return v
}

// reset starts an entry. It keeps the time of the one before, by which it is ordered if it gets none.
func (v *vocabulary) reset() {
	e := &v.entry
	e.Done, e.Facts, e.Other, e.Timed, e.Acts = e.Done[:0], e.Facts[:0], 0, false, false
	v.scratch = v.scratch[:0]
}

// mapped returns the module's name for one of the log.
func (v *vocabulary) mapped(name string) string {
	if len(v.renamed) == 0 {
		return name
	}
	return cmp.Or(v.format.Map[name], v.renamed[fold(name)], name)
}

// ignores reports whether --ignore has the name. Only if it means nothing will a pattern do.
func (v *vocabulary) ignores(name string, meaningful bool) bool {
	return slices.ContainsFunc(v.format.Ignore, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(strings.ReplaceAll(pattern, "/", " ")), strings.ToLower(strings.ReplaceAll(name, "/", " ")))
		return pattern == name || !meaningful && matches
	})
}

// isOneName reports whether a text is the name of one action, whatever brackets and ampersands it has.
func (v *vocabulary) isOneName(text []byte) bool {
	if !v.punctuated {
		return false
	}
	name := string(text)
	return v.mapped(name) != name || v.ignores(name, true) || v.actions.find(name) != nil
}

// action takes an action of the log apart, as [names.split] does. The symbol is nil for `other`.
func (v *vocabulary) action(text []byte) (*logic.Symbol, []byte, error) {
	name, open := text, bytes.IndexByte(text, '(')
	if open >= 0 && !v.isOneName(text) {
		name = text[:open]
	}
	symbol, known := v.met[string(name)]
	if !known {
		if len(v.met) > maxKeys+len(v.actions.all) {
			clear(v.met)
		}
		symbol = v.resolve(string(bytes.TrimSpace(name)))
		v.met[string(name)] = symbol
	}
	if symbol == nil || len(name) == len(text) {
		return symbol, nil, nil
	}
	list, err := bracketed(symbol, name, text[open+1:])
	return symbol, list, err
}

// resolve finds the action that the log means by a name, and reports one that is not declared.
func (v *vocabulary) resolve(name string) *logic.Symbol {
	meant := v.mapped(name)
	symbol := v.actions.find(meant)
	if v.ignores(name, symbol != nil) || symbol == nil && meant == "other" {
		return nil
	}
	if symbol == nil {
		near := v.actions.nearest(meant)
		v.undeclared = cmp.Or(v.undeclared, short(name))
		v.warnings.tell(name, "`%s`, in %s, is not a declared action, so it counts as `other`; %s", short(meant), v.here(), advice(near))
		if near != "" {
			v.doubtName(name, near)
		}
	}
	return symbol
}

// addAction adds an action whose arguments are written as in a contract.
func (v *vocabulary) addAction(name *logic.Symbol, text, list []byte) error {
	args, err := v.writtenArguments(name, text, list)
	v.entry.Done = append(v.entry.Done, monitor.Action{Name: name, Args: args})
	return err
}

// addFact adds a value for `traffic` or `consent("Ann")`, which must be declared.
func (v *vocabulary) addFact(target []byte, value field) error {
	name, list, err := v.values.split(target)
	if err != nil {
		return err
	}
	fact := monitor.Fact{Name: name}
	if fact.Args, err = v.writtenArguments(name, target, list); err != nil {
		return err
	}
	fact.Value, err = v.factValue(name, value)
	v.entry.Facts = append(v.entry.Facts, fact)
	return err
}

func (v *vocabulary) factValue(name *logic.Symbol, f field) (monitor.Value, error) {
	value, err := v.value(f, name.Written())
	if err != nil {
		err = mistakef(f.text, "`%s` is of sort %s, but %v", name.Name, name.Written().Name, err)
	}
	return value, err
}

func (v *vocabulary) writtenArguments(name *logic.Symbol, text, list []byte) ([]monitor.Value, error) {
	start, more := len(v.scratch), len(trim(list)) > 0
	for i := 0; i < len(name.Params) && more; i++ {
		param := &name.Params[i]
		if n, size := leadingInteger(list); size > 0 && param.As == nil && param.Sort.Numeric() && (size == len(list) || list[size] == ',') {
			v.scratch, more = append(v.scratch, monitor.Integer(n)), size < len(list)
			list = list[min(size+1, len(list)):]
			continue
		}
		var arg []byte
		arg, list, more = cut(list, ',', ',')
		f, err := writtenField(arg)
		if err == nil {
			err = v.addArgument(name, param, f)
		}
		if err != nil {
			return nil, err
		}
	}
	if more || len(v.scratch)-start < len(name.Params) {
		before, _, _ := bytes.Cut(text, []byte("("))
		return nil, mistakef(before, "`%s` does not fit the declaration %s", short(text), signature(name))
	}
	return v.scratch[start:], nil
}

// writtenField reads a value as a contract writes it.
func writtenField(text []byte) (field, error) {
	if len(text) == 0 || text[0] != '"' {
		return field{text, bare}, nil
	}
	if inner := text[1:]; len(inner) > 0 && bytes.IndexByte(inner, '"') == len(inner)-1 && bytes.IndexByte(inner, '\\') < 0 {
		return field{trim(inner[:len(inner)-1]), quoted}, nil
	}
	value, err := strconv.Unquote(string(text))
	if err != nil {
		return field{}, mistakef(text, `%s is not a well-formed string; close it, and write \\ for a backslash and \" for a quote`, short(text))
	}
	return field{bytes.TrimSpace([]byte(value)), quoted}, nil
}

// addArgument puts the value of a parameter into the scratch.
func (v *vocabulary) addArgument(name *logic.Symbol, param *logic.Param, f field) error {
	value, err := v.value(f, param.Written())
	if err != nil {
		return mistakef(f.text, "`%s` of `%s` is of sort %s, but %v", param.Name, name.Name, param.Written().Name, err)
	}
	v.scratch = append(v.scratch, value)
	return nil
}

// cut splits text at the first of two separators that is outside quotes and brackets, and trims the first part.
func cut(text []byte, one, other byte) (first, rest []byte, found bool) {
	depth, inQuotes := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inQuotes = !inQuotes
		case inQuotes:
			if c == '\\' {
				i++
			}
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && (c == one || c == other):
			return trim(text[:i]), text[i+1:], true
		}
	}
	return trim(text), nil, false
}
