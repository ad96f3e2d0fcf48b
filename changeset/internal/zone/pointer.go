package zone

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/awsalias"
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Pointer is a record set's reference to a name in its own zone.
type Pointer struct {
	Type   types.RRType // of the record set that points
	Target Node
	Kind   Kind
}

// Carries returns the types of query that follow an alias or a CNAME.
func (p Pointer) Carries() Types {
	if p.Type == types.RRTypeCname {
		return AllTypes
	}
	return TypeOf(p.Type)
}

// A Kind is a way to point.
type Kind uint8

// The kinds. A query follows the first two; a client looks a host up for itself.
const (
	Alias Kind = iota
	CNAME
	Host // of an MX, SRV, NS, HTTPS, SVCB or NAPTR value
)

// AliasName returns the target of an alias, or the zero Name.
func AliasName(s *Set) normalize.Name {
	if s == nil || s.AliasTarget == nil {
		return normalize.Name{}
	}
	name, _ := normalize.ParseName(rrset.Get(s.AliasTarget.DNSName)) // the checks report an invalid one
	return name
}

// AliasZone returns the current, bare zone ID of an alias.
func AliasZone(s *Set) string { return normalize.ZoneID(rrset.Get(s.AliasTarget.HostedZoneId)) }

// HostsOf returns the valid names, in any zone, that the values of a record set of type t point at.
func HostsOf(t types.RRType, s *Set) []normalize.Name {
	if !TypeOf(t).Has(HostTypes | CNAMEType) {
		return nil
	}
	var hosts []normalize.Name
	for _, r := range s.ResourceRecords {
		host := dnsname.HostIn(t, rrset.Get(r.Value))
		name, err := normalize.ParseName(host)
		if err == nil && host != "." {
			hosts = append(hosts, name)
		}
	}
	return hosts
}

// AppendPointers appends the pointers of any record set of type t.
func (v *View) AppendPointers(pointers []Pointer, t types.RRType, s *Set) []Pointer {
	var room [4]normalize.Name
	targets, kind := v.appendTargets(room[:0], t, s)
	for _, target := range targets {
		pointers = append(pointers, Pointer{t, v.Node(target), kind})
	}
	return pointers
}

// UnchangedPointers yields the pointers of the record sets that have no change and that pass
// a test, each with its record set's index. The caller records the need for the whole zone.
// Without that, only the pointers that lead straight to a changed name are yielded, so that
// a record set which happens to have been read raises no further need.
func (v *View) UnchangedPointers(wanted func(*Set) bool) iter.Seq2[SetIndex, Pointer] {
	return func(yield func(SetIndex, Pointer) bool) {
		var targets []normalize.Name
		for i := range v.Known {
			if !wanted(v.Set(i)) || v.Touched(i) {
				continue
			}
			var kind Kind
			t := v.Key(i).Type
			targets, kind = v.appendTargets(targets[:0], t, v.Set(i))
			for _, target := range targets {
				if v.IsPartial() && !v.isChangedName(target) {
					continue
				}
				if !yield(i, Pointer{t, v.Node(target), kind}) {
					return
				}
			}
		}
	}
}

func (v *View) isChangedName(name normalize.Name) bool {
	_, changed := v.FindChanged(name)
	return changed
}

// appendTargets appends the names in the zone that a record set of type t points at.
func (d *Details) appendTargets(targets []normalize.Name, t types.RRType, s *Set) ([]normalize.Name, Kind) {
	if s.AliasTarget != nil {
		target, ok := d.inZone(rrset.Get(s.AliasTarget.DNSName))
		if ok && d.HoldsTarget(target, s) {
			targets = append(targets, target)
		}
		return targets, Alias
	}
	kind, records := Host, s.ResourceRecords
	switch {
	case t == types.RRTypeCname:
		kind, records = CNAME, records[:min(len(records), 1)]
	case !HostTypes.Has(TypeOf(t)):
		return targets, kind
	}
	for _, r := range records {
		if target, ok := d.inZone(dnsname.HostIn(t, rrset.Get(r.Value))); ok {
			targets = append(targets, target)
		}
	}
	return targets, kind
}

func (d *Details) inZone(host string) (normalize.Name, bool) {
	if host == "." || d.Apex == (normalize.Name{}) {
		return normalize.Name{}, false
	}
	name, err := normalize.ParseName(host)
	return name, err == nil && name.In(d.Apex)
}

// HoldsTarget reports whether an alias's target is in this zone. A target under the zone's
// name can still be in an AWS service's zone, if this is a private zone named after that
// service.
func (d *Details) HoldsTarget(target normalize.Name, alias *Set) bool {
	switch {
	case d.Apex == normalize.Name{} || !target.In(d.Apex):
		return false
	case !awsalias.Amazon(target.Bare()):
		return true
	case d.ID != "":
		return AliasZone(alias) == d.ID
	}
	return !awsalias.Known(AliasZone(alias)) && !strings.Contains(target.Bare(), ".vpce.")
}

// findPointers numbers what the changed record sets point at.
func (v *View) findPointers() {
	for i, c := range v.AllChanges {
		for _, side := range Sides {
			if c.Records[side].points {
				v.addPointers(side, i)
			}
		}
	}
}

func (v *View) addPointers(side Side, change ChangeIndex) {
	if v.spans[side] == nil {
		v.spans[side] = make([]span, len(v.Changes))
	}
	c, from := &v.Changes[change], len(v.pointers)
	v.pointers = v.AppendPointers(v.pointers, c.Key.Type, c.Set(side))
	slices.SortFunc(v.pointers[from:], v.comparePointers)
	v.spans[side][change] = span{int32(from), int32(len(v.pointers))}
}

// PointersOf returns the pointers of one side of the change at an index, sorted. They are
// all of one kind, and only hosts come more than one at a time.
func (v *View) PointersOf(side Side, change ChangeIndex) []Pointer {
	if v.spans[side] == nil {
		return nil
	}
	s := v.spans[side][change]
	return v.pointers[s.from:s.to]
}

// KeepsPointer reports whether the change at an index has a pointer on both sides, given
// that it has it on one.
func (v *View) KeepsPointer(side Side, change ChangeIndex, p Pointer) bool {
	_, found := slices.BinarySearchFunc(v.PointersOf(side.Other(), change), p, v.comparePointers)
	return found
}

// Points reports whether any changed record set has a pointer.
func (v *View) Points() bool { return len(v.pointers) > 0 }

// Followed returns the aliases and CNAMEs at a name, sorted and without repeats.
func (v *View) Followed(side Side, n Node) []Pointer {
	if m := v.memos[n]; m != nil && m.followed[side].done {
		return m.followed[side].value
	}
	var found []Pointer
	members := 0
	for i := range v.from(v.nodes[n].first) {
		members++
		if s, t := v.Set(i), v.Key(i).Type; !v.Touched(i) && (s.AliasTarget != nil || t == types.RRTypeCname) {
			found = v.AppendPointers(found, t, s)
		}
	}
	for i := range v.ChangesAt(n) {
		members++
		if own := v.PointersOf(side, i); len(own) > 0 && own[0].Kind != Host {
			found = append(found, own[0])
		}
	}
	if members > 2 || len(found) > 1 { // otherwise it is as quick to look again
		slices.SortFunc(found, v.comparePointers)
		found = slices.Compact(found)
		v.memoOf(n).followed[side] = lazy[[]Pointer]{found, true}
	}
	return found
}

// Hosts returns the hosts that the record sets at a name point at, sorted and without repeats.
func (v *View) Hosts(side Side, n Node) []Pointer {
	if !v.Types(side, n).Has(HostTypes) {
		return nil
	}
	hosts := &v.memoOf(n).hosts[side]
	if hosts.done {
		return hosts.value
	}
	var found []Pointer
	for m := range v.Members(side, n) {
		if m.Set.AliasTarget == nil && HostTypes.Has(TypeOf(m.Key.Type)) {
			found = v.AppendPointers(found, m.Key.Type, m.Set)
		}
	}
	slices.SortFunc(found, v.comparePointers)
	hosts.value, hosts.done = slices.Compact(found), true
	return hosts.value
}

// Follows reports whether a name has the alias or CNAME p.
func (v *View) Follows(side Side, n Node, p Pointer) bool {
	_, found := slices.BinarySearchFunc(v.Followed(side, n), p, v.comparePointers)
	return found
}

// comparePointers orders pointers by their targets' names, because a Node can depend on the
// order of the input.
func (v *View) comparePointers(a, b Pointer) int {
	return cmp.Or(cmp.Compare(a.Type, b.Type), v.Name(a.Target).Compare(v.Name(b.Target)), cmp.Compare(a.Kind, b.Kind))
}

// NeedsAddress reports whether the hosts in a type's values must have addresses. Those
// of HTTPS, SVCB and NAPTR may lead on to other types.
func NeedsAddress(t types.RRType) bool {
	return t == types.RRTypeMx || t == types.RRTypeSrv || t == types.RRTypeNs
}
