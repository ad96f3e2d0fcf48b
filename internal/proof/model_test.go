package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/internal/dnstest"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func keyText(s *zt.Set) string {
	return fmt.Sprintf("%s %s %s", *s.Name, s.Type, rrset.Get(s.SetIdentifier))
}

// meanings maps the keys of listed sets to what they mean, without package normalize.
func meanings(sets []zt.Set) map[string]string {
	out := map[string]string{}
	for _, s := range sets {
		out[keyText(&s)] = meaning(s)
	}
	return out
}

func meaning(s zt.Set) string {
	values := rrset.Values(&s)
	for i, v := range values {
		if host, ok := hostOf(s.Type, v); ok {
			values[i] = hostValue(s.Type, dnstest.Listed(host))
		} else if ways := waysToWrite(s.Type, v); ways != nil {
			values[i] = ways[0]
		}
	}
	slices.Sort(values)
	s.ResourceRecords = zt.Records(values...)
	if s.AliasTarget != nil {
		s.AliasTarget = new(*s.AliasTarget)
		s.AliasTarget.DNSName = new(strings.TrimPrefix(*s.AliasTarget.DNSName, "dualstack."))
	}
	return zt.Show(s)
}

func newResolver(sets []zt.Set) dnstest.Resolver { return dnstest.New(zt.Name, sets) }

// lasting returns the queries that are served in both zones.
func lasting(a, b []zt.Set) []dnstest.Query { return dnstest.Lasting(newResolver(a), newResolver(b)) }

// hosts returns the names in the zone that a record set's values point at.
func hosts(s zt.Set) []string {
	return slices.DeleteFunc(dnstest.Hosts(s), func(host string) bool { return !dnstest.In(host, zt.Name) })
}
