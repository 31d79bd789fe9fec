package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A role is what the parser found a token to be, where its kind does not settle its layout.
type role uint8

const (
	roleNone        role = iota
	roleItem             // starts a declaration, or an item of a block
	roleOpensBlock       // {
	roleClosesBlock      // }
	roleInner            // within an expression, as are all below
	roleInfix
	rolePrefix
	roleSuffix // takes no space before it, and keeps what it has after it
	roleJoins  // takes no space on either side: the bracket of a call, the point of isp.delayed
)

const indentWidth = 2

// Format lays out a file that parses. It changes only the space between
// tokens, and never where lines break, so comments and meaning are kept.
// Lines end in CRLF if the first did. Formatting the result changes nothing.
func Format(source *Source) (string, error) {
	p := newParser(source)
	if _, err := p.file(); err != nil {
		return "", err
	}
	if at := strings.IndexRune(source.Text, unicode.ReplacementChar); at >= 0 {
		return "", ErrorList{{Span{source, at, at}, notUTF8}} // in a comment, which writing would spoil
	}
	f := formatter{parser: p}
	var before token
	for i, t := range p.tokens {
		if i == 0 || t.startsLine || t.kind == tokEOF {
			f.breakLines(source.Text[before.end:t.start], t)
		} else {
			f.continueLine(before, t)
		}
		f.out.WriteString(p.text(t))
		switch t.role {
		case roleOpensBlock:
			f.items = append(f.items, f.item)
		case roleClosesBlock:
			f.item, f.items = f.items[len(f.items)-1], f.items[:len(f.items)-1]
		}
		before = t
	}
	if strings.HasPrefix(source.Text[lineLength(source.Text):], "\r\n") {
		return strings.ReplaceAll(f.out.String(), "\n", "\r\n"), nil
	}
	return f.out.String(), nil
}

type formatter struct {
	*parser
	out   strings.Builder
	item  indentation   // of the current item
	items []indentation // of those whose blocks are open
}

// An indentation is that of an item's first line, as it was and as it becomes.
type indentation struct{ was, now int }

// indent gives the columns before the line that t starts. A line that continues
// an item keeps its distance from the item's first, and with it any alignment by hand.
func (f *formatter) indent(t token, was int) int {
	switch t.role {
	case roleItem:
		f.item = indentation{was, 0}
		if n := len(f.items); n > 0 {
			f.item.now = f.items[n-1].now + indentWidth
		}
		return f.item.now
	case roleClosesBlock:
		return f.items[len(f.items)-1].now
	}
	least := 0
	if t.role >= roleInner && t.kind != tokRParen && t.kind != tokRBracket {
		least = indentWidth
	}
	return f.item.now + max(least, was-f.item.was)
}

// breakLines writes the gap before a token that starts a line: comments, and at most one blank line in a row.
func (f *formatter) breakLines(gap string, t token) {
	pieces := splitGap(gap)
	indent := 0
	if t.kind != tokEOF {
		lastLine := pieces[0]
		for _, piece := range pieces {
			if piece.breaks > 0 {
				lastLine = piece
			}
		}
		indent = f.indent(t, lastLine.spaces)
	}
	for i, piece := range pieces {
		isToken := i == len(pieces)-1
		switch {
		case f.out.Len() == 0:
		case isToken && t.kind == tokEOF:
			f.out.WriteString("\n")
		case piece.breaks == 0:
			f.out.WriteString(strings.Repeat(" ", max(1, piece.spaces)))
		default:
			columns := indent
			if !isToken && t.role == roleClosesBlock {
				columns += indentWidth
			}
			f.out.WriteString(strings.Repeat("\n", min(piece.breaks, 2)) + strings.Repeat(" ", columns))
		}
		f.out.WriteString(piece.comment)
	}
}

// continueLine writes the gap between two tokens on one line.
func (f *formatter) continueLine(left, right token) {
	gap := f.source.Text[left.end:right.start]
	if pieces := splitGap(gap); len(pieces) > 1 {
		for _, piece := range pieces {
			f.out.WriteString(" " + piece.comment)
		}
	} else if f.spaced(left, right, gap != "") || f.wouldMerge(left, right) {
		f.out.WriteString(" ")
	}
}

// spaced says whether a space goes between two tokens. Where no rule applies, it stays as it was.
func (f *formatter) spaced(left, right token, was bool) bool {
	switch {
	case left.role == roleInfix || right.role == roleInfix:
		return true
	case right.role == roleSuffix || clingsToPrevious(right):
		return false
	case left.role == roleSuffix:
		return was
	case f.clingsToNext(left):
		return false
	case standsApart(left) || standsApart(right) || left.kind == tokComma || left.kind == tokColon:
		return true
	case left.role < roleInner && left.kind == tokLBrace ||
		right.role < roleInner && (right.kind == tokLBrace || right.kind == tokRBrace):
		return left.kind != tokLBrace || right.kind != tokRBrace
	}
	return was || left.role >= roleInner && right.role >= roleInner
}

func (f *formatter) clingsToNext(t token) bool {
	if t.role < roleInner {
		return t.kind == tokLParen
	}
	switch t.kind {
	case tokLParen, tokLBracket, tokRBracket, tokLBrace, tokLAngle, tokRAngle, tokLt, tokGt, tokMinus:
		return true
	case tokNot, tokAlways, tokEventually, tokNext, tokForall, tokExists, tokMu, tokNu:
		return utf8.RuneCountInString(f.text(t)) == 1
	}
	return t.role == rolePrefix || t.role == roleJoins
}

func clingsToPrevious(t token) bool {
	switch t.kind {
	case tokRParen, tokComma, tokColon:
		return true
	case tokRBracket, tokRBrace, tokRAngle, tokGt, tokStar, tokQuestion, tokDot:
		return t.role == roleInner || t.role == roleJoins
	}
	return t.role == roleJoins
}

func standsApart(t token) bool {
	return t.kind == tokDefine || t.kind == tokHash || t.kind == tokTurnstile || t.kind == tokModels
}

// wouldMerge reports whether two tokens would scan differently with nothing between them.
func (f *formatter) wouldMerge(left, right token) bool {
	_, size := scanToken(f.text(left) + f.text(right))
	return size != len(f.text(left))
}

// A gapPiece is the space before a comment, or before the token that ends the gap.
type gapPiece struct {
	breaks  int // line breaks
	spaces  int // columns since the last of them
	comment string
}

// splitGap splits what lies between two tokens. The last piece has no comment.
func splitGap(gap string) []gapPiece {
	gap = strings.ReplaceAll(strings.ReplaceAll(gap, "\r\n", "\n"), "\r", "\n")
	var pieces []gapPiece
	for {
		rest := strings.TrimLeftFunc(gap, isSpace)
		space, size := gap[:len(gap)-len(rest)], commentLength(rest)
		line := space[strings.LastIndexByte(space, '\n')+1:]
		pieces = append(pieces, gapPiece{
			breaks:  strings.Count(space, "\n"),
			spaces:  utf8.RuneCountInString(line) + (indentWidth-1)*strings.Count(line, "\t"),
			comment: strings.TrimRightFunc(rest[:size], unicode.IsSpace),
		})
		if size == 0 {
			return pieces
		}
		gap = rest[size:]
	}
}
