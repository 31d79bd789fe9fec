package javatest

import "regexp"

// A Mutant is a program with one operator or constant of its code changed.
type Mutant struct {
	Text   string
	Offset int
}

var (
	// Comments, and so all of JML, are matched only to be left alone, as are texts and longer operators.
	token = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\w+|<<=?|>>>?=?|\+\+|--|&&|\|\||[-+<>=!]=?`)

	changes = map[string]string{
		"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "+": "-", "-": "+", "++": "--", "--": "++", "+=": "-=", "-=": "+=",
		"&&": "||", "||": "&&", "0": "1", "1": "0", "true": "false", "false": "true",
	}
)

// Mutants returns all those of a program.
func Mutants(text string) (all []Mutant) {
	for _, at := range token.FindAllStringIndex(text, -1) {
		if changed, ok := changes[text[at[0]:at[1]]]; ok {
			all = append(all, Mutant{text[:at[0]] + changed + text[at[1]:], at[0]})
		}
	}
	return all
}
