// Package strictzone is a hosted zone that takes a change batch only if
// Route 53 would, under every known reading of how the service orders its
// checks. Comments name each rule by its ID in docs/rules.md, such as weighted-ttl.
//
// The planner is tested against it, so it imports nothing else from this module:
// a mistake shared by both would go unseen.
package strictzone

import (
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Zone is one hosted zone. It is not safe for concurrent use.
type Zone struct {
	// Private zones reject CIDR routing, and do not check delegations.
	Private bool
	// MaxElements and MaxChars limit one batch, and MaxSets the zone.
	MaxElements, MaxChars, MaxSets int
	// Guardrails lists the optional guardrails that are on. Every record is
	// taken to receive queries.
	Guardrails []types.ChangeGuardrailName
	// Protections holds the comment of each protected group.
	Protections map[Group]string

	// The rest are facts from outside the zone. New gives each a function that
	// knows nothing, and so rejects nothing.

	// SameAccount reports whether an ID is one of the account's hosted zones.
	// An alias cannot point into another of those.
	SameAccount func(id string) bool
	// ServiceDomain returns the domain, without the trailing dot, of the AWS
	// service's zone that has the ID.
	ServiceDomain func(id string) (domain string, certain bool)
	// ServiceZoneID returns the AWS service's zone that a listed name, without
	// its trailing dot, lies in.
	ServiceZoneID func(name string) (id string, certain bool)
	// CurrentZoneID returns the replacement for a legacy ID, and any other as it is.
	CurrentZoneID func(id string) string
	// MissingHealthCheck reports whether a health check is known not to exist.
	MissingHealthCheck func(id string) bool
	// LameServer reports whether server is a Route 53 name server that is known
	// not to host the zone child. Both names are in listed form.
	LameServer func(server, child string) bool

	name, id string
	store
	// seededTypes lets a test stand in for a type newer than the SDK.
	seededTypes map[types.RRType]bool
}

// New returns a zone with the default limits and no record sets, not even SOA and NS.
// A name that ListedName rejects gives a zone that rejects every write.
func New(name, id string) *Zone {
	listed, _ := ListedName(name)
	return &Zone{
		MaxElements: 1000,
		MaxChars:    32000,
		MaxSets:     10000,
		Protections: map[Group]string{},

		SameAccount:        func(string) bool { return false },
		ServiceDomain:      func(string) (string, bool) { return "", false },
		ServiceZoneID:      func(string) (string, bool) { return "", false },
		CurrentZoneID:      func(id string) string { return id },
		MissingHealthCheck: func(string) bool { return false },
		LameServer:         func(string, string) bool { return false },

		name:        listed,
		id:          strings.TrimPrefix(id, "/hostedzone/"),
		store:       newStore(),
		seededTypes: map[types.RRType]bool{},
	}
}

// Name returns the zone's name in listed form.
func (z *Zone) Name() string { return z.name }

// Len returns the number of record sets.
func (z *Zone) Len() int { return z.count }

// Seed stores record sets without checking any rule, replacing those with equal keys.
// It fails, and stores nothing, if a record set has no type or no readable name.
func (z *Zone) Seed(sets ...types.ResourceRecordSet) error {
	records := make([]*record, len(sets))
	for i, set := range sets {
		name, err := ListedName(aws.ToString(set.Name))
		if err != nil {
			return fmt.Errorf("record set %d: %w", i, err)
		}
		if set.Type == "" {
			return fmt.Errorf("record set %d: %s has no type", i, name)
		}
		records[i] = z.newRecord(name, set)
	}
	for _, r := range records {
		if old := z.find(r.key); old != nil {
			z.remove(old)
		}
		z.add(r)
		z.seededTypes[r.Type] = true
	}
	return nil
}

// Sets returns copies of all record sets, in Route 53's order.
func (z *Zone) Sets() []types.ResourceRecordSet {
	return z.List(Group{}, "", z.count)
}

// List returns copies of at most n record sets in Route 53's order, from the
// given group and set identifier on. The zero Group is the start
// of the zone.
func (z *Zone) List(start Group, setID string, n int) []types.ResourceRecordSet {
	sets := make([]types.ResourceRecordSet, 0, max(0, min(n, z.count)))
	from := key{start, setID}
	for node := range z.order.from(sortKey(start.Name)) {
		records := node.records
		if node.name == start.Name {
			i, _ := node.search(from)
			records = records[i:]
		}
		for _, r := range records {
			if len(sets) >= n {
				return sets
			}
			sets = append(sets, Clone(r.set))
		}
	}
	return sets
}

// Contains reports whether a name in listed form is the apex or lies below it.
func (z *Zone) Contains(name string) bool { return within(name, z.name) }
