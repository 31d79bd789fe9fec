package javatest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Program returns a class with the method `static long run(int i, long l)`, which always ends, throws nothing,
// and returns a hash of all that it has done. Its contract is `ensures false`, so that each call tells its result.
func Program(class string, seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	method := func() string {
		g.inMethod = true
		defer func() { g.inMethod = false }()
		return fmt.Sprintf("f %s %s; if (%s) throw new Oops(n); return (int) %s;", g.one("+=", "^=", "="), g.asInt(1), g.condition(1), g.number(2))
	}
	return strings.ReplaceAll(fmt.Sprintf(`/*@ nullable_by_default @*/ class NAME {
    static long total;
    static class Oops extends RuntimeException { int code; Oops(int code) { this.code = code; } }
    interface Shape { int of(int n); }
    static class Base implements Shape {
        int f = 3; short g; Base next;
        Base(int g) { this.g = (short) g; }
        public int of(int n) { %s }
    }
    static class Derived extends Base {
        int f = 7;
        Derived(int g) { super(g + 1); next = this; }
        public int of(int n) { if (n %% 3 == 0) return super.of(n) + f; %s }
    }
    static int noted(int n) { total = total * 31 + n; return n; }

    //@ ensures false;
    static long run(int i, long l) {
        total = 0;
        byte b = (byte) l; short s = (short) (i * 77); char c = (char) i; int j = 5; boolean z = i > 0;
        int[] ints = {i, 2, -3}; byte[] bytes = new byte[2]; long[][] grid = new long[2][2];
        Base p = new Base(i), q = new Derived(j); Shape shape = q;
%s
        return ((((total * 31 + i) * 31 + l) * 31 + b + s + c + j) * 31 + ints[0] + ints[1] * 3 + ints[2] * 5 + bytes[0] - bytes[1]) * 31
            + grid[0][1] + grid[1][0] + (z ? 1 : 0) + (p == null ? 2 : p.f + p.g) + (q == null ? 3 : q.f);
    }
}
`, method(), method(), g.guarded(6)), "NAME", class)
}

type generator struct {
	*rand.Rand
	inMethod     bool
	names        int
	loops, exits []string // the labels around this place
}

func (g *generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

// fill makes one of the templates, with a new part for each of its marks.
func (g *generator) fill(depth int, templates ...string) string {
	var text strings.Builder
	for i, part := range strings.Split(g.one(templates...), "#") {
		if i > 0 {
			makers := map[byte]func(int) string{
				'n': g.number, 'i': g.asInt, 'v': g.place, 'c': g.condition, 'o': g.object, 'x': g.index, 's': g.statements,
			}
			part = makers[part[0]](depth-1) + part[1:]
		}
		text.WriteString(part)
	}
	return text.String()
}

func (g *generator) place(depth int) string {
	switch {
	case g.inMethod:
		return g.one("n", "f", "g")
	case depth < 0 || g.IntN(3) > 0:
		return g.one("i", "j", "l", "b", "s", "c")
	}
	return g.fill(depth, "ints[#x]", "bytes[#x]", "grid[#x][#x]", "#o.f", "#o.g", "((Derived) #o).f", "total")
}

func (g *generator) index(depth int) string {
	return g.fill(depth, "0", "1", "1", "#i & 1", "#i & 1", "j++ & 1", "#i % 4")
}

func (g *generator) object(depth int) string {
	if depth < 0 {
		return g.one("p", "q")
	}
	return g.fill(depth, "p", "q", "q", "q.next", "(#c ? #o : #o)", "((Base) new Derived(#i))")
}

func (g *generator) asInt(depth int) string { return "(int) " + g.number(depth) }

func (g *generator) number(depth int) string {
	switch {
	case depth <= 0 && g.IntN(3) == 0:
		return g.one("0", "1", "(-1)", "7", "33", "255", "'x'", "65L", "0x7fffffff", "0x80000000", "0xf0f0f0f0f0L", "Long.MIN_VALUE", "(-129)")
	case depth <= 0:
		return g.place(depth)
	case g.IntN(2) == 0:
		return g.fill(depth, "(#n "+g.one("+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^")+" #n)")
	case g.inMethod || g.IntN(4) > 0:
		return g.fill(depth, "(("+g.one("byte", "short", "char", "int", "long")+") #n)", "(- #n)", "(~#n)", "(#c ? #n : #n)", "(#v++)", "(--#v)", "(#v += #n)",
			"Math.abs(#n)", "Math.max(#n, #n)")
	}
	return g.fill(depth, "noted(#i)", "#o.of(#i)", "shape.of(#i)", "ints.length", "(j = #i)")
}

func (g *generator) condition(depth int) string {
	if depth <= 0 || g.inMethod || g.IntN(2) == 0 {
		return g.fill(depth, "(#n "+g.one("<", "<=", "==", "!=", ">", ">=")+" #n)")
	}
	return g.fill(depth, "z", "!#c", "(#c "+g.one("&&", "||", "&", "|", "^", "==")+" #c)", "(#o == #o)", "(#o instanceof Derived)", "(z = #c)")
}

// guarded returns statements that each note what they throw, so that the next one runs.
func (g *generator) guarded(count int) (text string) {
	for range count {
		text += "        try { " + g.statement(3) + ` }
        catch (Oops e) { noted(e.code); } catch (ArithmeticException | ClassCastException e) { noted(1); }
        catch (NullPointerException e) { noted(2); } catch (RuntimeException e) { noted(3); }
`
	}
	return text
}

func (g *generator) statements(depth int) string {
	if g.IntN(2) == 0 {
		return g.statement(depth)
	}
	return g.statement(depth) + " " + g.statement(depth-1)
}

func (g *generator) statement(depth int) string {
	g.names++
	label, k := fmt.Sprint("L", g.names), fmt.Sprint("k", g.names)
	switch choice := g.IntN(10); {
	case g.exits != nil && choice == 0:
		return g.fill(2, "if (#c) break "+g.one(g.exits...)+";")
	case g.loops != nil && choice == 1:
		return g.fill(2, "if (#c) continue "+g.one(g.loops...)+";", "if (#c) continue;", "if (#c) break;")
	case depth <= 0 || choice < 3:
		return g.fill(3, "#v "+g.one("+=", "-=", "*=", "/=", "%=", "<<=", ">>=", ">>>=", "&=", "|=", "^=")+" #n;", "#v += #n;", "l = #n;", "noted(#i);",
			"#v++;", "z ^= #c;", "if (#c) throw new Oops(#i);", g.one("p = #o;", "q.next = #o;", "shape = #o;", "grid[#x] = grid[#x];", "p = #c ? null : q;", "if (#c && #c && #c) return total + #n;"))
	case choice < 6:
		outer := *g
		defer func() { g.loops, g.exits = outer.loops, outer.exits }()
		if g.exits = append(g.exits, label); choice == 3 {
			return g.fill(depth, label+": { #s #s }", label+": switch (#i & 3) { case 0: #s case 2: #s break; default: #s case 1: #s }")
		}
		g.loops = append(g.loops, label)
		return strings.NewReplacer("@k", k, "@L", label).Replace(g.fill(depth, "@L: for (int @k = 0; @k < 3; @k++, j += @k) { #s }",
			"{ int @k = 0; @L: while (@k++ < 3 && #c) { #s } }", "{ int @k = 2; @L: do { #s } while (@k-- > 0); }", "@L: for (int @k : ints) { noted(@k); #s }"))
	}
	return strings.ReplaceAll(g.fill(depth, "if (#c) { #s } else { #s }", "try { #s } finally { #s }", "try { #s } catch (Oops @k) { noted(@k.code); #s }",
		"try { #s } catch (RuntimeException @k) { #s if (#c) throw @k; } finally { #s }"), "@k", k)
}
