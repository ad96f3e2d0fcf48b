// Package dnstest resolves names in record sets as name servers would (RFC 1034 and
// RFC 4592). The tests of this module judge plans with it, so it shares no code with the
// planner's own model. Package proof compares it with a real server.
package dnstest

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Set is short for the SDK's record set.
type Set = types.ResourceRecordSet

// A Resolver answers for one or more zones. It follows a delegation or a CNAME from one
// of them into another, and takes every name outside them to resolve.
type Resolver struct {
	zones []*Zone // parents come before their children
}

// New returns a Resolver for one zone.
func New(apex string, sets []Set) Resolver { return Across(NewZone(apex, sets)) }

// Across returns a Resolver for several zones of different names.
func Across(zones ...*Zone) Resolver {
	zones = slices.Clone(zones)
	slices.SortFunc(zones, func(a, b *Zone) int { return len(a.apex) - len(b.apex) })
	return Resolver{zones}
}

// Authority returns the zone that has the last word on a name: the one that answers for
// it or delegates it elsewhere. It returns nil for a name outside all the zones.
func (r Resolver) Authority(name string) *Zone {
	var found *Zone
	for _, z := range r.zones {
		if In(name, z.apex) && (found == nil || found.delegatesTo(z)) {
			found = z
		}
	}
	return found
}

// Answers returns the record sets that clients may be given, once aliases and CNAMEs are
// followed. It reports whether every client gets one, a referral or a name elsewhere.
func (r Resolver) Answers(name string, t types.RRType) (sets []Set, ok bool) {
	return r.answers(Listed(name), t, nil)
}

func (r Resolver) answers(name string, t types.RRType, path []string) (sets []Set, ok bool) {
	z := r.Authority(name)
	if z == nil || z.Delegation(name) != nil {
		return nil, true
	}
	if slices.Contains(path, name) {
		return nil, false
	}
	for _, s := range z.Source(name) {
		if s.Type != t && s.Type != types.RRTypeCname {
			continue
		}
		found, answered := []Set{s}, true
		if target := followed(s); target != "" {
			found, answered = r.answers(target, t, append(path, name))
		}
		if !answered {
			return nil, false
		}
		sets, ok = append(sets, found...), true
	}
	return sets, ok
}

// Resolves reports whether every client that asks for a name and type gets an answer.
func (r Resolver) Resolves(name string, t types.RRType) bool {
	_, ok := r.Answers(name, t)
	return ok
}

// HasAddress reports whether a name resolves for A or for AAAA.
func (r Resolver) HasAddress(name string) bool {
	return r.Resolves(name, types.RRTypeA) || r.Resolves(name, types.RRTypeAaaa)
}

// LeadsToAddress is HasAddress for a client that has been given one of several CNAMEs. It
// asks that target for both kinds of address, so the targets need not have the same kind.
func (r Resolver) LeadsToAddress(name string) bool { return r.leadsToAddress(Listed(name), nil) }

func (r Resolver) leadsToAddress(name string, path []string) bool {
	if r.HasAddress(name) {
		return true
	}
	members := r.Authority(name).Source(name)
	return len(members) > 0 && !slices.Contains(path, name) && !slices.ContainsFunc(members, func(s Set) bool {
		return s.Type != types.RRTypeCname || !r.leadsToAddress(followed(s), append(path, name))
	})
}

// followed returns the target of an alias or a CNAME, or "".
func followed(s Set) string {
	switch {
	case s.AliasTarget != nil:
		return Listed(*s.AliasTarget.DNSName)
	case s.Type == types.RRTypeCname:
		return Listed(*s.ResourceRecords[0].Value)
	}
	return ""
}

// hostFields has, for each type whose values name a host, the index of that field.
var hostFields = map[types.RRType]int{"CNAME": 0, "NS": 0, "MX": 1, "SVCB": 1, "HTTPS": 1, "SRV": 3, "NAPTR": 5}

// Hosts returns the hosts that a record set's values name, in the form of [Listed].
func Hosts(s Set) (names []string) {
	field, hasHost := hostFields[s.Type]
	for _, record := range s.ResourceRecords {
		fields := strings.Fields(*record.Value)
		if hasHost && field < len(fields) && fields[field] != "." {
			names = append(names, Listed(fields[field]))
		}
	}
	return names
}

// NeedsGlue reports whether a host is a server of the delegation s that lies beneath it.
func (z *Zone) NeedsGlue(s Set, host string) bool {
	return s.Type == types.RRTypeNs && Listed(*s.Name) != z.apex && In(host, Listed(*s.Name))
}
