package logs

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// fold returns what is left of a name without its case and the marks between its words.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.:", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// names are the symbols of one kind.
type names struct {
	all           []*logic.Symbol
	exact, folded map[string]*logic.Symbol // folded has nil where several fold alike
}

func newNames(symbols []*logic.Symbol) *names {
	n := &names{all: symbols, exact: map[string]*logic.Symbol{}, folded: map[string]*logic.Symbol{}}
	for _, symbol := range symbols {
		folded := fold(symbol.Name)
		_, taken := n.folded[folded]
		if n.exact[symbol.Name], n.folded[folded] = symbol, symbol; taken {
			n.folded[folded] = nil
		}
	}
	return n
}

// find returns the symbol of a name, or else the only one that folds as it does, or nil.
func (n *names) find(name string) *logic.Symbol {
	if symbol := n.exact[syntax.Plain(name)]; symbol != nil {
		return symbol
	}
	return n.folded[fold(name)]
}

// split takes name(a, b) apart: the symbol, nil if there is none, and what is between the brackets, nil if there are none.
func (n *names) split(text []byte) (*logic.Symbol, []byte, error) {
	if symbol := n.exact[string(text)]; symbol != nil { // also a name in quotes, such as "r1(d1)"
		return symbol, nil, nil
	}
	name, rest, bracket := bytes.Cut(text, []byte("("))
	symbol := n.find(string(name))
	if symbol == nil || !bracket {
		return symbol, nil, nil
	}
	list, err := bracketed(symbol, name, rest)
	return symbol, list, err
}

// bracketed returns the list of arguments from what follows an opening bracket.
func bracketed(symbol *logic.Symbol, name, rest []byte) ([]byte, error) {
	if len(rest) == 0 || rest[len(rest)-1] != ')' {
		return nil, mistakef(name, "the bracket after `%s` is not closed; write %s", symbol.Name, signature(symbol))
	}
	return rest[:len(rest)-1], nil
}

// nearest returns the declared name of which another may be a misspelling, or "".
func (n *names) nearest(name string) (best string) {
	have := fold(name)
	length := utf8.RuneCountInString(have)
	least := min((length+1)/3, 2)
	if length < 3 {
		least = 0
	}
	letters := func(word string) []rune { return slices.Sorted(slices.Values([]rune(word))) }
	for _, symbol := range n.all {
		want := fold(symbol.Name)
		if gap := utf8.RuneCountInString(want) - length; gap > least || -gap > least || numberedAlike(want, have) {
			continue
		}
		distance := levenshtein.ComputeDistance(want, have)
		if distance == 2 && slices.Equal(letters(want), letters(have)) {
			distance = 1 // two letters swapped
		}
		if distance < least || distance == least && best == "" {
			best, least = symbol.Name, distance
		}
	}
	return best
}

// numberedAlike reports whether two names are members of one series, as step1 and step2 are.
func numberedAlike(a, b string) bool {
	first, second := strings.FieldsFunc(a, unicode.IsDigit), strings.FieldsFunc(b, unicode.IsDigit)
	return a != b && slices.Equal(first, second) && strings.ContainsFunc(a, unicode.IsDigit) && strings.ContainsFunc(b, unicode.IsDigit)
}

func advice(near string) string {
	if near == "" {
		return "declare it if it matters"
	}
	return "did you mean `" + near + "`?"
}

// maxShown is how many characters of a piece of the log a message quotes.
const maxShown = 60

func short[Text string | []byte](text Text) string {
	if runes := []rune(string(text[:min(len(text), 4*maxShown+1)])); len(runes) > maxShown {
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
		params[i] = param.Name + ": " + param.Written().Name
	}
	return s.Name + "(" + strings.Join(params, ", ") + ")"
}
