package check

import (
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Audit finds the sets of a zone, as it stands, that do not resolve as they seem to.
func Audit(l *zone.Listing) problem.List {
	v := zone.NewView(l, nil)
	hiding := newHiding(v)
	var found problem.List
	var pointers []zone.Pointer
	for name := range v.Names {
		if !name.In(l.Apex) {
			continue
		}
		n := v.Node(name)
		withoutDefault := reachAt(v, zone.Before, n).noDefault
		for m := range v.Members(zone.Before, n) {
			if delegation, hidden := hiding.find(zone.Before, n, m.Key.Type); hidden {
				found = append(found, hiddenBy(v, m.Key, delegation))
				continue // what else is wrong with it does not matter
			}
			pointers = v.AppendPointers(pointers[:0], m.Key.Type, m.Set)
			if twice, is := doubledName(v, name, pointers); is {
				found = append(found, doubled(m.Key, twice))
			}
			found = append(found, auditPointers(v, m.Key, pointers)...)
			if t := zone.TypeOf(m.Key.Type); withoutDefault.Has(t) {
				found = append(found, noDefault(zone.GroupOf(m.Key), "the group has no default"))
				withoutDefault &^= t
			}
		}
	}
	return found
}

func auditPointers(v *zone.View, key normalize.Key, pointers []zone.Pointer) problem.List {
	var found problem.List
	for _, p := range pointers {
		switch target := v.Name(p.Target); {
		case p.Kind == zone.Alias && !v.HasTarget(zone.Before, p):
			dangling := problem.Warn(rule.DanglingAlias, key, "the alias target %s has no set of type %s", problem.Name(target), text.Short(string(p.Type)))
			found = append(found, dangling.RelatedTo(normalize.Key{Name: target, Type: p.Type}))
		case isHostless(v, zone.Before, key.Name, p):
			found = append(found, noHost(v, key, p, ""))
		}
	}
	return found
}
