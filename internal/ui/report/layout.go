package report

import (
	"cmp"
	"slices"
)

// A layered layout, after Sugiyama. Boxes take the even layers. An arrow has a
// slot of its own in each layer that it crosses, and its label is in one of
// those, so neither a line nor a label can run over a box.

// A slot is a rectangle in a layer. Its x is its middle, and its y its top.
type slot struct {
	layer         int
	x, y          float64
	width, height float64
	extra         float64 // room kept free on its right
	above, below  []*slot
}

// An edge joins two boxes, by their numbers. It is no loop.
type edge struct {
	from, to int
	label    *slot
	route    []*slot // from the upper box to the lower
	upwards  bool
}

const (
	slotGap  = 18.0
	layerGap = 20.0
	sweeps   = 8 // more move nothing in drawings of this size
)

// arrange places the boxes, all of which the first must lead to, and routes the edges. It returns the size of the whole.
func arrange(boxes []*slot, edges []*edge) (width, height float64) {
	rank(boxes, edges)
	var layers [][]*slot
	put := func(s *slot) {
		for len(layers) <= s.layer {
			layers = append(layers, nil)
		}
		layers[s.layer] = append(layers[s.layer], s)
	}
	for _, box := range boxes {
		put(box)
	}
	for _, e := range edges {
		upper, lower := e.ends(boxes)
		e.route = []*slot{upper}
		for layer := upper.layer + 1; layer <= lower.layer; layer++ {
			next := &slot{}
			if layer == lower.layer {
				next = lower
			} else if layer == (upper.layer+lower.layer)/2|1 {
				next = e.label
			}
			if next != lower {
				next.layer = layer
				put(next)
			}
			last := e.route[len(e.route)-1]
			last.below = append(last.below, next)
			next.above = append(next.above, last)
			e.route = append(e.route, next)
		}
	}
	for _, layer := range layers {
		pack(layer)
	}
	for sweep := range sweeps {
		for i := range layers {
			if sweep%2 == 0 {
				follow(layers[i], func(s *slot) []*slot { return s.above })
			} else {
				follow(layers[len(layers)-1-i], func(s *slot) []*slot { return s.below })
			}
		}
	}
	return measure(layers)
}

func (e *edge) ends(boxes []*slot) (upper, lower *slot) {
	if e.upwards {
		return boxes[e.to], boxes[e.from]
	}
	return boxes[e.from], boxes[e.to]
}

// rank puts each box beneath all that lead to it, but for edges towards the start, which point upwards.
// Boxes come in the order of their distance from the start, so no cycle remains.
func rank(boxes []*slot, edges []*edge) {
	for _, e := range edges {
		e.upwards = e.to < e.from
	}
	for _, box := range boxes {
		for _, e := range edges {
			if upper, lower := e.ends(boxes); lower == box {
				box.layer = max(box.layer, upper.layer+2)
			}
		}
	}
}

// follow moves each slot of a layer towards the middle of its neighbours, and orders them by that.
func follow(layer []*slot, neighbours func(*slot) []*slot) {
	for _, s := range layer {
		if near := neighbours(s); near != nil {
			s.x = 0
			for _, n := range near {
				s.x += n.x / float64(len(near))
			}
		}
	}
	slices.SortStableFunc(layer, func(a, b *slot) int { return cmp.Compare(a.x, b.x) })
	pack(layer)
}

// pack parts the slots that overlap. Each group of those stays centred where its members want to be.
func pack(layer []*slot) {
	offsets := make([]float64, len(layer)) // from the first, if all were as close as they may be
	type group struct {
		size int
		sum  float64 // of where each member would put the first slot
	}
	var groups []group
	mean := func(g group) float64 { return g.sum / float64(g.size) }
	for i, s := range layer {
		if i > 0 {
			offsets[i] = offsets[i-1] + layer[i-1].width/2 + layer[i-1].extra + slotGap + s.width/2
		}
		g := group{1, s.x - offsets[i]}
		for ; len(groups) > 0 && mean(groups[len(groups)-1]) > mean(g); groups = groups[:len(groups)-1] {
			g = group{g.size + groups[len(groups)-1].size, g.sum + groups[len(groups)-1].sum}
		}
		groups = append(groups, g)
	}
	i := 0
	for _, g := range groups {
		for range g.size {
			layer[i].x = mean(g) + offsets[i]
			i++
		}
	}
}

// measure stacks the layers, and moves all to start at 0. A slot that is only crossed is as high as its layer.
func measure(layers [][]*slot) (width, height float64) {
	left := layers[0][0].x
	for _, s := range slices.Concat(layers...) {
		left = min(left, s.x-s.width/2)
	}
	for _, layer := range layers {
		tallest := slices.MaxFunc(layer, func(a, b *slot) int { return cmp.Compare(a.height, b.height) }).height
		for _, s := range layer {
			if s.width == 0 {
				s.height = tallest
			}
			s.x, s.y = s.x-left, height+(tallest-s.height)/2
			width = max(width, s.x+s.width/2+s.extra)
		}
		height += tallest + layerGap
	}
	return width, height - layerGap
}
