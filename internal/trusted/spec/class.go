package spec

import "strings"

// A Type is what the source declares a variable, or an object, to be. Proofs read
// only [Var.Typed]; this is for making inputs, and for telling them in the source's words.
type Type struct {
	Name   string // as the source writes it: int, Account, int[][]
	Binary string // of a Java class that is no array: the name by which the JVM loads it, such as bank.Account$Entry
	Kind   TypeKind
	Bits   int // of a whole number; 0 if it has no bounds

	Classes []*Type // of a reference: the classes of the Heap that its object may have

	// Of a class of the Heap.
	Number   int    // the value of Class for its objects
	Fields   []*Var // the inherited ones too
	Elements *Var   // of an array: the variable that holds them
	Element  *Type  // and their type
}

// IsString reports whether a class has elements, and is no array.
func (t *Type) IsString() bool { return t.Elements != nil && !strings.HasSuffix(t.Name, "[]") }

// A TypeKind says how the numbers of a [Type] are read.
type TypeKind uint8

// The kinds of type.
const (
	Plain     TypeKind = iota // as its sort says: a signed number, a truth value, or a map
	Character                 // an unsigned number
	Reference
	References // a sequence or a set of them
	Locations  // a map from objects to sets of indices and of the numbers of fields
)

// A Field is what the source says of a variable of the heap.
type Field struct {
	Name   string   // without its class
	Class  *Type    // that declares it
	Ghost  bool     // the compiled program does not have it
	Number int      // by which a set of locations knows it, below 0
	Text   []uint16 // of the static field that holds a string literal, which is its Name; else nil
}

// A Method is what a procedure is in Java.
type Method struct {
	Name  string // without its class
	Class *Type
	Kind  MethodKind
}

// A MethodKind says how a [Method] is called.
type MethodKind uint8

// The kinds of method.
const (
	Static      MethodKind = iota
	OfInstance             // the first parameter is `this`
	Constructor            // it makes its object, which is its result
	Model                  // the compiled program does not have it
)

// Literals returns the static fields that hold the string literals.
func (h *Heap) Literals() (literals []*Var) {
	for _, v := range h.Vars {
		if v.Field != nil && v.Field.Text != nil {
			literals = append(literals, v)
		}
	}
	return literals
}
