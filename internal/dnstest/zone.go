package dnstest

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

// Listed returns a name as Route 53 lists it. The methods of [Zone] take that form.
func Listed(name string) string {
	parsed, err := normalize.ParseName(name)
	if err != nil {
		return name
	}
	return parsed.String()
}

// In reports whether a name is at or beneath another.
func In(name, top string) bool { return strings.HasSuffix("."+name, "."+top) }

func parent(name string) string {
	_, rest, _ := strings.Cut(name, ".")
	return rest
}

// A Zone is the record sets of one zone, by name.
type Zone struct {
	apex   string
	sets   map[string][]Set
	exists map[string]bool // the names with record sets at or beneath them
}

// NewZone indexes a zone's record sets, whose names may be in any form.
func NewZone(apex string, sets []Set) *Zone {
	z := &Zone{apex: Listed(apex), sets: map[string][]Set{}}
	z.exists = map[string]bool{z.apex: true}
	for _, s := range sets {
		name := Listed(*s.Name)
		z.sets[name] = append(z.sets[name], s)
		for n := name; In(n, z.apex); n = parent(n) {
			z.exists[n] = true
		}
	}
	return z
}

// Names returns the names that exist, empty non-terminals included, in order.
func (z *Zone) Names() []string { return slices.Sorted(maps.Keys(z.exists)) }

// At returns a name's own record sets.
func (z *Zone) At(name string) []Set { return z.sets[name] }

// Source returns the record sets that answer for a name in the zone: its own, or a wildcard's.
func (z *Zone) Source(name string) []Set {
	if z.exists[name] {
		return z.sets[name]
	}
	for !z.exists[name] {
		name = parent(name)
	}
	return z.sets[`\052.`+name]
}

// Delegation returns the highest NS record set at or above a name in the zone, other than
// the apex's, or nil.
func (z *Zone) Delegation(name string) *Set {
	var highest *Set
	for n := name; n != z.apex; n = parent(n) {
		if ns := z.nameServers(n); ns != nil {
			highest = ns
		}
	}
	return highest
}

func (z *Zone) nameServers(name string) *Set {
	i := slices.IndexFunc(z.sets[name], func(s Set) bool { return s.Type == types.RRTypeNs })
	if i < 0 {
		return nil
	}
	return &z.sets[name][i]
}

// delegatesTo reports whether the zone refers resolvers to a server of child.
func (z *Zone) delegatesTo(child *Zone) bool {
	delegation, own := z.Delegation(child.apex), child.nameServers(child.apex)
	if delegation == nil || own == nil || Listed(*delegation.Name) != child.apex {
		return false
	}
	return slices.ContainsFunc(Hosts(*delegation), func(server string) bool { return slices.Contains(Hosts(*own), server) })
}

// HasGlue reports whether a host has an address of its own, even beneath a delegation.
func (z *Zone) HasGlue(host string) bool { return slices.ContainsFunc(z.sets[host], isAddress) }

func isAddress(s Set) bool { return s.Type == types.RRTypeA || s.Type == types.RRTypeAaaa }

// Hides reports whether a delegation keeps one of the zone's record sets from being served.
func (z *Zone) Hides(s Set) bool {
	name := Listed(*s.Name)
	ns := z.Delegation(name)
	if ns == nil {
		return false
	}
	own := Listed(*ns.Name) == name && (s.Type == types.RRTypeNs || s.Type == types.RRTypeDs)
	glue := isAddress(s) && slices.Contains(Hosts(*ns), name)
	return !own && !glue
}
