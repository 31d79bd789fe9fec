package english

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clprove/clprove/logic"
)

var prepositions = []string{"to", "from", "for", "at", "on", "of", "in", "against"}

// nounOf returns what a value of a parameter is called. A letter, or a name such as to_lender, is no noun.
func nounOf(param logic.Param) string {
	noun := spaced(param.Name)
	first, _, _ := strings.Cut(noun, " ")
	switch sort := param.Written(); {
	case param.Sort.Kind != logic.BuiltIn:
		return strings.ToLower(spaced(param.Sort.Name))
	case len(noun) > 1 && !slices.Contains(prepositions, first):
		return noun
	case sort == logic.Real:
		return "amount"
	case sort == logic.Int:
		return "number"
	case sort == logic.Bool:
		return "truth value"
	default:
		return strings.ToLower(sort.Name)
	}
}

// withNounOnce fits a phrase and the value of a hole together where both have the noun, as "send invoice {id}" and "invoice i" do.
func withNounOnce(phrase, hole, value, noun string) (fittedPhrase, fittedValue string) {
	some, rest, _ := strings.Cut(value, " ")
	open := (some == "some" || some == "any") && strings.HasPrefix(rest, noun)
	switch {
	case open && strings.Contains(phrase, hole+" "+noun):
		return phrase, some + " number of" + strings.TrimPrefix(rest, noun)
	case open:
		for _, article := range []string{" the ", " an ", " a ", " "} {
			phrase = strings.ReplaceAll(phrase, article+noun+" "+hole, " "+hole)
		}
	case strings.Contains(" "+phrase, " "+noun+" "+hole):
		value = strings.TrimPrefix(value, noun+" ")
	}
	return phrase, value
}

// uncapitalized lets a phrase that was written as a heading stand after "must". It leaves a word such as SMS alone.
func uncapitalized(phrase string) string {
	letters := []rune(phrase)
	if len(letters) > 1 && unicode.IsLower(letters[1]) {
		letters[0] = unicode.ToLower(letters[0])
	}
	return string(letters)
}

// conjugated puts the verbs that open a phrase in the third person, as in "promptly signs and returns the form".
func conjugated(phrase string) string {
	words := strings.Split(phrase, " ")
	for i := 0; i < len(words); i++ {
		if isAdverb(words[i]) && i+1 < len(words) {
			continue
		}
		words[i] = thirdPerson(words[i])
		if i++; i == len(words) || words[i] != "and" && words[i] != "or" {
			break
		}
	}
	return strings.Join(words, " ")
}

func isAdverb(word string) bool {
	verb := strings.HasSuffix(word, "ply") && word != "simply" || slices.Contains([]string{"rely", "fly", "ally", "rally", "tally", "bully"}, word)
	return strings.HasSuffix(word, "ly") && !verb
}

func thirdPerson(verb string) string {
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(verb, s) })
	}
	switch {
	case verb == "be":
		return "is"
	case verb == "have":
		return "has"
	case ends("s", "sh", "ch", "x", "z", "o"):
		return verb + "es"
	case ends("y") && !ends("ay", "ey", "oy", "uy"):
		return strings.TrimSuffix(verb, "y") + "ies"
	}
	return verb + "s"
}
