package strictzone

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// awsDomains hold the names of AWS's own alias targets. A private zone may
// shadow one of them.
var awsDomains = []string{
	"amazonaws.com.", "amazonaws.com.cn.", "amazonaws.eu.", "aws.", "awsapprunner.com.",
	"awsglobalaccelerator.com.", "cloudfront.cn.", "cloudfront.net.", "elasticbeanstalk.com.",
}

// aliasFault enforces alias-types, alias-zone-match and alias-service-domain.
func (z *Zone) aliasFault(r *record) string {
	if r.Type == types.RRTypeNs || r.Type == types.RRTypeSoa {
		return r.notPermitted("as an alias")
	}
	alias := r.set.AliasTarget
	target, fault := parseName(*alias.DNSName)
	if fault != "" {
		return fault
	}
	if !z.mayHold(*alias.HostedZoneId, target) {
		return r.targetFault("the alias target name does not lie within the target zone")
	}
	return ""
}

// mayHold reports whether an alias may look for target in the zone with the
// given current ID. An unknown ID is taken to be an AWS service's, whose zone
// cannot hold this zone's names.
func (z *Zone) mayHold(id, target string) bool {
	if id == z.id {
		return z.Contains(target)
	}
	if z.SameAccount(id) {
		return false
	}
	domain, certain := z.ServiceDomain(id)
	if certain && !within(target, domain+".") {
		return false
	}
	targetsID, certain := z.ServiceZoneID(strings.TrimSuffix(target, "."))
	if certain && id != targetsID {
		return false
	}
	return !z.Contains(target) || slices.ContainsFunc(awsDomains, func(domain string) bool { return within(target, domain) })
}

const targetNotFound = "that target was not found"

func (r *record) targetFault(why string) string {
	alias := r.set.AliasTarget
	return fmt.Sprintf("Tried to create an alias that targets %s, type %s in zone %s, but %s", *alias.DNSName, r.Type, *alias.HostedZoneId, why)
}

func (r *record) loopFault() string {
	return r.notPermitted("as it creates a CNAME or alias loop in the zone.")
}

// reachable reports whether an alias finds its target. Whether a wildcard
// counts is not known (open-loops), so any wildcard above the target does.
func (z *Zone) reachable(target Group) bool {
	if z.has(target) {
		return true
	}
	for parent := range ancestors(target.Name, z.name) {
		if z.has(Group{wildcardLabel + parent, target.Type}) {
			return true
		}
	}
	return false
}

// leadsTo reports whether aliases lead from one group to another. It searches
// from both ends in turn and stops when either side runs out, so that adding
// to the end of a long chain does not walk the chain.
func (z *Zone) leadsTo(from, to Group) bool {
	ahead, behind := newSearch(from), newSearch(to)
	for len(ahead.queue) > 0 && len(behind.queue) > 0 && !ahead.seen[to] && !behind.seen[from] {
		for _, r := range z.members(ahead.next()) {
			if r.isInZoneAlias() {
				ahead.visit(r.target)
			}
		}
		if len(ahead.queue) == 0 {
			break // spares a pass over a popular group's many aliases
		}
		for r := range z.aliasesTo[behind.next()] {
			behind.visit(r.Group)
		}
	}
	return ahead.seen[to] || behind.seen[from]
}

type search struct {
	queue []Group
	seen  map[Group]bool
}

func newSearch(start Group) *search {
	return &search{[]Group{start}, map[Group]bool{start: true}}
}

func (s *search) next() Group {
	g := s.queue[0]
	s.queue = s.queue[1:]
	return g
}

func (s *search) visit(g Group) {
	if !s.seen[g] {
		s.seen[g] = true
		s.queue = append(s.queue, g)
	}
}
