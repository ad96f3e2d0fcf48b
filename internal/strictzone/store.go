package strictzone

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"
)

// A store holds records, indexed so that no check has to scan the zone.
type store struct {
	count int
	nodes map[string]*node
	order nodeList
	// aliasesTo holds the in-zone aliases that point at each group.
	aliasesTo map[Group]map[*record]struct{}
}

func newStore() store {
	return store{nodes: map[string]*node{}, aliasesTo: map[Group]map[*record]struct{}{}}
}

// A node is a name with its records, sorted by type and set identifier.
type node struct {
	name, sortKey string
	records       []*record
}

func (n *node) search(k key) (int, bool) {
	return slices.BinarySearchFunc(n.records, k, func(r *record, k key) int {
		return cmp.Or(cmp.Compare(r.Type, k.Type), strings.Compare(r.setID, k.setID))
	})
}

// at returns the records of every type at a name.
func (s *store) at(name string) []*record {
	if n := s.nodes[name]; n != nil {
		return n.records
	}
	return nil
}

func (s *store) members(g Group) []*record {
	n := s.nodes[g.Name]
	if n == nil {
		return nil
	}
	start, _ := n.search(key{Group: g})
	rest := n.records[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Type != g.Type })]
}

func (s *store) has(g Group) bool { return len(s.members(g)) > 0 }

func (s *store) find(k key) *record {
	if n := s.nodes[k.Name]; n != nil {
		if i, ok := n.search(k); ok {
			return n.records[i]
		}
	}
	return nil
}

// add stores a record whose key is free.
func (s *store) add(r *record) {
	n := s.nodes[r.Name]
	if n == nil {
		n = &node{name: r.Name, sortKey: sortKey(r.Name)}
		s.nodes[r.Name] = n
		s.order.insert(n)
	}
	i, _ := n.search(r.key)
	n.records = slices.Insert(n.records, i, r)
	s.count++
	if r.isInZoneAlias() {
		if s.aliasesTo[r.target] == nil {
			s.aliasesTo[r.target] = map[*record]struct{}{}
		}
		s.aliasesTo[r.target][r] = struct{}{}
	}
}

// remove takes out a record that is stored.
func (s *store) remove(r *record) {
	n := s.nodes[r.Name]
	i, _ := n.search(r.key)
	n.records = slices.Delete(n.records, i, i+1)
	s.count--
	if len(n.records) == 0 {
		delete(s.nodes, r.Name)
		s.order.remove(n)
	}
	delete(s.aliasesTo[r.target], r)
	if len(s.aliasesTo[r.target]) == 0 {
		delete(s.aliasesTo, r.target)
	}
}

// A nodeList keeps nodes in Route 53's order. It is cut into non-empty blocks, so
// that an insertion moves one block and not the whole zone.
type nodeList struct{ blocks [][]*node }

const maxBlock = 256

// locate returns the place of the first node at or after sortKey, or else the
// end of the last block. The list must not be empty.
func (l *nodeList) locate(sortKey string) (block, index int) {
	block = sort.Search(len(l.blocks)-1, func(i int) bool {
		return l.blocks[i][len(l.blocks[i])-1].sortKey >= sortKey
	})
	nodes := l.blocks[block]
	return block, sort.Search(len(nodes), func(i int) bool { return nodes[i].sortKey >= sortKey })
}

func (l *nodeList) insert(n *node) {
	if len(l.blocks) == 0 {
		l.blocks = [][]*node{{n}}
		return
	}
	b, i := l.locate(n.sortKey)
	nodes := slices.Insert(l.blocks[b], i, n)
	if len(nodes) > maxBlock {
		l.blocks = slices.Insert(l.blocks, b+1, slices.Clone(nodes[maxBlock/2:]))
		nodes = slices.Delete(nodes, maxBlock/2, len(nodes))
	}
	l.blocks[b] = nodes
}

func (l *nodeList) remove(n *node) {
	b, i := l.locate(n.sortKey)
	l.blocks[b] = slices.Delete(l.blocks[b], i, i+1)
	if len(l.blocks[b]) == 0 {
		l.blocks = slices.Delete(l.blocks, b, b+1)
	}
}

// from yields the nodes at or after sortKey.
func (l *nodeList) from(sortKey string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if len(l.blocks) == 0 {
			return
		}
		for b, i := l.locate(sortKey); b < len(l.blocks); b, i = b+1, 0 {
			for _, n := range l.blocks[b][i:] {
				if !yield(n) {
					return
				}
			}
		}
	}
}
