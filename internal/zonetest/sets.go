// Package zonetest builds record sets and zones for this module's tests and
// benchmarks.
package zonetest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// The zone that most tests use.
const (
	Name = "example.com."
	ID   = "Z0000000EXAMPLE"
)

// A load balancer, its zone, and a health check.
const (
	Balancer     = "web-1.us-east-1.elb.amazonaws.com."
	BalancerZone = "Z35SXDOTRQ7X7K"
	HealthCheck  = "11111111-1111-4111-8111-111111111111"
)

// Set is short for the SDK's type.
type Set = types.ResourceRecordSet

// Full qualifies a name that has no trailing dot; "@" is the apex.
func Full(name string) string {
	switch {
	case name == "@":
		return Name
	case strings.HasSuffix(name, "."):
		return name
	}
	return name + "." + Name
}

// Records returns a value list.
func Records(values ...string) []types.ResourceRecord {
	var records []types.ResourceRecord
	for _, v := range values {
		records = append(records, types.ResourceRecord{Value: &v})
	}
	return records
}

// Plain returns a simple set with a TTL of 60.
func Plain(name string, t types.RRType, values ...string) Set {
	return Set{Name: new(Full(name)), Type: t, TTL: new(int64(60)), ResourceRecords: Records(values...)}
}

// A returns an A set of the addresses 192.0.2.host.
func A(name string, hosts ...int) Set {
	var values []string
	for _, h := range hosts {
		values = append(values, fmt.Sprintf("192.0.%d.%d", 2+h/256, h%256))
	}
	return Plain(name, types.RRTypeA, values...)
}

// CNAME returns a CNAME set.
func CNAME(name, target string) Set { return Plain(name, types.RRTypeCname, Full(target)) }

// Alias returns an alias to a name in the zone, or to Balancer.
func Alias(name string, t types.RRType, target string) Set {
	id := ID
	if strings.HasSuffix(target, Balancer) {
		id = BalancerZone
	}
	return Set{Name: new(Full(name)), Type: t, AliasTarget: &types.AliasTarget{DNSName: new(Full(target)), HostedZoneId: &id}}
}

// With returns a copy of s that edit has changed.
func With(s Set, edit func(*Set)) Set {
	c := rrset.Clone(&s)
	edit(c)
	return *c
}

// TTL returns s with another TTL.
func TTL(s Set, seconds int64) Set {
	s.TTL = &seconds
	return s
}

// Weighted returns s as a weighted set.
func Weighted(s Set, id string, weight int64) Set {
	s.SetIdentifier, s.Weight = &id, &weight
	return s
}

// Latency returns s as a latency set.
func Latency(s Set, id string, region types.ResourceRecordSetRegion) Set {
	s.SetIdentifier, s.Region = &id, region
	return s
}

// Failover returns s as a failover set with a health check.
func Failover(s Set, id string, role types.ResourceRecordSetFailover) Set {
	s.SetIdentifier, s.Failover, s.HealthCheckId = &id, role, new(HealthCheck)
	return s
}

// Hosts returns n A sets, whose names are format with their numbers.
func Hosts(format string, n, host int) []Set {
	sets := make([]Set, n)
	for i := range sets {
		sets[i] = A(fmt.Sprintf(format, i), host)
	}
	return sets
}

// Apex returns an SOA and an NS set for the zone.
func Apex() []Set {
	return []Set{
		Plain("@", types.RRTypeNs, "ns1.example.net.", "ns2.example.net."),
		Plain("@", types.RRTypeSoa, "ns1.example.net. hostmaster.example.net. 1 7200 900 1209600 86400"),
	}
}

// Key returns the key of a set with a valid name.
func Key(s Set) normalize.Key { return normalize.Keys([]Set{s})[0] }

// Differences lists the keys at which two zones differ in meaning.
func Differences(got, want []Set) []string {
	index := map[normalize.Key]*Set{}
	for i := range want {
		index[Key(want[i])] = &want[i]
	}
	var out []string
	for _, s := range got {
		if w := index[Key(s)]; w == nil {
			out = append(out, "extra: "+Show(s))
		} else if !normalize.Equal(s, *w) {
			out = append(out, "got "+Show(s)+", want "+Show(*w))
		}
		delete(index, Key(s))
	}
	for _, w := range index {
		out = append(out, "missing: "+Show(*w))
	}
	slices.Sort(out)
	return out
}

// Show returns sets as lines of JSON.
func Show(sets ...Set) string {
	var lines []string
	for _, s := range sets {
		line, _ := json.Marshal(rrset.ToJSON(&s)) // a set always encodes
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\n")
}

// Creates returns a CREATE of each set.
func Creates(sets ...Set) []types.Change { return changes(types.ChangeActionCreate, sets) }

// Upserts returns an UPSERT of each set.
func Upserts(sets ...Set) []types.Change { return changes(types.ChangeActionUpsert, sets) }

// Deletes returns a DELETE of each set.
func Deletes(sets ...Set) []types.Change { return changes(types.ChangeActionDelete, sets) }

func changes(action types.ChangeAction, sets []Set) []types.Change {
	list := make([]types.Change, len(sets))
	for i := range sets {
		list[i] = types.Change{Action: action, ResourceRecordSet: &sets[i]}
	}
	return list
}
