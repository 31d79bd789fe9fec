package smt

import (
	"bufio"
	"fmt"
	"math/big"
	"strings"
)

// Limits on one reply, so that a program that babbles is soon refused.
const (
	maxReplyBytes = 64 << 20
	maxReplyDepth = 1000
)

// A reply is an S-expression: a list, or else an atom. A string is an atom without its quotes.
type reply struct {
	atom string
	list []reply // not nil in a list
}

func (r reply) String() string {
	if r.list == nil {
		return r.atom
	}
	parts := make([]string, len(r.list))
	for i, part := range r.list {
		parts[i] = part.String()
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// info returns the text of (keyword "text").
func (r reply) info(keyword string) (string, bool) {
	if len(r.list) != 2 || r.list[0].atom != keyword || r.list[1].list != nil {
		return "", false
	}
	return r.list[1].atom, true
}

// number reads a rational as Z3 writes it: 4, 4.0, (- 4), (/ 1.0 2.0). It returns nil for anything else.
func (r reply) number() *big.Rat {
	switch {
	case r.list == nil && strings.Trim(r.atom, "0123456789.") == "":
		n, _ := new(big.Rat).SetString(r.atom)
		return n
	case len(r.list) == 2 && r.list[0].atom == "-":
		if n := r.list[1].number(); n != nil {
			return n.Neg(n)
		}
	case len(r.list) == 3 && r.list[0].atom == "/":
		if n, d := r.list[1].number(), r.list[2].number(); n != nil && d != nil && d.Sign() != 0 {
			return n.Quo(n, d)
		}
	}
	return nil
}

func readReply(in *bufio.Reader) (reply, error) {
	open := [][]reply{nil} // the lists being read; the first receives the result
	var atom []byte
	inString, inAtom := false, false
	for range maxReplyBytes {
		c, err := in.ReadByte()
		if err != nil {
			return reply{}, err
		}
		top := len(open) - 1
		switch {
		case c == '"':
			inString, inAtom = !inString, true
		case inString || c > ' ' && c != '(' && c != ')':
			atom = append(atom, c)
			inAtom = true
		case inAtom:
			open[top] = append(open[top], reply{atom: string(atom)})
			atom = atom[:0]
			inAtom = false
			in.UnreadByte()
		case c == '(' && top < maxReplyDepth:
			open = append(open, []reply{})
		case c == ')' && top > 0:
			open = append(open[:top-1], append(open[top-1], reply{list: open[top]}))
		case c > ' ':
			return reply{}, fmt.Errorf("%w: a stray %c", errUnexpected, c)
		}
		if len(open[0]) > 0 {
			return open[0][0], nil
		}
	}
	return reply{}, fmt.Errorf("%w: a reply without an end", errUnexpected)
}
