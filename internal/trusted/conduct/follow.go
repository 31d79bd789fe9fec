package conduct

import (
	"slices"

	"github.com/clprove/clprove/internal/trusted/network"
	"github.com/clprove/clprove/internal/trusted/safety"
	"github.com/clprove/clprove/logic"
)

// A Subset gives, for each of some nodes, a relation that holds of a part of its instances.
type Subset struct {
	Nodes     []*network.Node
	Relations map[*network.Node]*logic.Symbol
}

func newSubset(name string, nodes []*network.Node) Subset {
	s := Subset{nodes, map[*network.Node]*logic.Symbol{}}
	for _, n := range nodes {
		s.Relations[n] = &logic.Symbol{Name: name + "'" + n.Relation.Name, Kind: logic.Variable, Sort: logic.Bool, Params: n.Relation.Params}
	}
	return s
}

// Has says that the instance with the values of the node's Vars is in the subset, or in force if the subset does not tell.
func (s Subset) Has(n *network.Node) *logic.Expr {
	if relation := s.Relations[n]; relation != nil {
		return logic.Ref(relation, logic.Refs(n.Vars)...)
	}
	return n.InForce()
}

// Any says that the subset is not empty.
func (s Subset) Any() *logic.Expr {
	return anyOf(s.Nodes, func(n *network.Node) *logic.Expr { return network.Exists(n.Vars, s.Has(n)) })
}

// Active says that the subset has an instance that is not overridden.
func (s Subset) Active() *logic.Expr {
	return anyOf(s.Nodes, func(n *network.Node) *logic.Expr {
		return network.Exists(n.Vars, logic.And(s.Has(n), logic.Not(n.Suspended)))
	})
}

// mark defines a subset as all instances where afresh holds, and at the start, and otherwise as what has become of its members.
func (m *Machine) mark(s Subset, afresh *logic.Expr, in func(*network.Node) *logic.Expr) (definitions []safety.Definition) {
	for _, n := range s.Nodes {
		params := paramsOf(n)
		all := logic.Put(in(n), n.Vars, logic.Refs(params))
		kept := m.arrives[n](params, func(from *network.Node, e network.Edge) *logic.Expr {
			if s.Relations[from] == nil || e.Role != network.Continues {
				return logic.Never
			}
			return old(s.Has(from))
		})
		definitions = append(definitions, safety.Definition{Symbol: s.Relations[n], Params: params, First: all, Then: logic.And(all, logic.Or(afresh, kept))})
	}
	return definitions
}

// ends reports whether no run that complies can keep an instance, and what continues it, among such nodes for ever.
func ends(n *network.Node) bool {
	return n.Kind == network.Obligation && n.Waits == network.Running && n.Suspended == logic.Never
}

func those(nodes []*network.Node, wanted func(*network.Node) bool) []*network.Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *network.Node) bool { return !wanted(n) })
}
