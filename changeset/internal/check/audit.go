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
	judged := map[normalize.Key]bool{} // the groups with locations
	for i := range l.All {
		key, set := l.Key(i), l.Set(i)
		if !key.Name.In(l.Apex) {
			continue
		}
		if v.Delegates() {
			if delegation, hidden := hiding.find(zone.Before, v.Node(key.Name), key.Type); hidden {
				found = append(found, hiddenBy(v, key, delegation))
				continue // what it points at does not matter
			}
		}
		pointers = v.AppendPointers(pointers[:0], key.Type, set)
		if name, is := doubledName(v, key.Name, pointers); is {
			found = append(found, doubled(key, name))
		}
		found = append(found, auditPointers(v, key, pointers)...)
		if group := groupOf(key); key.SetID != "" && !judged[group] {
			judged[group] = true
			if lacksDefault(v, zone.Before, v.Node(key.Name), key.Type) {
				found = append(found, noDefault(group, "the group has no default"))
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
