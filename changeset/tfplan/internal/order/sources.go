package order

import (
	"slices"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
)

// Sources returns the changes that a change waits for, directly or not. Its unknown values
// come from among them.
func (o *Order) Sources(c *planjson.Change) []*planjson.Change {
	obj := o.objects[c]
	found, hidden := o.awaited(obj, obj.inputs, true)
	if hidden || obj.hidesAlias {
		for _, source := range o.hiddenSources(obj) {
			behind, _ := o.awaited(obj, source.inputs, true)
			found = append(append(found, source), behind...)
		}
	}
	return changesOf(found, func(source *object) bool { return source.Action != planjson.ReadLate })
}

// SharesSource reports whether an old object depended on a resource that changes before
// a new one is written. Terraform destroys such an object first, unless it has
// create_before_destroy.
func (o *Order) SharesSource(old, replacement *planjson.Change) bool {
	if old.Action == planjson.CreateThenDelete || replacement.Action == planjson.CreateThenDelete {
		return false
	}
	return slices.ContainsFunc(o.Sources(replacement), func(source *planjson.Change) bool {
		return source.Action.Writes() && o.objects[old].dependedOn(o.objects[source])
	})
}

// ZoneSources returns the new hosted zones, and the data sources of zones that are read
// late, that a resource's unknown zone_id may come from. Behind a local value or each.value,
// those are the ones in its own module or, failing that, any whose values are used. noOthers
// is false if the ID may as well come from a resource of another type.
func (o *Order) ZoneSources(c *planjson.Change) (zones []*planjson.Change, noOthers bool) {
	obj := o.objects[c]
	isZone := func(source *object) bool { return source.CreatesZone() || source.Type == planjson.ZoneDataType }
	isOther := func(source *object) bool { return source.ZoneAfter == nil && source.Type != planjson.RecordType }
	sources, hidden := o.awaited(obj, obj.zoneID, false)
	usesEach := slices.Contains(o.config.walk(obj.zoneID, false), o.config.find(node{kind: anyEach}))
	if (hidden || usesEach) && !slices.ContainsFunc(sources, isZone) {
		sources = o.hiddenSources(obj)
		zones = changesOf(sources, func(source *object) bool { return isZone(source) && source.Module == c.Module })
	}
	if len(zones) == 0 {
		zones = changesOf(sources, isZone)
	}
	return zones, !slices.ContainsFunc(sources, isOther)
}

// NameIsReadLate reports whether a record's name refers to a data source that is read late.
func (o *Order) NameIsReadLate(c *planjson.Change) bool {
	obj := o.objects[c]
	direct, _ := o.awaited(obj, obj.recordName, false)
	return slices.ContainsFunc(direct, func(source *object) bool { return source.Action == planjson.ReadLate })
}

// TargetSource returns the new record whose fqdn is the only unknown value that a record's
// alias or values can refer to, zones aside. It returns nil if there is none.
func (o *Order) TargetSource(c *planjson.Change) *planjson.Change {
	obj := o.objects[c]
	direct, hidden := o.awaited(obj, obj.pointsAt, false)
	found := changesOf(direct, func(source *object) bool {
		return source.ZoneAfter == nil && source.Action != planjson.Delete
	})
	if hidden || len(found) != 1 || found[0].Type != planjson.RecordType || !found[0].Action.Creates() {
		return nil
	}
	return found[0]
}

// hiddenSources returns what an object may refer to through a local value, which a plan does
// not show: the pending objects whose values are used, as far as the state's dependencies agree.
func (o *Order) hiddenSources(obj *object) []*object {
	used := linked(obj, o.referenced)
	if slices.ContainsFunc(used, obj.dependedOn) {
		return slices.DeleteFunc(used, func(source *object) bool { return !obj.dependedOn(source) })
	}
	return used
}

// awaited returns the pending objects that a node of obj waits for, and whether it also
// waits for a local value.
func (o *Order) awaited(obj *object, from int32, transitive bool) (found []*object, hidden bool) {
	for _, n := range o.config.walk(from, transitive) {
		found = append(found, linked(obj, o.pending[n])...)
		hidden = hidden || o.config.kinds[n] == anyLocal
	}
	return found, hidden
}

func linked(obj *object, others []*object) []*object {
	return slices.DeleteFunc(slices.Clone(others), func(other *object) bool { return !mayBeLinked(obj, other) })
}

// changesOf returns the changes of the objects that pass a test, each once.
func changesOf(objects []*object, keep func(*object) bool) []*planjson.Change {
	var changes []*planjson.Change
	seen := map[*object]bool{}
	for _, obj := range objects {
		if !seen[obj] && keep(obj) {
			seen[obj] = true
			changes = append(changes, obj.Change)
		}
	}
	return changes
}
