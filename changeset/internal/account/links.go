package account

import (
	"iter"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// Links records which zones lead to which, and none of their record sets. A caller that
// reads an account one zone at a time learns from it which zones to plan together. It is
// not safe for concurrent use.
type Links struct {
	zones  []zone.Details
	byApex map[normalize.Name][]int
	// targets has, by zone, the zones that its record sets point into.
	targets []map[int]bool
	// redelegated has, by zone, the children whose delegation differs between its record sets.
	redelegated []map[int]bool
	planned     []bool
}

// NewLinks returns the Links of an account's zones, of which it uses Apex, ID and Private.
func NewLinks(zones []zone.Details) *Links {
	count := len(zones)
	l := &Links{zones, map[normalize.Name][]int{}, make([]map[int]bool, count), make([]map[int]bool, count), make([]bool, count)}
	for i, z := range zones {
		l.byApex[z.Apex] = append(l.byApex[z.Apex], i)
	}
	return l
}

// Add records the links of a zone that is to be planned.
func (l *Links) Add(index int, current, desired []zone.Set) {
	own := &l.zones[index]
	l.planned[index], l.targets[index], l.redelegated[index] = true, map[int]bool{}, map[int]bool{}
	servers := [2]map[normalize.Name][]pointer{{}, {}}
	for side, sets := range [2][]zone.Set{current, desired} {
		for i := range sets {
			t := normalize.Type(sets[i].Type)
			pointers := pointersOf(own, t, &sets[i])
			for _, p := range pointers {
				for _, to := range l.holders(index, p.target) {
					l.targets[index][to] = true
				}
			}
			if t == types.RRTypeNs {
				key, _ := normalize.KeyOf(sets[i]) // The zone's own plan reports an invalid name.
				slices.SortFunc(pointers, func(a, b pointer) int { return a.target.Compare(b.target) })
				servers[side][key.Name] = pointers
			}
		}
	}
	for _, names := range servers {
		for name := range names {
			if name != own.Apex && !own.Private && !slices.Equal(servers[zone.Before][name], servers[zone.After][name]) {
				l.redelegate(index, name)
			}
		}
	}
}

// Has reports whether a zone has been added.
func (l *Links) Has(index int) bool { return l.planned[index] }

// holders returns the other zones that hold a name, and that a zone's clients can see.
func (l *Links) holders(from int, name normalize.Name) []int {
	own := &l.zones[from]
	var holders []int
	for above := range upward(name) {
		for _, to := range l.byApex[above] {
			if to != from && (own.Private || !l.zones[to].Private) {
				holders = append(holders, to)
			}
		}
		if above == own.Apex {
			break
		}
	}
	return holders
}

// MayLoseTarget reports whether a zone's plan could leave a pointer without its target by way
// of another zone. It could if it stops a name from resolving, or has one lead into another
// zone. The listing may be partial. It may be called at the same time as any other method.
func (l *Links) MayLoseTarget(index int, z Zone) bool {
	a := New([]Zone{z})
	own := a.zones[0]
	var repointed []place
	for n := range own.view.Changed() {
		p := place{own, own.view.Name(n)}
		before, after := a.step(zone.Before, p), a.step(zone.After, p)
		resolved := before.source != normalize.Name{}
		if before.delegated != after.delegated || resolved && before.source != after.source || before.types&^after.types != 0 {
			return true
		}
		if !slices.Equal(before.pointers, after.pointers) {
			repointed = append(repointed, p)
		}
	}
	leadsOut := func(p pointer) bool { return len(l.holders(index, p.target)) > 0 }
	for p := range reach(repointed, func(p place) []place { return a.next(zone.After, p) }) {
		if s := a.step(zone.After, p); s.delegated || slices.ContainsFunc(s.pointers, leadsOut) {
			return true
		}
	}
	return !z.Listing.TakeNeeds().IsEmpty()
}

// redelegate records the zones at or beneath a delegation that changes.
func (l *Links) redelegate(parent int, delegation normalize.Name) {
	for child, z := range l.zones {
		if !z.Private && z.Apex.In(delegation) {
			l.redelegated[parent][child] = true
		}
	}
}

// parents yields the public zones above a public zone. They decide whether its record sets move.
func (l *Links) parents(child int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for above := range upward(l.zones[child].Apex.Parent()) {
			for _, i := range l.byApex[above] {
				if !l.zones[child].Private && !l.zones[i].Private && !yield(i) {
					return
				}
			}
		}
	}
}

// Groups returns the groups of two or more zones that must be planned together, given which
// zones change or have no plan. A group has such zones, those that lead to them, and all
// that these lead to. Of the zones that were never added, it has only those whose
// delegation changes.
func (l *Links) Groups(changes func(index int) bool) [][]int {
	sources := make([][]int, len(l.zones))
	var changing []int
	for from := range l.zones {
		for to := range l.targets[from] {
			sources[to] = append(sources[to], from)
		}
		if l.planned[from] && changes(from) {
			changing = append(changing, from)
			changing = slices.AppendSeq(changing, maps.Keys(l.redelegated[from]))
		}
	}
	affected := reachInOrder(changing, func(i int) []int { return sources[i] })
	unplanned := func(i int) bool { return !l.planned[i] }
	needs := func(i int) []int {
		needed := slices.Collect(maps.Keys(l.targets[i]))
		if l.planned[i] && changes(i) {
			needed = slices.AppendSeq(needed, l.parents(i))
			return slices.AppendSeq(slices.DeleteFunc(needed, unplanned), maps.Keys(l.redelegated[i]))
		}
		return slices.DeleteFunc(needed, unplanned)
	}
	involved := reachInOrder(affected, needs)

	neighbours := map[int][]int{}
	for _, from := range involved {
		for _, to := range needs(from) {
			neighbours[from], neighbours[to] = append(neighbours[from], to), append(neighbours[to], from)
		}
	}
	var groups [][]int
	grouped := map[int]bool{}
	for _, i := range involved {
		if grouped[i] || len(neighbours[i]) == 0 {
			continue
		}
		group := reachInOrder([]int{i}, func(i int) []int { return neighbours[i] })
		for _, member := range group {
			grouped[member] = true
		}
		groups = append(groups, group)
	}
	return groups
}

// reach returns the starting points and all that next leads to from them.
func reach[T comparable](start []T, next func(T) []T) map[T]bool {
	seen := map[T]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return seen
}

// reachInOrder is reach for zones, by rising index.
func reachInOrder(start []int, next func(int) []int) []int {
	return slices.Sorted(maps.Keys(reach(start, next)))
}
